/* Evicting a pod: a delete that its PodDisruptionBudget may refuse. No controller keeps a budget's
 * status, so a test writes that itself, as it must for a bare server. */
#include <inttypes.h>

#include "fake/write.h"

static int64_t number_at(const occonfig_value *value, const char *pointer)
{
    return occonfig_value_int(occonfig_value_find(value, pointer)).value;
}

static bool is_running(const occ_write *write)
{
    const char *phase = occonfig_value_string(occ_old_at(write, "/status/phase"));

    return !occ_streq(phase, "Pending") && !occ_streq(phase, "Succeeded") &&
           !occ_streq(phase, "Failed") && !occ_old_at(write, "/metadata/deletionTimestamp");
}

static bool is_ready(const occ_write *write)
{
    const occonfig_value *conditions = occ_old_at(write, "/status/conditions");

    OCC_EACH_ITEM (condition, conditions) {
        if (occ_streq(occ_string_at(condition, "/type"), "Ready"))
            return occ_streq(occ_string_at(condition, "/status"), "True");
    }
    return false;
}

static occonfig_code find_budget(const occonfig_value **budget, occ_write *write,
                                 const occ_shelf *budgets)
{
    const char *namespace_ = write->request->namespace_;

    for (size_t i = occ_shelf_seek(budgets, namespace_, "");
         i < occ_shelf_len(budgets) && occ_streq(occ_shelf_at(budgets, i)->namespace_, namespace_);
         i++) {
        const occonfig_value *candidate = occ_shelf_at(budgets, i)->object->root;
        const occonfig_value *selector = occonfig_value_find(candidate, "/spec/selector");

        if (!selector || !occ_labels_match(selector, occ_old_at(write, "/metadata/labels")))
            continue;
        if (*budget)
            return occ_write_refuse(write, 500, NULL,
                                    "the pod has more than one PodDisruptionBudget, which an "
                                    "eviction does not support");
        *budget = candidate;
    }
    return OCCONFIG_OK;
}

static bool lets_unready_go(const occonfig_value *budget)
{
    int64_t desired = number_at(budget, "/status/desiredHealthy");

    return occ_streq(occ_string_at(budget, "/spec/unhealthyPodEvictionPolicy"), "AlwaysAllow") ||
           (desired > 0 && number_at(budget, "/status/currentHealthy") >= desired);
}

static occonfig_code refuse(occ_write *write, const char *cause)
{
    occ_add_cause(write, "DisruptionBudget", "", cause);
    return occ_write_refuse(write, 429, "TooManyRequests",
                            "Cannot evict pod as it would violate the pod's disruption budget.");
}

static occonfig_code spend_budget(occ_write *write)
{
    occ_shelf *budgets =
        occ_store_find_kind(&write->fake->store, "policy/v1", "PodDisruptionBudget");
    const occonfig_value *budget = NULL;
    occ_graft *graft = &write->graft;

    OCC_TRY(find_budget(&budget, write, budgets));
    if (!budget || (!is_ready(write) && lets_unready_go(budget)))
        return OCCONFIG_OK;

    const char *name = occ_string_at(budget, "/metadata/name");
    int64_t allowed = number_at(budget, "/status/disruptionsAllowed");
    if (number_at(budget, "/status/observedGeneration") < number_at(budget, "/metadata/generation"))
        return refuse(
            write,
            occ_graft_format(
                graft, "The disruption budget %s is still being processed by the server.", name));
    if (allowed <= 0)
        return refuse(write, occ_graft_format(graft,
                                              "The disruption budget %s needs %" PRId64
                                              " healthy pods and has %" PRId64 " currently",
                                              name, number_at(budget, "/status/desiredHealthy"),
                                              number_at(budget, "/status/currentHealthy")));

    const occonfig_value *disrupted =
        occ_graft_set(graft, occonfig_value_find(budget, "/status/disruptedPods"), write->name,
                      occ_graft_string(graft, write->now));
    budget = occ_graft_set_in(graft, budget, "status", "disruptedPods", disrupted);
    budget = occ_graft_set_in(graft, budget, "status", "disruptionsAllowed",
                              occ_graft_int(graft, allowed - 1));
    return occ_write_aside(write, budgets, budget, false);
}

static occonfig_code evict(occ_write *write, const occonfig_value *options)
{
    bool is_gone;

    OCC_TRY(occ_write_succeed(write, 201));
    if (is_running(write))
        OCC_TRY(spend_budget(write));
    return occ_write_remove(&is_gone, write, options);
}

occonfig_code occ_write_eviction(occ_write *write)
{
    const occ_request *request = write->request;
    const occonfig_value *eviction = request->body;
    occ_request deletion = *request;

    OCC_TRY(occ_decode_body(&eviction, write, occ_native_find("policy/v1", "Eviction")));
    if (!occ_streq(occ_string_at(eviction, "/metadata/name"), write->name))
        return occ_write_refuse(write, 400, "BadRequest",
                                "name in URL does not match name in Eviction object");
    if (!write->old)
        return occ_write_refuse(write, 404, "NotFound", "%s not found", occ_write_subject(write));

    deletion.dry_run |= occonfig_value_find(eviction, "/deleteOptions/dryRun") != NULL;
    write->request = &deletion;
    occonfig_code code = evict(write, occonfig_value_get(eviction, "deleteOptions"));
    write->request = request;
    return code;
}
