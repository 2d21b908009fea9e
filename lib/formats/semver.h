/* Semantic versions: their syntax and order. */
#ifndef OCC_FORMATS_SEMVER_H
#define OCC_FORMATS_SEMVER_H

#include "base/common.h"

typedef struct occ_semver {
    int64_t major, minor, patch;
    const char *rest; /* in the parsed text, from the "-" or "+" on */
} occ_semver;

/* Both are false for NULL. A release is the "4.18" that text such as "v4.18.3" starts with. */
OCC_PRIVATE bool occ_semver_parse(occ_semver *version, const char *text);
OCC_PRIVATE bool occ_release_parse(occ_semver *release, const char *text);

OCC_PRIVATE int occ_semver_compare(const occ_semver *a, const occ_semver *b);

static inline bool occ_release_at_least(const occ_semver *version, int64_t major, int64_t minor)
{
    return version->major > major || (version->major == major && version->minor >= minor);
}

#define OCC_NOT_SEMVER "\"%s\" is not a version such as 4.18.3 or 4.19.0-rc.1"
#define OCC_NOT_RELEASE "\"%s\" is not a release such as 4.18"

#endif
