#include "operand/ready.h"

static bool is_crd(const occ_asset *asset)
{
    return occ_asset_is(asset, OCC_CRD_GROUP, OCC_CRD_KIND);
}

bool occ_asset_is_awaited(const occ_asset *asset, bool with_deployments)
{
    return is_crd(asset) || (with_deployments && occ_asset_is(asset, "apps", "Deployment"));
}

static const occonfig_value *condition(const occonfig_value *root, const char *type)
{
    const occonfig_value *list = occonfig_value_find(root, "/status/conditions");

    for (size_t i = 0; i < occonfig_value_len(list); i++)
        if (occ_streq(occ_text_at(occonfig_value_at(list, i), "/type"), type))
            return occonfig_value_at(list, i);
    return NULL;
}

static bool has_status(const occonfig_value *condition, const char *status)
{
    return occ_streq(occ_text_at(condition, "/status"), status);
}

static const char *explain(occ_task *task, const char *problem, const occonfig_value *condition)
{
    const char *message = occ_text_at(condition, "/message");
    return message ? occ_task_format(task, "%s: %s", problem, message) : problem;
}

static const char *why_not_established(occ_task *task, const occonfig_value *crd)
{
    const occonfig_value *names = condition(crd, "NamesAccepted");

    if (has_status(condition(crd, "Established"), "True"))
        return NULL;
    return explain(task, "not established", has_status(names, "False") ? names : NULL);
}

static bool is_behind(const occonfig_value *root, const char *done, const char *wanted)
{
    occonfig_int count = occonfig_value_int(occonfig_value_find(root, done));
    return count.present &&
           count.value < occonfig_value_int(occonfig_value_find(root, wanted)).value;
}

static bool is_rolling_out(const occonfig_value *deployment)
{
    static const char *const reasons[] = {"NewReplicaSetCreated", "FoundNewReplicaSet",
                                          "ReplicaSetUpdated"};
    const occonfig_value *progress = condition(deployment, "Progressing");

    for (size_t i = 0; i < sizeof reasons / sizeof reasons[0]; i++)
        if (occ_streq(occ_text_at(progress, "/reason"), reasons[i]))
            return true;
    return has_status(progress, "False") ||
           is_behind(deployment, "/status/updatedReplicas", "/status/replicas");
}

/* During an update, the pods of the version before keep a Deployment available. */
static const char *why_not_available(occ_task *task, const occonfig_value *deployment)
{
    const occonfig_value *available = condition(deployment, "Available");

    if (!has_status(available, "True"))
        return explain(task, "not available", available);
    if (is_behind(deployment, "/status/observedGeneration", "/metadata/generation"))
        return "its controller has not seen the update";
    if (is_rolling_out(deployment))
        return explain(task, "not rolled out", condition(deployment, "Progressing"));
    return NULL;
}

const char *occ_why_not_ready(occ_task *task, const occ_asset *asset, const occonfig_object *object)
{
    const occonfig_value *root = occonfig_object_value(object);
    return is_crd(asset) ? why_not_established(task, root) : why_not_available(task, root);
}
