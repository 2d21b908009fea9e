/* Which checks a request gets, and those that all kinds share. */
#include "admission/kinds.h"

typedef struct kind_checks {
    char kind[22];
    bool has_plugin; /* in the API server, where each also wants the name "cluster" */
    occ_kind_check *spec, *status, *reconcile;
} kind_checks;

static const kind_checks checks[] = {
    {"APIServer", true, .spec = occ_admit_api_server},
    {"Authentication", true, occ_admit_authentication, .status = occ_admit_authentication_status},
    {"ClusterImagePolicy", .reconcile = occ_reconcile_registries},
    {"Console", .has_plugin = true},
    {"FeatureGate", true, .spec = occ_admit_feature_gate},
    {"Image", true, .reconcile = occ_reconcile_registries},
    {"ImageDigestMirrorSet", .reconcile = occ_reconcile_registries},
    {"ImagePolicy", .reconcile = occ_reconcile_registries},
    {"ImageTagMirrorSet", .reconcile = occ_reconcile_registries},
    {"Network", true, occ_admit_network, .reconcile = occ_reconcile_network},
    {"Node", true, .spec = occ_admit_node},
    {"OAuth", true, .spec = occ_admit_oauth},
    {"Project", true, .spec = occ_admit_project},
    {"Proxy", .reconcile = occ_reconcile_proxy},
    {"Scheduler", true, .spec = occ_admit_scheduler},
};

static const kind_checks *checks_of(const char *kind)
{
    static const kind_checks none;

    for (size_t i = 0; i < OCC_COUNT(checks); i++) {
        if (checks[i].kind[0] == kind[0] && occ_streq(checks[i].kind, kind))
            return &checks[i];
    }
    return &none;
}

static const char *member_text(const occonfig_value *object, const char *key)
{
    return occonfig_value_string(occonfig_value_get(object, key));
}

static void check_delete(const occ_spot *root, const char *kind)
{
    occ_spot name = occ_spot_at(root, "metadata.name");
    const char *kept = occ_streq(kind, "ClusterVersion") ? "version" : "cluster";

    if (occ_spot_is(&name, kept) && !occ_streq(kind, "ClusterOperator"))
        occ_object_to(&name, (occ_objection){.field = "", .reason = "Forbidden"},
                      "the cluster needs its %s \"%s\", which may be changed but not deleted", kind,
                      kept);
}

static void check_new_name(const occ_spot *root)
{
    occ_spot name = occ_spot_at(root, "metadata.name");
    occ_spot prefix = occ_spot_at(root, "metadata.generateName");

    if (occ_is_set(&prefix) && !occ_spot_is(&prefix, "cluster"))
        occ_deny(&prefix, "must be left out: the only name is \"cluster\"");
    if (occ_is_set(&name) && !occ_spot_is(&name, "cluster"))
        occ_deny(&name, "must be \"cluster\", not %s", occ_spot_quote(&name));
    else if (occ_is_unset(&name) && occ_is_set(&prefix))
        occ_deny(&name, "must be \"cluster\", not a generated name");
}

static void ask_server(const occ_spot *root, const kind_checks *plugin)
{
    occ_operation operation = root->inquiry->review->operation;
    bool is_stored = operation == OCC_OPERATION_STORED;

    if (plugin->spec == occ_admit_oauth && !occ_can_read_oauth(root))
        return;
    if (is_stored || operation == OCC_OPERATION_CREATE)
        check_new_name(root);
    if (plugin->spec && operation != OCC_OPERATION_STATUS)
        plugin->spec(root);
    if (plugin->status && (is_stored || operation == OCC_OPERATION_STATUS))
        plugin->status(root);
}

static void ask_operators(const occ_spot *root, const occonfig_kind *kind, occ_kind_check *check)
{
    occ_spot name = occ_spot_at(root, "metadata.name");

    root->inquiry->judge = OCC_JUDGE_OPERATOR;
    if (kind && kind->singleton && occ_is_set(&name) && !occ_spot_is(&name, kind->singleton))
        occ_deny(&name, "is %s, but operators read only the %s named \"%s\", so it has no effect",
                 occ_spot_quote(&name), kind->kind, kind->singleton);
    else if (check)
        check(root);
}

static void count_unlisted(const occ_inquiry *inquiry)
{
    for (size_t outcome = 0; outcome < OCC_COUNT(inquiry->counts); outcome++) {
        if (inquiry->counts[outcome] <= OCC_MAX_OBJECTIONS)
            continue;
        occ_objection rest = {inquiry->judge, (occ_outcome)outcome,
                              .unlisted = inquiry->counts[outcome] - OCC_MAX_OBJECTIONS};
        occ_buffer_add(inquiry->objections, &rest, sizeof rest);
    }
}

occonfig_code occ_review_run(occ_buffer *objections, occ_arena *arena, const occ_review *review)
{
    const char *api_version = member_text(review->object, "apiVersion");
    const char *kind = member_text(review->object, "kind");

    if (!kind || !occ_starts_with(api_version, OCCONFIG_GROUP "/"))
        return OCCONFIG_OK;
    occ_inquiry inquiry = {review, .task.json.arena = arena, .objections = objections};
    occ_spot root = occ_spot_root(&inquiry);
    const kind_checks *ours = checks_of(kind);

    if (review->operation == OCC_OPERATION_DELETE) {
        check_delete(&root, kind);
    } else {
        if (ours->has_plugin && occ_streq(api_version, OCC_CONFIG_V1))
            ask_server(&root, ours);
        if (review->operators && !inquiry.refused && review->operation != OCC_OPERATION_STATUS)
            ask_operators(&root, occonfig_kind_get(api_version, kind), ours->reconcile);
    }
    count_unlisted(&inquiry);
    return objections->failed ? OCCONFIG_ENOMEM : inquiry.task.code;
}

bool occ_review_ratchets(const occ_variant *variant, occ_operation operation)
{
    return occ_is_from_release(variant, 4, operation == OCC_OPERATION_STATUS ? 18 : 17);
}
