#include "base/text.h"

#include "base/scan.h"

bool occ_streq_nocase(const char *a, const char *b)
{
    if (!a || !b)
        return false;
    for (; *a && occ_to_lower(*a) == occ_to_lower(*b); a++)
        b++;
    return *a == *b;
}

size_t occ_utf8_decode(uint32_t *character, const char *text, size_t len)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;

    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;

    size_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || size > len)
        return 0;
    uint32_t code = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    if (code < smallest[size] || code > 0x10FFFF || occ_is_surrogate(code))
        return 0;
    *character = code;
    return size;
}

size_t occ_utf8_encode(char out[4], uint32_t character)
{
    static const unsigned char lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t size = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;

    for (size_t i = size - 1; i > 0; i--, character >>= 6)
        out[i] = (char)(0x80 | (character & 0x3F));
    out[0] = (char)(lead[size] | character);
    return size;
}

size_t occ_utf8_prefix(const char *text, size_t len)
{
    const char *at = text, *end = text + len;
    uint32_t character;

    while ((at = occ_skip_plain(at, end)) < end) {
        size_t size = occ_utf8_decode(&character, at, (size_t)(end - at));
        if (!size)
            break;
        at += size;
    }
    return (size_t)(at - text);
}

bool occ_utf8_valid(const char *text, size_t len)
{
    return !len || occ_utf8_prefix(text, len) == len;
}

size_t occ_utf8_count(const char *text, size_t len)
{
    size_t count = 0;
    for (size_t i = 0; i < len; i++)
        count += (text[i] & 0xC0) != 0x80;
    return count;
}

void occ_add_printable(occ_buffer *out, const char *text, size_t len)
{
    for (size_t i = 0, size; i < len; i += size) {
        uint32_t character;
        size = occ_utf8_decode(&character, text + i, len - i);
        if (size && (character == '\n' || !occ_is_control(character))) {
            occ_buffer_add(out, text + i, size);
        } else {
            occ_buffer_printf(out, "\\x%02x", (unsigned char)text[i]);
            size = 1;
        }
    }
}

void occ_add_repaired(occ_buffer *out, const char *text, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        size_t valid = occ_utf8_prefix(text + i, len - i);

        occ_buffer_add(out, text + i, valid);
        if ((i += valid) < len)
            occ_buffer_puts(out, "\xEF\xBF\xBD");
    }
}
