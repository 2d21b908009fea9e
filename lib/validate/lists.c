/* Telling values apart: repeats in sets and keyed lists, and what an update leaves unchanged. */
#include <stdlib.h>

#include "validate/run.h"

enum {
    SCANNED_ITEMS = 8,
};

bool occ_is_identical(const occonfig_value *a, const occonfig_value *b)
{
    if (!a || !b || a->type != b->type)
        return a == b;
    if (a->type != OCCONFIG_TYPE_LIST && a->type != OCCONFIG_TYPE_MAP)
        return occonfig_value_equal(a, b);
    if (a->len != b->len)
        return false;
    OCC_EACH_ITEM (item, a) {
        if (!occ_is_identical(item, &b->items[item - a->items]))
            return false;
    }
    OCC_EACH_MEMBER (member, a) {
        const occ_member *other = occ_map_find(b, member->key.string, member->key.len);
        if (!other || !occ_is_identical(&member->value, &other->value))
            return false;
    }
    return true;
}

static bool is_keyed(const occ_node *list)
{
    return list->cel.shape == OCC_CEL_KEYED;
}

static const occonfig_value *key_of(const occ_node *list, const occonfig_value *item, size_t index)
{
    return occonfig_value_get(item, list->cel.keys.items[index]);
}

static bool have_one_identity(const occ_node *list, const occonfig_value *a,
                              const occonfig_value *b)
{
    if (!is_keyed(list))
        return occ_is_identical(a, b);
    for (size_t i = 0; i < list->cel.keys.len; i++) {
        if (!occ_is_identical(key_of(list, a, i), key_of(list, b, i)))
            return false;
    }
    return true;
}

static size_t hash_identity(const occ_node *list, const occonfig_value *item)
{
    uint64_t hash = is_keyed(list) ? 0 : occ_value_hash(item);
    for (size_t i = 0; is_keyed(list) && i < list->cel.keys.len; i++) {
        const occonfig_value *key = key_of(list, item, i);
        hash = hash * 31 + (key ? occ_value_hash(key) : 0);
    }
    return (size_t)(hash * 0x9E3779B97F4A7C15U >> 32);
}

/* The slot that holds the item's identity, or the empty one where it belongs. */
static uint32_t *slot_for(const occ_index *index, const occonfig_value *item)
{
    size_t at = hash_identity(index->node, item) & index->mask;
    while (index->slots[at] &&
           !have_one_identity(index->node, item, &index->list->items[index->slots[at] - 1]))
        at = (at + 1) & index->mask;
    return &index->slots[at];
}

occ_index occ_index_items(occ_run *run, const occ_node *node, const occonfig_value *list)
{
    occ_index index = {.node = node, .list = list, .mask = 15};
    if (!occ_is(list, OCCONFIG_TYPE_LIST) || list->len <= SCANNED_ITEMS)
        return index;
    while (index.mask < 2 * (size_t)list->len)
        index.mask = index.mask * 2 + 1;
    index.slots = occ_run_need(run, calloc(index.mask + 1, sizeof(*index.slots)));
    if (!index.slots)
        return (occ_index){0};
    for (uint32_t i = 0; i < list->len; i++) {
        uint32_t *slot = slot_for(&index, &list->items[i]);
        if (!*slot)
            *slot = i + 1;
    }
    return index;
}

const occonfig_value *occ_index_find(const occ_index *index, const occonfig_value *item)
{
    if (index->slots) {
        uint32_t position = *slot_for(index, item);
        return position ? &index->list->items[position - 1] : NULL;
    }
    OCC_EACH_ITEM (other, index->list) {
        if (other == item || have_one_identity(index->node, item, other))
            return other;
    }
    return NULL;
}

void occ_index_free(occ_index *index)
{
    free(index->slots);
}

occ_index occ_index_old_items(occ_run *run, const occ_step *list)
{
    if (!is_keyed(list->node) || !occ_is(list->old, OCCONFIG_TYPE_LIST))
        return (occ_index){0};
    return occ_index_items(run, list->node, list->old);
}

const occonfig_value *occ_old_item(const occ_index *index, const occonfig_value *item)
{
    if (!index->list)
        return NULL;
    for (size_t i = 0; i < index->node->cel.keys.len; i++) {
        const occonfig_value *key = key_of(index->node, item, i);
        if (occ_is_nothing(key) || key->type >= OCCONFIG_TYPE_LIST)
            return NULL;
    }
    return occ_index_find(index, item);
}

/* The order of a keyed list does not matter. */
static bool keyed_list_is_unchanged(occ_run *run, occ_step *list)
{
    occ_index old_items = occ_index_old_items(run, list);
    bool unchanged = true;
    for (size_t i = 0; unchanged && i < list->value->len; i++) {
        occ_step item = occ_step_to_item(list, i);
        item.old = occ_old_item(&old_items, item.value);
        unchanged = occ_is_unchanged(run, &item);
    }
    occ_index_free(&old_items);
    return unchanged;
}

/* A member that the schema does not describe counts as changed. The metadata has such members, so
 * the root always does. */
static bool compare_with_old(occ_run *run, occ_step *step)
{
    const occonfig_value *value = step->value;
    if (!step->node || !step->old || step->old->type != value->type)
        return false;
    if (value->type == OCCONFIG_TYPE_LIST && is_keyed(step->node))
        return value->len == step->old->len && keyed_list_is_unchanged(run, step);
    if (value->type != OCCONFIG_TYPE_MAP)
        return occ_is_identical(value, step->old);
    if (!step->parent || value->len != step->old->len)
        return false;
    OCC_EACH_MEMBER (member, value) {
        occ_step child = occ_step_to_member(step, member);
        if (!compare_with_old(run, &child))
            return false;
    }
    return true;
}

bool occ_is_unchanged(occ_run *run, occ_step *step)
{
    if (!step->unchanged.present)
        step->unchanged = (occonfig_bool){true, compare_with_old(run, step)};
    return step->unchanged.value;
}

static const char *show_identity(occ_run *run, const occ_node *list, const occonfig_value *item)
{
    const char *text = is_keyed(list) ? "" : occ_show(run, item);
    for (size_t i = 0; is_keyed(list) && i < list->cel.keys.len; i++) {
        const occonfig_value *key = key_of(list, item, i);
        text = occ_run_format(run, "%s%s%s %s", text, i ? ", " : "", list->cel.keys.items[i],
                              key ? occ_show(run, key) : "unset");
    }
    return text;
}

static bool holds_only_maps(occ_run *run, occ_step *list)
{
    for (size_t i = 0; i < list->value->len; i++) {
        occ_step item = occ_step_to_item(list, i);
        if (!occ_is_nothing(item.value) && !occ_is_placeholder(run, item.value) &&
            item.value->type != OCCONFIG_TYPE_MAP) {
            occ_refuse(run, &item, REASON_INVALID, "must be a map, since the list has keys");
            return false;
        }
    }
    return true;
}

static bool has_placeholder_identity(const occ_run *run, const occ_node *list,
                                     const occonfig_value *item)
{
    for (size_t i = 0; is_keyed(list) && i < list->cel.keys.len; i++) {
        if (occ_is_placeholder(run, key_of(list, item, i)))
            return true;
    }
    return occ_is_placeholder(run, item);
}

/* Like the server, reports only the second item of each identity. */
static void check_repeats(occ_run *run, occ_step *list)
{
    const occonfig_value *items = list->value->items;
    occ_index index = occ_index_items(run, list->node, list->value);
    bool *reported = NULL;
    for (size_t i = 1; i < list->value->len; i++) {
        const occonfig_value *first = occ_index_find(&index, &items[i]);
        if (!first || first == &items[i] || has_placeholder_identity(run, list->node, first))
            continue;
        if (!reported && !(reported = occ_run_need(run, calloc(list->value->len, sizeof(bool)))))
            break;
        if (reported[first - items])
            continue;
        reported[first - items] = true;
        occ_step item = occ_step_to_item(list, i);
        occ_refuse(run, &item, REASON_DUPLICATE, "repeats item %td: %s", first - items,
                   show_identity(run, list->node, first));
    }
    free(reported);
    occ_index_free(&index);
}

void occ_check_unique_lists(occ_run *run, occ_step *step)
{
    const occ_node *node = step->node;
    if (!node || !node->reaches_unique_lists || !step->value || occ_is_in_pattern(run, step))
        return;
    OCC_EACH_MEMBER (member, step->value) {
        occ_step child = occ_step_to_member(step, member);
        occ_check_unique_lists(run, &child);
    }
    if (step->value->type != OCCONFIG_TYPE_LIST)
        return;
    if (node->cel.shape == OCC_CEL_SET || (is_keyed(node) && holds_only_maps(run, step)))
        check_repeats(run, step);
    for (size_t i = 0; i < step->value->len; i++) {
        occ_step item = occ_step_to_item(step, i);
        occ_check_unique_lists(run, &item);
    }
}
