/* A map is its members in input order, with two optional neighbours in memory:
 *
 *     [duplicate keys, if flagged] [members] [an index, if large]
 *
 * The index is sorted by the keys' hashes, which takes linear time, and then by the keys
 * themselves, so that even keys whose hashes are all equal cannot make a map slow.
 */
#include <stdlib.h>

#include "value/value.h"

/* A key's hash, and below it the member's place. */
typedef uint64_t entry;

static uint32_t hash_key(const char *text, size_t len)
{
    return (uint32_t)occ_hash_bytes(text, len);
}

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

    const entry *index = (const entry *)(map->members + map->len);
    uint32_t hash = hash_key(key, len);
    for (size_t low = 0, high = map->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        const occ_member *member = &map->members[(uint32_t)index[middle]];
        uint32_t theirs = index[middle] >> 32;
        int side = theirs == hash ? compare_key(&member->key, key, len) : theirs < hash ? -1 : 1;
        if (side == 0)
            return member;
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

static int compare_entries(const void *left, const void *right, void *members)
{
    uint32_t a = (uint32_t) * (const entry *)left, b = (uint32_t) * (const entry *)right;
    const occonfig_value *key = &((const occ_member *)members)[b].key;
    int side = compare_key(&((const occ_member *)members)[a].key, key->string, key->len);
    return side ? side : (a > b) - (a < b);
}

/* One pass of a radix sort, by the byte at `shift`. */
static void distribute(entry *to, const entry *from, size_t count, unsigned shift)
{
    uint32_t starts[257] = {0};

    for (size_t i = 0; i < count; i++)
        starts[(from[i] >> shift & 0xFF) + 1]++;
    for (size_t byte = 1; byte < 256; byte++)
        starts[byte] += starts[byte - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & 0xFF]++] = from[i];
}

/* Writes the index after the members. `spare` has room for as many entries. */
static entry *make_index(occ_member *members, size_t count, entry *spare)
{
    entry *index = (entry *)(members + count);

    for (size_t i = 0; i < count; i++)
        index[i] = (entry)hash_key(members[i].key.string, members[i].key.len) << 32 | i;
    for (unsigned shift = 32; shift < 64; shift += 16) {
        distribute(spare, index, count, shift);
        distribute(index, spare, count, shift + 8);
    }
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && index[end] >> 32 == index[start] >> 32)
            end++;
        if (end - start > 1)
            qsort_r(index + start, end - start, sizeof *index, compare_entries, members);
    }
    return index;
}

static int compare_positions(const void *left, const void *right)
{
    const occonfig_value *a = left, *b = right;
    int by_place = (a->position > b->position) - (a->position < b->position);
    return by_place ? by_place : compare_key(a, b->string, b->len);
}

/* Moves the last of each run of equal keys to the place of the first and blanks the others,
 * listing the duplicates among them. False if out of memory. */
static bool fold_equal_keys(size_t *blanked, occonfig_value *duplicates, occ_arena *arena,
                            occ_member *members, const entry *index, size_t count)
{
    occonfig_value *listed = NULL;
    occ_member *kept = &members[(uint32_t)index[0]];

    for (size_t i = 1; i < count; i++) {
        occ_member *next = &members[(uint32_t)index[i]];
        if (index[i] >> 32 != index[i - 1] >> 32 ||
            compare_key(&kept->key, next->key.string, next->key.len) != 0) {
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
        ++*blanked;
    }
    if (listed)
        qsort(listed, duplicates->len, sizeof *listed, compare_positions);
    duplicates->items = listed;
    return true;
}

static bool make_indexed(occonfig_value *map, occ_arena *arena, const occ_member *given,
                         size_t count, entry *spare)
{
    occonfig_value *duplicates =
        occ_alloc(arena, sizeof *duplicates + count * (sizeof *given + sizeof(entry)));
    if (!duplicates)
        return false;

    *duplicates = (occonfig_value){.type = OCCONFIG_TYPE_LIST};
    occ_member *members = memcpy(duplicates + 1, given, count * sizeof *given);
    const entry *index = make_index(members, count, spare);
    size_t blanked = 0;
    if (!fold_equal_keys(&blanked, duplicates, arena, members, index, count))
        return false;

    size_t len = count - blanked;
    if (blanked) {
        for (size_t from = 0, to = 0; from < count; from++) {
            if (members[from].key.type != OCCONFIG_TYPE_ABSENT)
                members[to++] = members[from];
        }
        make_index(members, len, spare);
    }
    *map = (occonfig_value){
        .members = members, .type = OCCONFIG_TYPE_MAP, .flag = duplicates->len > 0, .len = len};
    return true;
}

static bool is_simple(const occ_member *members, size_t count)
{
    if (count > OCC_LARGEST_UNSORTED_MAP)
        return false;
    for (size_t i = 1; i < count; i++) {
        const occonfig_value *key = &members[i].key;
        for (size_t k = 0; k < i; k++) {
            if (occ_string_is(&members[k].key, key->string, key->len))
                return false;
        }
    }
    return true;
}

bool occ_map_make(occonfig_value *map, occ_arena *arena, const occ_member *members, size_t count)
{
    if (!occ_map_looks_simple(members, count) && !is_simple(members, count)) {
        entry *spare = malloc(count * sizeof *spare);
        bool made = spare && make_indexed(map, arena, members, count, spare);
        free(spare);
        return made;
    }

    const occ_member *copy = occ_memdup(arena, members, count * sizeof *members);
    *map = (occonfig_value){.members = copy, .type = OCCONFIG_TYPE_MAP, .len = count};
    return copy != NULL;
}
