/* The kinds that are built in, as tools/generate.py writes them into generated/. An array whose
 * name starts with occ_kind_ is in the order of occ_kinds. */
#ifndef OCC_OBJECT_KINDS_H
#define OCC_OBJECT_KINDS_H

#include <occonfig/kind.h>

#include "base/common.h"

/* A kind whose resource had another name in an older release. */
typedef struct occ_rename {
    const occonfig_kind *kind;
    const char *former_plural;
} occ_rename;

/* The rename that led to `plural`, or NULL. */
const occ_rename *occ_rename_of(const char *plural);

extern const occonfig_kind occ_kinds[];
extern const size_t occ_kind_count;
extern const occ_rename occ_renames[]; /* ends with a zeroed one */
extern const occonfig_strings occ_releases, occ_feature_sets, occ_profiles;

#endif
