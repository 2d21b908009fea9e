/* Timestamps and durations. */
#include <time.h>

#include "base/number.h"
#include "cel/library.h"
#include "formats/time.h"

enum {
    NANOS_PER_SECOND = 1000 * 1000 * 1000,
    NANOS_PER_MILLISECOND = 1000 * 1000,
};

static cel_value checked_timestamp(int64_t seconds, int32_t nanos)
{
    if (seconds < CEL_FIRST_SECOND || seconds > CEL_LAST_SECOND)
        return cel_error("a timestamp is outside the years 1 to 9999");
    return cel_timestamp(seconds, nanos);
}

cel_value occ_cel_shift_time(cel_value timestamp, int sign, cel_value duration)
{
    /* One second is borrowed, so that the nanoseconds are never negative. */
    int64_t seconds = timestamp.integer + sign * (duration.integer / NANOS_PER_SECOND) - 1;
    int64_t nanos =
        sign * (duration.integer % NANOS_PER_SECOND) + timestamp.nanos + NANOS_PER_SECOND;
    return checked_timestamp(seconds + nanos / NANOS_PER_SECOND,
                             (int32_t)(nanos % NANOS_PER_SECOND));
}

cel_value occ_cel_time_between(cel_value from, cel_value to)
{
    int64_t nanos;
    if (__builtin_mul_overflow(to.integer - from.integer, NANOS_PER_SECOND, &nanos) ||
        __builtin_add_overflow(nanos, to.nanos - from.nanos, &nanos))
        return cel_error("integer overflow");
    return cel_duration(nanos);
}

static void add_fraction(occ_buffer *out, int64_t nanos)
{
    int width = 9;
    for (; nanos && nanos % 10 == 0; nanos /= 10)
        width--;
    if (nanos)
        occ_buffer_printf(out, ".%0*d", width, (int)nanos);
}

void occ_cel_add_time(occ_buffer *out, cel_value timestamp_or_duration)
{
    char text[OCC_TIME_SIZE];
    int64_t count = timestamp_or_duration.integer;
    if (timestamp_or_duration.kind == CEL_TIMESTAMP) {
        occ_time_format(text, count);
        occ_buffer_add(out, text, strcspn(text, "Z"));
        add_fraction(out, timestamp_or_duration.nanos);
        occ_buffer_putc(out, 'Z');
        return;
    }
    int sign = count < 0 ? -1 : 1;
    occ_buffer_puts(out, count < 0 ? "-" : "");
    occ_buffer_add(out, text, occ_format_int(text, sign * (count / NANOS_PER_SECOND)));
    add_fraction(out, sign * (count % NANOS_PER_SECOND));
    occ_buffer_putc(out, 's');
}

static cel_value read_duration(const cel_call *call)
{
    cel_value text = call->args[0];
    int64_t nanos;
    if (cel_toil(call->run, text.len) && occ_duration_parse(&nanos, text.text, text.len))
        return cel_duration(nanos);
    return occ_cel_error_about(call->run, "not a duration: ", text);
}

static cel_value read_timestamp(const cel_call *call)
{
    cel_value text = call->args[0];
    occ_time time;
    if (cel_toil(call->run, text.len) && occ_time_parse(&time, text.text, text.len))
        return checked_timestamp(time.seconds, time.nanoseconds);
    return occ_cel_error_about(call->run, "not a timestamp: ", text);
}

static cel_value timestamp_of_seconds(const cel_call *call)
{
    return checked_timestamp(call->args[0].integer, 0);
}

/* The seconds by which a zone such as "UTC" or "-03:30" is ahead of UTC. */
static bool read_zone(int64_t *offset, cel_value zone)
{
    occ_span hours_text = cel_span(zone), minutes_text = occ_span_cut(&hours_text, ':');
    int64_t hours, minutes;
    *offset = 0;
    if (!minutes_text.text)
        return zone.len == 0 || occ_span_is(hours_text, "UTC");
    if (zone.len > sizeof "+000:000" || !occ_parse_int(&hours, hours_text.text, hours_text.len) ||
        !occ_parse_int(&minutes, minutes_text.text, minutes_text.len))
        return false;
    *offset = 60 * (60 * hours + (*zone.text == '-' ? -minutes : minutes));
    return true;
}

static occonfig_code check_zone(cel_call *call, occonfig_error **error)
{
    int64_t offset;
    if (call->args[1].kind == CEL_STRING && !read_zone(&offset, call->args[1]))
        return occ_fail(error, OCCONFIG_ESYNTAX,
                        "a rule's time zone must be UTC or an offset such as +02:00");
    return OCCONFIG_OK;
}

enum part {
    YEAR,
    MONTH,
    DAY_OF_YEAR,
    DAY_OF_MONTH,
    DATE,
    DAY_OF_WEEK,
    HOURS,
    MINUTES,
    SECONDS,
    MILLISECONDS,
};

static cel_value timestamp_part(const cel_call *call)
{
    int64_t offset = 0;
    if (call->count == 2 && !read_zone(&offset, call->args[1]))
        return occ_cel_error_about(call->run, "unsupported time zone: ", call->args[1]);
    time_t seconds = (time_t)(call->args[0].integer + offset);
    struct tm t = {0};
    gmtime_r(&seconds, &t);
    const int parts[] = {
        [YEAR] = t.tm_year + 1900, [MONTH] = t.tm_mon,
        [DAY_OF_YEAR] = t.tm_yday, [DAY_OF_MONTH] = t.tm_mday - 1,
        [DATE] = t.tm_mday,        [DAY_OF_WEEK] = t.tm_wday,
        [HOURS] = t.tm_hour,       [MINUTES] = t.tm_min,
        [SECONDS] = t.tm_sec,      [MILLISECONDS] = call->args[0].nanos / NANOS_PER_MILLISECOND,
    };
    return cel_int(parts[call->variant]);
}

/* The variant is the unit, in milliseconds. */
static cel_value duration_in(const cel_call *call)
{
    return cel_int(call->args[0].integer / NANOS_PER_MILLISECOND / call->variant);
}

const cel_function occ_cel_time_functions[] = {
    {"duration", "s", 0, read_duration},
    {"timestamp", "s", 0, read_timestamp},
    {"timestamp", "i", 0, timestamp_of_seconds},
    {"getHours", ".d", 60 * 60 * 1000, duration_in},
    {"getMinutes", ".d", 60 * 1000, duration_in},
    {"getSeconds", ".d", 1000, duration_in},
    {"getMilliseconds", ".d", 1, duration_in},
    {"getFullYear", ".t", YEAR, timestamp_part},
    {"getFullYear", ".ts", YEAR, timestamp_part, check_zone},
    {"getMonth", ".t", MONTH, timestamp_part},
    {"getMonth", ".ts", MONTH, timestamp_part, check_zone},
    {"getDayOfYear", ".t", DAY_OF_YEAR, timestamp_part},
    {"getDayOfYear", ".ts", DAY_OF_YEAR, timestamp_part, check_zone},
    {"getDayOfMonth", ".t", DAY_OF_MONTH, timestamp_part},
    {"getDayOfMonth", ".ts", DAY_OF_MONTH, timestamp_part, check_zone},
    {"getDate", ".t", DATE, timestamp_part},
    {"getDate", ".ts", DATE, timestamp_part, check_zone},
    {"getDayOfWeek", ".t", DAY_OF_WEEK, timestamp_part},
    {"getDayOfWeek", ".ts", DAY_OF_WEEK, timestamp_part, check_zone},
    {"getHours", ".t", HOURS, timestamp_part},
    {"getHours", ".ts", HOURS, timestamp_part, check_zone},
    {"getMinutes", ".t", MINUTES, timestamp_part},
    {"getMinutes", ".ts", MINUTES, timestamp_part, check_zone},
    {"getSeconds", ".t", SECONDS, timestamp_part},
    {"getSeconds", ".ts", SECONDS, timestamp_part, check_zone},
    {"getMilliseconds", ".t", MILLISECONDS, timestamp_part},
    {"getMilliseconds", ".ts", MILLISECONDS, timestamp_part, check_zone},
    {""},
};
