#include "formats/time.h"
#include "operand/run.h"
#include "operand/write.h"

enum {
    MAX_CONFLICTS = 20,
};

/* One object, again for as long as others write it in between */

static occonfig_code try_write(occ_run *run, void *data, occonfig_error **error)
{
    occ_update *write = data;

    write->skips_unchanged = run->has_met_dead_webhook;
    write->must_change = run->claim.has_taken_over;
    for (int conflicts = 0;; conflicts++) {
        occonfig_code code = occ_update_asset(write, &run->claim.store, error);
        if (code != OCCONFIG_ECONFLICT || conflicts == MAX_CONFLICTS)
            return code;
        occ_forgive(error, code, code);
        OCC_TRY(occ_claim_check(&run->claim, error));
    }
}

/* A run that takes over after this check changes what it wants to keep, so the delete fails. */
static occonfig_code decide(occ_removal *removal, occ_run *run, occ_asset asset,
                            occonfig_error **error)
{
    OCC_TRY(occ_removal_decide(removal, &run->claim.store, &asset, error));
    return occ_claim_check(&run->claim, error);
}

static occonfig_code try_removal(occ_run *run, void *data, occonfig_error **error)
{
    occ_removal *removal = data;

    for (int conflicts = 0;; conflicts++) {
        occonfig_code code = occ_removal_carry_out(removal, &run->claim.store, error);
        if (code != OCCONFIG_ECONFLICT || conflicts == MAX_CONFLICTS)
            return code;
        occ_forgive(error, code, code);
        OCC_TRY(decide(removal, run, removal->asset, error));
    }
}

static occonfig_code note_removal(occ_run *run, const occ_removal *removal, const occ_asset *asset,
                                  occonfig_error **error)
{
    if (removal->fate == OCC_FATE_GONE)
        return OCCONFIG_OK;
    occ_run_report(run, removal->why_kept ? OCCONFIG_OPERAND_KEPT : OCCONFIG_OPERAND_DELETED, asset,
                   removal->why_kept);
    return removal->fate == OCC_FATE_LEAVE ? OCCONFIG_OK
                                           : occ_claim_wrote(&run->claim, asset, error);
}

/* Webhooks. Their configurations come late in a step, because a new one has no pods before that.
 * One that stands in the way is changed at once, since the step may relax or remove it. */

static bool says(const occonfig_error *failure, const char *words)
{
    return strstr(occonfig_error_message(failure), words);
}

static bool is_dead_webhook(const occonfig_error *failure)
{
    return occonfig_error_http_status(failure) >= 500 && says(failure, "failed calling webhook");
}

static bool is_blamed(occ_task *task, const occonfig_value *configuration,
                      const occonfig_error *failure)
{
    OCC_EACH_ITEM (webhook, occonfig_value_get(configuration, "webhooks")) {
        const char *name = occ_text_at(webhook, "/name");
        if (name && says(failure, occ_task_format(task, "webhook \"%s\"", name)))
            return true;
    }
    return false;
}

static occonfig_code change_early(occ_run *run, const occ_asset *asset, occonfig_error **error)
{
    occ_update write = {occ_inventory_find(&run->step->apply, asset)};
    occ_removal removal;

    if (write.asset) {
        OCC_TRY(try_write(run, &write, error));
        return occ_claim_wrote(&run->claim, asset, error);
    }
    OCC_TRY(decide(&removal, run, *asset, error));
    OCC_TRY(try_removal(run, &removal, error));
    return note_removal(run, &removal, asset, error);
}

static occonfig_code change_blamed(occ_run *run, const occ_inventory *assets,
                                   const occonfig_error *failure, occonfig_error **error)
{
    for (size_t i = 0; i < assets->len; i++) {
        const occ_asset *asset = assets->items[i];
        const occonfig_value *before, *after;

        if (asset->phase != OCC_PHASE_WEBHOOKS || occ_index_get(&run->early_webhooks, asset->id))
            continue;
        if (occ_step_wants(run->step, asset) && !occ_inventory_find(&run->step->apply, asset))
            continue;
        OCC_TRY(occ_asset_look(&before, &run->claim.store, asset, error));
        if (!is_blamed(run->task, before, failure))
            continue;
        occ_index_put(run->task, &run->early_webhooks, asset->id, asset);
        OCC_TRY(change_early(run, asset, error));
        OCC_TRY(occ_asset_look(&after, &run->claim.store, asset, error));
        if (!after || !occonfig_value_equal(occonfig_value_get(before, "webhooks"),
                                            occonfig_value_get(after, "webhooks")))
            run->settled_ms = occ_monotonic_ms() + OCC_SETTLING_MS;
    }
    return OCCONFIG_OK;
}

/* Refusals */

/* Until when a refusal may pass by itself. */
static int64_t patient_until(const occ_run *run, const occ_wait *wait, const occ_asset *asset,
                             const occonfig_error *failure)
{
    if (is_dead_webhook(failure) && !run->options.no_wait)
        return INT64_MAX;
    if (says(failure, "webhook \""))
        return run->settled_ms;
    if (asset->phase == OCC_PHASE_CUSTOM && (occonfig_error_http_status(failure) >= 500 ||
                                             occonfig_error_code(failure) == OCCONFIG_ENOTSERVED))
        return wait->since_ms + OCC_SETTLING_MS;
    return 0;
}

/* Succeeds if the write is to be tried again. */
static occonfig_code recover(occ_run *run, occ_wait *wait, const occ_asset *asset,
                             const occonfig_error *failure, occonfig_error **error)
{
    if (is_dead_webhook(failure) && !run->has_met_dead_webhook) {
        run->has_met_dead_webhook = true;
        if (asset->object)
            return OCCONFIG_OK; /* it may need no write */
    }
    if (says(failure, "webhook \"") && !occ_streq(occonfig_error_message(failure), wait->reason)) {
        occ_inventory recorded = run->claim.record.resources;
        OCC_TRY(change_blamed(run, &run->step->apply, failure, error));
        OCC_TRY(change_blamed(run, &recorded, failure, error));
    }

    int64_t now = occ_monotonic_ms();
    if (now >= patient_until(run, wait, asset, failure) ||
        now - wait->since_ms >= run->options.timeout_ms)
        return occ_error_copy(error, failure);
    return occ_run_pause(run, wait, asset, occonfig_error_message(failure), error);
}

occonfig_code occ_run_persist(occ_run *run, const occ_asset *asset, occ_attempt *attempt,
                              void *data, occonfig_error **error)
{
    for (occ_wait wait = {occ_monotonic_ms()};;) {
        occonfig_error *failure = NULL;
        if (attempt(run, data, &failure) == OCCONFIG_OK)
            return OCCONFIG_OK;

        occonfig_code code = recover(run, &wait, asset, failure, error);
        occonfig_error_free(failure);
        OCC_TRY(code);
    }
}

/* Applying */

/* Most of a Job cannot be changed. `*error` is the refusal, which stands if the Job is not ours. */
static occonfig_code replace_job(occ_run *run, occ_update *write, occonfig_error **error)
{
    occonfig_error *refusal = *error;
    occ_removal removal;

    *error = NULL;
    occonfig_code code = decide(&removal, run, *write->asset, error);
    if (code == OCCONFIG_OK && removal.why_kept) {
        code = occ_error_copy(error, refusal);
        code = occ_error_wrap(error, code, code, "cannot replace a Job that is adopted or shared");
    }
    occonfig_error_free(refusal);
    OCC_TRY(code);
    OCC_TRY(occ_run_persist(run, write->asset, try_removal, &removal, error));
    OCC_TRY(note_removal(run, &removal, write->asset, error));
    return occ_run_persist(run, write->asset, try_write, write, error);
}

occonfig_code occ_run_apply(occ_run *run, const occ_asset *asset, occonfig_error **error)
{
    occ_update write = {asset};
    occonfig_code code = occ_run_persist(run, asset, try_write, &write, error);

    if (code == OCCONFIG_EINVALID && occ_asset_is_job(asset) && says(*error, "field is immutable"))
        code = replace_job(run, &write, error);
    OCC_TRY(code);
    occ_run_report(run, OCCONFIG_OPERAND_APPLIED, asset, NULL);
    return occ_claim_wrote(&run->claim, asset, error);
}

/* Dropping */

/* An uninstall is about to delete the controller that would remove the finalizers. */
static bool must_await(const occ_run *run, const occ_removal *removal)
{
    const occ_asset *asset = &removal->asset;
    occ_asset crd = {{OCC_CRD_GROUP "/v1", OCC_CRD_KIND}};

    if (!occ_content_is_uninstall(&run->step->content) || run->options.no_wait ||
        removal->fate != OCC_FATE_DELETE || !removal->has_finalizers)
        return false;
    crd.ref.name = occ_task_format(run->task, "%s.%s", asset->plural, asset->group);
    occ_asset_identify(&crd, run->task);
    return occ_inventory_find(&run->claim.record.resources, &crd);
}

static occonfig_code drop_some(occ_run *run, const occ_asset *const *assets, size_t count,
                               occonfig_error **error)
{
    occ_removal *removals = occ_task_alloc(run->task, count, sizeof *removals);

    if (!removals)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < count; i++)
        OCC_TRY(occ_removal_decide(&removals[i], &run->claim.store, assets[i], error));
    OCC_TRY(occ_claim_check(&run->claim, error)); /* after the looks, as in decide() */
    for (size_t i = 0; i < count; i++) {
        OCC_TRY(occ_run_persist(run, assets[i], try_removal, &removals[i], error));
        OCC_TRY(note_removal(run, &removals[i], assets[i], error));
        if (must_await(run, &removals[i]))
            OCC_TRY(occ_run_await_removal(run, &removals[i], error));
    }
    return OCCONFIG_OK;
}

occonfig_code occ_run_drop(occ_run *run, const occ_inventory *assets, occonfig_error **error)
{
    size_t batch = occ_claim_batch(&run->claim);

    for (size_t done = 0; done < assets->len; done += batch) {
        size_t left = assets->len - done;
        OCC_TRY(drop_some(run, assets->items + done, left < batch ? left : batch, error));
    }
    return OCCONFIG_OK;
}
