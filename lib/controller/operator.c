#include <occonfig/operator.h>

#include "config/conditions.h"
#include "object/object.h"

#define FAILING "SyncFailing"

enum {
    UPDATE_GRACE_SECONDS = 20 * 60,
};

typedef struct sync_report {
    const occonfig_object *wanted;
    occonfig_sync sync;
    const char *message;
    int64_t now;
    occonfig_report_options options;
    bool has_options; /* it came through occonfig_operator_report_with() */
} sync_report;

static const char *reason_for(const sync_report *report, occonfig_sync sync, const char *usual)
{
    return report->sync == sync && report->options.reason ? report->options.reason : usual;
}

static void set_if_absent(occ_revision *revision, const char *type, const char *status,
                          const char *reason, int64_t now)
{
    if (!occ_condition(occ_read_any(revision->task, revision->object), type).value)
        occ_revise_condition(revision, type, status, reason, NULL, now);
}

/* Errors are common while an update rolls out, and Degraded would hold the update up. */
static bool in_grace_period(occ_cursor stored, int64_t now)
{
    occonfig_int since = occ_seconds(occ_condition(stored, "Progressing"), "lastTransitionTime");

    if (!occ_count(occ_at(stored, "status.versions")))
        return false;
    return !occ_condition_is(stored, "Progressing", "True") ||
           since.value + UPDATE_GRACE_SECONDS > now;
}

/* An operator that is Degraded stays so, whatever the inertia. */
static bool has_failed_long_enough(occ_cursor stored, const sync_report *report)
{
    if (report->options.inertia_ms <= 0 || occ_condition_is(stored, "Degraded", "True"))
        return true;
    occonfig_int since = occ_seconds(occ_condition(stored, FAILING), "lastTransitionTime");
    return since.present && since.value + (report->options.inertia_ms - 1) / 1000 < report->now;
}

static void set_failure(occ_revision *revision, occ_cursor stored, bool behind,
                        const sync_report *report)
{
    const char *reason = reason_for(report, OCCONFIG_SYNC_FAILED, "SyncingFailed");

    if (report->options.inertia_ms > 0)
        occ_revise_condition(revision, FAILING, "True", reason, report->message, report->now);
    if (!(behind && in_grace_period(stored, report->now)) && has_failed_long_enough(stored, report))
        occ_revise_condition(revision, "Degraded", "True", reason, report->message, report->now);
}

static void set_sync_state(occ_revision *revision, occ_cursor stored, occ_cursor wanted,
                           const sync_report *report)
{
    occ_cursor versions = occ_at(wanted, "status.versions");
    bool behind = occ_count(versions) &&
                  !occonfig_value_equal(versions.value, occ_at(stored, "status.versions").value);
    const char *message = report->message;
    int64_t now = report->now;

    if (report->sync == OCCONFIG_SYNC_DONE) {
        occ_revise_condition(revision, "Available", "True",
                             reason_for(report, OCCONFIG_SYNC_DONE, "AsExpected"), message, now);
        occ_revise_condition(revision, "Degraded", "False", "AsExpected", NULL, now);
        if (report->has_options)
            occ_revise_condition(revision, FAILING, NULL, NULL, NULL, now);
        /* The version operator takes the versions to mean that this part of an update is over. */
        if (behind)
            occ_revise(revision, "/status/versions", versions.value);
        behind = false;
    }
    if (behind)
        occ_revise_condition(revision, "Progressing", "True",
                             reason_for(report, OCCONFIG_SYNC_STARTED, "SyncingResources"), message,
                             now);
    else if (report->sync != OCCONFIG_SYNC_FAILED)
        occ_revise_condition(revision, "Progressing", "False", "AsExpected", NULL, now);
    if (report->sync == OCCONFIG_SYNC_FAILED)
        set_failure(revision, stored, behind, report);
}

/* These may override a status that was set a moment ago, so their times go by what is stored. */
static void set_own_conditions(occ_revision *revision, occ_cursor stored, occ_cursor wanted,
                               int64_t now)
{
    OCC_EACH_AT (condition, wanted, "status.conditions") {
        const char *type = occ_text(condition, "type"), *status = occ_text(condition, "status");
        if (!type || !status) {
            occ_reject(condition, "", OCCONFIG_EARGUMENT, "needs a type and a status");
            return;
        }
        occonfig_int since = occ_seconds(occ_condition(stored, type), "lastTransitionTime");
        bool unchanged = since.present && occ_condition_is(stored, type, status);
        occ_revise_condition(revision, type, status, occ_text(condition, "reason"),
                             occ_text(condition, "message"), unchanged ? since.value : now);
    }
}

static occonfig_code revise_status(const occonfig_object **changed, const occonfig_object *current,
                                   void *data, occonfig_error **error)
{
    const sync_report *report = data;
    occ_task task = {.error = error};
    occ_cursor stored = occ_read_any(&task, current), wanted = occ_read_any(&task, report->wanted);
    occ_cursor related = occ_at(wanted, "status.relatedObjects");
    const occonfig_strings *removed = report->options.remove;
    occ_revision revision = occ_revision_begin(&task, current);

    set_if_absent(&revision, "Available", "False", "Initializing", report->now);
    set_if_absent(&revision, "Progressing", "True", "Initializing", report->now);
    set_if_absent(&revision, "Degraded", "False", "AsExpected", report->now);
    if (report->has_options && report->sync != OCCONFIG_SYNC_DONE)
        set_if_absent(&revision, "Upgradeable", "True", "AsExpected", report->now);
    else
        occ_revise_condition(&revision, "Upgradeable", "True", "AsExpected", NULL, report->now);
    set_sync_state(&revision, stored, wanted, report);
    set_own_conditions(&revision, stored, wanted, report->now);
    for (size_t i = 0; removed && i < removed->len; i++)
        occ_revise_condition(&revision, removed->items[i], NULL, NULL, NULL, report->now);
    if (related.value)
        occ_revise(&revision, "/status/relatedObjects", related.value);
    return occ_revision_finish(changed, &revision);
}

static occonfig_code create(occonfig_reader *reader, const sync_report *report,
                            occonfig_error **error)
{
    occonfig_request_options options = {.size = sizeof options,
                                        .field_manager = report->options.field_manager};
    const occonfig_object *wanted = report->wanted;
    const occonfig_value *metadata = occonfig_value_get(occonfig_object_value(wanted), "metadata");
    const occonfig_object *object;
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);

    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", OCC_CONFIG_V1);
    occ_put_string(builder, "kind", "ClusterOperator");
    occ_open_map(builder, "metadata");
    occ_put_string(builder, "name", occonfig_object_name(wanted));
    occ_put_value(builder, "labels", occonfig_value_get(metadata, "labels"));
    occ_put_value(builder, "annotations", occonfig_value_get(metadata, "annotations"));
    occ_close(builder);
    occ_open_map(builder, "spec");
    occ_close(builder);
    occ_close(builder);
    OCC_TRY(occ_draft_finish(&object, &draft, error));

    occonfig_error *failure = NULL;
    occonfig_code code = occonfig_reader_create(NULL, reader, object, &options, &failure);
    occonfig_object_unref(object);
    return occ_error_hand_over(error, code == OCCONFIG_EEXISTS ? OCCONFIG_OK : code, failure);
}

static occonfig_code write_status(const occonfig_object **stored, occonfig_reader *reader,
                                  sync_report *report, occonfig_error **error)
{
    occonfig_request_options options = {.size = sizeof options,
                                        .subresource = "status",
                                        .field_manager = report->options.field_manager};

    return occonfig_reader_modify(stored, reader, OCC_CONFIG_V1, "clusteroperators",
                                  occonfig_object_name(report->wanted), revise_status, report,
                                  &options, error);
}

static void check_options(occ_cursor wanted, const occonfig_report_options *options)
{
    const occonfig_strings *required =
        &(occonfig_strings){3, (const char *[]){"Available", "Progressing", "Degraded"}};

    if (options->reason && !occ_is_reason(options->reason))
        occ_task_fail(wanted.task, OCCONFIG_EARGUMENT, NULL,
                      "\"%s\" is no reason, which is a word such as QuotaExceeded",
                      options->reason);
    for (size_t i = 0; options->remove && i < options->remove->len; i++) {
        const char *type = options->remove->items[i];
        if (!type || occ_strings_contain(required, type) || occ_condition(wanted, type).value)
            occ_task_fail(wanted.task, OCCONFIG_EARGUMENT, NULL,
                          "the condition %s is required or wanted, and cannot be removed",
                          type ? type : "NULL");
    }
}

static occonfig_code send_report(const occonfig_object **stored, occonfig_reader *reader,
                                 sync_report *report, occonfig_error **error)
{
    occ_task task = {.error = error};

    if ((unsigned)report->sync > OCCONFIG_SYNC_FAILED)
        return occ_fail(error, OCCONFIG_EARGUMENT, "%u is no occonfig_sync",
                        (unsigned)report->sync);
    occ_cursor root = occ_read(&task, report->wanted, "ClusterOperator");
    if (!occ_text(root, "metadata.name"))
        occ_reject(root, "metadata.name", OCCONFIG_EARGUMENT, "is not set");
    check_options(root, &report->options);
    OCC_TRY(task.code);

    occonfig_error *failure = NULL;
    occonfig_code code = write_status(stored, reader, report, &failure);
    if (code != OCCONFIG_ENOTFOUND)
        return occ_error_hand_over(error, code, failure);
    occonfig_error_free(failure);
    OCC_TRY(create(reader, report, error));
    return write_status(stored, reader, report, error);
}

occonfig_code occonfig_operator_report(const occonfig_object **stored, occonfig_reader *reader,
                                       const occonfig_object *wanted, occonfig_sync sync,
                                       const char *message, int64_t now, occonfig_error **error)
{
    if (stored)
        *stored = NULL;
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(wanted, error);
    return send_report(stored, reader, &(sync_report){wanted, sync, message, now}, error);
}

occonfig_code occonfig_operator_report_with(const occonfig_object **stored, occonfig_reader *reader,
                                            const occonfig_object *wanted, occonfig_sync sync,
                                            const char *message, int64_t now,
                                            const occonfig_report_options *options,
                                            occonfig_error **error)
{
    sync_report report = {wanted, sync, message, now, .has_options = true};

    if (stored)
        *stored = NULL;
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(wanted, error);
    OCC_TRY(occ_options_read(&report.options, sizeof report.options, options, error));
    return send_report(stored, reader, &report, error);
}
