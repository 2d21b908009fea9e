/* A loop's clock, which is the system's unless a test brings its own. Times are in milliseconds. */
#ifndef OCC_CONTROLLER_CLOCK_H
#define OCC_CONTROLLER_CLOCK_H

#include <time.h>

#include <occonfig/loop.h>

#include "reader/base/scope.h"

typedef struct occ_clock {
    occonfig_clock_fn read;
    void *data;
} occ_clock;

/* For intervals. */
static inline int64_t occ_clock_now(const occ_clock *clock)
{
    return clock->read ? clock->read(clock->data) : occ_monotonic_ms();
}

/* For what is written in objects: microseconds since 1970. */
static inline int64_t occ_clock_stamp(const occ_clock *clock)
{
    struct timespec now;

    if (clock->read)
        return clock->read(clock->data) * 1000;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* OCC_NEVER if the duration is negative, or too long to add. */
static inline int64_t occ_later_by(int64_t time, int64_t duration)
{
    int64_t sum;
    return duration < 0 || __builtin_add_overflow(time, duration, &sum) ? OCC_NEVER : sum;
}

static inline int64_t occ_earliest(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t occ_latest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

#endif
