/* A hash table of pointers by name, in a task's memory. */
#ifndef OCC_HELPER_INDEX_H
#define OCC_HELPER_INDEX_H

#include "helper/task.h"

/* Zeroed is empty. */
typedef struct occ_index {
    struct occ_index_slot *slots;
    size_t len, capacity;
} occ_index;

/* Replaces any earlier value. `key` is not copied. */
OCC_PRIVATE void occ_index_put(occ_task *task, occ_index *index, const char *key,
                               const void *value);

/* NULL if the key is absent. */
OCC_PRIVATE void *occ_index_get(const occ_index *index, const char *key);

#endif
