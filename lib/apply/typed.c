#include "apply/typed.h"

#include "codec/codec.h"

occ_form occ_form_of(const occ_node *node, const occonfig_value *value)
{
    bool is_null = value->type == OCCONFIG_TYPE_NULL;

    if (node && node->type == OCC_NODE_ARRAY) {
        bool has_parts = node->cel.shape == OCC_CEL_SET || node->cel.shape == OCC_CEL_KEYED;
        return has_parts && (is_null || value->type == OCCONFIG_TYPE_LIST) ? OCC_BY_ITEM
                                                                           : OCC_WHOLE;
    }
    if (node && (node->is_atomic || (node->type != OCC_NODE_OBJECT && node->type != OCC_NODE_ANY)))
        return OCC_WHOLE;
    return is_null || value->type == OCCONFIG_TYPE_MAP ? OCC_BY_MEMBER : OCC_WHOLE;
}

const occ_node *occ_member_node(bool *declared, const occ_merger *merger, const occ_node *node,
                                const char *key, size_t len)
{
    static const occ_node text = {.type = OCC_NODE_STRING};
    const occ_model *model = merger->writer->model;
    const occonfig_value name = {.string = key, .len = len};
    const occ_node *field = node ? occ_node_property(node, key, len) : NULL;

    if (node && node->is_resource) {
        if (occ_string_is(&name, "metadata", 8))
            field = model->metadata;
        else if (occ_string_is(&name, "apiVersion", 10) || occ_string_is(&name, "kind", 4))
            field = &text;
    }
    if (declared)
        *declared = field;
    return field || !node || node->is_closed ? field : node->element;
}

const occonfig_value *occ_member_step(occ_merger *merger, const occonfig_value *key)
{
    occ_buffer_puts(&merger->graft.text, "f:");
    occ_buffer_add(&merger->graft.text, key->string, key->len);
    return occ_graft_text(&merger->graft);
}

/* The server's JSON escapes what HTML would take for markup. */
static const occonfig_value *step_of(occ_graft *graft, const char *prefix,
                                     const occonfig_value *identity)
{
    occ_buffer_puts(&graft->text, prefix);
    occ_encode(&graft->text, identity, OCCONFIG_FORMAT_JSON);

    const occonfig_value *plain = occ_graft_text(graft);
    if (!strpbrk(plain->string, "<>&"))
        return plain;
    for (const char *byte = plain->string; *byte; byte++)
        occ_buffer_printf(&graft->text, strchr("<>&", *byte) ? "\\u%04x" : "%c", *byte);
    return occ_graft_text(graft);
}

const occonfig_value *occ_item_step(occ_merger *merger, const occ_node *node,
                                    const occonfig_value *item)
{
    occ_graft *graft = &merger->graft;
    size_t mark = occ_graft_mark(graft);

    if (node->cel.shape == OCC_CEL_SET)
        return item->type == OCCONFIG_TYPE_NULL || item->type >= OCCONFIG_TYPE_LIST
                   ? NULL
                   : step_of(graft, "v:", item);

    for (size_t i = 0; item->type == OCCONFIG_TYPE_MAP && i < node->cel.keys.len; i++) {
        const char *name = node->cel.keys.items[i];
        const occonfig_value *key = occonfig_value_get(item, name);
        const occ_node *field =
            node->element ? occ_node_property(node->element, name, strlen(name)) : NULL;

        occ_push_named(graft, name, key || !field ? key : field->default_value);
    }
    if (occ_graft_mark(graft) == mark)
        return NULL;
    occ_graft_sort(graft, mark);
    return step_of(graft, "k:", occ_pop_map(graft, mark, NULL));
}

occ_known_items occ_know_items(occ_merger *merger, const occ_node *node, const occonfig_value *list)
{
    occ_graft *graft = &merger->graft;
    size_t len = occ_is(list, OCCONFIG_TYPE_LIST) ? list->len : 0, mark = occ_graft_mark(graft);
    occ_known_item *items = len ? occ_graft_alloc(graft, len, sizeof *items) : NULL;

    if (!items)
        return (occ_known_items){0};
    for (size_t i = 0; i < len; i++) {
        const occonfig_value *step = occ_item_step(merger, node, &list->items[i]);

        /* Only an object that no server checked has an item with no key. */
        if (!step)
            step = occ_graft_string(graft, occ_graft_format(graft, "i:%zu", i));
        items[i] = (occ_known_item){step, &list->items[i]};
        occ_push_member(graft, step,
                        &(occonfig_value){.integer = (int64_t)i, .type = OCCONFIG_TYPE_INT});
    }

    occ_known_items known = {len, items, occ_pop_map(graft, mark, NULL)};
    if (graft->failed)
        return (occ_known_items){0};
    for (size_t i = 0; known.by_step->len < len && i < len; i++) {
        occ_known_item *last = &items[occ_map_at(known.by_step, items[i].step)->integer];
        if (last != &items[i])
            last->is_repeated = items[i].is_repeated = true;
    }
    return known;
}

const occ_known_item *occ_find_item(const occ_known_items *known, const occonfig_value *step)
{
    const occonfig_value *index = occ_map_at(known->by_step, step);
    return index ? &known->items[index->integer] : NULL;
}
