/* The differences between two copies of one object. */
#ifndef OCC_COMPARE_FIELDS_H
#define OCC_COMPARE_FIELDS_H

#include <occonfig/compare.h>

#include "helper/task.h"
#include "schema/model/node.h"

/* Adds to `differences`, and to the list that is open in the task's JSON. One object may be NULL,
 * and so may the schema's node. `scratch` holds what the result does not need. */
void occ_compare_objects(occ_task *task, occ_task *scratch,
                         occonfig_comparison_differences *differences, const occ_node *root,
                         const occonfig_object *from, const occonfig_object *to, bool with_status);

#endif
