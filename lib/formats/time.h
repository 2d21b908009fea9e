/* Times and durations in Go's notation. */
#ifndef OCC_FORMATS_TIME_H
#define OCC_FORMATS_TIME_H

#include "base/common.h"

typedef struct occ_time {
    int64_t seconds; /* since 1970 UTC */
    int32_t nanoseconds;
} occ_time;

/* For years from 0 and months from 1 to 12. */
int occ_days_in_month(int year, int month);
int64_t occ_days_since_1970(int year, int month, int day);

/* Reads RFC 3339 as Go's time.Parse does. */
OCC_PRIVATE bool occ_time_parse(occ_time *time, const char *text, size_t len);

enum {
    OCC_TIME_SIZE = 40,
};

/* Writes "2024-01-02T03:04:05Z" and returns `out`. */
char *occ_time_format(char out[OCC_TIME_SIZE], int64_t seconds);

/* Writes "2024-01-02T03:04:05.000006Z", as a Lease has its times, and returns `out`. */
char *occ_time_format_micro(char out[OCC_TIME_SIZE], int64_t microseconds);

/* Reads a duration as Go's time.ParseDuration does. */
bool occ_duration_parse(int64_t *nanoseconds, const char *text, size_t len);

/* For deadlines: never goes back, and has no meaning of its own. */
OCC_PRIVATE int64_t occ_monotonic_ms(void);

#endif
