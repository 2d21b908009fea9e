/* Sets of fields, held in the form that managedFields gives them.
 *
 * A set is a map from steps ("f:name", "k:{...}", "v:...") to the sets below them. An empty map is
 * a field with nothing below it; any other is itself in the set only if it has the key ".". NULL is
 * the empty set.
 */
#ifndef OCC_APPLY_FIELDS_H
#define OCC_APPLY_FIELDS_H

#include "value/graft.h"

typedef occonfig_value occ_fields;

/* Whether the place that a set starts from is in it. */
bool occ_fields_has_self(const occ_fields *set);

static inline bool occ_is_self_step(const occonfig_value *step)
{
    return occ_string_is(step, ".", 1);
}

/* The set whose steps were pushed since `mark`. */
const occ_fields *occ_pop_fields(occ_graft *graft, size_t mark, bool has_self);

/* `set` with the place that it starts from. */
const occ_fields *occ_fields_with_self(occ_graft *graft, const occ_fields *set);

const occ_fields *occ_fields_union(occ_graft *graft, const occ_fields *a, const occ_fields *b);
const occ_fields *occ_fields_common(occ_graft *graft, const occ_fields *a, const occ_fields *b);
const occ_fields *occ_fields_minus(occ_graft *graft, const occ_fields *a, const occ_fields *b);

/* `set` without one step and all below it. */
const occ_fields *occ_fields_without(occ_graft *graft, const occ_fields *set, const char *step);

/* Whether a fieldsV1 is well formed. */
bool occ_fields_are_valid(const occonfig_value *value);

#endif
