/* What a check knows besides its object: the release, and the objects around it. */
#ifndef OCC_ADMISSION_STATE_H
#define OCC_ADMISSION_STATE_H

#include "admission/spot.h"

/* Whether the cluster's release is that one or a later. */
bool occ_is_from_release(const occ_variant *variant, int major, int minor);

static inline bool occ_since(const occ_spot *spot, int major, int minor)
{
    return occ_is_from_release(spot->inquiry->review->variant, major, minor);
}

bool occ_has_feature_set(const occ_review *review, const char *name);

/* The objects of the state, and then the siblings. NULL past the end. */
size_t occ_neighbour_count(const occ_review *review);
const occonfig_object *occ_neighbour_at(const occ_review *review, size_t index);

bool occ_is_kind(const occonfig_object *object, const char *api_version, const char *kind);

/* What the last singleton of that kind to have anything at `pointer` has there, so that a manifest
 * does not hide the status that the cluster holds. NULL for a placeholder, or if none has. */
const occonfig_value *occ_setting(const occ_review *review, const char *kind, const char *pointer);

/* Whether the cluster's FeatureGate has a gate on. Absent if that is not at hand. */
occonfig_bool occ_gate_state(const occ_review *review, const char *gate);

#endif
