/* Lists, and lists taken as sets. The server charges for the square of the length in distinct(),
 * sort() and the set functions, so those stop at the budget before they start on a long list. */
#include "cel/library.h"

static cel_value list_of(cel_gathered gathered)
{
    return cel_collection(CEL_LIST, gathered.items, gathered.len);
}

static cel_value is_sorted(const cel_call *call)
{
    cel_run *run = call->run;
    cel_value list = call->args[0];
    for (size_t i = 1; i < list.len && cel_charge(run, 1); i++) {
        cel_value order = occ_cel_order(run, cel_item(run, list, i - 1), cel_item(run, list, i));
        if (order.kind == CEL_INT && order.integer > 0)
            return cel_bool(false);
    }
    return cel_bool(true);
}

static cel_value sum(const cel_call *call)
{
    cel_value list = call->args[0];
    if (list.len == 0) {
        const occ_cel_type *item = list.type ? list.type->element : NULL;
        occ_cel_shape shape = item ? item->shape : OCC_CEL_ANY;
        return shape == OCC_CEL_NUMBER     ? cel_double(0)
               : shape == OCC_CEL_DURATION ? cel_duration(0)
                                           : cel_int(0);
    }
    cel_value total = cel_item(call->run, list, 0);
    for (size_t i = 1; i < list.len && !cel_failed(total) && cel_charge(call->run, 1); i++)
        total = occ_cel_arithmetic('+', total, cel_item(call->run, list, i));
    return total;
}

/* The variant is the order, against the best so far, of an item that replaces it. */
static cel_value extreme(const cel_call *call)
{
    cel_value list = call->args[0];
    if (list.len == 0)
        return cel_error("an empty list has no min or max");
    cel_value best = cel_item(call->run, list, 0);
    for (size_t i = 1; i < list.len && cel_charge(call->run, 1); i++) {
        cel_value item = cel_item(call->run, list, i), order = occ_cel_order(call->run, item, best);
        if (order.kind == CEL_INT && order.integer == call->variant)
            best = item;
    }
    return best;
}

static cel_value index_of(const cel_call *call)
{
    cel_value list = call->args[0];
    for (size_t i = 0; i < list.len && cel_charge(call->run, 1); i++) {
        size_t at = call->variant == '$' ? list.len - 1 - i : i;
        if (cel_is_true(occ_cel_equal(call->run, cel_item(call->run, list, at), call->args[1])))
            return cel_int((int64_t)at);
    }
    return cel_int(-1);
}

static cel_value slice(const cel_call *call)
{
    cel_value list = call->args[0];
    int64_t start = call->args[1].integer, end = call->args[2].integer;
    if (start < 0 || start > end || end > list.len)
        return cel_error("a slice is out of range");
    cel_gathered items = {0};
    for (; start < end && cel_charge(call->run, 1); start++)
        occ_cel_gather(call->run, &items, cel_item(call->run, list, (size_t)start));
    return list_of(items);
}

static cel_value reverse(const cel_call *call)
{
    cel_gathered items = {0};
    for (size_t i = call->args[0].len; i > 0 && cel_charge(call->run, 1); i--)
        occ_cel_gather(call->run, &items, cel_item(call->run, call->args[0], i - 1));
    return list_of(items);
}

static cel_value range(const cel_call *call)
{
    cel_gathered items = {0};
    for (int64_t i = 0; i < call->args[0].integer && cel_charge(call->run, 1); i++)
        occ_cel_gather(call->run, &items, cel_int(i));
    return list_of(items);
}

/* Opens one level of inner lists, and tells whether there were any. */
static bool flatten_once(cel_run *run, cel_value *list)
{
    cel_gathered items = {0};
    bool opened = false;
    for (size_t i = 0; i < list->len && cel_charge(run, 1); i++) {
        cel_value item = cel_item(run, *list, i);
        if (item.kind != CEL_LIST) {
            occ_cel_gather(run, &items, item);
            continue;
        }
        opened = true;
        for (size_t j = 0; j < item.len && cel_toil(run, 16); j++)
            occ_cel_gather(run, &items, cel_item(run, item, j));
    }
    *list = list_of(items);
    return opened;
}

static cel_value flatten(const cel_call *call)
{
    cel_value list = call->args[0];
    int64_t levels = call->count == 2 ? call->args[1].integer : 1;
    if (levels < 0)
        return cel_error("the depth to flatten is negative");
    while (levels > 0 && flatten_once(call->run, &list))
        levels--;
    return list;
}

static cel_value distinct(const cel_call *call)
{
    cel_run *run = call->run;
    cel_value list = call->args[0];
    cel_gathered items = {0};
    cel_charge(run, 2 * (uint64_t)list.len * list.len);
    for (size_t i = 0; i < list.len && run->ticks >= 0; i++) {
        cel_value item = cel_item(run, list, i);
        if (!cel_is_true(occ_cel_contains(run, list_of(items), item)))
            occ_cel_gather(run, &items, item);
    }
    return list_of(items);
}

/* An insertion sort, which is stable and no worse than what has been paid for. */
cel_value occ_cel_sort(cel_run *run, cel_value list, cel_value keys)
{
    cel_value *sorted = cel_charge(run, 2 * (uint64_t)list.len * list.len)
                            ? occ_cel_alloc(run, 2 * (size_t)list.len, sizeof *sorted)
                            : NULL;
    if (!sorted)
        return cel_stopped();
    cel_value *sorted_keys = sorted + list.len;
    for (size_t i = 0; i < list.len; i++) {
        cel_value key = cel_item(run, keys, i);
        size_t at = i;
        for (; at > 0; at--) {
            cel_value order = occ_cel_order(run, sorted_keys[at - 1], key);
            if (cel_failed(order))
                return order;
            if (order.integer <= 0)
                break;
            sorted[at] = sorted[at - 1];
            sorted_keys[at] = sorted_keys[at - 1];
        }
        sorted[at] = cel_item(run, list, i);
        sorted_keys[at] = key;
    }
    return cel_collection(CEL_LIST, sorted, list.len);
}

static cel_value sort(const cel_call *call)
{
    return occ_cel_sort(call->run, call->args[0], call->args[0]);
}

/* Whether `a` has some item of `b` (if `wanted`), or lacks some. */
static bool has_some(cel_run *run, cel_value a, cel_value b, bool wanted)
{
    cel_charge(run, (uint64_t)a.len * b.len);
    for (size_t i = 0; i < b.len && cel_toil(run, 1); i++)
        if (cel_is_true(occ_cel_contains(run, a, cel_item(run, b, i))) == wanted)
            return true;
    return false;
}

static cel_value sets_contains(const cel_call *call)
{
    return cel_bool(!has_some(call->run, call->args[0], call->args[1], false));
}

static cel_value sets_equivalent(const cel_call *call)
{
    return cel_bool(!has_some(call->run, call->args[0], call->args[1], false) &&
                    !has_some(call->run, call->args[1], call->args[0], false));
}

static cel_value sets_intersects(const cel_call *call)
{
    return cel_bool(has_some(call->run, call->args[0], call->args[1], true));
}

const cel_function occ_cel_list_functions[] = {
    {"isSorted", ".l", 0, is_sorted},
    {"sum", ".l", 0, sum},
    {"min", ".l", -1, extreme},
    {"max", ".l", 1, extreme},
    {"indexOf", ".l*", '^', index_of},
    {"lastIndexOf", ".l*", '$', index_of},
    {"slice", ".lii", 0, slice},
    {"reverse", ".l", 0, reverse},
    {"lists.range", "i", 0, range},
    {"flatten", ".l", 0, flatten},
    {"flatten", ".li", 0, flatten},
    {"distinct", ".l", 0, distinct},
    {"sort", ".l", 0, sort},
    {"sets.contains", "ll", 0, sets_contains},
    {"sets.equivalent", "ll", 0, sets_equivalent},
    {"sets.intersects", "ll", 0, sets_intersects},
    {""},
};
