/* What the two halves of occonfig_status_fold() share. */
#ifndef OCC_LIFECYCLE_FOLD_H
#define OCC_LIFECYCLE_FOLD_H

#include <occonfig/status.h>

#include "config/conditions.h"
#include "config/version.h"
#include "lifecycle/operator_list.h"

typedef struct occ_fold {
    occ_task *task;
    occonfig_fold_options options;
    occ_cursor version; /* as it was given */
    occ_operators operators;
    occ_phase phase;
    occ_semver release;
    int64_t now;
    occ_revision revision;
} occ_fold;

static inline void occ_fold_set(occ_fold *fold, const char *type, const char *status,
                                const char *reason, const char *message)
{
    occ_revise_condition(&fold->revision, type, status, reason, message, fold->now);
}

/* A message of several: the heading, then each as a bullet. */
static inline const char *occ_bullets(occ_task *task, const char *heading,
                                      const occonfig_strings *messages)
{
    return occ_task_format(task, "%s:\n* %s", heading, occ_task_join(task, messages, "\n* "));
}

void occ_fold_upgradeable(occ_fold *fold);

#endif
