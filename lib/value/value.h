/* The layout of the value tree. Strings are terminated UTF-8, keys are distinct, floats are
 * finite, and no tree is deeper than OCC_MAX_DEPTH. */
#ifndef OCC_VALUE_VALUE_H
#define OCC_VALUE_VALUE_H

#include <occonfig/value.h>

#include "base/arena.h"
#include "base/error.h"

typedef struct occ_member occ_member;

enum {
    OCC_MAX_LEN = (1 << 28) - 1, /* bytes of a string, items of a list, members of a map */
    OCC_LARGEST_UNSORTED_MAP = 32,
};

/* Sixteen bytes, because nodes are most of an object's memory. */
struct occonfig_value {
    union {
        bool boolean;
        int64_t integer;
        double real;
        const char *string;
        const occonfig_value *items;
        const occ_member *members; /* laid out by occ_map_make() alone */
    };
    uint32_t type : 3; /* an occonfig_type */
    uint32_t flag : 1; /* a string: known to be all plain (scan.h). A map: it had duplicate keys */
    uint32_t len : 28;
    uint32_t position; /* from occ_position(), or 0 */
};

struct occ_member {
    occonfig_value key, value;
};

/* Packs a line and a column. The two top bits say how the rest is split, so that both a long
 * file and a long line fit; where both are huge, the column is dropped. */
static inline uint32_t occ_position(size_t line, size_t column)
{
    if (OCC_LIKELY(column < 1U << 8 && line < 1U << 22))
        return (uint32_t)(line << 8 | column);
    if (column < 1U << 26 && line < 1U << 4)
        return (uint32_t)(2U << 30 | line << 26 | column);
    if (column < 1U << 14 && line < 1U << 16)
        return (uint32_t)(1U << 30 | line << 14 | column);
    return line < 1U << 30 ? (uint32_t)(3U << 30 | line) : 0;
}

/* For how many columns, from that of `position` on, each next position is one more. */
static inline size_t occ_position_run(uint32_t position, size_t column)
{
    static const size_t ends[] = {1U << 8, 1U << 14, 1U << 26, 0};
    size_t end = ends[position >> 30];
    return position && column < end ? end - column : 0;
}

/* The words of the errors for a tree that is too deep, and for a value past OCC_MAX_LEN. */
#define OCC_TOO_DEEP "depth limit: more than 256 levels of nesting"
#define OCC_TOO_LONG "size limit: one value has more than 268435455 bytes or members"

static inline bool occ_is(const occonfig_value *value, occonfig_type type)
{
    return value && value->type == type;
}

/* Whether a string value is that text. */
static inline bool occ_string_is(const occonfig_value *string, const char *text, size_t len)
{
    return string->len == len && occ_same_bytes(string->string, text, len);
}

/* Absent or null. */
static inline bool occ_is_nothing(const occonfig_value *value)
{
    return !value || value->type == OCCONFIG_TYPE_NULL;
}

static inline const occonfig_value *occ_items(const occonfig_value *list, bool end)
{
    if (!list || list->type != OCCONFIG_TYPE_LIST || !list->len)
        return NULL;
    return list->items + (end ? list->len : 0);
}

static inline const occ_member *occ_members(const occonfig_value *map, bool end)
{
    if (!map || map->type != OCCONFIG_TYPE_MAP || !map->len)
        return NULL;
    return map->members + (end ? map->len : 0);
}

/* These loop zero times over NULL or another type, and evaluate `list` or `map` twice. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define OCC_EACH_ITEM(item, list)                                   \
    for (const occonfig_value *item = occ_items(list, false),       \
                              *item##_end_ = occ_items(list, true); \
         item && item < item##_end_; item++)
#define OCC_EACH_MEMBER(member, map)                               \
    for (const occ_member *member = occ_members(map, false),       \
                          *member##_end_ = occ_members(map, true); \
         member && member < member##_end_; member++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Makes a string of a copy of valid UTF-8. False if out of memory. */
bool occ_string_make(occonfig_value *string, occ_arena *arena, const char *text, size_t len);

/* Makes a list or a map of the values that a parser or builder has stacked for it, a map's being
 * keys and values in turn. Keeps the position. OCCONFIG_ENOMEM or OCCONFIG_ELIMIT on failure. */
occonfig_code occ_container_make(occonfig_value *container, occ_arena *arena,
                                 const occonfig_value *stacked, size_t count);

/* Makes a map of a copy of the `count` members; keys and values are not copied deeply. Of equal
 * keys the last wins, in the place of the first; if both have positions it counts as a duplicate.
 * False if out of memory. */
bool occ_map_make(occonfig_value *map, occ_arena *arena, const occ_member *members, size_t count);

/* True only if the members can be a map just as they are: few, with distinct keys. Every map of
 * every input comes through here, so it asks a one-word filter, which is sure of nearly all that
 * are. */
static inline bool occ_map_looks_simple(const occ_member *members, size_t count)
{
    uint64_t seen = 0;

    if (count > OCC_LARGEST_UNSORTED_MAP)
        return false;
    for (size_t i = 0; i < count; i++) {
        const occonfig_value *key = &members[i].key;
        uint64_t bit = (uint64_t)1
                       << (key->len * 9U + (unsigned char)key->string[key->len / 2]) % 64;
        if (OCC_UNLIKELY(seen & bit))
            return false;
        seen |= bit;
    }
    return true;
}

/* The member with that key, or NULL. Logarithmic in a large map. */
const occ_member *occ_map_find(const occonfig_value *map, const char *key, size_t len);

/* The keys that repeated an earlier one in the input, as a list of strings; NULL if none did. */
const occonfig_value *occ_map_duplicates(const occonfig_value *map);

/* The string at a JSON Pointer, or NULL. */
static inline const char *occ_string_at(const occonfig_value *value, const char *pointer)
{
    return occonfig_value_string(occonfig_value_find(value, pointer));
}

/* Hashes that differ from run to run. The first agrees with occonfig_value_equal(). */
uint64_t occ_value_hash(const occonfig_value *value);
uint64_t occ_hash_bytes(const char *bytes, size_t len);

/* "a string", "a list" and so on, for messages. */
OCC_PRIVATE const char *occ_type_phrase(occonfig_type type);

/* The place of `value`, for occ_fail_at(). Any argument may be NULL. */
OCC_PRIVATE occ_place occ_place_of(const char *file, const occonfig_value *value,
                                   const char *field);

#endif
