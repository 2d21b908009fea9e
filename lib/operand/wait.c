#include "formats/time.h"
#include "operand/ready.h"
#include "operand/run.h"

enum {
    FIRST_PAUSE_MS = 10,
    LONGEST_PAUSE_MS = 1000,
};

static int64_t time_left(const occ_run *run, const occ_wait *wait)
{
    return run->options.timeout_ms - (occ_monotonic_ms() - wait->since_ms);
}

occonfig_code occ_run_pause(occ_run *run, occ_wait *wait, const occ_asset *asset,
                            const char *reason, occonfig_error **error)
{
    int64_t left = time_left(run, wait), pause = wait->pause_ms ? wait->pause_ms : FIRST_PAUSE_MS;

    if (!occ_streq(reason, wait->reason)) {
        wait->reason = occ_task_format(run->task, "%s", reason);
        occ_run_report(run, OCCONFIG_OPERAND_WAITING, asset, reason);
    }
    wait->pause_ms = 2 * pause < LONGEST_PAUSE_MS ? 2 * pause : LONGEST_PAUSE_MS;
    if (left > 0)
        OCC_TRY(occonfig_reader_sleep(run->reader, pause < left ? pause : left, error));
    return occ_claim_check(&run->claim, error);
}

static occonfig_code pause_or_time_out(occ_run *run, occ_wait *wait, const occ_asset *asset,
                                       const char *reason, occonfig_error **error)
{
    if (time_left(run, wait) > 0)
        return occ_run_pause(run, wait, asset, reason, error);
    return occ_fail(error, OCCONFIG_ETIMEOUT, "timed out waiting for " OCC_ASSET ": %s",
                    OCC_ASSET_PARTS(asset), reason);
}

static occonfig_code await_asset(occ_run *run, occ_wait wait, const occ_asset *asset,
                                 occonfig_error **error)
{
    for (;;) {
        const occonfig_object *object;
        OCC_TRY(occ_asset_get(&object, run->reader, asset, error));
        const char *reason = occ_why_not_ready(run->task, asset, object);
        occonfig_object_unref(object);

        if (!reason)
            return OCCONFIG_OK;
        OCC_TRY(pause_or_time_out(run, &wait, asset, reason, error));
    }
}

occonfig_code occ_run_await_phase(occ_run *run, occ_apply_phase phase, occonfig_error **error)
{
    const occ_inventory *assets = &run->step->apply;
    occ_wait wait = {occ_monotonic_ms()};

    for (size_t i = 0; i < assets->len; i++)
        if (assets->items[i]->phase == phase &&
            occ_asset_is_awaited(assets->items[i], !run->options.no_wait))
            OCC_TRY(await_asset(run, wait, assets->items[i], error));
    return OCCONFIG_OK;
}

occonfig_code occ_run_await_removal(occ_run *run, const occ_removal *removal,
                                    occonfig_error **error)
{
    for (occ_wait wait = {occ_monotonic_ms()};;) {
        occ_removal now;

        OCC_TRY(occ_removal_decide(&now, &run->claim.store, &removal->asset, error));
        if (!occ_streq(now.uid, removal->uid))
            return OCCONFIG_OK;
        OCC_TRY(pause_or_time_out(run, &wait, &removal->asset, "it still has finalizers", error));
    }
}
