#include "controller/correlator.h"

#include <search.h>
#include <stdlib.h>

#include "controller/clock.h"

enum {
    MAX_RECENT = 4096,
    MAX_MESSAGES = 9, /* for one reason; the next is combined */
    QUIET_MS = 10 * 60 * 1000,
    BURST = 25,
    REFILL_MS = 5 * 60 * 1000,
};

typedef struct occ_memo {
    uint64_t key; /* first, so that a pointer to a key finds its memo */
    struct occ_memo *newer, *older;
    int64_t time;
    size_t count;
    uint64_t messages[]; /* of a reason */
} occ_memo;

static int compare_keys(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static void unlink_memo(occ_recent *recent, const occ_memo *memo)
{
    *(memo->newer ? &memo->newer->older : &recent->newest) = memo->older;
    *(memo->older ? &memo->older->newer : &recent->oldest) = memo->newer;
    recent->len--;
}

static void link_newest(occ_recent *recent, occ_memo *memo)
{
    memo->newer = NULL;
    memo->older = recent->newest;
    *(memo->older ? &memo->older->newer : &recent->oldest) = memo;
    recent->newest = memo;
    recent->len++;
}

/* The memo of a key, which is zeroed if it is new. NULL if out of memory. */
static occ_memo *recall(occ_recent *recent, uint64_t key, size_t room_for_messages)
{
    occ_memo **found = tfind(&key, &recent->by_key, compare_keys), *memo = found ? *found : NULL;

    if (memo) {
        unlink_memo(recent, memo);
    } else {
        if (!(memo = calloc(1, sizeof *memo + room_for_messages * sizeof(uint64_t))))
            return NULL;
        memo->key = key;
        if (!tsearch(memo, &recent->by_key, compare_keys)) {
            free(memo);
            return NULL;
        }
    }
    link_newest(recent, memo);
    if (recent->len > MAX_RECENT && recent->oldest != memo) {
        occ_memo *oldest = recent->oldest;
        unlink_memo(recent, oldest);
        tdelete(oldest, &recent->by_key, compare_keys);
        free(oldest);
    }
    return memo;
}

/* Whether the message is one too many for its reason. If so it takes the place of the oldest. */
static bool is_one_too_many(occ_memo *reason, const occ_occurrence *occurrence)
{
    if (occurrence->now - reason->time > QUIET_MS)
        reason->count = 0;
    reason->time = occurrence->now;
    for (size_t i = 0; i < reason->count && i < MAX_MESSAGES; i++)
        if (reason->messages[i] == occurrence->message)
            return false;
    reason->messages[reason->count++ % MAX_MESSAGES] = occurrence->message;
    return reason->count > MAX_MESSAGES;
}

/* A bucket of tokens, kept as the time at which it is full again. */
static bool take_token(occ_memo *object, int64_t now)
{
    int64_t full = (object->count ? occ_latest(object->time, now) : now) + REFILL_MS;

    if (full - now > (int64_t)BURST * REFILL_MS)
        return false;
    object->time = full;
    object->count = 1;
    return true;
}

bool occ_correlate(occ_tally *tally, occ_correlator *correlator, const occ_occurrence *occurrence)
{
    occ_memo *object = recall(&correlator->objects, occurrence->object, 0);
    occ_memo *reason = recall(&correlator->reasons, occurrence->reason, MAX_MESSAGES);
    if (!object || !reason)
        return false;

    bool combined = is_one_too_many(reason, occurrence);
    uint64_t key = combined ? occurrence->reason : occurrence->reason * 31 + occurrence->message;
    occ_memo *event = recall(&correlator->events, key, 0);
    if (!event)
        return false;

    /* One that is dropped counts too, and shows in the next that is sent. */
    if (!event->count++)
        event->time = occurrence->stamp;
    *tally = (occ_tally){.dropped = !take_token(object, occurrence->now),
                         .combined = combined,
                         .count = occ_earliest((int64_t)event->count, INT32_MAX),
                         .first_stamp = event->time};
    return true;
}

void occ_correlator_free(occ_correlator *correlator)
{
    tdestroy(correlator->objects.by_key, free);
    tdestroy(correlator->reasons.by_key, free);
    tdestroy(correlator->events.by_key, free);
}
