/* Text primitives that do not depend on the locale. */
#ifndef OCC_BASE_TEXT_H
#define OCC_BASE_TEXT_H

#include "base/buffer.h"

enum {
    OCC_REPLACEMENT_CHARACTER = 0xFFFD,
};

static inline bool occ_is_digit(int byte)
{
    return byte >= '0' && byte <= '9';
}

static inline int occ_to_lower(int byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte;
}

static inline bool occ_is_letter(int byte)
{
    return occ_to_lower(byte) >= 'a' && occ_to_lower(byte) <= 'z';
}

/* 0 to 15, or -1. */
static inline int occ_hex_value(int byte)
{
    int lower = occ_to_lower(byte);
    return occ_is_digit(byte) ? byte - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* Marks that change the direction of the text around them, and Unicode's own line breaks. */
static inline bool occ_is_layout_mark(uint32_t character)
{
    return (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0x200E ||
           character == 0x200F || character == 0x061C;
}

/* Those, and C0, DEL and C1: what a terminal may take for a command. */
static inline bool occ_is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7F && character <= 0x9F) ||
           occ_is_layout_mark(character);
}

static inline bool occ_is_surrogate(uint32_t unit)
{
    return unit >= 0xD800 && unit <= 0xDFFF;
}

/* The character that two UTF-16 units stand for, or 0 if they are no surrogate pair. */
static inline uint32_t occ_join_surrogates(uint32_t high, uint32_t low)
{
    if (high >> 10 != 0xD800 >> 10 || low >> 10 != 0xDC00 >> 10)
        return 0;
    return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

/* Equality that ignores ASCII case. NULL equals nothing. */
OCC_PRIVATE bool occ_streq_nocase(const char *a, const char *b);

/* Reads one character of the `len` > 0 bytes. Returns its length, or 0 if it is malformed. */
size_t occ_utf8_decode(uint32_t *character, const char *text, size_t len);

/* Writes one character and returns its length. */
size_t occ_utf8_encode(char out[4], uint32_t character);

/* How many bytes at the start are valid UTF-8, and whether all are. */
size_t occ_utf8_prefix(const char *text, size_t len);
bool occ_utf8_valid(const char *text, size_t len);

/* The number of characters in valid UTF-8. */
size_t occ_utf8_count(const char *text, size_t len);

/* Adds text that is safe to show on a terminal: control characters other than the line break,
 * and malformed bytes, become \xNN. */
void occ_add_printable(occ_buffer *out, const char *text, size_t len);

/* Adds text with U+FFFD for each malformed byte, for a message that must not be lost over one. */
void occ_add_repaired(occ_buffer *out, const char *text, size_t len);

#endif
