/* Carrying out a plan. */
#include "operand/preflight.h"
#include "operand/run.h"
#include "operand/write.h"

enum {
    DEFAULT_TIMEOUT_MS = 5 * 60 * 1000,
    MAX_PASSES = 10,
};

void occ_run_report(const occ_run *run, occonfig_operand_event event, const occ_asset *asset,
                    const char *reason)
{
    occonfig_operand_progress progress = {event, run->index, asset ? &asset->ref : NULL, reason};

    if (run->options.progress)
        run->options.progress(&progress, run->options.data);
}

/* A Job that deletes itself is not to run again whenever an operator reconciles. */
static bool has_run_already(const occ_run *run, const occ_asset *asset)
{
    return occ_asset_is_job(asset) && !run->claim.record.pending.version &&
           occonfig_value_find(occonfig_object_value(asset->object),
                               "/spec/ttlSecondsAfterFinished");
}

static occonfig_code apply_phase(occ_run *run, occ_apply_phase phase, occonfig_error **error)
{
    const occ_inventory *items = &run->step->apply;

    for (size_t i = 0; i < items->len; i++)
        if (items->items[i]->phase == phase && !has_run_already(run, items->items[i]))
            OCC_TRY(occ_run_apply(run, items->items[i], error));
    return OCCONFIG_OK;
}

static occonfig_code apply_all(occ_run *run, occonfig_error **error)
{
    bool waits = !run->options.no_wait;

    OCC_TRY(apply_phase(run, OCC_PHASE_FOUNDATION, error));
    OCC_TRY(occ_run_await_phase(run, OCC_PHASE_FOUNDATION, error));
    OCC_TRY(apply_phase(run, OCC_PHASE_ROLES, error));
    OCC_TRY(apply_phase(run, OCC_PHASE_BINDINGS, error));
    OCC_TRY(apply_phase(run, OCC_PHASE_REST, error));
    if (waits) {
        OCC_TRY(apply_phase(run, OCC_PHASE_WEBHOOKS, error));
        OCC_TRY(occ_run_await_phase(run, OCC_PHASE_REST, error));
    }
    OCC_TRY(apply_phase(run, OCC_PHASE_CUSTOM, error));

    /* With no wait for its pods, a new webhook would refuse the operand's own resources. */
    return waits ? OCCONFIG_OK : apply_phase(run, OCC_PHASE_WEBHOOKS, error);
}

static occonfig_code prune(occ_run *run, occonfig_error **error)
{
    occ_obsolete obsolete = occ_record_obsolete(run->task, &run->claim.record, run->step);

    OCC_TRY(occ_check_memory(run->task, OCCONFIG_OK, error));
    OCC_TRY(occ_run_drop(run, &obsolete.delete, error));
    for (size_t i = 0; i < obsolete.keep.len; i++)
        occ_run_report(run, OCCONFIG_OPERAND_KEPT, obsolete.keep.items[i],
                       "it may hold users' data");
    return OCCONFIG_OK;
}

/* Steps */

static const occ_asset *record_namespace(occ_run *run)
{
    occ_asset home = {{"v1", "Namespace", .name = run->plan->owner.namespace_}};

    occ_asset_identify(&home, run->task);
    return occ_inventory_find(&run->step->apply, &home);
}

/* Only the record's own namespace comes before the record. As it is never deleted, it cannot be
 * orphaned. */
static occonfig_code take_step(occ_run *run, void *unused, occonfig_error **error)
{
    occonfig_code code = occ_claim_take(&run->claim, run->step, error);
    const occ_asset *home = code == OCCONFIG_ENOTFOUND ? record_namespace(run) : NULL;

    (void)unused;
    if (!home)
        return code;
    occ_forgive(error, code, code);
    OCC_TRY(occ_update_asset(&(occ_update){home}, &run->claim.store, error));
    return occ_claim_take(&run->claim, run->step, error);
}

static occonfig_code finish_step(occ_run *run, void *unused, occonfig_error **error)
{
    (void)unused;
    return occ_claim_finish(&run->claim, error);
}

static occonfig_code run_step(occ_run *run, occonfig_error **error)
{
    occ_asset record = occ_record_asset(&run->plan->owner);

    run->early_webhooks = (occ_index){0};
    occ_run_report(run, OCCONFIG_OPERAND_STEP_STARTED, NULL, NULL);
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        OCC_TRY(occ_run_persist(run, &record, take_step, NULL, error));
        OCC_TRY(apply_all(run, error));
        OCC_TRY(prune(run, error));
        OCC_TRY(occ_run_persist(run, &record, finish_step, NULL, error));
        if (!run->claim.disturbed) {
            occ_run_report(run, OCCONFIG_OPERAND_STEP_FINISHED, NULL, NULL);
            return OCCONFIG_OK;
        }
    }
    return occ_fail(error, OCCONFIG_ECONFLICT, "others keep writing the record in ConfigMap %s",
                    run->plan->owner.mark);
}

/* A run that was overtaken by one that is further along the same way joins it there. */
static bool catch_up(occ_run *run)
{
    const occ_plan_steps *steps = &run->plan->steps;

    if (occ_content_is_uninstall(&run->step->content) && !run->claim.record.revision) {
        run->index = steps->len;
        return true;
    }
    for (size_t i = run->index + 1; i < steps->len; i++) {
        if (occ_content_equal(occ_record_aim(&run->claim.record), &steps->items[i]->content)) {
            run->index = i;
            return true;
        }
    }
    return false;
}

static occonfig_code fail_step(occ_run *run, occonfig_code code, occonfig_error **error)
{
    const occ_content *aim = &run->step->content;
    occonfig_error *ignored = NULL;

    /* Its last writes may have been late ones. */
    if (run->claim.unchecked.len)
        occ_claim_check(&run->claim, &ignored);
    occonfig_error_free(ignored);
    return occ_error_wrap(error, code, code, "%s %s",
                          occ_content_is_uninstall(aim) ? "uninstalling" : "installing",
                          aim->version);
}

static occonfig_code run_plan(occ_run *run, occonfig_error **error)
{
    const occ_plan *plan = run->plan;

    run->claim = (occ_claim){{run->task, run->reader, &plan->owner}, plan->record};
    if (plan->steps.len)
        OCC_TRY(occ_preflight(run->reader, plan, !run->options.no_wait, error));
    while (run->index < plan->steps.len) {
        run->step = plan->steps.items[run->index];

        occonfig_code code = run_step(run, error);
        if (code == OCCONFIG_OK)
            run->index++;
        else if (code == OCCONFIG_ECONFLICT && catch_up(run))
            occ_forgive(error, code, code);
        else
            return fail_step(run, code, error);
    }
    return OCCONFIG_OK;
}

occonfig_code occonfig_operand_apply(occonfig_reader *reader, const occonfig_operand_plan *plan,
                                     const occonfig_operand_apply_options *options,
                                     occonfig_error **error)
{
    occ_arena arena = {0};
    occ_run run = {&(occ_task){.json.arena = &arena}, .reader = reader,
                   .plan = (const occ_plan *)plan};
    occonfig_error *failure = NULL;

    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(plan, error);
    OCC_TRY(occ_options_read(&run.options, sizeof run.options, options, error));
    if (run.options.timeout_ms < 0)
        return occ_fail(error, OCCONFIG_EARGUMENT, "timeout_ms is negative");
    if (!run.options.timeout_ms)
        run.options.timeout_ms = DEFAULT_TIMEOUT_MS;

    occonfig_code code = run_plan(&run, &failure);
    code = occ_check_memory(run.task, code, &failure);
    occ_arena_free(&arena);
    return occ_error_hand_over(error, code, failure);
}
