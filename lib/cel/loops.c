/* The macros that go through a list or a map. */
#include "cel/program.h"

/* What the server's expansion of each macro costs for one item, besides the body. */
enum {
    ALL_COST = 3,
    EXISTS_COST = 4,
    STEP_COST = 1,
    APPEND_COST = 11,
};

/* One variable gets a list's item or a map's key; two get the position or key, and the value. */
static bool enter_item(cel_run *run, const cel_node *loop, cel_value range, size_t index,
                       unsigned cost)
{
    cel_value *variable = &run->variables[loop->variables.slot];
    bool is_map = range.kind == CEL_MAP, both = loop->variables.count == 2;
    if (is_map || both)
        *variable++ = is_map ? occ_cel_key(range, index) : cel_int((int64_t)index);
    if (!is_map || both)
        *variable = is_map ? occ_cel_entry(run, range, index) : cel_item(run, range, index);
    return cel_charge(run, cost);
}

/* all() and exists(), which absorb errors as && and || do. */
static cel_value quantify(cel_run *run, const cel_node *loop, cel_value range, bool decisive)
{
    cel_value result = cel_bool(!decisive);
    for (size_t i = 0; i < range.len; i++) {
        if (!enter_item(run, loop, range, i, decisive ? EXISTS_COST : ALL_COST))
            return cel_stopped();
        cel_value value = occ_cel_test(run, loop->first->next);
        if (value.kind == CEL_BOOL && value.boolean == decisive)
            return value;
        if (!cel_failed(result))
            result = value;
    }
    cel_take_as_whole(run, range);
    return result;
}

static cel_value exists_one(cel_run *run, const cel_node *loop, cel_value range)
{
    size_t count = 0;
    for (size_t i = 0; i < range.len; i++) {
        enter_item(run, loop, range, i, 0);
        cel_value value = occ_cel_test(run, loop->first->next);
        if (cel_failed(value))
            return value;
        count += value.boolean;
        cel_charge(run, STEP_COST);
    }
    return cel_bool(count == 1);
}

/* Adds what the body made of one item. The result is an error if that cannot be added. */
static cel_value collect(cel_run *run, const cel_node *loop, cel_gathered *into, cel_value made)
{
    if (cel_failed(made))
        return made;
    if (loop->op != CEL_OP_TO_ENTRIES) {
        if (loop->op == CEL_OP_TO_MAP)
            occ_cel_gather(run, into, run->variables[loop->variables.slot]);
        occ_cel_gather(run, into, made);
        return cel_charge(run, loop->op == CEL_OP_TO_MAP ? STEP_COST : APPEND_COST) ? made
                                                                                    : cel_stopped();
    }
    cel_value added = made.kind == CEL_MAP ? made : cel_no_overload();
    for (size_t i = 0; !cel_failed(added) && i < made.len; i++)
        added = occ_cel_gather_entry(run, into, occ_cel_key(made, i), occ_cel_entry(run, made, i));
    return added;
}

static cel_value transform(cel_run *run, const cel_node *loop, cel_value range)
{
    const cel_node *filter = loop->first->next, *body = filter->next;
    if (!body && loop->op != CEL_OP_FILTER) {
        body = filter;
        filter = NULL;
    }
    cel_gathered results = {0};
    for (size_t i = 0; i < range.len; i++) {
        enter_item(run, loop, range, i, STEP_COST);
        cel_value step = filter ? occ_cel_test(run, filter) : cel_bool(true);
        if (cel_is_true(step))
            step = collect(run, loop, &results,
                           body ? occ_cel_eval(run, body) : run->variables[loop->variables.slot]);
        if (cel_failed(step))
            return step;
    }
    if (loop->op == CEL_OP_TO_MAP || loop->op == CEL_OP_TO_ENTRIES)
        return cel_collection(CEL_MAP, results.items, results.len / 2);
    cel_value list = cel_collection(CEL_LIST, results.items, results.len);
    if (loop->op != CEL_OP_SORT_BY)
        return list;
    return range.kind == CEL_LIST ? occ_cel_sort(run, range, list) : cel_no_overload();
}

cel_value occ_cel_eval_loop(cel_run *run, const cel_node *node)
{
    cel_value range = occ_cel_eval(run, node->first);
    if (range.kind != CEL_LIST && range.kind != CEL_MAP)
        return cel_failed(range) ? range : cel_no_overload();
    if (node->op == CEL_OP_ALL || node->op == CEL_OP_EXISTS)
        return quantify(run, node, range, node->op == CEL_OP_EXISTS);
    cel_take_as_whole(run, range);
    return node->op == CEL_OP_EXISTS_ONE ? exists_one(run, node, range)
                                         : transform(run, node, range);
}
