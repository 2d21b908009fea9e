/* A run's right to write, which lasts while the record aims at the run's step.
 *
 * There is no lock, so a run that died blocks nobody. The record is only written conditionally, a
 * run takes over by writing its own aim, and every run reads the record after each of its writes.
 * An overtaken run thus makes at most one late write. It reports that one in the record, so that
 * the winner, or else the next run, sets it right.
 */
#ifndef OCC_OPERAND_CLAIM_H
#define OCC_OPERAND_CLAIM_H

#include "operand/store.h"

typedef struct occ_claim {
    occ_record_store store;
    occ_record record; /* as last seen */
    const occ_plan_step *step;
    bool disturbed; /* since the step was taken, so that it must be done again */
} occ_claim;

/* Each fails with OCCONFIG_ECONFLICT when another run has taken over, and `record` then has that
 * run's aim. */

/* Writes the step ahead, unless the record covers it already. */
occonfig_code occ_claim_take(occ_claim *claim, const occ_plan_step *step, occonfig_error **error);

/* Call after each write, with what was written, and now and then during a wait, with NULL. */
occonfig_code occ_claim_check(occ_claim *claim, const occ_asset *written, occonfig_error **error);

/* Records the step as finished, unless it is or turns out to be disturbed. */
occonfig_code occ_claim_finish(occ_claim *claim, occonfig_error **error);

#endif
