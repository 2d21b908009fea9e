/* A bit for each byte of a text that is not plain: quotes, backslashes, controls and non-ASCII.
 *
 * A reader cannot go on until it knows where a string ends, and asking the vector unit at that
 * moment stalls it for longer than the rest of the string's handling takes. So the question is
 * answered for the whole text beforehand, when nothing waits for it.
 */
#ifndef OCC_CODEC_JSON_MARKS_H
#define OCC_CODEC_JSON_MARKS_H

#include <endian.h>
#include <stdlib.h>

#include "base/scan.h"

typedef struct occ_marks {
    uintptr_t to_next_offset; /* from a byte's address to the offset of the byte after it */
    unsigned char *bits;      /* for free(); the end of the text is marked too */
    size_t count;
} occ_marks;

/* The builtin is a slow call unless the whole library is built for newer processors. */
static inline size_t occ_count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (size_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

/* False if out of memory. */
static inline bool occ_marks_make(occ_marks *marks, const char *text, size_t len)
{
    size_t whole = len / 64, count = 0;
    uint64_t *words = malloc((whole + 2) * sizeof *words);
    char tail[64] = {0};

    if (!words)
        return false;
    for (size_t i = 0; i < whole; i++) {
        uint64_t bits = occ_special_bits(text + 64 * i);
        words[i] = htole64(bits);
        count += occ_count_bits(bits);
    }
    words[whole] = htole64(occ_special_bits(memcpy(tail, text + 64 * whole, len % 64)));
    words[whole + 1] = UINT64_MAX;
    *marks = (occ_marks){1 - (uintptr_t)text, (unsigned char *)words, count};
    return true;
}

/* The marks of at least 56 bytes after `at`, the first in the lowest bit. */
static inline uint64_t occ_marks_after(const occ_marks *marks, const char *at)
{
    size_t offset = (uintptr_t)at + marks->to_next_offset;
    uint64_t bits;

    memcpy(&bits, marks->bits + offset / 8, sizeof bits);
    return le64toh(bits) >> offset % 8;
}

/* As occ_skip_plain(), anywhere past the text's first byte. */
static inline const char *occ_marks_next(const occ_marks *marks, const char *at)
{
    uint64_t bits;

    while (!(bits = occ_marks_after(marks, at - 1)))
        at += 56;
    return at + __builtin_ctzll(bits);
}

#endif
