#include "admission/kinds.h"
#include "formats/semver.h"

static int latency_rank(const char *profile)
{
    if (occ_streq(profile, "LowUpdateSlowReaction"))
        return 2;
    return occ_is_empty(profile) || occ_streq(profile, "Default") ? 0 : 1;
}

static void check_latency_change(const occ_spot *profile, const occonfig_value *old)
{
    int from = latency_rank(occ_string_at(old, "/spec/workerLatencyProfile"));

    if ((profile->value || !profile->open) &&
        abs(from - latency_rank(occ_spot_text(profile).text)) == 2)
        occ_deny_with_hint(profile, "go through MediumUpdateAverageReaction",
                           "may not change between Default and LowUpdateSlowReaction in one step");
}

/* Returns whether the node lets the minimum be set. */
static bool check_node(const occ_spot *spot, const occ_semver *minimum, const occonfig_object *node)
{
    const occonfig_value *value =
        occonfig_value_find(occonfig_object_value(node), "/status/nodeInfo/kubeletVersion");
    const char *text = occonfig_value_string(value), *name = occonfig_object_name(node);
    occ_semver version;

    if (!occ_semver_parse(&version, occ_starts_with(text, "v") ? text + 1 : text)) {
        occ_deny(spot, "cannot be set while the kubelet of the node %s has no proper version",
                 name ? name : "");
        return false;
    }
    version.rest = "";
    if (occ_semver_compare(minimum, &version) <= 0)
        return true;
    occ_deny_as(spot, "Forbidden", "%s is newer than the kubelet of the node %s, which is %s",
                occ_spot_quote(spot), name ? name : "", text);
    return false;
}

static void compare_with_nodes(const occ_spot *spot, const occ_semver *minimum)
{
    const occ_review *review = spot->inquiry->review;
    const occonfig_object *node;
    bool compared = false;

    for (size_t i = 0; (node = occ_neighbour_at(review, i)); i++) {
        /* A manifest of a Node has no status, and says nothing of a kubelet. */
        if (!occ_is_kind(node, "v1", "Node") ||
            !occonfig_value_find(occonfig_object_value(node), "/status/nodeInfo"))
            continue;
        if (!check_node(spot, minimum, node))
            return;
        compared = true;
    }
    if (!compared)
        occ_leave_unchecked(spot, "is not compared with the kubelets, for want of the cluster's "
                                  "Nodes");
}

static void check_minimum_kubelet(const occ_spot *spot)
{
    const occ_review *review = spot->inquiry->review;
    occ_semver minimum;

    /* Without the gate the CRD has no such field, except in the feature set that has them all. */
    if (occ_has_feature_set(review, "CustomNoUpgrade")) {
        occonfig_bool gate = occ_gate_state(review, "MinimumKubeletVersion");
        if (!gate.present)
            occ_leave_unchecked(spot, "is checked only with the gate MinimumKubeletVersion, and "
                                      "the cluster's FeatureGate is not at hand");
        if (!gate.value)
            return;
    }
    if (occ_semver_parse(&minimum, occonfig_value_string(spot->value)))
        compare_with_nodes(spot, &minimum);
    else
        occ_deny_fault(spot, "must be three numbers with no leading zeros, such as 1.31.0");
}

void occ_admit_node(const occ_spot *root)
{
    const occonfig_value *old = root->inquiry->review->old;
    occ_spot profile = occ_spot_at(root, "spec.workerLatencyProfile");
    occ_spot minimum = occ_spot_at(root, "spec.minimumKubeletVersion");

    if (old)
        check_latency_change(&profile, old);
    if (occ_is_set(&minimum) && occ_since(root, 4, 19))
        check_minimum_kubelet(&minimum);
}
