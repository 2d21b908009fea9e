/* The strategic merge patch: a merge patch in which some lists are merged by a key, and in which
 * keys that start with $ are directives. */
#include <stdlib.h>

#include "codec/codec.h"
#include "native/native.h"

#define ORDER_PREFIX "$setElementOrder/"
#define DELETION_PREFIX "$deleteFromPrimitiveList/"

typedef struct patching {
    occ_graft *graft;
    const char *fault;
} patching;

static void refuse(patching *job, const char *fault)
{
    job->fault = job->fault ? job->fault : fault;
}

static const char *directive_of(const occonfig_value *value)
{
    const occonfig_value *directive = occonfig_value_get(value, "$patch");
    return directive && !occonfig_value_string(directive) ? "?" : occonfig_value_string(directive);
}

static bool is_directive(const occonfig_value *key)
{
    return occ_streq(key->string, "$retainKeys") || occ_starts_with(key->string, ORDER_PREFIX) ||
           occ_starts_with(key->string, DELETION_PREFIX);
}

/* A part of the patch that has nothing to be merged with; NULL if that leaves nothing. */
static const occonfig_value *as_new(occ_graft *graft, const occonfig_value *value)
{
    size_t mark = occ_graft_mark(graft);

    if (occ_is_nothing(value) || directive_of(value))
        return NULL;
    OCC_EACH_ITEM (item, value)
        occ_push_item(graft, as_new(graft, item));
    OCC_EACH_MEMBER (member, value) {
        if (!is_directive(&member->key))
            occ_push_member(graft, &member->key, as_new(graft, &member->value));
    }
    if (value->type < OCCONFIG_TYPE_LIST)
        return value;
    return (value->type == OCCONFIG_TYPE_MAP ? occ_pop_map : occ_pop_list)(graft, mark, value);
}

/* What an item is known by, as text. `key` is "" in a list of scalars. */
static const occonfig_value *identity_of(patching *job, const char *key, const occonfig_value *item)
{
    const occonfig_value *identity = *key ? occonfig_value_get(item, key) : item;

    if (identity)
        occ_encode(&job->graft->text, identity, OCCONFIG_FORMAT_JSON);
    else
        refuse(job, occ_graft_format(job->graft, "an item lacks its merge key, \"%s\"", key));
    return occ_graft_text(job->graft);
}

/* A map from each identity to the place of the first item that has it. */
static const occonfig_value *places_in(patching *job, const char *key, const occonfig_value *list)
{
    size_t mark = occ_graft_mark(job->graft);

    for (size_t i = occonfig_value_len(list); i-- > 0;)
        occ_push_member(job->graft, identity_of(job, key, occonfig_value_at(list, i)),
                        &(occonfig_value){.integer = (int64_t)i, .type = OCCONFIG_TYPE_INT});
    return occ_pop_map(job->graft, mark, NULL);
}

/* SIZE_MAX if the list has no such item. */
static size_t place_of(patching *job, const char *key, const occonfig_value *places,
                       const occonfig_value *item)
{
    const occonfig_value *place = occ_map_at(places, identity_of(job, key, item));
    return place ? (size_t)place->integer : SIZE_MAX;
}

static const occonfig_value *without_items(patching *job, const char *key,
                                           const occonfig_value *list,
                                           const occonfig_value *unwanted)
{
    const occonfig_value *places = places_in(job, key, unwanted);
    size_t mark = occ_graft_mark(job->graft);

    OCC_EACH_ITEM (item, list) {
        if (place_of(job, key, places, item) == SIZE_MAX)
            occ_push_item(job->graft, item);
    }
    return occ_pop_list(job->graft, mark, list);
}

typedef struct ranked {
    size_t rank, was; /* its place in the order that is asked for, and in the original list */
    const occonfig_value *item;
} ranked;

static int compare_ranks(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    return a->rank != b->rank ? (a->rank > b->rank ? 1 : -1)
                              : (a->item > b->item) - (a->item < b->item);
}

/* The items that `order` names come in that order. Each other one goes before the first of those
 * that it preceded in the original. */
static const occonfig_value *reorder(patching *job, const char *key, const occonfig_value *list,
                                     const occonfig_value *order, const occonfig_value *original)
{
    const occonfig_value *ranks = places_in(job, key, order),
                         *places = places_in(job, key, original);
    size_t len = occonfig_value_len(list), named = 0, mark = occ_graft_mark(job->graft);
    ranked *items = occ_graft_alloc(job->graft, len + 1, sizeof *items);

    if (!items)
        return list;
    for (size_t i = 0; i < len; i++) {
        const occonfig_value *item = occonfig_value_at(list, i);
        items[i] =
            (ranked){place_of(job, key, ranks, item), place_of(job, key, places, item), item};
        named += items[i].rank != SIZE_MAX;
    }
    qsort(items, len, sizeof *items, compare_ranks);
    for (size_t next = 0, other = named; next < named || other < len;) {
        bool is_others_turn =
            other < len &&
            (next == named || (items[next].was != SIZE_MAX && items[other].was < items[next].was));
        occ_push_item(job->graft, items[is_others_turn ? other++ : next++].item);
    }
    return occ_pop_list(job->graft, mark, list);
}

/* The items of a patch's list that have that directive, or none. */
static const occonfig_value *items_with(patching *job, const occonfig_value *patch,
                                        const char *wanted)
{
    size_t mark = occ_graft_mark(job->graft);

    OCC_EACH_ITEM (item, patch) {
        const char *directive = directive_of(item);

        if (directive && !occ_streq(directive, "delete") && !occ_streq(directive, "replace"))
            refuse(job, "$patch must be \"delete\" or \"replace\"");
        if (wanted ? occ_streq(directive, wanted) : !directive)
            occ_push_item(job->graft, item);
    }
    return occ_pop_list(job->graft, mark, patch);
}

static const occonfig_value *merge_map(patching *job, occ_native_type type,
                                       const occonfig_value *map, const occonfig_value *patch);

static const occonfig_value *merge_list(patching *job, const occ_native_field *field,
                                        const occonfig_value *list, const occonfig_value *patch)
{
    const char *key = occ_native_text(field->merge_key);
    const occonfig_value *changes = items_with(job, patch, NULL);

    if (items_with(job, patch, "replace")->len)
        return as_new(job->graft, changes);
    list = without_items(job, key, list, items_with(job, patch, "delete"));

    const occonfig_value *present = places_in(job, key, list),
                         *given = places_in(job, key, changes);
    size_t mark = occ_graft_mark(job->graft);
    OCC_EACH_ITEM (item, list) {
        size_t place = place_of(job, key, given, item);
        bool is_changed = *key && place < changes->len &&
                          place_of(job, key, present, item) == (size_t)(item - list->items);
        occ_push_item(job->graft, is_changed
                                      ? merge_map(job, field->type, item, &changes->items[place])
                                      : item);
    }
    OCC_EACH_ITEM (item, changes) {
        if (place_of(job, key, present, item) == SIZE_MAX &&
            place_of(job, key, given, item) == (size_t)(item - changes->items))
            occ_push_item(job->graft, as_new(job->graft, item));
    }
    return reorder(job, key, occ_pop_list(job->graft, mark, list), changes, list);
}

/* `field` is NULL for a map's key. */
static const occonfig_value *merge_value(patching *job, const occ_native_field *field,
                                         const occonfig_value *value, const occonfig_value *change)
{
    unsigned flags = field ? field->flags : 0;

    if (!change)
        return value;
    if (!value || value->type != change->type || flags & OCC_FIELD_REPLACE)
        return as_new(job->graft, change);
    if (value->type == OCCONFIG_TYPE_MAP)
        return merge_map(job, field && !(flags & OCC_FIELD_MAP) ? field->type : OCC_NATIVE_JSON,
                         value, change);
    if (value->type == OCCONFIG_TYPE_LIST && flags & OCC_FIELD_MERGE)
        return merge_list(job, field, value, change);
    return as_new(job->graft, change);
}

static const occonfig_value *list_directive(patching *job, const occonfig_value *patch,
                                            const char *prefix, const char *name)
{
    const occonfig_value *list =
        occonfig_value_get(patch, occ_graft_format(job->graft, "%s%s", prefix, name));

    if (list && list->type != OCCONFIG_TYPE_LIST)
        refuse(job, "a directive about a list must itself be a list");
    return list;
}

static const occonfig_value *merge_member(patching *job, occ_native_type type,
                                          const occonfig_value *key, const occonfig_value *value,
                                          const occonfig_value *patch)
{
    const occ_native_field *field = occ_native_field_named(type, key);
    const occonfig_value *merged = merge_value(job, field, value, occ_map_at(patch, key));

    if (!field || !occ_is(merged, OCCONFIG_TYPE_LIST))
        return merged;

    const occonfig_value *deletions = list_directive(job, patch, DELETION_PREFIX, key->string);
    const occonfig_value *order = list_directive(job, patch, ORDER_PREFIX, key->string);
    if (deletions)
        merged = without_items(job, "", merged, deletions);
    return order ? reorder(job, occ_native_text(field->merge_key), merged, order, value) : merged;
}

static bool is_retained(patching *job, const occonfig_value *retained, const occonfig_value *key)
{
    return !retained || place_of(job, "", retained, key) != SIZE_MAX;
}

static const occonfig_value *merge_map(patching *job, occ_native_type type,
                                       const occonfig_value *map, const occonfig_value *patch)
{
    const occonfig_value *keys = list_directive(job, patch, "$retainKeys", "");
    const occonfig_value *retained = keys ? places_in(job, "", keys) : NULL;
    const char *directive = directive_of(patch);
    size_t mark = occ_graft_mark(job->graft);

    if (occ_streq(directive, "replace"))
        return occ_graft_set(job->graft, patch, "$patch", NULL);
    if (directive && !occ_streq(directive, "delete"))
        refuse(job, "$patch must be \"delete\" or \"replace\"");
    if (directive)
        return &occ_empty_map;

    OCC_EACH_MEMBER (member, map) {
        if (is_retained(job, retained, &member->key))
            occ_push_member(job->graft, &member->key,
                            merge_member(job, type, &member->key, &member->value, patch));
    }
    OCC_EACH_MEMBER (member, patch) {
        if (is_directive(&member->key) || occ_is_nothing(&member->value))
            continue;
        if (!is_retained(job, retained, &member->key))
            refuse(job, "$retainKeys must name every key that the patch sets");
        if (!occ_map_at(map, &member->key))
            occ_push_member(job->graft, &member->key,
                            merge_member(job, type, &member->key, NULL, patch));
    }
    return occ_pop_map(job->graft, mark, map);
}

const occonfig_value *occ_native_patch(const char **fault, occ_graft *graft, occ_native_type type,
                                       const occonfig_value *object, const occonfig_value *patch)
{
    patching job = {graft};
    const occonfig_value *patched = merge_map(&job, type, object, patch);

    *fault = job.fault;
    return patched;
}
