/* From values to sets of fields. */
#include "apply/typed.h"

const occ_fields *occ_fields_of(occ_merger *merger, const occ_node *node,
                                const occonfig_value *value)
{
    occ_graft *graft = &merger->graft;
    size_t mark = occ_graft_mark(graft);
    occ_form form = occ_form_of(node, value);

    if (form == OCC_WHOLE)
        return &occ_empty_map;
    OCC_EACH_MEMBER (member, value) {
        const occonfig_value *key = &member->key, *child = &member->value;
        bool declared;
        const occ_fields *below = occ_fields_of(
            merger, occ_member_node(&declared, merger, node, key->string, key->len), child);

        if (!declared || child->type == OCCONFIG_TYPE_NULL ||
            (child->type == OCCONFIG_TYPE_MAP && !child->len))
            below = occ_fields_with_self(graft, below);
        occ_push_member(graft, occ_member_step(merger, key), below);
    }

    occ_known_items known = occ_know_items(merger, node, value);
    for (const occ_known_item *item = known.items; known.len--; item++) {
        const occ_fields *below =
            item->is_repeated ? NULL : occ_fields_of(merger, node->element, item->value);
        occ_push_member(graft, item->step, occ_fields_with_self(graft, below));
    }
    return occ_pop_fields(graft, mark, false);
}

/* For the last of each run of items that repeat a key, a hash of them all. */
static const uint64_t *hash_repeats(occ_merger *merger, const occ_known_items *known)
{
    if (!known->len || known->by_step->len == known->len)
        return NULL;

    uint64_t *hashes = occ_graft_alloc(&merger->graft, known->len, sizeof *hashes);
    for (size_t i = 0; hashes && i < known->len; i++) {
        uint64_t *hash = &hashes[occ_find_item(known, known->items[i].step) - known->items];
        *hash = *hash * 31 + occ_value_hash(known->items[i].value);
    }
    return hashes;
}

/* Items that repeat a key count as one field. */
static void push_gained_items(occ_merger *merger, const occ_node *node, const occonfig_value *from,
                              const occonfig_value *to, bool with_changes)
{
    occ_known_items before = occ_know_items(merger, node, from);
    occ_known_items after = occ_know_items(merger, node, to);
    const uint64_t *old_hashes = hash_repeats(merger, &before);
    const uint64_t *new_hashes = hash_repeats(merger, &after);

    for (size_t i = 0; i < after.len; i++) {
        const occ_known_item *item = &after.items[i], *old = occ_find_item(&before, item->step);
        const occ_fields *below = NULL;

        if (!item->is_repeated)
            below = occ_fields_gained(merger, node->element,
                                      old && !old->is_repeated ? old->value : NULL, item->value,
                                      with_changes);
        else if (item != occ_find_item(&after, item->step))
            continue;
        else if (!old || !old->is_repeated ||
                 (with_changes && old_hashes && new_hashes &&
                  old_hashes[old - before.items] != new_hashes[i]))
            below = &occ_empty_map;
        occ_push_member(&merger->graft, item->step, below);
    }
}

static bool holds_nothing(const occonfig_value *value)
{
    return value->type == OCCONFIG_TYPE_NULL || !value->len;
}

const occ_fields *occ_fields_gained(occ_merger *merger, const occ_node *node,
                                    const occonfig_value *from, const occonfig_value *to,
                                    bool with_changes)
{
    size_t mark = occ_graft_mark(&merger->graft);
    occ_form form = occ_form_of(node, to);

    if (from && occonfig_value_equal(from, to))
        return NULL;
    if (form == OCC_BY_ITEM)
        push_gained_items(merger, node, from, to, with_changes);
    OCC_EACH_MEMBER (member, form == OCC_BY_MEMBER ? to : NULL) {
        const occonfig_value *key = &member->key;
        const occ_fields *below =
            occ_fields_gained(merger, occ_member_node(NULL, merger, node, key->string, key->len),
                              occ_map_at(from, key), &member->value, with_changes);
        if (below)
            occ_push_member(&merger->graft, occ_member_step(merger, key), below);
    }

    bool is_changed = from && (form == OCC_WHOLE || occ_form_of(node, from) == OCC_WHOLE ||
                               (holds_nothing(from) && holds_nothing(to)));
    return occ_pop_fields(&merger->graft, mark, !from || (with_changes && is_changed));
}

static const occ_node *node_after(bool *declared, const occ_merger *merger, const occ_node *node,
                                  const occonfig_value *step)
{
    *declared = false;
    if (step->string[0] == 'f')
        return occ_member_node(declared, merger, node, step->string + 2, step->len - 2U);
    return node && node->type == OCC_NODE_ARRAY ? node->element : NULL;
}

const occ_fields *occ_fields_with_parents(occ_merger *merger, const occ_node *node,
                                          const occ_fields *set)
{
    occ_graft *graft = &merger->graft;
    size_t mark = occ_graft_mark(graft);

    OCC_EACH_MEMBER (below, set) {
        bool declared;

        if (occ_is_self_step(&below->key))
            continue;
        const occ_fields *child = occ_fields_with_parents(
            merger, node_after(&declared, merger, node, &below->key), &below->value);
        occ_push_member(graft, &below->key, declared ? occ_fields_with_self(graft, child) : child);
    }
    return occ_pop_fields(graft, mark, occ_fields_has_self(set));
}

const occ_fields *occ_fields_fitted(occ_merger *merger, const occ_node *node, const occ_fields *set)
{
    size_t mark = occ_graft_mark(&merger->graft);

    if (set && node && (node->is_atomic || node->cel.shape == OCC_CEL_LIST))
        return &occ_empty_map;
    OCC_EACH_MEMBER (below, set) {
        bool declared;

        if (!occ_is_self_step(&below->key))
            occ_push_member(&merger->graft, &below->key,
                            occ_fields_fitted(merger,
                                              node_after(&declared, merger, node, &below->key),
                                              &below->value));
    }
    return occ_pop_fields(&merger->graft, mark, occ_fields_has_self(set));
}
