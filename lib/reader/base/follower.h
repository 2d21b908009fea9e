/* Keeps a cache in step with a cluster, in steps that never wait:
 *
 *     read (a get, or the pages of a list) -> watch -> watch from the last version seen -> ...
 *
 * A watch that breaks is resumed. One that cannot be, for whatever reason, leads back to the read.
 * Polling is the same cycle, with a pause where the watch was refused.
 *
 * A get, unlike a list, gives no version to watch from: the object's own may be long expired. So
 * that watch starts from now, and is held back until a second get shows that nothing was missed.
 */
#ifndef OCC_READER_FOLLOWER_H
#define OCC_READER_FOLLOWER_H

#include "reader/base/cache.h"
#include "reader/base/pages.h"
#include "reader/base/poller.h"

/* The request that is under way, or that the pause leads to. */
typedef enum occ_follow_state {
    OCC_FOLLOW_GET,
    OCC_FOLLOW_LIST,
    OCC_FOLLOW_LIST_INSTEAD, /* of a get that was just denied, which `fault` holds */
    OCC_FOLLOW_WATCH,        /* from `version`; with none, the server first sends what exists */
    OCC_FOLLOW_WATCH_FROM_NOW,
} occ_follow_state;

typedef struct occ_follower {
    /* Set by the owner. */
    occonfig_reader *reader;
    occ_cache *cache;
    const occ_request *subject; /* a prepared list */
    const char *name;           /* of the one object to follow, or NULL */
    int64_t poll_interval_ms, silence_ms;
    bool must_wait; /* no request is to start for now */

    occ_poller *poller;
    occ_follow_state state;
    occ_follow_state read; /* GET or LIST: how the cycle starts */
    occ_request request;
    occ_stream *stream; /* NULL during a pause */
    occ_stream *held;   /* a watch that waits for the second get */
    int64_t started;    /* when the stream was opened */
    int64_t wake;       /* when the pause ends, or the stream counts as dead */
    occ_pages pages;
    occ_buffer warnings;
    char *version; /* the resourceVersion to watch from */

    int64_t accepted;       /* when the server accepted the watch; 0 if it has not */
    int64_t retry_after_ms; /* what the last refusal asked for */
    unsigned failures;      /* in a row */
    unsigned grace;         /* how many of those may be denials by a server that is starting up */
    unsigned brief_watches; /* in a row, however many events they had */

    atomic_bool polling;
    pthread_mutex_t lock;  /* guards `fault` */
    occonfig_error *fault; /* why the cache may be stale; NULL while it is not */
} occ_follower;

/* Call once the owner's members are set. */
void occ_follower_begin(occ_follower *follower, occ_poller *poller);

/* Does one thing, or sets `*idle` if there is nothing to do before `wake` or the poller's next
 * event. Fails only when memory runs out, and may be called again after that. */
occonfig_code occ_follower_step(bool *idle, occ_follower *follower, occonfig_error **error);

/* Fails with a copy of the fault, if there is one. Any thread may call it. */
occonfig_code occ_follower_check(occ_follower *follower, occonfig_error **error);

void occ_follower_free(occ_follower *follower);

#endif
