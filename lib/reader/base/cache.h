/* The objects that a watch knows, and the changes that it has yet to report. One thread writes
 * and takes changes; any may read. After a failure the cache is as it was. */
#ifndef OCC_READER_CACHE_H
#define OCC_READER_CACHE_H

#include <pthread.h>
#include <stdatomic.h>

#include <occonfig/object.h>

#include "base/buffer.h"

/* Holds a reference to each. */
typedef struct occ_change {
    const occonfig_object *before, *after;
} occ_change;

typedef struct occ_cache {
    const char *name;                      /* if not NULL, objects of other names are ignored */
    _Atomic(const occonfig_object *) only; /* the object of that name, for a read with no lock */

    pthread_mutex_t lock;      /* for reading `entries` in other threads, and for changing them */
    struct occ_entry *entries; /* by namespace and name */
    size_t len, capacity;
    bool filled; /* by occ_cache_replace(), at least once */

    /* The items of a list share its memory: whose it is, and what they weighed and now weigh. */
    const void *list_owner;
    size_t list_weight, kept_weight;

    occ_change *changes;
    size_t changes_taken, changes_len, changes_capacity;
} occ_cache;

void occ_cache_init(occ_cache *cache, const char *name);
void occ_cache_free(occ_cache *cache);

/* Makes the cache hold just the `count` objects of the array. */
occonfig_code occ_cache_replace(occ_cache *cache, const occonfig_object *objects, size_t count,
                                occonfig_error **error);

/* Stores an object, or with `deleted` forgets it. */
occonfig_code occ_cache_update(occ_cache *cache, const occonfig_object *object, bool deleted,
                               occonfig_error **error);

/* Hands over the oldest change, if there is one. */
bool occ_cache_take(occ_change *change, occ_cache *cache);

/* As occonfig_watch_refresh(), occonfig_watch_get() and occonfig_watch_list(). */
bool occ_cache_refresh(const occonfig_object **held, occ_cache *cache);
const occonfig_object *occ_cache_get(occ_cache *cache, const char *namespace_, const char *name);
occonfig_code occ_cache_list(const occonfig_object **list, occ_cache *cache,
                             occonfig_error **error);

#endif
