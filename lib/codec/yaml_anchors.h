/* The anchors of one YAML document. */
#ifndef OCC_CODEC_YAML_ANCHORS_H
#define OCC_CODEC_YAML_ANCHORS_H

#include "value/value.h"

/* How much a node amounts to once its aliases are expanded. */
typedef struct occ_extent {
    size_t nodes, bytes;
    unsigned height;
} occ_extent;

typedef struct occ_anchor {
    struct occ_anchor *next;
    const char *name;
    occonfig_value value; /* of no type until its node has ended */
    occ_extent extent;
} occ_anchor;

/* Zeroed is empty. */
typedef struct occ_anchors {
    occ_arena arena;
    occ_anchor **buckets;
    size_t count, capacity;
} occ_anchors;

/* A new anchor, which hides any earlier one of that name. NULL if out of memory. */
occ_anchor *occ_anchors_add(occ_anchors *anchors, const char *name);
const occ_anchor *occ_anchors_find(const occ_anchors *anchors, const char *name);
void occ_anchors_clear(occ_anchors *anchors);

#endif
