#include "formats/base64.h"

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool occ_base64_decode(occ_buffer *out, const char *text, size_t len)
{
    uint32_t bits = 0;
    size_t digits = 0, padding = 0;

    for (size_t i = 0; i < len; i++) {
        if (text[i] == '\n' || text[i] == '\r')
            continue;
        if (text[i] == '=') {
            padding++;
            continue;
        }
        const char *digit = memchr(base64_digits, text[i], 64);
        if (!digit || padding)
            return false;
        bits = bits << 6 | (uint32_t)(digit - base64_digits);
        if (digits % 4)
            occ_buffer_putc(out, (char)(bits >> (6 - digits % 4 * 2)));
        digits++;
    }
    return padding <= 2 && (digits + padding) % 4 == 0;
}

void occ_base64_encode(occ_buffer *out, const char *data, size_t len)
{
    for (size_t i = 0; i < len; i += 3) {
        size_t taken = len - i < 3 ? len - i : 3;
        uint32_t bits = 0;
        char group[4] = {'=', '=', '=', '='};

        for (size_t k = 0; k < taken; k++)
            bits |= (uint32_t)(unsigned char)data[i + k] << (16 - 8 * k);
        for (size_t k = 0; k <= taken; k++)
            group[k] = base64_digits[bits >> (18 - 6 * k) & 63];
        occ_buffer_add(out, group, sizeof group);
    }
}
