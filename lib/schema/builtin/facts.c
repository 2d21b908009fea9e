#include "schema/builtin/facts.h"

#include "codec/codec.h"

enum {
    FIRST_FACT = 2,
    FACT_WIDTH = 3,
};

const occonfig_value *occ_builtin_parse(occ_arena *arena, const char *json, size_t len)
{
    const occonfig_value *value = NULL;
    return occ_json_read(&value, arena, json, len, NULL, NULL) == OCCONFIG_OK ? value : NULL;
}

const occonfig_value *occ_builtin_facts(occ_arena *arena, const occonfig_kind *kind)
{
    const char *json = occ_kind_facts[kind - occ_kinds];
    return occ_builtin_parse(arena, json, strlen(json));
}

const occonfig_value *occ_builtin_rule(occ_arena *arena, const occonfig_value *number)
{
    const uint32_t *offset = &occ_rule_offsets[number->integer];
    return occ_builtin_parse(arena, &occ_rule_texts[offset[0]], offset[1] - offset[0]);
}

bool occ_builtin_serves(const occonfig_kind *kind, occ_variant variant)
{
    return occ_set_has(occ_kind_variants[kind - occ_kinds], variant);
}

occonfig_code occ_fail_not_served(occonfig_error **error, const occonfig_kind *kind,
                                  occ_variant variant)
{
    occ_variants served = occ_variants_at(occ_kind_variants[kind - occ_kinds]);
    occ_buffer hint = {0};
    occ_add_variant_hint(&hint, &served, variant);
    occonfig_code code = hint.failed
                             ? occ_fail_nomem(error)
                             : occ_fail(error, OCCONFIG_ENOTSERVED, "%s of %s %s", kind->kind,
                                        kind->api_version, occ_buffer_text(&hint));
    occ_buffer_free(&hint);
    return code;
}

static size_t set_or(const occonfig_value *set, size_t inherited)
{
    return set->integer ? (size_t)set->integer : inherited;
}

occ_facts occ_facts_below(occ_facts parent, const occonfig_value *node)
{
    return (occ_facts){node, node ? set_or(&node->items[0], parent.set) : 0};
}

const occonfig_value *occ_facts_children(occ_facts field)
{
    return field.node ? &field.node->items[1] : NULL;
}

occ_facts occ_facts_child(occ_facts field, const char *name)
{
    return occ_facts_below(field, occonfig_value_get(occ_facts_children(field), name));
}

bool occ_fact_at(occ_fact *fact, occ_facts field, size_t index)
{
    size_t at = FIRST_FACT + index * FACT_WIDTH;
    if (!field.node || at >= field.node->len)
        return false;
    const occonfig_value *cells = &field.node->items[at];
    size_t keyword = (size_t)cells[0].integer;
    *fact = (occ_fact){occ_keywords[keyword], keyword < occ_schema_keyword_count,
                       set_or(&cells[1], field.set), &cells[2]};
    return true;
}

const occonfig_value *occ_facts_get(occ_facts field, const char *keyword, occ_variant variant)
{
    occ_fact fact;
    for (size_t i = 0; occ_fact_at(&fact, field, i); i++)
        if (occ_set_has(fact.set, variant) && occ_streq(fact.keyword, keyword))
            return fact.value;
    return NULL;
}

occ_facts occ_facts_step(occ_facts field, const char **path)
{
    const char *name = *path;
    bool is_index = *name == '[';
    size_t len = strcspn(name, is_index ? "]" : ".[");
    *path += len + (is_index && name[len]);
    *path += **path == '.';

    for (occ_facts item; (item = occ_facts_child(field, OCC_ITEMS)).node; field = item)
        if (is_index)
            return item;
    const occonfig_value *children = occ_facts_children(field);
    const occ_member *named =
        occ_is(children, OCCONFIG_TYPE_MAP) ? occ_map_find(children, name, len) : NULL;
    return named ? occ_facts_below(field, &named->value) : occ_facts_child(field, OCC_VALUES);
}

static occ_facts find_field(const occonfig_value *facts, const char *path)
{
    occ_facts field = occ_facts_below((occ_facts){0}, facts);
    while (field.node && *path)
        field = occ_facts_step(field, &path);
    return field;
}

bool occ_builtin_hint(occ_buffer *out, const occonfig_value *facts, const char *path,
                      occ_variant variant)
{
    occ_facts field = find_field(facts, path);
    occ_variants variants = occ_variants_at(field.set);
    return field.node && occ_add_variant_hint(out, &variants, variant);
}

static bool has_item(const occonfig_value *list, const occonfig_value *value)
{
    OCC_EACH_ITEM (item, list)
        if (occonfig_value_equal(item, value))
            return true;
    return false;
}

bool occ_builtin_enum_hint(occ_buffer *out, const occonfig_value *facts, const char *path,
                           const occonfig_value *value, occ_variant variant)
{
    occ_facts field = find_field(facts, path);
    occ_variants variants = {{0}};
    occ_fact fact;
    for (size_t i = 0; occ_fact_at(&fact, field, i); i++) {
        if (!occ_streq(fact.keyword, "enum") || !has_item(fact.value, value))
            continue;
        occ_variants more = occ_variants_at(fact.set);
        for (size_t release = 0; release < occ_releases.len; release++)
            variants.masks[release] |= more.masks[release];
    }
    return occ_add_variant_hint(out, &variants, variant);
}
