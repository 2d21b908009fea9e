/* Carrying out a plan. */
#include "formats/time.h"
#include "operand/claim.h"
#include "operand/preflight.h"
#include "operand/ready.h"
#include "operand/removal.h"

enum {
    DEFAULT_TIMEOUT_MS = 5 * 60 * 1000,
    CRD_SETTLING_MS = 10 * 1000, /* for all of a server to learn of a new or changed CRD */
    FIRST_PAUSE_MS = 10,
    LONGEST_PAUSE_MS = 1000,
    MAX_PASSES = 10,
};

typedef struct run {
    occ_task *task;
    occonfig_reader *reader;
    const occ_plan *plan;
    occonfig_operand_apply_options options;
    occ_claim claim;
    size_t index;
    const occ_plan_step *step;
} run;

static void report(const run *job, occonfig_operand_event event, const occ_asset *asset,
                   const char *reason)
{
    occonfig_operand_progress progress = {event, job->index, asset ? &asset->ref : NULL, reason};

    if (job->options.progress)
        job->options.progress(&progress, job->options.data);
}

/* Waiting */

typedef struct wait {
    int64_t since_ms, pause_ms;
    const char *reason; /* as last reported */
} wait;

static wait wait_since(int64_t since_ms)
{
    return (wait){since_ms, FIRST_PAUSE_MS};
}

static int64_t time_left(const wait *waiting, int64_t patience_ms)
{
    return patience_ms - (occ_monotonic_ms() - waiting->since_ms);
}

static occonfig_code pause_for(run *job, wait *waiting, const occ_asset *asset, const char *reason,
                               occonfig_error **error)
{
    int64_t left = time_left(waiting, job->options.timeout_ms), pause = waiting->pause_ms;

    if (!occ_streq(reason, waiting->reason)) {
        waiting->reason = occ_task_format(job->task, "%s", reason);
        report(job, OCCONFIG_OPERAND_WAITING, asset, reason);
    }
    waiting->pause_ms = 2 * pause < LONGEST_PAUSE_MS ? 2 * pause : LONGEST_PAUSE_MS;
    if (left > 0)
        OCC_TRY(occonfig_reader_sleep(job->reader, pause < left ? pause : left, error));
    return occ_claim_check(&job->claim, NULL, error);
}

static occonfig_code await_asset(run *job, wait waiting, const occ_asset *asset,
                                 occonfig_error **error)
{
    for (;;) {
        const occonfig_object *object;
        OCC_TRY(occ_asset_get(&object, job->reader, asset, error));
        const char *reason = occ_why_not_ready(job->task, asset, object);
        occonfig_object_unref(object);

        if (!reason)
            return OCCONFIG_OK;
        if (time_left(&waiting, job->options.timeout_ms) <= 0)
            return occ_fail(error, OCCONFIG_ETIMEOUT, "timed out waiting for " OCC_ASSET ": %s",
                            OCC_ASSET_PARTS(asset), reason);
        OCC_TRY(pause_for(job, &waiting, asset, reason, error));
    }
}

static occonfig_code await_phase(run *job, occ_apply_phase phase, occonfig_error **error)
{
    const occ_inventory *items = &job->step->apply;
    wait waiting = wait_since(occ_monotonic_ms());

    for (size_t i = 0; i < items->len; i++)
        if (items->items[i]->phase == phase &&
            occ_asset_is_awaited(items->items[i], !job->options.no_wait))
            OCC_TRY(await_asset(job, waiting, items->items[i], error));
    return OCCONFIG_OK;
}

/* Applying */

static occonfig_code send(const run *job, const occ_asset *asset, occonfig_error **error)
{
    occonfig_request_options options = {sizeof options, .field_manager = job->plan->owner.record,
                                        .force = true};
    return occonfig_reader_apply(NULL, job->reader, asset->object, &options, error);
}

static bool says(const occonfig_error *failure, const char *words)
{
    return strstr(occonfig_error_message(failure), words);
}

/* How long a refusal may take to pass by itself. */
static int64_t patience_with(const run *job, const occ_asset *asset, const occonfig_error *failure)
{
    int64_t timeout = job->options.timeout_ms;
    bool is_fault = occonfig_error_http_status(failure) >= 500;

    if (is_fault && says(failure, "failed calling webhook"))
        return job->options.no_wait ? 0 : timeout;
    if (asset->phase == OCC_PHASE_CUSTOM &&
        (is_fault || occonfig_error_code(failure) == OCCONFIG_ENOTSERVED))
        return timeout < CRD_SETTLING_MS ? timeout : CRD_SETTLING_MS;
    return 0;
}

static occonfig_code send_patiently(run *job, const occ_asset *asset, occonfig_error **error)
{
    for (wait waiting = wait_since(occ_monotonic_ms());;) {
        occonfig_code code = send(job, asset, error);
        if (code == OCCONFIG_OK || time_left(&waiting, patience_with(job, asset, *error)) <= 0)
            return code;

        occonfig_error *failure = *error;
        *error = NULL;
        code = pause_for(job, &waiting, asset, occonfig_error_message(failure), error);
        occonfig_error_free(failure);
        OCC_TRY(code);
    }
}

static occonfig_code remove_asset(run *job, const occ_asset *asset, occonfig_error **error)
{
    occ_removal outcome;

    OCC_TRY(occ_remove_asset(&outcome, &job->claim.store, asset, error));
    if (outcome == OCC_NOT_OURS)
        report(job, OCCONFIG_OPERAND_KEPT, asset, "this operand is not the last that applied it");
    if (outcome != OCC_REMOVED)
        return OCCONFIG_OK;
    report(job, OCCONFIG_OPERAND_DELETED, asset, NULL);
    return occ_claim_check(&job->claim, asset, error);
}

/* A Job that deletes itself is not to run again whenever an operator reconciles. */
static bool has_run_already(const run *job, const occ_asset *asset)
{
    return occ_asset_is_job(asset) && !job->claim.record.pending.version &&
           occonfig_value_find(occonfig_object_value(asset->object),
                               "/spec/ttlSecondsAfterFinished");
}

static occonfig_code apply_asset(run *job, const occ_asset *asset, occonfig_error **error)
{
    if (has_run_already(job, asset))
        return OCCONFIG_OK;

    occonfig_code code = send_patiently(job, asset, error);
    if (code == OCCONFIG_EINVALID && occ_asset_is_job(asset) &&
        says(*error, "field is immutable")) {
        occ_forgive(error, code, code);
        OCC_TRY(remove_asset(job, asset, error));
        code = send_patiently(job, asset, error);
    }
    OCC_TRY(code);
    report(job, OCCONFIG_OPERAND_APPLIED, asset, NULL);
    return occ_claim_check(&job->claim, asset, error);
}

static occonfig_code apply_phase(run *job, occ_apply_phase phase, occonfig_error **error)
{
    const occ_inventory *items = &job->step->apply;

    for (size_t i = 0; i < items->len; i++)
        if (items->items[i]->phase == phase)
            OCC_TRY(apply_asset(job, items->items[i], error));
    return OCCONFIG_OK;
}

static occonfig_code apply_all(run *job, occonfig_error **error)
{
    bool waits = !job->options.no_wait;

    OCC_TRY(apply_phase(job, OCC_PHASE_FOUNDATION, error));
    OCC_TRY(await_phase(job, OCC_PHASE_FOUNDATION, error));
    OCC_TRY(apply_phase(job, OCC_PHASE_ROLES, error));
    OCC_TRY(apply_phase(job, OCC_PHASE_BINDINGS, error));
    OCC_TRY(apply_phase(job, OCC_PHASE_REST, error));
    if (waits) {
        OCC_TRY(apply_phase(job, OCC_PHASE_WEBHOOKS, error));
        OCC_TRY(await_phase(job, OCC_PHASE_REST, error));
    }
    OCC_TRY(apply_phase(job, OCC_PHASE_CUSTOM, error));

    /* With no wait for its pods, a new webhook would refuse the operand's own resources. */
    return waits ? OCCONFIG_OK : apply_phase(job, OCC_PHASE_WEBHOOKS, error);
}

static occonfig_code prune(run *job, occonfig_error **error)
{
    occ_obsolete obsolete = occ_record_obsolete(job->task, &job->claim.record, job->step);

    OCC_TRY(occ_check_memory(job->task, OCCONFIG_OK, error));
    for (size_t i = 0; i < obsolete.delete.len; i++)
        OCC_TRY(remove_asset(job, obsolete.delete.items[i], error));
    for (size_t i = 0; i < obsolete.keep.len; i++)
        report(job, OCCONFIG_OPERAND_KEPT, obsolete.keep.items[i], "it may hold users' data");
    return OCCONFIG_OK;
}

/* Steps */

static const occ_asset *record_namespace(run *job)
{
    occ_asset home = {{"v1", "Namespace", .name = job->plan->owner.namespace_}};

    occ_asset_identify(&home, job->task);
    return occ_inventory_find(&job->step->apply, &home);
}

/* Only the record's own namespace comes before the record. As it is never deleted, it cannot be
 * orphaned. */
static occonfig_code take_step(run *job, occonfig_error **error)
{
    occonfig_code code = occ_claim_take(&job->claim, job->step, error);
    const occ_asset *home = code == OCCONFIG_ENOTFOUND ? record_namespace(job) : NULL;

    if (!home)
        return code;
    occ_forgive(error, code, code);
    OCC_TRY(send(job, home, error));
    return occ_claim_take(&job->claim, job->step, error);
}

static occonfig_code run_step(run *job, occonfig_error **error)
{
    report(job, OCCONFIG_OPERAND_STEP_STARTED, NULL, NULL);
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        OCC_TRY(take_step(job, error));
        OCC_TRY(apply_all(job, error));
        OCC_TRY(prune(job, error));
        OCC_TRY(occ_claim_finish(&job->claim, error));
        if (!job->claim.disturbed) {
            report(job, OCCONFIG_OPERAND_STEP_FINISHED, NULL, NULL);
            return OCCONFIG_OK;
        }
    }
    return occ_fail(error, OCCONFIG_ECONFLICT, "others keep writing the record in ConfigMap %s",
                    job->plan->owner.mark);
}

/* A run that was overtaken by one that is further along the same way joins it there. */
static bool catch_up(run *job)
{
    const occ_plan_steps *steps = &job->plan->steps;

    for (size_t i = job->index + 1; i < steps->len; i++) {
        if (occ_content_equal(occ_record_aim(&job->claim.record), &steps->items[i]->content)) {
            job->index = i;
            return true;
        }
    }
    return false;
}

static occonfig_code run_plan(run *job, occonfig_error **error)
{
    const occ_plan *plan = job->plan;

    job->claim = (occ_claim){{job->task, job->reader, &plan->owner}, plan->record};
    OCC_TRY(occ_preflight(job->reader, plan, !job->options.no_wait, error));
    while (job->index < plan->steps.len) {
        job->step = plan->steps.items[job->index];

        occonfig_code code = run_step(job, error);
        if (code == OCCONFIG_OK)
            job->index++;
        else if (code == OCCONFIG_ECONFLICT && catch_up(job))
            occ_forgive(error, code, code);
        else
            return occ_error_wrap(error, code, code, "installing %s", job->step->content.version);
    }
    return OCCONFIG_OK;
}

occonfig_code occonfig_operand_apply(occonfig_reader *reader, const occonfig_operand_plan *plan,
                                     const occonfig_operand_apply_options *options,
                                     occonfig_error **error)
{
    occ_arena arena = {0};
    run job = {&(occ_task){.json.arena = &arena}, .reader = reader, .plan = (const occ_plan *)plan};
    occonfig_error *failure = NULL;

    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(plan, error);
    OCC_TRY(occ_options_read(&job.options, sizeof job.options, options, error));
    if (job.options.timeout_ms < 0)
        return occ_fail(error, OCCONFIG_EARGUMENT, "timeout_ms is negative");
    if (!job.options.timeout_ms)
        job.options.timeout_ms = DEFAULT_TIMEOUT_MS;

    occonfig_code code = run_plan(&job, &failure);
    code = occ_check_memory(job.task, code, &failure);
    occ_arena_free(&arena);
    return occ_hand_over(error, code, failure);
}
