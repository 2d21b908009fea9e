/* Sets of variants: where a kind, a field or a fact holds. */
#ifndef OCC_SCHEMA_VARIANT_H
#define OCC_SCHEMA_VARIANT_H

#include "schema/builtin/builtin.h"
#include "schema/builtin/data.h"

typedef struct occ_variants {
    uint16_t masks[OCC_MAX_RELEASES];
} occ_variants;

/* A set of occ_variant_sets, and whether it has a variant. */
occ_variants occ_variants_at(size_t set);
bool occ_set_has(size_t set, occ_variant variant);

/* Every variant with those names, of which any may be NULL. Fails as occ_variant_find() does. */
occonfig_code occ_variants_select(occ_variants *variants, const char *release,
                                  const char *feature_set, const char *profile,
                                  occonfig_error **error);

/* The most ordinary variant of the newest release that is in both. False if none is. */
bool occ_variants_pick(occ_variant *variant, const occ_variants *a, const occ_variants *b);

/* Adds "4.16 to 4.18 (TechPreviewNoUpgrade), 4.19 to 5.0". */
void occ_add_variants(occ_buffer *out, const occ_variants *variants);

/* Adds what would take `variant` into the set. False if it is in it, or the set is empty. */
bool occ_add_variant_hint(occ_buffer *out, const occ_variants *variants, occ_variant variant);

#endif
