/* A map is its members in input order, with two optional neighbours in memory:
 *
 *     [duplicate keys, if flagged] [members] [their indices sorted by key, if large]
 *
 * Sorting rather than hashing means that no choice of keys makes a map slow.
 */
#include <stdlib.h>

#include "value/value.h"

static int compare_key(const occonfig_value *key, const char *text, size_t len)
{
    if (key->len != len)
        return key->len < len ? -1 : 1;
    return memcmp(key->string, text, len);
}

static const occ_member *find_linear(const occonfig_value *map, const char *key, size_t len)
{
    OCC_EACH_MEMBER (member, map) {
        if (occ_string_is(&member->key, key, len))
            return member;
    }
    return NULL;
}

const occ_member *occ_map_find(const occonfig_value *map, const char *key, size_t len)
{
    if (!occ_is(map, OCCONFIG_TYPE_MAP))
        return NULL;
    if (map->len <= OCC_LARGEST_UNSORTED_MAP)
        return find_linear(map, key, len);

    const uint32_t *order = (const uint32_t *)(map->members + map->len);
    for (size_t low = 0, high = map->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        int side = compare_key(&map->members[order[middle]].key, key, len);
        if (side == 0)
            return &map->members[order[middle]];
        if (side < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const occonfig_value *occ_map_duplicates(const occonfig_value *map)
{
    return occ_is(map, OCCONFIG_TYPE_MAP) && map->flag ? (const occonfig_value *)map->members - 1
                                                       : NULL;
}

static int compare_indices(const void *left, const void *right, void *members)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const occonfig_value *key = &((const occ_member *)members)[b].key;
    int side = compare_key(&((const occ_member *)members)[a].key, key->string, key->len);
    return side ? side : (a > b) - (a < b);
}

static uint32_t *sort_indices(occ_member *members, size_t count)
{
    uint32_t *order = (uint32_t *)(members + count);
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    qsort_r(order, count, sizeof *order, compare_indices, members);
    return order;
}

/* Moves the last of each run of equal keys to the place of the first and blanks the others,
 * listing the duplicates among them. False if out of memory. */
static bool fold_equal_keys(occonfig_value *duplicates, occ_arena *arena, occ_member *members,
                            const uint32_t *order, size_t count)
{
    occonfig_value *listed = NULL;
    occ_member *kept = &members[order[0]];

    for (size_t i = 1; i < count; i++) {
        occ_member *next = &members[order[i]];
        if (compare_key(&kept->key, next->key.string, next->key.len) != 0) {
            kept = next;
            continue;
        }
        if (kept->key.position && next->key.position) {
            if (!listed && !(listed = occ_alloc(arena, (count - i) * sizeof *listed)))
                return false;
            listed[duplicates->len++] = next->key;
        }
        *kept = *next;
        next->key.type = OCCONFIG_TYPE_ABSENT;
    }
    duplicates->items = listed;
    return true;
}

static bool make_sorted(occonfig_value *map, occ_arena *arena, const occ_member *given,
                        size_t count)
{
    occonfig_value *duplicates =
        occ_alloc(arena, sizeof *duplicates + count * (sizeof *given + sizeof(uint32_t)));
    if (!duplicates)
        return false;

    *duplicates = (occonfig_value){.type = OCCONFIG_TYPE_LIST};
    occ_member *members = memcpy(duplicates + 1, given, count * sizeof *given);
    if (!fold_equal_keys(duplicates, arena, members, sort_indices(members, count), count))
        return false;

    size_t len = 0;
    for (size_t i = 0; i < count; i++) {
        if (members[i].key.type != OCCONFIG_TYPE_ABSENT)
            members[len++] = members[i];
    }
    if (len < count)
        sort_indices(members, len);
    *map = (occonfig_value){
        .members = members, .type = OCCONFIG_TYPE_MAP, .flag = duplicates->len > 0, .len = len};
    return true;
}

bool occ_map_make(occonfig_value *map, occ_arena *arena, const occ_member *members, size_t count)
{
    if (OCC_UNLIKELY(!occ_map_is_simple(members, count)))
        return make_sorted(map, arena, members, count);

    const occ_member *copy = occ_memdup(arena, members, count * sizeof *members);
    *map = (occonfig_value){.members = copy, .type = OCCONFIG_TYPE_MAP, .len = count};
    return copy != NULL;
}
