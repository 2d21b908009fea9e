#include "controller/queue.h"

#include <search.h>
#include <stdlib.h>

#include "controller/clock.h"

/* As in client-go, all keys together may retry 100 times at once, and then ten times a second. */
enum {
    RETRY_BURST = 100,
    RETRY_INTERVAL_MS = 100,
};

static int compare_keys(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static occ_queued **heap_of(const occ_queue *queue)
{
    return (void *)queue->heap.data;
}

size_t occ_queue_len(const occ_queue *queue)
{
    return queue->heap.len / sizeof(occ_queued *);
}

static bool comes_before(const occ_queued *a, const occ_queued *b)
{
    return a->due != b->due ? a->due < b->due : a->serial < b->serial;
}

static void place(occ_queue *queue, occ_queued *entry, size_t index)
{
    heap_of(queue)[index] = entry;
    entry->index = index;
}

/* Moves an entry up or down the heap to where its time belongs. */
static void sift(occ_queue *queue, occ_queued *entry)
{
    occ_queued **heap = heap_of(queue);
    size_t len = occ_queue_len(queue), at = entry->index;

    for (; at && comes_before(entry, heap[(at - 1) / 2]); at = (at - 1) / 2)
        place(queue, heap[(at - 1) / 2], at);
    for (size_t child; (child = 2 * at + 1) < len; at = child) {
        child += child + 1 < len && comes_before(heap[child + 1], heap[child]);
        if (!comes_before(heap[child], entry))
            break;
        place(queue, heap[child], at);
    }
    place(queue, entry, at);
}

static void set_due(occ_queue *queue, occ_queued *entry, int64_t due)
{
    entry->due = due;
    entry->serial = queue->serial++;
    sift(queue, entry);
}

/* The entry is followed by its key, and by a copy that is split in two. */
static occ_queued *entry_new(const char *key)
{
    size_t size = strlen(key) + 1;
    occ_queued *entry = malloc(sizeof *entry + 2 * size);
    if (!entry)
        return NULL;

    char *whole = memcpy(entry + 1, key, size), *halves = memcpy(whole + size, key, size);
    char *slash = strchr(halves, '/');
    *entry = (occ_queued){.key = whole, .name = whole, .due = OCC_NEVER};
    if (slash) {
        *slash = '\0';
        entry->namespace_ = halves;
        entry->name = slash + 1;
    }
    return entry;
}

static occ_queued *insert(occ_queue *queue, const char *key)
{
    occ_queued *entry = entry_new(key);

    if (entry && tsearch(entry, &queue->by_key, compare_keys)) {
        entry->index = occ_queue_len(queue);
        if (occ_array_add(&queue->heap, &entry, sizeof entry))
            return entry;
        tdelete(entry, &queue->by_key, compare_keys);
    }
    free(entry);
    return NULL;
}

bool occ_queue_add(occ_queue *queue, const char *key, int64_t due)
{
    if (due == OCC_NEVER)
        return true;
    occ_queued **found = tfind(&key, &queue->by_key, compare_keys);
    occ_queued *entry = found ? *found : insert(queue, key);

    if (entry && due < entry->due)
        set_due(queue, entry, due);
    return entry;
}

int64_t occ_queue_due(const occ_queue *queue)
{
    return occ_queue_len(queue) ? heap_of(queue)[0]->due : OCC_NEVER;
}

occ_queued *occ_queue_take(occ_queue *queue, int64_t now)
{
    if (occ_queue_due(queue) > now)
        return NULL;
    occ_queued *entry = heap_of(queue)[0];
    set_due(queue, entry, OCC_NEVER);
    return entry;
}

static void forget(occ_queue *queue, occ_queued *entry)
{
    occ_queued *last = heap_of(queue)[occ_queue_len(queue) - 1];

    queue->heap.len -= sizeof last;
    if (last != entry) {
        last->index = entry->index;
        sift(queue, last);
    }
    tdelete(entry, &queue->by_key, compare_keys);
    free(entry);
}

static int64_t retry_time(occ_queue *queue, size_t earlier_failures, int64_t now)
{
    int64_t pause = queue->first_backoff_ms;

    for (size_t i = 0; i < earlier_failures && pause < queue->max_backoff_ms; i++)
        pause = occ_later_by(pause, pause);
    int64_t own = occ_later_by(now, occ_earliest(pause, queue->max_backoff_ms));

    queue->retries_paid = occ_latest(queue->retries_paid, now) + RETRY_INTERVAL_MS;
    return occ_latest(own, queue->retries_paid - (int64_t)RETRY_BURST * RETRY_INTERVAL_MS);
}

void occ_queue_done(occ_queue *queue, occ_queued *entry, bool failed, int64_t now)
{
    int64_t retry = failed ? retry_time(queue, entry->failures, now) : OCC_NEVER;

    entry->failures = failed ? entry->failures + 1 : 0;
    if (retry < entry->due)
        set_due(queue, entry, retry);
    else if (entry->due == OCC_NEVER)
        forget(queue, entry);
}

void occ_queue_free(occ_queue *queue)
{
    tdestroy(queue->by_key, free);
    occ_buffer_free(&queue->heap);
}
