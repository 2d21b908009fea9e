#include "formats/quantity.h"

#include "base/number.h"
#include "base/text.h"

#define LARGEST ((occ_quantity)INT64_MAX / 9 * INT64_MAX)

occ_quantity occ_quantity_shift(occ_quantity quantity, int64_t power)
{
    occ_quantity magnitude = quantity < 0 ? -quantity : quantity;

    for (; power > 0 && magnitude && magnitude < LARGEST; power--)
        magnitude = magnitude > LARGEST / 10 ? LARGEST : magnitude * 10;
    for (; power < 0 && magnitude > 1; power++)
        magnitude = (magnitude + 9) / 10;
    return quantity < 0 ? -magnitude : magnitude;
}

/* What a suffix multiplies by: 2 to the `twos`, and 10 to the `tens`. */
static bool parse_suffix(int *twos, int64_t *tens, const char *text, size_t len)
{
    static const char decimal[] = "num kMGTPE", binary[] = "KMGTPE";
    const char *letter;

    *twos = 0;
    *tens = 0;
    if (len == 1 && *text != ' ' && (letter = memchr(decimal, *text, strlen(decimal))))
        *tens = 3 * (letter - decimal) - 9;
    else if (len == 2 && text[1] == 'i' && (letter = memchr(binary, *text, strlen(binary))))
        *twos = 10 * (int)(letter - binary + 1);
    else if (len)
        return occ_to_lower(*text) == 'e' && occ_parse_int(tens, text + 1, len - 1) &&
               *tens >= INT32_MIN && *tens <= INT32_MAX;
    return true;
}

bool occ_quantity_parse(occ_quantity *quantity, const char *text, size_t len)
{
    const char *at = text + (len && (*text == '-' || *text == '+')), *end = text + len;
    occ_quantity digits = 0;
    int64_t power = 9, tens;
    bool point = false, inexact = false;
    int twos;

    for (; at < end && (occ_is_digit(*at) || (*at == '.' && !point)); at++) {
        if (*at == '.') {
            point = true;
        } else if (digits < LARGEST / 10) {
            digits = digits * 10 + (*at - '0');
            power -= point;
        } else {
            inexact |= *at != '0';
            power += !point;
        }
    }
    if (!len || !parse_suffix(&twos, &tens, at, (size_t)(end - at)))
        return false;

    digits += inexact;
    for (int i = 0; i < twos; i++) {
        if (digits > LARGEST / 2) {
            digits = occ_quantity_shift(digits, -1);
            power++;
        }
        digits *= 2;
    }
    digits = occ_quantity_shift(digits, power + tens);
    if (twos && digits > INT64_MAX * OCC_QUANTITY_ONE) /* only binary quantities are capped */
        digits = INT64_MAX * OCC_QUANTITY_ONE;
    *quantity = *text == '-' ? -digits : digits;
    return true;
}
