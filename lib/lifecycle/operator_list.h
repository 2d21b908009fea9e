/* A list of ClusterOperators, in order of name. */
#ifndef OCC_LIFECYCLE_OPERATOR_LIST_H
#define OCC_LIFECYCLE_OPERATOR_LIST_H

#include "helper/cursor.h"

typedef struct occ_operator {
    const char *name;
    occ_cursor root;
} occ_operator;

typedef struct occ_operators {
    size_t len;
    const occ_operator *const *items;
} occ_operators;

/* `list` may be NULL. Anything but a list of named ClusterOperators fails the task. */
occ_operators occ_operators_read(occ_task *task, const occonfig_object *list);

/* The operator of that name, or nothing. */
occ_cursor occ_operators_find(occ_task *task, const occ_operators *operators, const char *name);

/* The version that an operator reports under `name`, or NULL. Its own is named "operator". */
static inline const char *occ_operator_version(occ_cursor root, const char *name)
{
    return occ_text(occ_item_with(occ_at(root, "status.versions"), "name", name), "version");
}

#endif
