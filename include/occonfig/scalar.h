/* Times, durations and quantities, which objects keep as the text that they were given.
 *
 * Each call fails with OCCONFIG_EABSENT for a NULL text, so that an absent member can be passed
 * as it is, and with OCCONFIG_ESYNTAX for text that is malformed or does not fit. The result is
 * then 0.
 */
#ifndef OCCONFIG_SCALAR_H
#define OCCONFIG_SCALAR_H

#include <occonfig/error.h>

OCCONFIG_BEGIN_DECLS

/* An RFC 3339 time, such as "2024-01-02T03:04:05Z", as whole seconds since 1970 UTC. */
OCCONFIG_API occonfig_code occonfig_time_parse(int64_t *seconds, const char *text,
                                               occonfig_error **error);

/* A duration as Go writes it, such as "1h30m" or "1.5s". */
OCCONFIG_API occonfig_code occonfig_duration_parse(int64_t *nanoseconds, const char *text,
                                                   occonfig_error **error);

/* A quantity, such as "500m" or "2Gi", in units of ten to the `scale`, rounded away from zero:
 * a scale of 0 gives bytes or cores, and -3 millicores. */
OCCONFIG_API occonfig_code occonfig_quantity_parse(int64_t *value, const char *text, int scale,
                                                   occonfig_error **error);

#if OCCONFIG_ABI_LEVEL >= 2

/* Room for a time as text. */
typedef struct occonfig_time_text {
    char text[40];
} occonfig_time_text;

/* Write a time in UTC as objects have it, "2024-01-02T03:04:05Z", or with the six more digits of a
 * Lease's, and return `room->text`. NULL for a time outside the years 0 to 9999. */
OCCONFIG_API_SINCE(2) const char *occonfig_time_format(occonfig_time_text *room, int64_t seconds);
OCCONFIG_API_SINCE(2)
const char *occonfig_time_format_micro(occonfig_time_text *room, int64_t microseconds);

#endif

OCCONFIG_END_DECLS

#endif
