/* Which operands use an object, and whether one of them made it.
 *
 * This is kept in the object's annotations and not in a record, so that it changes in the same
 * write as the object, and so that operands need not read each other's records.
 */
#ifndef OCC_OPERAND_USERS_H
#define OCC_OPERAND_USERS_H

#include "operand/spec.h"

/* Only on what an operand made. It names the last that applied it. */
#define OCC_OWNER_ANNOTATION "occonfig/operand"

/* Only on what is adopted or shared. It names all that use it. */
#define OCC_USERS_ANNOTATION "occonfig/used-by"

typedef struct occ_users {
    const occ_owner *us;
    bool is_adopted; /* it exists, and no operand made it */
    bool includes_us;
    const char *last;        /* the value of OCC_OWNER_ANNOTATION, or NULL */
    occonfig_strings others; /* their marks, sorted */
    const char *unlisted;    /* another that is known only as a field manager, as 1.0.0 left it */
} occ_users;

/* Borrows from `live`, the cluster's copy, which is NULL if there is none. */
occ_users occ_users_of(occ_task *task, const occ_owner *us, const occonfig_value *live);

/* Each puts "annotations" in the metadata of a merge patch: with us as a user, and without. */
void occ_users_join(occ_builder *out, occ_task *task, const occ_users *users);
void occ_users_leave(occ_builder *out, occ_task *task, const occ_users *users);

#endif
