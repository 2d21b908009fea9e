/* The registry settings that reach a cluster's nodes. */
#ifndef OCC_CONFIG_MIRROR_TABLE_H
#define OCC_CONFIG_MIRROR_TABLE_H

#include <occonfig/parse.h>

#include "registries/registries.h"

typedef struct occ_mirror_table {
    occ_registries entries;
    const char *release_image; /* or NULL */
    occonfig_strings warnings;
    bool too_many; /* to look for faults between objects */
} occ_mirror_table;

/* Fails the task as occonfig_mirrors_of() says. The table borrows from the objects. */
occ_mirror_table occ_mirror_table_of(occ_task *task, const occonfig_objects *objects);

#endif
