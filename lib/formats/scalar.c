#include <occonfig/scalar.h>

#include "base/error.h"
#include "formats/quantity.h"
#include "formats/time.h"

static occonfig_code refuse(int64_t *result, const char *text, const char *wanted,
                            occonfig_error **error)
{
    *result = 0;
    if (!text)
        return occ_fail(error, OCCONFIG_EABSENT, "expected %s, found nothing", wanted);
    return occ_fail(error, OCCONFIG_ESYNTAX, "expected %s, found \"%.80s\"", wanted, text);
}

occonfig_code occonfig_time_parse(int64_t *seconds, const char *text, occonfig_error **error)
{
    occ_time time;

    OCC_REQUIRE(seconds, error);
    if (!text || !occ_time_parse(&time, text, strlen(text)))
        return refuse(seconds, text, "a time such as 2024-01-02T03:04:05Z", error);
    *seconds = time.seconds;
    return OCCONFIG_OK;
}

occonfig_code occonfig_duration_parse(int64_t *nanoseconds, const char *text,
                                      occonfig_error **error)
{
    OCC_REQUIRE(nanoseconds, error);
    if (!text || !occ_duration_parse(nanoseconds, text, strlen(text)))
        return refuse(nanoseconds, text, "a duration such as 1h30m, under 292 years", error);
    return OCCONFIG_OK;
}

occonfig_code occonfig_quantity_parse(int64_t *value, const char *text, int scale,
                                      occonfig_error **error)
{
    occ_quantity quantity;

    OCC_REQUIRE(value, error);
    if (!text || !occ_quantity_parse(&quantity, text, strlen(text)))
        return refuse(value, text, "a quantity such as 500m or 2Gi", error);
    quantity = occ_quantity_shift(quantity, -9 - (int64_t)scale);
    if (quantity < INT64_MIN || quantity > INT64_MAX)
        return refuse(value, text, "a quantity that fits in 64 bits", error);
    *value = (int64_t)quantity;
    return OCCONFIG_OK;
}

_Static_assert(sizeof(occonfig_time_text) >= OCC_TIME_SIZE, "a time must fit its room");

static bool has_four_digit_year(int64_t seconds)
{
    return seconds >= occ_days_since_1970(0, 1, 1) * 86400 &&
           seconds < occ_days_since_1970(10000, 1, 1) * 86400;
}

const char *occonfig_time_format(occonfig_time_text *room, int64_t seconds)
{
    return room && has_four_digit_year(seconds) ? occ_time_format(room->text, seconds) : NULL;
}

const char *occonfig_time_format_micro(occonfig_time_text *room, int64_t microseconds)
{
    if (!room || !has_four_digit_year(microseconds / 1000000 - (microseconds % 1000000 < 0)))
        return NULL;
    return occ_time_format_micro(room->text, microseconds);
}
