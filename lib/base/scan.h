/* Finding the end of a run of plain bytes: printable ASCII other than `"` and `\`.
 *
 * Nearly all of a config object is such runs, which JSON copies as they are, so this is the inner
 * loop of both reading and writing and takes sixteen or eight bytes a step.
 */
#ifndef OCC_BASE_SCAN_H
#define OCC_BASE_SCAN_H

#include "base/common.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#include <arm_neon.h>
#define OCC_NEON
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
#elif defined(OCC_NEON)
/* All ones in each of the sixteen bytes that is not plain. */
static inline uint8x16_t occ_special_lanes(const char *at)
{
    uint8x16_t bytes = vld1q_u8((const uint8_t *)at);
    /* Subtracting a space wraps the control characters round to beyond `~`. */
    uint8x16_t unprintable = vcgtq_u8(vsubq_u8(bytes, vdupq_n_u8(' ')), vdupq_n_u8('~' - ' '));
    uint8x16_t quote = vceqq_u8(bytes, vdupq_n_u8('"'));
    uint8x16_t backslash = vceqq_u8(bytes, vdupq_n_u8('\\'));
    return vorrq_u8(unprintable, vorrq_u8(quote, backslash));
}

/* Likewise, but each byte keeps only the bit of its place among eight. */
static inline uint8x16_t occ_special_places(const char *at)
{
    return vandq_u8(occ_special_lanes(at), vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)));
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
#elif defined(OCC_NEON)
    for (; end - at >= 16; at += 16) {
        /* NEON cannot gather a bit from each byte, but a narrowing shift leaves four of each. */
        uint8x8_t nibbles = vshrn_n_u16(vreinterpretq_u16_u8(occ_special_lanes(at)), 4);
        uint64_t special = vget_lane_u64(vreinterpret_u64_u8(nibbles), 0);
        if (special)
            return at + __builtin_ctzll(special) / 4;
    }
#endif
    return occ_skip_plain_portable(at, end);
}

/* The first byte in [at, end) that is one of three, or `end`. */
static inline const char *occ_find_any(const char *at, const char *end, char a, char b, char c)
{
#ifdef __SSE2__
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)at);
        __m128i found = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(a)),
                                     _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b)));
        int bits = _mm_movemask_epi8(_mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c))));
        if (bits)
            return at + __builtin_ctz((unsigned)bits);
    }
#endif
    while (at < end && *at != a && *at != b && *at != c)
        at++;
    return at;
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
#elif defined(OCC_NEON)
    /* Three rounds of adding neighbours fold each eight bytes into one. */
    uint8x16_t low = vpaddq_u8(occ_special_places(at), occ_special_places(at + 16));
    uint8x16_t high = vpaddq_u8(occ_special_places(at + 32), occ_special_places(at + 48));
    uint8x16_t all = vpaddq_u8(low, high);
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(all, all)), 0);
#else
    return occ_special_bits_portable(at);
#endif
}

#endif
