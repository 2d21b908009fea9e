/* The keys that wait for a reconcile, each once, by the time at which they are due. It has no lock
 * and no clock of its own. */
#ifndef OCC_CONTROLLER_QUEUE_H
#define OCC_CONTROLLER_QUEUE_H

#include "base/buffer.h"

typedef struct occ_queued {
    const char *key; /* first, so that a pointer to a key finds its entry */
    const char *namespace_, *name;
    int64_t due;     /* OCC_NEVER while it is out for a reconcile and not wanted again */
    uint64_t serial; /* keeps keys that are due together in order */
    size_t index;    /* in the heap */
    size_t failures;
} occ_queued;

/* Zeroed but for the two pauses is empty. */
typedef struct occ_queue {
    int64_t first_backoff_ms, max_backoff_ms;
    void *by_key;    /* a tsearch() tree */
    occ_buffer heap; /* of occ_queued *, the earliest first */
    uint64_t serial;
    int64_t retries_paid; /* the time until which retries have used up their allowance */
} occ_queue;

void occ_queue_free(occ_queue *queue);

/* Makes a key due at that time, unless it is due earlier. False if out of memory. */
bool occ_queue_add(occ_queue *queue, const char *key, int64_t due);

size_t occ_queue_len(const occ_queue *queue);

/* When the first key is due, or OCC_NEVER. */
int64_t occ_queue_due(const occ_queue *queue);

/* The first key if it is due, or NULL. It lives until it is given to occ_queue_done(). */
occ_queued *occ_queue_take(occ_queue *queue, int64_t now);
void occ_queue_done(occ_queue *queue, occ_queued *entry, bool failed, int64_t now);

#endif
