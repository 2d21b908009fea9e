/* Equality of trees, and a hash that agrees with it. */
#include "value/value.h"

/* A float that is exactly a 64-bit integer compares and hashes as that integer. */
static occonfig_value canonical(occonfig_value value)
{
    if (value.type == OCCONFIG_TYPE_FLOAT && value.real >= -0x1p63 && value.real < 0x1p63 &&
        (double)(int64_t)value.real == value.real)
        return (occonfig_value){.integer = (int64_t)value.real, .type = OCCONFIG_TYPE_INT};
    return value;
}

static bool same_items(const occonfig_value *a, const occonfig_value *b)
{
    for (size_t i = 0; i < a->len; i++) {
        if (!occonfig_value_equal(&a->items[i], &b->items[i]))
            return false;
    }
    return true;
}

static bool same_members(const occonfig_value *a, const occonfig_value *b)
{
    for (size_t i = 0; i < a->len; i++) {
        const occ_member *ours = &a->members[i], *theirs = &b->members[i];
        if (!occ_string_is(&theirs->key, ours->key.string, ours->key.len))
            theirs = occ_map_find(b, ours->key.string, ours->key.len);
        if (!theirs || !occonfig_value_equal(&ours->value, &theirs->value))
            return false;
    }
    return true;
}

bool occonfig_value_equal(const occonfig_value *a, const occonfig_value *b)
{
    if (!a || !b || a == b)
        return a == b;

    occonfig_value left = canonical(*a), right = canonical(*b);
    if (left.type != right.type)
        return false;
    switch (left.type) {
    case OCCONFIG_TYPE_BOOL:
        return left.boolean == right.boolean;
    case OCCONFIG_TYPE_INT:
        return left.integer == right.integer;
    case OCCONFIG_TYPE_FLOAT:
        return left.real == right.real;
    case OCCONFIG_TYPE_STRING:
        return occ_string_is(a, b->string, b->len);
    case OCCONFIG_TYPE_LIST:
        return a->len == b->len && same_items(a, b);
    case OCCONFIG_TYPE_MAP:
        return a->len == b->len && same_members(a, b);
    default:
        return true;
    }
}

static uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9E3779B97F4A7C15;
    state = (state ^ state >> 32) * 0xD6E8FEB86659FD93;
    return state ^ state >> 29;
}

/* Where the library is loaded differs from run to run, which keeps an input from being made of
 * strings that collide. No result may depend on the order of hashes. */
static uint64_t seed(void)
{
    static const char anchor;
    return (uintptr_t)&anchor;
}

uint64_t occ_hash_bytes(const char *bytes, size_t len)
{
    uint64_t hash = mix(seed(), len);
    for (size_t i = 0; i < len; i += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + i, len - i < 8 ? len - i : 8);
        hash = mix(hash, word);
    }
    return hash;
}

uint64_t occ_value_hash(const occonfig_value *value)
{
    occonfig_value node = value ? canonical(*value) : (occonfig_value){0};
    uint64_t hash = mix(seed(), node.type);

    if (node.type == OCCONFIG_TYPE_BOOL)
        return mix(hash, node.boolean);
    if (node.type == OCCONFIG_TYPE_INT || node.type == OCCONFIG_TYPE_FLOAT)
        return mix(hash, (uint64_t)node.integer);
    if (node.type == OCCONFIG_TYPE_STRING)
        return occ_hash_bytes(node.string, node.len);
    OCC_EACH_ITEM (item, value)
        hash = mix(hash, occ_value_hash(item));
    OCC_EACH_MEMBER (member, value) /* a sum, since order does not count */
        hash += mix(occ_value_hash(&member->key) * 3, occ_value_hash(&member->value));
    return hash;
}
