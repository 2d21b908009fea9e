/* A run's right to write, which lasts while the record aims at the run's step.
 *
 * There is no lock, so a run that died blocks nobody. The record is only written conditionally, a
 * run takes over by writing its own aim, and every run reads the record after each batch of writes.
 * An overtaken run thus makes at most one batch of late writes. It reports those in the record, so
 * that the winner, or else the next run, sets them right.
 */
#ifndef OCC_OPERAND_CLAIM_H
#define OCC_OPERAND_CLAIM_H

#include "operand/store.h"

typedef struct occ_claim {
    occ_record_store store;
    occ_record record; /* as last seen */
    const occ_plan_step *step;
    bool disturbed;          /* since the step was taken, so that it must be done again */
    bool has_taken_over;     /* from an unfinished step, whose run may have a delete on its way */
    occ_inventory unchecked; /* written since the record was last read */
} occ_claim;

/* A batch grows with the record, so that a step reads the record a bounded number of times. */
static inline size_t occ_claim_batch(const occ_claim *claim)
{
    return 1 + claim->record.resources.len / 32;
}

/* Each fails with OCCONFIG_ECONFLICT when another run has taken over, and `record` then has that
 * run's aim. */

/* Writes the step ahead, unless the record covers it already. */
occonfig_code occ_claim_take(occ_claim *claim, const occ_plan_step *step, occonfig_error **error);

/* Reads the record: always, and when a write completes a batch. */
occonfig_code occ_claim_check(occ_claim *claim, occonfig_error **error);
occonfig_code occ_claim_wrote(occ_claim *claim, const occ_asset *asset, occonfig_error **error);

/* Records the step as finished, unless it is or turns out to be disturbed. An uninstall deletes the
 * record. */
occonfig_code occ_claim_finish(occ_claim *claim, occonfig_error **error);

#endif
