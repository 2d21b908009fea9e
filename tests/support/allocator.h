/* A stand-in for libc's allocator that fails on request, for the whole process. */
#ifndef TEST_ALLOCATOR_H
#define TEST_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum test_shortage {
    TEST_ONE_FAILS,
    TEST_THE_REST_FAIL,
    TEST_ONE_OF_OURS_FAILS, /* shared libraries are spared: OpenSSL does not survive it */
} test_shortage;

/* Starts the shortage at the nth allocation from now; with 0, never. */
void test_fail_allocation(int64_t nth, test_shortage shortage);

/* Ends the shortage. Returns how many allocations were still to come, the failing one included: 0
 * if it has failed. */
int64_t test_stop_failing(void);

/* If set, is called for each allocation that counts toward the nth. It must not allocate. */
extern void (*test_on_allocation)(void);

size_t test_bytes_in_use(void);

#endif
