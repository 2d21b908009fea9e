#include "operand/claim.h"

enum {
    MAX_CONFLICTS = 20,
};

static occonfig_code report_late_writes(const occ_claim *claim, occ_record latest,
                                        const occ_inventory *late, occonfig_error **error)
{
    for (int conflicts = 0;; conflicts++) {
        /* An uninstall has come and gone, so it is taken up again. */
        if (!latest.revision)
            latest.pending.version = claim->step->content.version;

        occ_record next = occ_record_disturb(claim->store.task, &latest, late);
        occonfig_code code = occ_record_save(&next, &claim->store, error);
        if (code != OCCONFIG_ECONFLICT || conflicts == MAX_CONFLICTS)
            return code;
        occ_forgive(error, code, code);
        OCC_TRY(occ_record_load(&latest, &claim->store, error));
    }
}

static occonfig_code fail_overtaken(const occ_claim *claim, occonfig_error **error)
{
    const occ_content *aim = occ_record_aim(&claim->record);

    if (!claim->record.revision)
        return occ_fail(error, OCCONFIG_ECONFLICT, "the record in ConfigMap %s was deleted",
                        claim->store.owner->mark);
    return occ_fail(error, OCCONFIG_ECONFLICT, "another run has taken over, to %s %s",
                    occ_content_is_uninstall(aim) ? "uninstall" : "install", aim->version);
}

occonfig_code occ_claim_check(occ_claim *claim, occonfig_error **error)
{
    occ_record latest = claim->record;
    occ_inventory written = claim->unchecked;

    OCC_TRY(occ_record_load(&latest, &claim->store, error));
    claim->unchecked = (occ_inventory){0};
    if (latest.revision == claim->record.revision)
        return OCCONFIG_OK;

    /* The aim that was last seen differs from the step's only until the step is taken. */
    const occ_content *aim = occ_record_aim(&latest);
    if (occ_content_equal(aim, &claim->step->content) ||
        occ_content_equal(aim, occ_record_aim(&claim->record))) {
        claim->disturbed |= latest.pending.version != NULL;
        claim->record = latest;
        return OCCONFIG_OK;
    }

    if (written.len && (latest.revision || !occ_content_is_uninstall(&claim->step->content)))
        OCC_TRY(report_late_writes(claim, latest, &written, error));
    claim->record = latest;
    return fail_overtaken(claim, error);
}

occonfig_code occ_claim_wrote(occ_claim *claim, const occ_asset *asset, occonfig_error **error)
{
    occ_inventory_put(&claim->unchecked, claim->store.task, asset);
    return claim->unchecked.len < occ_claim_batch(claim) ? OCCONFIG_OK
                                                         : occ_claim_check(claim, error);
}

static occonfig_code replace(occ_claim *claim, occ_record next, occonfig_error **error)
{
    OCC_TRY(occ_record_save(&next, &claim->store, error));
    claim->record = next;
    return OCCONFIG_OK;
}

static bool has_other_step(const occ_record *record, const occ_plan_step *step)
{
    return record->started.len > 1 ||
           (record->pending.version && !occ_content_equal(&record->pending, &step->content));
}

occonfig_code occ_claim_take(occ_claim *claim, const occ_plan_step *step, occonfig_error **error)
{
    claim->has_taken_over &= claim->step == step;
    claim->step = step;
    for (int conflicts = 0;; conflicts++) {
        OCC_TRY(occ_claim_check(claim, error));
        claim->has_taken_over |= has_other_step(&claim->record, step);
        claim->disturbed = false;
        if (occ_record_covers(&claim->record, step))
            return OCCONFIG_OK;

        occonfig_code code =
            replace(claim, occ_record_start(claim->store.task, &claim->record, step), error);
        if (code != OCCONFIG_ECONFLICT || conflicts == MAX_CONFLICTS)
            return code;
        occ_forgive(error, code, code);
    }
}

occonfig_code occ_claim_finish(occ_claim *claim, occonfig_error **error)
{
    const occ_record *record = &claim->record;

    if (claim->unchecked.len)
        OCC_TRY(occ_claim_check(claim, error));

    occ_record next = occ_record_finish(claim->store.task, record, claim->step);
    bool is_finished = !record->pending.version && next.resources.len == record->resources.len;

    if (claim->disturbed || is_finished)
        return OCCONFIG_OK;

    occonfig_code code = occ_content_is_uninstall(&claim->step->content)
                             ? occ_record_delete(record, &claim->store, error)
                             : replace(claim, next, error);
    claim->disturbed = code == OCCONFIG_ECONFLICT;
    return occ_forgive(error, code, OCCONFIG_ECONFLICT);
}
