/* Small tools that every internal file uses. */
#ifndef OCC_BASE_COMMON_H
#define OCC_BASE_COMMON_H

#include <string.h>

#include <occonfig/error.h>

/* For what an optional library imports: exported under the private version node, outside the ABI
 * promise. */
#define OCC_PRIVATE __attribute__((visibility("default")))

#define OCC_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define OCC_ALWAYS_INLINE inline __attribute__((always_inline))
#define OCC_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define OCC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Returns a failure to the caller. For functions that hold nothing that needs releasing. */
#define OCC_TRY(call)                 \
    do {                              \
        occonfig_code tried = (call); \
        if (tried != OCCONFIG_OK)     \
            return tried;             \
    } while (0)

#define OCC_BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
    OCC_MAX_BYTES = 64 << 20,
    OCC_MAX_DEPTH = 256, /* of every tree, so a walk of one may recurse */
    OCC_MAX_ALIAS_NODES = 1000 * 1000,
};

/* Keys are short and compared all the time, and two loads that overlap are quicker than a call. */
static inline bool occ_same_bytes(const char *a, const char *b, size_t len)
{
    if (len >= 8 && len <= 16)
        return !memcmp(a, b, 8) && !memcmp(a + len - 8, b + len - 8, 8);
    if (len >= 4 && len < 8)
        return !memcmp(a, b, 4) && !memcmp(a + len - 4, b + len - 4, 4);
    if (len > 16 && len <= 32)
        return !memcmp(a, b, 16) && !memcmp(a + len - 16, b + len - 16, 16);
    return !memcmp(a, b, len);
}

/* NULL equals nothing, not even NULL. */
static inline bool occ_streq(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static inline bool occ_is_empty(const char *text)
{
    return !text || !*text;
}

static inline bool occ_starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool occ_ends_with(const char *text, const char *suffix)
{
    size_t len = text ? strlen(text) : 0, tail = strlen(suffix);
    return text && len >= tail && memcmp(text + len - tail, suffix, tail) == 0;
}

/* Copies a caller's options, of any release's size or NULL, into this release's struct. */
OCC_PRIVATE occonfig_code occ_options_read(void *ours, size_t size, const void *theirs,
                                           occonfig_error **error);

#endif
