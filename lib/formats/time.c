#include "formats/time.h"

#include <stdio.h>
#include <time.h>

#include "base/text.h"

typedef struct cursor {
    const char *at, *end;
} cursor;

static bool take(cursor *in, const char *text)
{
    size_t len = strlen(text);
    if ((size_t)(in->end - in->at) < len || memcmp(in->at, text, len) != 0)
        return false;
    in->at += len;
    return true;
}

static bool at_digit(const cursor *in)
{
    return in->at < in->end && occ_is_digit(*in->at);
}

/* Takes `fewest` to `most` digits whose value is at most `largest`. */
static bool take_field(cursor *in, int *value, int fewest, int most, int largest)
{
    int count = 0;
    for (*value = 0; count < most && at_digit(in); count++)
        *value = *value * 10 + (*in->at++ - '0');
    return count >= fewest && *value <= largest;
}

int occ_days_in_month(int year, int month)
{
    static const unsigned char days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month - 1] + (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

int64_t occ_days_since_1970(int year, int month, int day)
{
    /* Years that start in March end with their leap day; 400 more keep the divisions positive. */
    int64_t years = year + 400 - (month <= 2), months = (month + 9) % 12;
    int64_t days = years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5;
    return days + day - 865566;
}

static bool take_date(cursor *in, int64_t *days_since_1970)
{
    int year, month, day;

    if (!take_field(in, &year, 4, 4, 9999) || !take(in, "-") || !take_field(in, &month, 2, 2, 12) ||
        !month || !take(in, "-") || !take_field(in, &day, 2, 2, occ_days_in_month(year, month)) ||
        !day)
        return false;

    *days_since_1970 = occ_days_since_1970(year, month, day);
    return true;
}

static bool take_fraction(cursor *in, int32_t *nanoseconds)
{
    *nanoseconds = 0;
    if (!take(in, ".") && !take(in, ","))
        return true;
    if (!at_digit(in))
        return false;
    for (int32_t unit = 100000000; at_digit(in); unit /= 10)
        *nanoseconds += (*in->at++ - '0') * unit;
    return true;
}

static bool take_zone(cursor *in, int *offset)
{
    int sign = take(in, "+") ? 1 : take(in, "-") ? -1 : 0, hours, minutes;

    *offset = 0;
    if (!sign)
        return take(in, "Z");
    if (!take_field(in, &hours, 2, 2, 24) || !take(in, ":") || !take_field(in, &minutes, 2, 2, 60))
        return false;
    *offset = sign * (hours * 3600 + minutes * 60);
    return true;
}

bool occ_time_parse(occ_time *time, const char *text, size_t len)
{
    cursor in = {text, text + len};
    int hour, minute, second, offset;
    int64_t days;

    if (!take_date(&in, &days) || !take(&in, "T") || !take_field(&in, &hour, 1, 2, 23) ||
        !take(&in, ":") || !take_field(&in, &minute, 2, 2, 59) || !take(&in, ":") ||
        !take_field(&in, &second, 2, 2, 59) || !take_fraction(&in, &time->nanoseconds) ||
        !take_zone(&in, &offset))
        return false;
    time->seconds = days * 86400 + hour * 3600 + minute * 60 + second - offset;
    return in.at == in.end;
}

char *occ_time_format(char out[OCC_TIME_SIZE], int64_t seconds)
{
    struct tm parts = {0};

    gmtime_r(&(time_t){seconds}, &parts);
    int len = snprintf(out, OCC_TIME_SIZE, "%04lld", parts.tm_year + 1900LL);
    strftime(out + len, (size_t)(OCC_TIME_SIZE - len), "-%m-%dT%H:%M:%SZ", &parts);
    return out;
}

char *occ_time_format_micro(char out[OCC_TIME_SIZE], int64_t microseconds)
{
    int fraction = (int)(microseconds % 1000000);
    size_t len = strlen(occ_time_format(out, microseconds / 1000000 - (fraction < 0))) - 1;

    snprintf(out + len, OCC_TIME_SIZE - len, ".%06dZ",
             fraction < 0 ? fraction + 1000000 : fraction);
    return out;
}

/* The nanoseconds in the unit that comes next, or 0. */
static uint64_t take_unit(cursor *in)
{
    static const struct {
        char name[4];
        uint64_t nanoseconds;
    } units[] = {{"ns", 1},       {"us", 1000},      {"\u00B5s", 1000},  {"\u03BCs", 1000},
                 {"ms", 1000000}, {"s", 1000000000}, {"m", 60000000000}, {"h", 3600000000000}};

    for (size_t i = 0; i < OCC_COUNT(units); i++) {
        if (take(in, units[i].name))
            return units[i].nanoseconds;
    }
    return 0;
}

/* Takes one number with its unit, such as "1.5h". */
static bool take_span(cursor *in, uint64_t *nanoseconds)
{
    uint64_t whole = 0, fraction = 0;
    double scale = 1;
    bool any = at_digit(in);

    while (at_digit(in)) {
        if (__builtin_mul_overflow(whole, 10, &whole) ||
            __builtin_add_overflow(whole, *in->at++ - '0', &whole))
            return false;
    }
    for (bool point = take(in, "."); point && at_digit(in); in->at++) {
        any = true;
        if (fraction < INT64_MAX / 10) {
            fraction = fraction * 10 + (uint64_t)(*in->at - '0');
            scale *= 10;
        }
    }
    uint64_t unit = take_unit(in), part = (uint64_t)((double)fraction * ((double)unit / scale));
    return any && unit && !__builtin_mul_overflow(whole, unit, nanoseconds) &&
           !__builtin_add_overflow(*nanoseconds, part, nanoseconds);
}

bool occ_duration_parse(int64_t *nanoseconds, const char *text, size_t len)
{
    cursor in = {text, text + len};
    bool negative = !take(&in, "+") && take(&in, "-");
    uint64_t total = 0, span;

    if (in.end - in.at != 1 || *in.at != '0') {
        do {
            if (!take_span(&in, &span) || __builtin_add_overflow(total, span, &total))
                return false;
        } while (in.at < in.end);
    }
    *nanoseconds = (int64_t)(negative ? -total : total);
    return total <= (uint64_t)INT64_MAX + negative;
}

int64_t occ_monotonic_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
