#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

bool occ_parse_int(int64_t *value, const char *text, size_t len)
{
    size_t first = len && (*text == '-' || *text == '+');
    int64_t negated = 0; /* the negative range is the larger one */

    if (first == len)
        return false;
    for (size_t i = first; i < len; i++) {
        if (!occ_is_digit(text[i]) || __builtin_mul_overflow(negated, 10, &negated) ||
            __builtin_sub_overflow(negated, text[i] - '0', &negated))
            return false;
    }
    if (*text != '-' && negated == INT64_MIN)
        return false;
    *value = *text == '-' ? negated : -negated;
    return true;
}

/* Reads "e+12" into `*exponent`, saturating far outside the range of a double. */
static bool parse_exponent(int64_t *exponent, const char *at, const char *end)
{
    *exponent = 0;
    if (at == end)
        return true;
    if (occ_to_lower(*at++) != 'e' || at == end)
        return false;

    bool negative = *at == '-';
    at += *at == '-' || *at == '+';
    if (at == end)
        return false;
    for (; at < end && occ_is_digit(*at); at++) {
        if (*exponent < INT64_MAX / 100)
            *exponent = *exponent * 10 + (*at - '0');
    }
    *exponent = negative ? -*exponent : *exponent;
    return at == end;
}

/* strtod() rounds correctly but obeys the locale's decimal point, so it is given digits and an
 * exponent alone. Digits past MOST_DIGITS matter only in whether any is not zero. */
bool occ_parse_float(double *value, const char *text, size_t len)
{
    enum {
        MOST_DIGITS = 800
    };
    char digits[MOST_DIGITS + 2 + OCC_NUMBER_SIZE] = "0";
    const char *at = text + (len && (*text == '-' || *text == '+')), *end = text + len;
    size_t count = 1;
    int64_t shift = 0, exponent;
    bool any = false, point = false;

    for (; at < end && (occ_is_digit(*at) || (*at == '.' && !point)); at++) {
        if (*at == '.') {
            point = true;
            continue;
        }
        any = true;
        shift -= point;
        if (count == MOST_DIGITS) {
            shift++;
            if (*at != '0')
                digits[count - 1] = '1';
        } else if (count > 1 || *at != '0') {
            digits[count++] = *at;
        }
    }
    if (!any || !parse_exponent(&exponent, at, end))
        return false;
    digits[count++] = 'e';
    occ_format_int(digits + count, exponent + shift);
    *value = (*text == '-' ? -1 : 1) * strtod(digits, NULL);
    return isfinite(*value);
}

size_t occ_format_int(char out[OCC_NUMBER_SIZE], int64_t value)
{
    char digits[20], *first = digits + sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;

    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--first = '-';

    size_t len = (size_t)(digits + sizeof digits - first);
    memcpy(out, first, len);
    out[len] = '\0';
    return len;
}

/* A number as d.ddd times ten to the `exponent`. */
typedef struct decimal {
    char digits[OCC_NUMBER_SIZE];
    int count, exponent;
    bool negative;
} decimal;

static decimal shortest_decimal(double value, bool single)
{
    decimal number = {.negative = signbit(value)};
    char text[2 * OCC_NUMBER_SIZE]; /* in the locale's notation, which strtod() shares */

    value = fabs(value);
    for (int precision = 0; precision < 17; precision++) {
        snprintf(text, sizeof text, "%.*e", precision, value);
        if (single ? strtof(text, NULL) == (float)value : strtod(text, NULL) == value)
            break;
    }
    const char *at = text;
    for (; *at && *at != 'e'; at++) {
        if (occ_is_digit(*at))
            number.digits[number.count++] = *at;
    }
    number.exponent = *at ? (int)strtol(at + 1, NULL, 10) : 0;
    return number;
}

static size_t write_fixed(char *out, const decimal *number)
{
    int highest = number->exponent > 0 ? number->exponent : 0;
    int last = number->exponent - number->count + 1, lowest = last < 0 ? last : 0;
    size_t len = 0;

    if (number->negative)
        out[len++] = '-';
    for (int place = highest; place >= lowest; place--) {
        int index = number->exponent - place;
        if (place == -1)
            out[len++] = '.';
        out[len++] = (char)(index >= 0 && index < number->count ? number->digits[index] : '0');
    }
    out[len] = '\0';
    return len;
}

static size_t write_scientific(char *out, decimal number, int exponent_width)
{
    int exponent = number.exponent;
    number.exponent = 0;
    size_t len = write_fixed(out, &number);
    return len +
           (size_t)snprintf(out + len, OCC_NUMBER_SIZE - len, "e%+0*d", exponent_width, exponent);
}

size_t occ_format_float(char out[OCC_NUMBER_SIZE], double value)
{
    decimal number = shortest_decimal(value, false);
    bool fixed = number.exponent >= -6 && number.exponent < 21;
    return fixed ? write_fixed(out, &number) : write_scientific(out, number, 2);
}

size_t occ_format_float32(char out[OCC_NUMBER_SIZE], float value)
{
    decimal number = shortest_decimal(value, true);
    bool fixed = number.exponent >= -4 && number.exponent < 6;
    return fixed ? write_fixed(out, &number) : write_scientific(out, number, 3);
}
