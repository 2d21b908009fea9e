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

enum {
    OCC_MARKS_REACH = 56, /* the marks that one load of a word is sure to hold */
};

typedef struct occ_marks {
    const char *text;
    unsigned char *bits; /* for free(); the end of the text is marked too */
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
    *marks = (occ_marks){text, (unsigned char *)words, count};
    return true;
}

/* How far it is from `at` to the next mark, or OCC_MARKS_REACH if that is nearer. */
static inline size_t occ_marks_distance(const occ_marks *marks, const char *at)
{
    size_t offset = (size_t)(at - marks->text);
    uint64_t bits;

    memcpy(&bits, marks->bits + offset / 8, sizeof bits);
    return (unsigned)__builtin_ctzll(le64toh(bits) >> offset % 8 | (uint64_t)1 << OCC_MARKS_REACH);
}

/* As occ_skip_plain(). */
static inline const char *occ_marks_next(const occ_marks *marks, const char *at)
{
    size_t distance;

    while ((distance = occ_marks_distance(marks, at)) == OCC_MARKS_REACH)
        at += OCC_MARKS_REACH;
    return at + distance;
}

#endif
