/* One call of occonfig_operand_apply(). apply.c has the order of its work, change.c each change of
 * an object, and wait.c what it waits for. */
#ifndef OCC_OPERAND_RUN_H
#define OCC_OPERAND_RUN_H

#include "operand/claim.h"
#include "operand/plan.h"
#include "operand/removal.h"

typedef struct occ_run {
    occ_task *task;
    occonfig_reader *reader;
    const occ_plan *plan;
    occonfig_operand_apply_options options;
    occ_claim claim;
    size_t index;
    const occ_plan_step *step;

    bool has_met_dead_webhook;
    occ_index early_webhooks; /* by id: configurations that this step has changed out of turn */
    int64_t settled_ms;       /* when every server will have learnt of those changes */
} occ_run;

void occ_run_report(const occ_run *run, occonfig_operand_event event, const occ_asset *asset,
                    const char *reason);

/* Waiting */

enum {
    OCC_SETTLING_MS = 10 * 1000, /* for all servers to learn of a changed CRD or webhook */
};

/* Only `since_ms` is to be set. */
typedef struct occ_wait {
    int64_t since_ms, pause_ms;
    const char *reason; /* as last reported */
} occ_wait;

/* Sleeps a little longer each time, and then checks the claim. */
occonfig_code occ_run_pause(occ_run *run, occ_wait *wait, const occ_asset *asset,
                            const char *reason, occonfig_error **error);

/* Until the CRDs or Deployments of a phase are ready, and until a deleted asset is gone. */
occonfig_code occ_run_await_phase(occ_run *run, occ_apply_phase phase, occonfig_error **error);
occonfig_code occ_run_await_removal(occ_run *run, const occ_removal *removal,
                                    occonfig_error **error);

/* Changing */

typedef occonfig_code occ_attempt(occ_run *run, void *data, occonfig_error **error);

/* Repeats a write of `asset` while its refusal may pass, or can be made to. */
occonfig_code occ_run_persist(occ_run *run, const occ_asset *asset, occ_attempt *attempt,
                              void *data, occonfig_error **error);

occonfig_code occ_run_apply(occ_run *run, const occ_asset *asset, occonfig_error **error);

/* Deletes or releases each, in order. */
occonfig_code occ_run_drop(occ_run *run, const occ_inventory *assets, occonfig_error **error);

#endif
