/* What client-go does to events before it sends them: it combines similar ones, counts repeats, and
 * limits the rate for each object. */
#ifndef OCC_CONTROLLER_CORRELATOR_H
#define OCC_CONTROLLER_CORRELATOR_H

#include "base/common.h"

/* Remembers the keys that were used last. Zeroed is empty. */
typedef struct occ_recent {
    void *by_key; /* a tsearch() tree */
    struct occ_memo *newest, *oldest;
    size_t len;
} occ_recent;

typedef struct occ_correlator {
    occ_recent objects, reasons, events;
} occ_correlator;

/* The keys are hashes of the object and the type; of those and the reason; and of the message. */
typedef struct occ_occurrence {
    uint64_t object, reason, message;
    int64_t now;   /* for intervals, in milliseconds */
    int64_t stamp; /* in Unix microseconds, and no other event's */
} occ_occurrence;

typedef struct occ_tally {
    bool dropped, combined;
    int64_t count;
    int64_t first_stamp; /* which names the Event */
} occ_tally;

/* False if out of memory. */
bool occ_correlate(occ_tally *tally, occ_correlator *correlator, const occ_occurrence *occurrence);
void occ_correlator_free(occ_correlator *correlator);

#endif
