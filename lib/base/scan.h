/* Finding the end of a run of plain bytes: printable ASCII other than `"` and `\`.
 *
 * Nearly all of a config object is such runs, which JSON copies as they are, so this is the inner
 * loop of both reading and writing and takes sixteen or eight bytes a step.
 */
#ifndef OCC_BASE_SCAN_H
#define OCC_BASE_SCAN_H

#include "base/common.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

static inline bool occ_is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

/* The first byte in [at, end) that is not plain, or `end`. */
static inline const char *occ_skip_plain_portable(const char *at, const char *end)
{
    const uint64_t ones = 0x0101010101010101;

    for (uint64_t word; end - at >= 8; at += 8) {
        memcpy(&word, at, sizeof word);
        /* Some term sets the top bit of a byte that is high, DEL, low, `"` or `\`. */
        uint64_t special = word | (word + ones) | (word - ones * ' ') |
                           ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
        if (special & ones * 0x80)
            break;
    }
    while (at < end && occ_is_plain(*at))
        at++;
    return at;
}

#ifdef __SSE2__
/* A bit for each of the sixteen bytes that is not plain. */
static inline unsigned occ_special_bytes(__m128i bytes)
{
    /* Adding one makes DEL negative, as the bytes above it are, and takes 0xFF to zero. */
    __m128i raised = _mm_add_epi8(bytes, _mm_set1_epi8(1));
    __m128i control_or_high = _mm_cmplt_epi8(raised, _mm_set1_epi8(' ' + 1));
    __m128i quote = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"'));
    __m128i backslash = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'));
    return (unsigned)_mm_movemask_epi8(
        _mm_or_si128(control_or_high, _mm_or_si128(quote, backslash)));
}
#endif

static inline const char *occ_skip_plain(const char *at, const char *end)
{
#ifdef __SSE2__
    for (; end - at >= 16; at += 16) {
        unsigned special = occ_special_bytes(_mm_loadu_si128((const __m128i *)at));
        if (special)
            return at + __builtin_ctz(special);
    }
#endif
    return occ_skip_plain_portable(at, end);
}

/* A bit for each of 64 bytes that is not plain. */
static inline uint64_t occ_special_bits_portable(const char *at)
{
    uint64_t bits = 0;

    for (const char *next = at; (next = occ_skip_plain_portable(next, at + 64)) < at + 64; next++)
        bits |= (uint64_t)1 << (next - at);
    return bits;
}

static inline uint64_t occ_special_bits(const char *at)
{
#ifdef __SSE2__
    const __m128i *block = (const __m128i *)at;
    return (uint64_t)occ_special_bytes(_mm_loadu_si128(block)) |
           (uint64_t)occ_special_bytes(_mm_loadu_si128(block + 1)) << 16 |
           (uint64_t)occ_special_bytes(_mm_loadu_si128(block + 2)) << 32 |
           (uint64_t)occ_special_bytes(_mm_loadu_si128(block + 3)) << 48;
#else
    return occ_special_bits_portable(at);
#endif
}

#endif
