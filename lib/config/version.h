/* Versions: their syntax and order, and which ones a ClusterVersion is between. */
#ifndef OCC_CONFIG_VERSION_H
#define OCC_CONFIG_VERSION_H

#include "helper/cursor.h"

typedef struct occ_semver {
    int64_t major, minor, patch;
    const char *rest; /* in the parsed text, from the "-" or "+" on */
} occ_semver;

/* Both are false for NULL. A release is the "4.18" that text such as "v4.18.3" starts with. */
bool occ_semver_parse(occ_semver *version, const char *text);
bool occ_release_parse(occ_semver *release, const char *text);

int occ_semver_compare(const occ_semver *a, const occ_semver *b);

static inline bool occ_release_at_least(const occ_semver *version, int64_t major, int64_t minor)
{
    return version->major > major || (version->major == major && version->minor >= minor);
}

#define OCC_NOT_SEMVER "\"%s\" is not a version such as 4.18.3 or 4.19.0-rc.1"
#define OCC_NOT_RELEASE "\"%s\" is not a release such as 4.18"

typedef enum occ_phase {
    OCC_INSTALLING,
    OCC_UPDATING,
    OCC_SETTLED,
} occ_phase;

occ_phase occ_phase_of(occ_cursor cluster_version);

/* The version that the cluster is heading to or has reached, or NULL. */
const char *occ_desired_version(occ_cursor cluster_version);

/* Whether spec.overrides takes something out of the version operator's hands. */
bool occ_has_unmanaged_override(occ_cursor cluster_version);

#endif
