/* Which versions a ClusterVersion is between. */
#ifndef OCC_CONFIG_VERSION_H
#define OCC_CONFIG_VERSION_H

#include "formats/semver.h"
#include "helper/cursor.h"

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
