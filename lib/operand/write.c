#include "operand/write.h"

#include "operand/fields.h"
#include "operand/users.h"
#include "value/patch.h"

/* An apply with a resourceVersion creates an object that is absent, and conflicts with one that has
 * another version. No object has this one, so the apply can only create. */
#define NO_REVISION "1"

#define CLAIM_LABEL "occonfig/claimed"

static const struct workload {
    const char *group, *kind;
    const char *pods;     /* the member of the spec, as managedFields spell it */
    const char *strategy; /* the member in which the server sets a default `rollingUpdate` */
} workloads[] = {
    {"apps", "Deployment", "f:template", "strategy"},
    {"apps", "StatefulSet", "f:template", "updateStrategy"},
    {"apps", "DaemonSet", "f:template", "updateStrategy"},
    {"batch", "CronJob", "f:jobTemplate"},
};

typedef struct writer {
    const occ_record_store *store;
    occ_task *task;
    const occ_asset *asset;
    struct workload workload;   /* zeroed for other kinds */
    const occonfig_value *live; /* as last seen; NULL if absent */
} writer;

static struct workload workload_of(const occ_asset *asset)
{
    for (size_t i = 0; i < OCC_COUNT(workloads); i++)
        if (occ_asset_is(asset, workloads[i].group, workloads[i].kind))
            return workloads[i];
    return (struct workload){0};
}

/* An operator's role need not have `get` for what it applies. A dry run of an empty patch tells it
 * no more than the answer to its apply will. */
static occonfig_code look_by_patch(const occonfig_object **object, const occ_record_store *store,
                                   const occ_asset *asset, occonfig_error **error)
{
    static const occonfig_value nothing = {.type = OCCONFIG_TYPE_MAP};
    occonfig_request_options options = {sizeof options, .dry_run = true};

    return occ_asset_patch(object, store->reader, asset, &nothing, options, error);
}

occonfig_code occ_asset_look(const occonfig_value **live, const occ_record_store *store,
                             const occ_asset *asset, occonfig_error **error)
{
    const occonfig_object *object;
    occonfig_code code = occ_asset_get(&object, store->reader, asset, error);

    if (code == OCCONFIG_EFORBIDDEN) {
        occ_forgive(error, code, code);
        code = look_by_patch(&object, store, asset, error);
    }
    *live = code == OCCONFIG_OK ? occ_keep(store->task, object) : NULL;
    return occ_check_memory(store->task, occ_forgive(error, code, OCCONFIG_ENOTFOUND), error);
}

/* Starts a patch that holds only while the object is as last seen, with its metadata open. */
static occ_builder begin_patch(const writer *job)
{
    occ_builder out = {.arena = job->task->json.arena};

    occ_open_map(&out, NULL);
    occ_open_map(&out, "metadata");
    occ_put_string(&out, "resourceVersion", job->live ? occ_revision_of(job->live) : NO_REVISION);
    return out;
}

static occonfig_code send_patch(writer *job, occ_builder *out, occonfig_error **error)
{
    occonfig_request_options options = {sizeof options, .field_manager = job->store->owner->record};
    const occonfig_value *patch = occ_task_build(job->task, out);
    const occonfig_object *stored;

    OCC_TRY(occ_check_memory(job->task, OCCONFIG_OK, error));
    occonfig_code code =
        occ_asset_patch(&stored, job->store->reader, job->asset, patch, options, error);
    if (code == OCCONFIG_ENOTFOUND)
        return occ_error_wrap(error, code, OCCONFIG_ECONFLICT, "it was deleted meanwhile");
    OCC_TRY(code);
    job->live = occ_keep(job->task, stored);
    return occ_check_memory(job->task, OCCONFIG_OK, error);
}

/* No apply owns the default `rollingUpdate`, so none removes it, and other strategies forbid it. */
static occonfig_code change_strategy(writer *job, occonfig_error **error)
{
    const char *member = job->workload.strategy;
    if (!member)
        return OCCONFIG_OK;

    const char *pointer = occ_task_format(job->task, "/spec/%s", member);
    const occonfig_value *wanted = occonfig_object_value(job->asset->object);
    const occonfig_value *present = occonfig_value_find(job->live, pointer);
    const char *type = occ_text_at(occonfig_value_find(wanted, pointer), "/type");
    if (!type || occ_streq(type, "RollingUpdate") ||
        !occ_streq(occ_text_at(present, "/type"), "RollingUpdate"))
        return OCCONFIG_OK;

    occ_builder out = begin_patch(job);
    occ_close(&out);
    occ_open_map(&out, "spec");
    occ_open_map(&out, member);
    occ_put_string(&out, "type", type);
    occ_put_null(&out, "rollingUpdate");
    occ_close(&out);
    occ_close(&out);
    occ_close(&out);
    return send_patch(job, &out, error);
}

static occonfig_code take_over_fields(writer *job, const char *inherited, occonfig_error **error)
{
    const occonfig_value *entries =
        occ_fields_taken_over(job->task, job->live, job->store->owner->record, inherited);
    if (!entries)
        return OCCONFIG_OK;

    occ_builder out = begin_patch(job);
    occ_put_borrowed(&out, "managedFields", entries);
    occ_close(&out);
    occ_close(&out);
    return send_patch(job, &out, error);
}

/* The manifest with the annotations that name its users. */
static const occonfig_value *to_apply(const writer *job, bool with_claim)
{
    const occonfig_value *whole = NULL;
    occ_builder out = begin_patch(job);

    if (job->asset->phase == OCC_PHASE_FOUNDATION) {
        occ_put_null(&out, "resourceVersion");
    } else {
        occ_users users = occ_users_of(job->task, job->store->owner, job->live);
        occ_users_join(&out, job->task, &users);
    }
    if (with_claim) {
        occ_open_map(&out, "labels");
        occ_put_string(&out, CLAIM_LABEL, "");
        occ_close(&out);
    }
    occ_close(&out);
    occ_close(&out);

    const occonfig_value *patch = occ_task_build(job->task, &out);
    if (patch && occ_value_patch(&whole, job->task->json.arena,
                                 occonfig_object_value(job->asset->object), patch, NULL))
        occ_task_nomem(job->task);
    return whole;
}

static occonfig_code send_apply(writer *job, bool with_claim, occonfig_error **error)
{
    occonfig_request_options options = {sizeof options, .field_manager = job->store->owner->record,
                                        .force = true};
    const occonfig_value *whole = to_apply(job, with_claim);
    const occonfig_object *object, *stored;

    OCC_TRY(occ_check_memory(job->task, OCCONFIG_OK, error));
    OCC_TRY(occonfig_object_from_value(&object, whole, error));
    occonfig_code code =
        occonfig_reader_apply(&stored, job->store->reader, object, &options, error);
    occonfig_object_unref(object);
    OCC_TRY(code);
    job->live = occ_keep(job->task, stored);
    return occ_check_memory(job->task, OCCONFIG_OK, error);
}

static occonfig_code write_once(const occ_update *write, writer *job, occonfig_error **error)
{
    const occ_owner *owner = job->store->owner;

    OCC_TRY(occ_asset_look(&job->live, job->store, job->asset, error));
    if (write->skips_unchanged &&
        occ_is_applied_already(job->task, to_apply(job, false), job->live, owner->record))
        return occ_check_memory(job->task, OCCONFIG_OK, error);

    const char *before = job->live ? occ_revision_of(job->live) : NULL;
    occ_users users = occ_users_of(job->task, owner, job->live);
    bool adopts = users.is_adopted && !users.includes_us;

    OCC_TRY(change_strategy(job, error));
    OCC_TRY(take_over_fields(job, adopts ? job->workload.pods : NULL, error));
    OCC_TRY(send_apply(job, false, error));
    OCC_TRY(take_over_fields(job, NULL, error));
    if (!occ_streq(before, occ_revision_of(job->live)) || !write->must_change ||
        job->asset->phase == OCC_PHASE_FOUNDATION)
        return OCCONFIG_OK;
    OCC_TRY(send_apply(job, true, error));
    return send_apply(job, false, error);
}

occonfig_code occ_update_asset(const occ_update *write, const occ_record_store *store,
                               occonfig_error **error)
{
    occ_arena arena = {0};
    occ_task task = {.json.arena = &arena};
    occ_record_store scratch = {&task, store->reader, store->owner};
    writer job = {&scratch, &task, write->asset, workload_of(write->asset)};
    occonfig_code code = write_once(write, &job, error);

    occ_arena_free(&arena);
    return code;
}
