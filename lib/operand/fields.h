/* What an object's managedFields say of an operand's applies, and edits of them. */
#ifndef OCC_OPERAND_FIELDS_H
#define OCC_OPERAND_FIELDS_H

#include "operand/common.h"

static inline const occonfig_value *occ_managed_fields(const occonfig_value *object)
{
    return occonfig_value_find(object, "/metadata/managedFields");
}

/* Whether an entry is that of the manager's applies to the object itself. */
bool occ_is_applied_by(const occonfig_value *entry, const char *manager);

/* Whether applying `wanted` would change nothing. False where only the server could tell. */
bool occ_is_applied_already(occ_task *task, const occonfig_value *wanted,
                            const occonfig_value *live, const char *manager);

/* The server removes a field that an apply drops only if nobody else owns it, and whoever made an
 * adopted object owns all of it. This gives managedFields in which they no longer share the
 * manager's fields, or NULL if that is so already. With `inherited`, such as "f:template", the
 * manager also gets all that `kubectl apply` set in that member of the spec. */
const occonfig_value *occ_fields_taken_over(occ_task *task, const occonfig_value *live,
                                            const char *manager, const char *inherited);

/* Puts "managedFields" without the manager's applies in the metadata of a merge patch. */
void occ_fields_give_up(occ_builder *out, const occonfig_value *live, const char *manager);

#endif
