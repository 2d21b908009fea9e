/* The tables that tools/generate.py writes into generated/. An array whose name starts with
 * occ_kind_ is in the order of occ_kinds. */
#ifndef OCC_SCHEMA_DATA_H
#define OCC_SCHEMA_DATA_H

#include <occonfig/kind.h>

#include "schema/builtin/builtin.h"

/* Kinds */

extern const occonfig_kind occ_kinds[];
extern const size_t occ_kind_count;
extern const occ_rename occ_renames[]; /* ends with a zeroed one */
extern const occonfig_strings occ_releases, occ_feature_sets, occ_profiles;

/* The layout of each generated struct. Indexes stand for pointers, which would need relocating. */

typedef enum occ_shape {
    OCC_SHAPE_STRING,
    OCC_SHAPE_BOOL,
    OCC_SHAPE_INT,
    OCC_SHAPE_INT_OR_STRING,
    OCC_SHAPE_VALUE,
    OCC_SHAPE_STRUCT,
    OCC_SHAPE_STRING_LIST,
    OCC_SHAPE_STRUCT_LIST,
    OCC_SHAPE_STRING_MAP,
    OCC_SHAPE_INT_OR_STRING_MAP,
} occ_shape;

typedef struct occ_field {
    uint16_t key; /* in occ_keys */
    uint8_t key_len;
    uint8_t shape;   /* an occ_shape */
    uint16_t offset; /* of the member in its struct */
    uint16_t layout; /* in occ_layouts, if the shape has a struct */
    uint16_t level;  /* the ABI level that added the member */
} occ_field;

typedef struct occ_layout {
    uint16_t first_field, field_count; /* in occ_fields, sorted by key */
    uint16_t size;
} occ_layout;

extern const char occ_keys[];
extern const occ_field occ_fields[];
extern const occ_layout occ_layouts[];
extern const uint16_t occ_kind_layouts[];
extern const uint16_t occ_list_meta_layout;

/* Facts, which facts.h reads */

enum {
    OCC_KEYWORD_SIZE = 40,
    OCC_MAX_RELEASES = 32,
};

/* OpenAPI's keywords, and after them those that are about the CRD. */
extern const char occ_keywords[][OCC_KEYWORD_SIZE];
extern const size_t occ_schema_keyword_count;

/* Sets of variants. A set has a mask for each release, with a bit for each feature set and
 * profile. Set 0 holds every variant that there is. */
extern const uint16_t occ_variant_sets[];
extern const uint16_t occ_kind_variants[];

extern const char *const occ_kind_facts[];
extern const char occ_metadata_facts[];

/* Rule n is the JSON from offset n to offset n + 1. */
extern const char occ_rule_texts[];
extern const uint32_t occ_rule_offsets[];

#endif
