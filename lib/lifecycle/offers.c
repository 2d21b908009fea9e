/* The updates in a ClusterVersion's status. */
#include "config/version.h"
#include "helper/index.h"
#include "lifecycle/update_list.h"

static occonfig_update read_release(occ_cursor release)
{
    occonfig_strings channels = occ_texts(release, "channels");
    const char *architecture = occ_text(release, "architecture");

    occ_strings_sort(&channels);
    return (occonfig_update){
        .version = occ_text_or(release, "version", ""),
        .image = occ_text(release, "image"),
        .url = occ_text(release, "url"),
        .architecture = occ_streq(architecture, "Multi") ? "multi" : architecture,
        .channels = occ_task_dup(release.task, &channels, sizeof channels),
        .recommended = "True",
    };
}

/* Most clusters say only what the risks come to together. */
static occonfig_exposure exposure_to(occ_cursor risk, const occonfig_update *update)
{
    occ_cursor applies = occ_item_with(occ_at(risk, "conditions"), "type", "Applies");

    if (occ_text_is(applies, "status", "True") || occ_streq(update->reason, occ_text(risk, "name")))
        return OCCONFIG_EXPOSURE_EXPOSED;
    if (occ_text_is(applies, "status", "False") || occ_streq(update->reason, "NotExposedToRisks"))
        return OCCONFIG_EXPOSURE_CLEAR;
    return occ_text_is(occ_item(occ_at(risk, "matchingRules"), 0), "type", "Always")
               ? OCCONFIG_EXPOSURE_EXPOSED
               : OCCONFIG_EXPOSURE_UNKNOWN;
}

static occonfig_update read_conditional(occ_cursor entry)
{
    occ_cursor advice = occ_item_with(occ_at(entry, "conditions"), "type", "Recommended");
    occonfig_update update = read_release(occ_at(entry, "release"));
    occonfig_risks risks = {0};

    update.recommended = occ_text_or(advice, "status", "Unknown");
    update.reason = occ_text_or(advice, "reason", "UnknownConditionType");
    OCC_EACH_AT (at, entry, "risks") {
        occonfig_risk risk = {occ_text(at, "name"), occ_text(at, "message"), occ_text(at, "url"),
                              exposure_to(at, &update)};
        OCC_APPEND(at.task, &risks, occ_task_dup(at.task, &risk, sizeof risk));
    }
    update.risks = occ_task_dup(entry.task, &risks, sizeof risks);
    return update;
}

/* What is no version goes last, as in oc. */
static int compare_newest_first(const void *a, const void *b)
{
    const char *left = (*(const occonfig_update *const *)a)->version;
    const char *right = (*(const occonfig_update *const *)b)->version;
    occ_semver first, second;
    bool has_first = occ_semver_parse(&first, left), has_second = occ_semver_parse(&second, right);
    int order =
        has_first && has_second ? occ_semver_compare(&second, &first) : has_second - has_first;

    return order ? order : strcmp(right, left);
}

/* A conditional update that is recommended is in both lists of the status. */
static occonfig_update_list read_offers(occ_cursor root)
{
    occ_task *task = root.task;
    occonfig_update_list updates = {0};
    occ_index conditional = {0};

    OCC_EACH_AT (entry, root, "status.conditionalUpdates") {
        occonfig_update update = read_conditional(entry);
        OCC_APPEND(task, &updates, occ_task_dup(task, &update, sizeof update));
        occ_index_put(task, &conditional, update.version, update.version);
    }
    OCC_EACH_AT (release, root, "status.availableUpdates") {
        occonfig_update update = read_release(release);
        if (!occ_index_get(&conditional, update.version))
            OCC_APPEND(task, &updates, occ_task_dup(task, &update, sizeof update));
    }
    if (task->code == OCCONFIG_OK)
        OCC_SORT(&updates, compare_newest_first);
    return updates;
}

occonfig_code occonfig_updates_offered(const occonfig_updates **updates,
                                       const occonfig_object *cluster_version,
                                       occonfig_error **error)
{
    occ_task task;

    OCC_RESULT(updates, error);
    OCC_REQUIRE(cluster_version, error);
    OCC_TRY(occ_task_begin(&task, sizeof **updates, error));

    occonfig_update_list offers = read_offers(occ_read(&task, cluster_version, "ClusterVersion"));
    occ_updates_emit(&task, &offers);
    return occ_task_finish(updates, &task);
}
