/* The result that all lists of updates have. */
#ifndef OCC_LIFECYCLE_UPDATE_LIST_H
#define OCC_LIFECYCLE_UPDATE_LIST_H

#include <occonfig/updates.h>

#include "helper/task.h"

/* Fills the task's occonfig_updates with copies. `risks` is NULL in an update that is not
 * conditional. */
void occ_updates_emit(occ_task *task, const occonfig_update_list *updates);

#endif
