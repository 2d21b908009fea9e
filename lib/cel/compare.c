/* Equality and order, and the operations on sets and keyed lists that rest on them. */
#include <math.h>

#include "cel/library.h"

enum {
    MAX_NESTING = OCC_MAX_DEPTH + 32,
};

static bool is_number(cel_value value)
{
    return value.kind == CEL_INT || value.kind == CEL_UINT || value.kind == CEL_DOUBLE;
}

static double as_double(cel_value number)
{
    return number.kind == CEL_DOUBLE ? number.real
           : number.kind == CEL_INT  ? (double)number.integer
                                     : (double)number.natural;
}

static cel_value order_numbers(cel_value a, cel_value b)
{
    if (a.kind == CEL_DOUBLE || b.kind == CEL_DOUBLE) {
        double x = as_double(a), y = as_double(b);
        return isnan(x) || isnan(y) ? cel_error("NaN has no order") : cel_int(CEL_ORDER(x, y));
    }
    bool a_negative = a.kind == CEL_INT && a.integer < 0;
    bool b_negative = b.kind == CEL_INT && b.integer < 0;
    if (a_negative != b_negative)
        return cel_int(b_negative - a_negative);
    return cel_int(CEL_ORDER(a.natural, b.natural));
}

cel_value occ_cel_order(cel_run *run, cel_value a, cel_value b)
{
    if (is_number(a) && is_number(b))
        return order_numbers(a, b);
    if (cel_failed(a) || cel_failed(b))
        return cel_failed(a) ? a : b;
    switch (a.kind == b.kind ? a.kind : CEL_ERROR) {
    case CEL_BOOL:
        return cel_int(a.boolean - b.boolean);
    case CEL_DURATION:
        return cel_int(CEL_ORDER(a.integer, b.integer));
    case CEL_TIMESTAMP:
        return cel_int(a.integer != b.integer ? CEL_ORDER(a.integer, b.integer)
                                              : CEL_ORDER(a.nanos, b.nanos));
    case CEL_STRING:
    case CEL_BYTES: {
        size_t shared = a.len < b.len ? a.len : b.len;
        int order = memcmp(a.text, b.text, shared);
        cel_toil(run, shared / 16);
        return cel_int(order ? CEL_ORDER(order, 0) : CEL_ORDER(a.len, b.len));
    }
    default:
        return cel_no_overload();
    }
}

static bool descend(cel_run *run)
{
    if (run->depth++ > MAX_NESTING)
        run->ticks = -1;
    return run->ticks >= 0;
}

/* Sets and keyed lists */

static bool is_unordered(cel_value list)
{
    return list.type && (list.type->shape == OCC_CEL_SET || list.type->shape == OCC_CEL_KEYED);
}

/* Equal values hash alike. Maps and rarer kinds all collide, and the budget bounds what that
 * costs. */
static uint64_t hash_scalar(cel_value value)
{
    uint64_t hash = 0;
    if (value.kind == CEL_STRING || value.kind == CEL_BYTES) {
        for (size_t i = 0; i < value.len; i++)
            hash = (hash ^ (unsigned char)value.text[i]) * UINT64_C(0x100000001B3);
    } else if (is_number(value)) {
        double real = as_double(value) + 0.0; /* -0 becomes 0 */
        memcpy(&hash, &real, sizeof hash);
    } else if (value.kind == CEL_DURATION || value.kind == CEL_TIMESTAMP) {
        hash = value.natural;
    }
    return hash ^ hash >> 32;
}

/* Finds the items of a set by value, or those of a keyed list by their keys. */
typedef struct item_index {
    cel_run *run;
    const occ_cel_type *type;
    cel_value *items;
    uint32_t *slots; /* 1 + a position in `items`, or 0 */
    size_t mask;
} item_index;

static size_t identity_parts(const item_index *index)
{
    return index->type->shape == OCC_CEL_KEYED ? index->type->keys.len : 1;
}

static cel_value identity_part(const item_index *index, cel_value item, size_t part)
{
    if (index->type->shape != OCC_CEL_KEYED)
        return item;
    const char *name = index->type->keys.items[part];
    cel_value key = {CEL_NULL};
    if (item.kind == CEL_MAP)
        occ_cel_lookup(&key, index->run, item, cel_string(name, strlen(name)));
    return key;
}

static bool same_identity(const item_index *index, cel_value a, cel_value b)
{
    for (size_t part = 0; part < identity_parts(index); part++)
        if (!cel_is_true(occ_cel_equal(index->run, identity_part(index, a, part),
                                       identity_part(index, b, part))))
            return false;
    return true;
}

/* The slot of the item with the same identity, or the empty one where it would go. */
static uint32_t *find_slot(const item_index *index, cel_value item)
{
    uint64_t hash = 0;
    for (size_t part = 0; part < identity_parts(index); part++)
        hash =
            (hash + hash_scalar(identity_part(index, item, part))) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t at = (size_t)(hash >> 32);; at++) {
        uint32_t *slot = &index->slots[at & index->mask];
        if (!*slot || index->run->ticks < 0 || same_identity(index, index->items[*slot - 1], item))
            return slot;
    }
}

/* Leaves room for `more` items. */
static bool index_items(item_index *index, cel_run *run, cel_value list, size_t more)
{
    size_t slots = 8;
    while (slots < 2 * (list.len + more))
        slots *= 2;
    *index = (item_index){run, list.type, .mask = slots - 1};
    index->slots = occ_cel_alloc(run, slots, sizeof *index->slots);
    index->items = occ_cel_alloc(run, list.len + more, sizeof *index->items);
    if (!index->slots || !index->items)
        return false;
    memset(index->slots, 0, slots * sizeof *index->slots);
    for (uint32_t i = 0; i < list.len && cel_toil(run, 1); i++) {
        index->items[i] = cel_item(run, list, i);
        *find_slot(index, index->items[i]) = i + 1;
    }
    return run->ticks >= 0;
}

static cel_value equal_unordered(cel_run *run, cel_value a, cel_value b)
{
    item_index index;
    if (!index_items(&index, run, a, 0))
        return cel_stopped();
    cel_value same = cel_bool(true);
    for (size_t i = 0; i < b.len && cel_is_true(same); i++) {
        cel_value item = cel_item(run, b, i);
        uint32_t slot = *find_slot(&index, item);
        same = slot ? occ_cel_equal(run, index.items[slot - 1], item) : cel_bool(false);
    }
    return same;
}

static cel_value merge(cel_run *run, cel_value a, cel_value b)
{
    item_index index;
    if (!index_items(&index, run, a, b.len))
        return cel_stopped();
    uint32_t len = a.len;
    for (size_t i = 0; i < b.len && cel_toil(run, 1); i++) {
        cel_value item = cel_item(run, b, i);
        uint32_t *slot = find_slot(&index, item);
        if (!*slot)
            *slot = ++len;
        index.items[*slot - 1] = item;
    }
    cel_value merged = cel_collection(CEL_LIST, index.items, len);
    merged.type = a.type;
    return merged;
}

cel_value occ_cel_concatenate(cel_run *run, cel_value a, cel_value b)
{
    if (is_unordered(a))
        return merge(run, a, b);
    size_t len = (size_t)a.len + b.len;
    cel_value *items = occ_cel_alloc(run, len, sizeof *items);
    if (!items)
        return cel_stopped();
    for (size_t i = 0; i < len; i++)
        items[i] = i < a.len ? cel_item(run, a, i) : cel_item(run, b, i - a.len);
    return cel_collection(CEL_LIST, items, len);
}

/* Equality */

static cel_value equal_lists(cel_run *run, cel_value a, cel_value b)
{
    cel_value same = cel_bool(true);
    for (size_t i = 0; i < a.len && cel_is_true(same); i++)
        same = occ_cel_equal(run, cel_item(run, a, i), cel_item(run, b, i));
    return !cel_is_true(same) && is_unordered(a) ? equal_unordered(run, a, b) : same;
}

static cel_value equal_maps(cel_run *run, cel_value a, cel_value b)
{
    cel_value same = cel_bool(true), other;
    for (size_t i = 0; i < a.len && cel_is_true(same); i++)
        same = occ_cel_lookup(&other, run, b, occ_cel_key(a, i))
                   ? occ_cel_equal(run, occ_cel_entry(run, a, i), other)
                   : cel_bool(false);
    return same;
}

static cel_value equal_containers(cel_run *run, cel_value a, cel_value b)
{
    cel_value same;
    if (!descend(run))
        same = cel_stopped();
    else if (a.kind == CEL_OPTIONAL)
        same = a.items && b.items ? occ_cel_equal(run, *a.items, *b.items)
                                  : cel_bool(a.items == b.items);
    else if (a.len != b.len)
        same = cel_bool(false);
    else
        same = a.kind == CEL_LIST ? equal_lists(run, a, b) : equal_maps(run, a, b);
    run->depth--;
    return same;
}

cel_value occ_cel_equal(cel_run *run, cel_value a, cel_value b)
{
    if (cel_failed(a)) /* as in the server, an unreadable item on the right is merely different */
        return a;
    if (!cel_toil(run, 4))
        return cel_stopped();
    if (a.kind != b.kind && !(is_number(a) && is_number(b)))
        return cel_bool(false);
    switch (a.kind) {
    case CEL_STRING:
    case CEL_BYTES:
    case CEL_URL:
        return cel_bool(a.len == b.len && cel_toil(run, a.len / 16) &&
                        memcmp(a.text, b.text, a.len) == 0);
    case CEL_LIST:
    case CEL_MAP:
    case CEL_OPTIONAL:
        return equal_containers(run, a, b);
    case CEL_NULL:
        return cel_bool(true);
    case CEL_TYPE:
    case CEL_FORMAT:
        return cel_bool(a.integer == b.integer);
    case CEL_IP:
    case CEL_CIDR:
        return cel_bool(occ_cel_same_network(a, b));
    case CEL_QUANTITY:
    case CEL_SEMVER:
        return cel_bool(occ_cel_rank(a, b) == 0);
    default:
        a = occ_cel_order(run, a, b);
        return cel_bool(a.kind == CEL_INT && a.integer == 0);
    }
}

cel_value occ_cel_contains(cel_run *run, cel_value list, cel_value item)
{
    cel_value verdict = cel_bool(false);
    for (size_t i = 0; i < list.len && run->ticks >= 0; i++) {
        cel_value same = occ_cel_equal(run, cel_item(run, list, i), item);
        if (cel_is_true(same))
            return same;
        if (!cel_failed(verdict))
            verdict = same;
    }
    return verdict;
}
