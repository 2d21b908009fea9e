/* The tables of facts that tools/generate.py writes into generated/, and facts.h reads. */
#ifndef OCC_SCHEMA_DATA_H
#define OCC_SCHEMA_DATA_H

#include "schema/builtin/builtin.h"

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
