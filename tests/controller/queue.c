#include "controller/queue.h"

#include "reader/base/scope.h"
#include "test.h"

TEST(keys_come_as_from_a_plain_table)
{
    enum {
        KEYS = 40
    };
    occ_queue queue = {.first_backoff_ms = 1, .max_backoff_ms = 1};
    int64_t due[KEYS];

    for (size_t i = 0; i < KEYS; i++)
        due[i] = OCC_NEVER;
    for (int64_t now = 0; now < 3000; now++) {
        char key[] = {(char)('0' + test_random(KEYS)), '\0'};
        int64_t time = now + test_random(60), *known = &due[*key - '0'], first = OCC_NEVER;

        ck_assert(occ_queue_add(&queue, key, time));
        *known = time < *known ? time : *known;
        for (occ_queued *entry; (entry = occ_queue_take(&queue, now));) {
            ck_assert_int_eq(due[*entry->key - '0'], now);
            due[*entry->key - '0'] = OCC_NEVER;
            occ_queue_done(&queue, entry, false, now);
        }
        for (size_t i = 0; i < KEYS; i++)
            first = due[i] < first ? due[i] : first;
        ck_assert_int_eq(occ_queue_due(&queue), first);
    }
    occ_queue_free(&queue);
}

static size_t take_all(occ_queue *queue, int64_t now, bool fail)
{
    size_t count = 0;

    for (occ_queued *entry; (entry = occ_queue_take(queue, now)); count++)
        occ_queue_done(queue, entry, fail, now);
    return count;
}

TEST(after_a_hundred_retries_there_are_ten_a_second)
{
    occ_queue queue = {.first_backoff_ms = 5, .max_backoff_ms = INT64_MAX};

    for (int i = 0; i < 150; i++)
        ck_assert(occ_queue_add(&queue, test_format("%d", i), 0));
    ck_assert_uint_eq(take_all(&queue, 0, true), 150);
    ck_assert_uint_eq(take_all(&queue, 5, false), 100);
    ck_assert_uint_eq(take_all(&queue, 1000, false), 10);
    ck_assert_uint_eq(take_all(&queue, 5000, false), 40);
    ck_assert_uint_eq(occ_queue_len(&queue), 0);
    occ_queue_free(&queue);
}
