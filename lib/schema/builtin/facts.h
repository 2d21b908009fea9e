/* The facts of a kind for all variants at once. They are embedded as JSON, where a field is
 *
 *     [set, {"name": field, "[]": item, "{}": map value} or 0, keyword, set, value, keyword...]
 *
 * A keyword is an index into occ_keywords. A set, of occ_variant_sets, says where the field or the
 * fact holds; 0 is wherever its parent does. The value of the rules is a list of their numbers.
 */
#ifndef OCC_SCHEMA_FACTS_H
#define OCC_SCHEMA_FACTS_H

#include "schema/builtin/variant.h"

#define OCC_ITEMS "[]"
#define OCC_VALUES "{}"
#define OCC_RULES_KEYWORD "x-kubernetes-validations"

/* A field; `node` is NULL if there is none. */
typedef struct occ_facts {
    const occonfig_value *node;
    size_t set;
} occ_facts;

typedef struct occ_fact {
    const char *keyword;
    bool is_schema; /* of OpenAPI, rather than of the CRD */
    size_t set;
    const occonfig_value *value;
} occ_fact;

/* The field that `node`, which may be NULL, encodes below `parent`. Zero is a root's parent. */
occ_facts occ_facts_below(occ_facts parent, const occonfig_value *node);

/* A map of nodes by name, or another type if the field has none. */
const occonfig_value *occ_facts_children(occ_facts field);
occ_facts occ_facts_child(occ_facts field, const char *name);

/* Reads the field's facts one by one. False past the end. */
bool occ_fact_at(occ_fact *fact, occ_facts field, size_t index);

/* The keyword's value in that variant, or NULL. */
const occonfig_value *occ_facts_get(occ_facts field, const char *keyword, occ_variant variant);

/* Takes the first step of `*path`, "name" or "[...]", and moves `*path` past it. A name passes
 * through lists. */
occ_facts occ_facts_step(occ_facts field, const char **path);

/* The x-kubernetes-validations entry of one number in a field's rules. NULL if out of memory. */
const occonfig_value *occ_builtin_rule(occ_arena *arena, const occonfig_value *number);

/* Parses embedded JSON. NULL if out of memory. */
const occonfig_value *occ_builtin_parse(occ_arena *arena, const char *json, size_t len);

/* OCCONFIG_ENOTSERVED, with a hint. */
occonfig_code occ_fail_not_served(occonfig_error **error, const occonfig_kind *kind,
                                  occ_variant variant);

#endif
