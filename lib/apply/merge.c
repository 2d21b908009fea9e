/* Putting a configuration into an object, and taking fields out of one. */
#include "apply/typed.h"

static const occonfig_value *merge_members(occ_merger *merger, const occ_node *node,
                                           const occonfig_value *live, const occonfig_value *config)
{
    size_t mark = occ_graft_mark(&merger->graft);

    OCC_EACH_MEMBER (member, live) {
        const occonfig_value *key = &member->key;
        const occ_member *given = occ_map_find(config, key->string, key->len);

        occ_push_member(&merger->graft, given ? &given->key : key,
                        occ_merge(merger,
                                  occ_member_node(NULL, merger, node, key->string, key->len),
                                  &member->value, given ? &given->value : NULL));
    }
    OCC_EACH_MEMBER (member, config) {
        if (!occ_map_at(live, &member->key))
            occ_push_member(&merger->graft, &member->key, &member->value);
    }
    return occ_pop_map(&merger->graft, mark, config);
}

/* The index of the first item from `start` on that the live list has too. */
static size_t next_shared(const occ_known_items *given, const occ_known_items *live, size_t start)
{
    while (start < given->len && !occ_find_item(live, given->items[start].step))
        start++;
    return start;
}

/* The configuration's items come in its order, and the others stay where they were among them. */
static const occonfig_value *merge_items(occ_merger *merger, const occ_node *node,
                                         const occonfig_value *list, const occonfig_value *config)
{
    const occ_known_items live = occ_know_items(merger, node, list);
    const occ_known_items given = occ_know_items(merger, node, config);
    size_t mark = occ_graft_mark(&merger->graft), shared = next_shared(&given, &live, 0);

    for (size_t l = 0, g = 0; l < live.len || g < given.len;) {
        const occ_known_item *twin =
            l < live.len ? occ_find_item(&given, live.items[l].step) : NULL;
        size_t place = twin ? (size_t)(twin - given.items) : SIZE_MAX;

        if (l < live.len && !twin) {
            occ_push_item(&merger->graft, live.items[l++].value);
            continue;
        }
        if (twin && place != g && shared < given.len && place != shared) {
            l++;
            continue;
        }
        l += place <= g;
        if (g == given.len)
            continue;

        const occ_known_item *old = occ_find_item(&live, given.items[g].step);
        occ_push_item(&merger->graft,
                      occ_merge(merger, node->element, old && !old->is_repeated ? old->value : NULL,
                                given.items[g].value));
        if (++g > shared)
            shared = next_shared(&given, &live, g);
    }
    return occ_pop_list(&merger->graft, mark, config);
}

const occonfig_value *occ_merge(occ_merger *merger, const occ_node *node,
                                const occonfig_value *live, const occonfig_value *config)
{
    if (!live || !config)
        return config ? config : live;

    /* A null changes nothing in what is merged by parts and has some. */
    occ_form form = occ_form_of(node, config);
    if (form == OCC_WHOLE || form != occ_form_of(node, live) || !occonfig_value_len(live))
        return config;
    return form == OCC_BY_ITEM ? merge_items(merger, node, live, config)
                               : merge_members(merger, node, live, config);
}

/* NULL if the value itself is to go. */
static const occonfig_value *remove_from(occ_merger *merger, const occ_node *node,
                                         const occonfig_value *value, const occ_fields *set)
{
    return occ_fields_has_self(set) ? NULL : occ_remove_fields(merger, node, value, set);
}

const occonfig_value *occ_remove_fields(occ_merger *merger, const occ_node *node,
                                        const occonfig_value *value, const occ_fields *set)
{
    occ_graft *graft = &merger->graft;
    size_t mark = occ_graft_mark(graft);

    if (!set || occ_form_of(node, value) == OCC_WHOLE)
        return value;
    OCC_EACH_MEMBER (member, value) {
        const occonfig_value *key = &member->key;
        occ_push_member(graft, key,
                        remove_from(merger,
                                    occ_member_node(NULL, merger, node, key->string, key->len),
                                    &member->value, occ_map_at(set, occ_member_step(merger, key))));
    }

    occ_known_items known = occ_know_items(merger, node, value);
    for (const occ_known_item *item = known.items; known.len--; item++)
        occ_push_item(graft,
                      remove_from(merger, node->element, item->value, occ_map_at(set, item->step)));
    if (occ_graft_mark(graft) == mark)
        return &occ_null;
    return (value->type == OCCONFIG_TYPE_MAP ? occ_pop_map : occ_pop_list)(graft, mark, value);
}
