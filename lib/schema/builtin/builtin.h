/* The schemas that are built in, for each release, feature set and profile. */
#ifndef OCC_SCHEMA_BUILTIN_H
#define OCC_SCHEMA_BUILTIN_H

#include "base/buffer.h"
#include "object/kinds.h"
#include "value/value.h"

/* Indexes into occonfig_releases(), occonfig_feature_sets() and occonfig_profiles(). */
typedef struct occ_variant {
    size_t release, feature_set, profile;
} occ_variant;

/* NULL stands for the newest release, Default and SelfManagedHA, and "4.18.3" or "v4.18" for 4.18.
 * OCCONFIG_EARGUMENT, with the choices, for a name that is not known or a feature set that the
 * release lacks. */
occonfig_code occ_variant_find(occ_variant *variant, const char *release, const char *feature_set,
                               const char *profile, occonfig_error **error);

/* Whether a cluster of that variant serves the kind. It parses nothing. */
bool occ_builtin_serves(const occonfig_kind *kind, occ_variant variant);

/* The kind's CustomResourceDefinition, with that one version and no descriptions, in `arena`.
 * OCCONFIG_ENOTSERVED, with a hint, if the variant does not serve it. */
occonfig_code occ_builtin_crd(const occonfig_value **crd, occ_arena *arena,
                              const occonfig_kind *kind, occ_variant variant,
                              occonfig_error **error);

/* Every variant's facts about a kind, parsed into `arena`. NULL if out of memory. */
const occonfig_value *occ_builtin_facts(occ_arena *arena, const occonfig_kind *kind);

/* If `variant` lacks the field at `path` ("spec.list[0].name"; "" for the kind) and another has
 * it, adds what it would take and returns true: "needs release 4.19", "needs feature set
 * TechPreviewNoUpgrade", "was last in release 4.21". */
bool occ_builtin_hint(occ_buffer *out, const occonfig_value *facts, const char *path,
                      occ_variant variant);

/* The same for `value` among the choices of the enum at `path`. */
bool occ_builtin_enum_hint(occ_buffer *out, const occonfig_value *facts, const char *path,
                           const occonfig_value *value, occ_variant variant);

#endif
