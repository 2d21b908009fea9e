/* Describes a field as a tree, and then shows the tree as an occonfig_field. */
#include "base/suggest.h"
#include "schema/builtin/facts.h"
#include "value/builder.h"

typedef struct explainer {
    const occonfig_kind *kind;
    occ_variants selected;
    bool recursive;
    occ_arena scratch;
    const occonfig_value *metadata; /* the facts of ObjectMeta */
    occ_builder tree;
    bool failed;
} explainer;

static bool pick_variant(occ_variant *variant, const explainer *ex, occ_facts field)
{
    occ_variants held = occ_variants_at(field.set);
    return field.node && occ_variants_pick(variant, &held, &ex->selected);
}

/* CRDs say no more of `metadata` than that it is an object. */
static occ_facts with_metadata(const explainer *ex, occ_facts field, const char *name, size_t len)
{
    if (field.node && len == strlen("metadata") && memcmp(name, "metadata", len) == 0 &&
        !occonfig_value_len(occ_facts_children(field)))
        field.node = ex->metadata;
    return field;
}

static occ_facts element_of(occ_facts field)
{
    occ_facts item = occ_facts_child(field, OCC_ITEMS);
    return item.node ? item : occ_facts_child(field, OCC_VALUES);
}

static void put_text(explainer *ex, const char *key, occ_buffer *text)
{
    occ_put_string(&ex->tree, key, occ_buffer_text(text));
    ex->failed |= text->failed;
    occ_buffer_free(text);
}

static void put_type(explainer *ex, occ_facts field, occ_variant variant)
{
    occ_buffer text = {0};
    for (; element_of(field).node; field = element_of(field))
        occ_buffer_puts(&text, occ_facts_child(field, OCC_ITEMS).node ? "[]" : "map[string]");
    const char *type = occonfig_value_string(occ_facts_get(field, "type", variant));
    bool is_either = occ_facts_get(field, "x-kubernetes-int-or-string", variant);
    occ_buffer_puts(&text, is_either ? "int-or-string" : type ? type : "object");
    put_text(ex, "type", &text);
}

static void put_keywords(explainer *ex, occ_facts field, occ_variant variant)
{
    static const char names[][2][16] = {
        {"format", "format"},     {"pattern", "pattern"},  {"enum", "values"},
        {"default", "default"},   {"minimum", "minimum"},  {"maximum", "maximum"},
        {"minLength", "minSize"}, {"minItems", "minSize"}, {"minProperties", "minSize"},
        {"maxLength", "maxSize"}, {"maxItems", "maxSize"}, {"maxProperties", "maxSize"},
    };
    occ_put_bool(&ex->tree, "required", occ_facts_get(field, "required", variant));
    occ_put_bool(&ex->tree, "nullable",
                 occonfig_value_bool(occ_facts_get(field, "nullable", variant)).value);
    for (size_t i = 0; i < OCC_COUNT(names); i++)
        occ_put_value(&ex->tree, names[i][1], occ_facts_get(field, names[i][0], variant));

    /* A field that two Go types restrict has its enums under allOf, the narrowest first. */
    const occonfig_value *all_of = occ_facts_get(field, "allOf", variant);
    occ_put_value(&ex->tree, "values", occonfig_value_find(all_of, "/0/enum"));
}

static void put_rules(explainer *ex, const occonfig_value *numbers)
{
    if (!numbers)
        return;
    occ_open_list(&ex->tree, "rules");
    OCC_EACH_ITEM (number, numbers) {
        const occonfig_value *rule = occ_builtin_rule(&ex->scratch, number);
        ex->failed |= !rule;
        occ_put_string(&ex->tree, NULL, occ_string_at(rule, "/message"));
    }
    occ_close(&ex->tree);
}

static void put_availability(explainer *ex, occ_facts field)
{
    occ_variants held = occ_variants_at(field.set);
    occ_open_list(&ex->tree, "releases");
    for (size_t release = 0; release < occ_releases.len; release++)
        if (held.masks[release])
            occ_put_string(&ex->tree, NULL, occ_releases.items[release]);
    occ_close(&ex->tree);

    occ_buffer text = {0};
    occ_add_variants(&text, &held);
    put_text(ex, "availability", &text);
}

static const char *join(explainer *ex, const char *path, const char *separator, const char *name)
{
    const char *joined = occ_sprintf(&ex->scratch, "%s%s%s", path, *path ? separator : "", name);
    ex->failed |= !joined;
    return joined ? joined : "";
}

/* Puts the members of a field's own description, and of its item's, into an open map. */
static void put_description(explainer *ex, occ_facts field, const char *name, const char *path)
{
    occ_variant variant;
    if (!pick_variant(&variant, ex, field))
        return;
    occ_put_string(&ex->tree, "name", name);
    occ_put_string(&ex->tree, "path", path);
    put_type(ex, field, variant);
    put_keywords(ex, field, variant);
    put_rules(ex, occ_facts_get(field, OCC_RULES_KEYWORD, variant));
    put_availability(ex, field);
    if (element_of(field).node) {
        occ_open_map(&ex->tree, "item");
        put_description(ex, element_of(field), OCC_ITEMS, join(ex, path, "", OCC_ITEMS));
        occ_close(&ex->tree);
    }
}

static void put_fields(explainer *ex, occ_facts field, const char *path)
{
    while (element_of(field).node)
        field = element_of(field);
    if (!occonfig_value_len(occ_facts_children(field)))
        return;
    occ_open_list(&ex->tree, "fields");
    OCC_EACH_MEMBER (member, occ_facts_children(field)) {
        const char *name = member->key.string, *child_path = join(ex, path, ".", name);
        occ_facts child = occ_facts_below(field, &member->value);
        occ_variant variant;
        if (!pick_variant(&variant, ex, child))
            continue;
        occ_open_map(&ex->tree, NULL);
        put_description(ex, child, name, child_path);
        if (ex->recursive)
            put_fields(ex, with_metadata(ex, child, name, member->key.len), child_path);
        occ_close(&ex->tree);
    }
    occ_close(&ex->tree);
}

/* From the tree to the struct */

static const occonfig_strings *show_strings(occ_arena *arena, const occonfig_value *list,
                                            bool *failed)
{
    if (!list)
        return NULL;
    occonfig_strings *strings = occ_alloc(arena, sizeof *strings + list->len * sizeof(char *));
    *failed |= !strings;
    if (!strings)
        return NULL;
    const char **items = (const char **)(strings + 1);
    *strings = (occonfig_strings){0, items};
    OCC_EACH_ITEM (item, list)
        if (occonfig_value_string(item))
            items[strings->len++] = item->string;
    return strings;
}

static void show(occonfig_field *field, occ_arena *arena, const occonfig_value *raw, bool *failed);

static const occonfig_field *show_field(occ_arena *arena, const occonfig_value *raw, bool *failed)
{
    occonfig_field *field = raw ? occ_alloc(arena, sizeof *field) : NULL;
    *failed |= raw && !field;
    if (field)
        show(field, arena, raw, failed);
    return field;
}

static const occonfig_fields *show_fields(occ_arena *arena, const occonfig_value *list,
                                          bool *failed)
{
    if (!list)
        return NULL;
    occonfig_fields *fields = occ_alloc(arena, sizeof *fields + list->len * sizeof(void *));
    *failed |= !fields;
    if (!fields)
        return NULL;
    const occonfig_field **items = (const occonfig_field **)(fields + 1);
    *fields = (occonfig_fields){list->len, items};
    OCC_EACH_ITEM (item, list)
        *items++ = show_field(arena, item, failed);
    return fields;
}

static void show(occonfig_field *field, occ_arena *arena, const occonfig_value *raw, bool *failed)
{
    *field = (occonfig_field){
        .raw = raw,
        .name = occ_string_at(raw, "/name"),
        .path = occ_string_at(raw, "/path"),
        .type = occ_string_at(raw, "/type"),
        .required = occonfig_value_bool(occonfig_value_get(raw, "required")).value,
        .nullable = occonfig_value_bool(occonfig_value_get(raw, "nullable")).value,
        .format = occ_string_at(raw, "/format"),
        .pattern = occ_string_at(raw, "/pattern"),
        .values = show_strings(arena, occonfig_value_get(raw, "values"), failed),
        .default_value = occonfig_value_get(raw, "default"),
        .minimum = occonfig_value_int(occonfig_value_get(raw, "minimum")),
        .maximum = occonfig_value_int(occonfig_value_get(raw, "maximum")),
        .min_size = occonfig_value_int(occonfig_value_get(raw, "minSize")),
        .max_size = occonfig_value_int(occonfig_value_get(raw, "maxSize")),
        .rules = show_strings(arena, occonfig_value_get(raw, "rules"), failed),
        .releases = show_strings(arena, occonfig_value_get(raw, "releases"), failed),
        .availability = occ_string_at(raw, "/availability"),
        .item = show_field(arena, occonfig_value_get(raw, "item"), failed),
        .fields = show_fields(arena, occonfig_value_get(raw, "fields"), failed),
    };
}

/* Finding the field */

static const char *last_name(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : path;
}

static void add_suggestion(occ_buffer *out, occ_facts parent, const char *name)
{
    while (element_of(parent).node)
        parent = element_of(parent);
    occ_suggestion suggestion = {.word = name};
    OCC_EACH_MEMBER (child, occ_facts_children(parent))
        occ_suggest(&suggestion, child->key.string);
    if (suggestion.best)
        occ_buffer_printf(out, "; did you mean \"%s\"?", suggestion.best);
}

/* `field` is the last step of `path` below `parent`, which other variants may have. */
static occonfig_code fail_absent(const explainer *ex, occ_facts parent, occ_facts field,
                                 const char *path, occonfig_error **error)
{
    occ_variants held = occ_variants_at(field.set);
    occ_variant variant;
    occ_buffer cause = {0};
    if (field.node && occ_variants_pick(&variant, &ex->selected, &ex->selected)) {
        occ_buffer_printf(&cause, "%s of %s ", path, ex->kind->kind);
        occ_add_variant_hint(&cause, &held, variant);
    } else {
        occ_buffer_printf(&cause, "%s has no field %s", ex->kind->kind, path);
        add_suggestion(&cause, parent, last_name(path));
    }
    occonfig_code code = cause.failed
                             ? occ_fail_nomem(error)
                             : occ_fail(error, OCCONFIG_EABSENT, "%s", occ_buffer_text(&cause));
    occ_buffer_free(&cause);
    return code;
}

static occonfig_code find_field(occ_facts *field, explainer *ex, const char *path,
                                occonfig_error **error)
{
    *field = occ_facts_below((occ_facts){0}, occ_builtin_facts(&ex->scratch, ex->kind));
    ex->metadata = occ_builtin_parse(&ex->scratch, occ_metadata_facts, strlen(occ_metadata_facts));
    if (!field->node || !ex->metadata)
        return occ_fail_nomem(error);

    occ_variant variant = {0};
    if (!pick_variant(&variant, ex, *field)) {
        occ_variants_pick(&variant, &ex->selected, &ex->selected);
        return occ_fail_not_served(error, ex->kind, variant);
    }
    for (const char *rest = path; *rest;) {
        const char *name = rest;
        occ_facts next = occ_facts_step(*field, &rest);
        size_t len = (size_t)(rest - name) - (rest[-1] == '.');
        if (!pick_variant(&variant, ex, next)) {
            const char *so_far = occ_strndup(&ex->scratch, path, (size_t)(name - path) + len);
            return so_far ? fail_absent(ex, *field, next, so_far, error) : occ_fail_nomem(error);
        }
        *field = with_metadata(ex, next, name, len);
    }
    return OCCONFIG_OK;
}

static occonfig_code explain(occonfig_field *result, explainer *ex, const char *path,
                             occonfig_error **error)
{
    occ_facts field;
    OCC_TRY(find_field(&field, ex, path, error));

    ex->tree.arena = occ_shared_arena(result);
    occ_open_map(&ex->tree, NULL);
    occ_put_string(&ex->tree, "apiVersion", ex->kind->api_version);
    occ_put_string(&ex->tree, "kind", ex->kind->kind);
    put_description(ex, field, *path ? last_name(path) : ex->kind->kind, path);
    put_fields(ex, field, path);
    occ_close(&ex->tree);

    const occonfig_value *raw;
    OCC_TRY(occ_builder_finish(&raw, &ex->tree, error));
    show(result, occ_shared_arena(result), raw, &ex->failed);
    return ex->failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

occonfig_code occonfig_explain(const occonfig_field **field, const occonfig_kind *kind,
                               const char *path, const occonfig_explain_options *options,
                               occonfig_error **error)
{
    OCC_RESULT(field, error);
    /* The tables are found by the kind's address, and the caller may have a copy. */
    kind = kind ? occonfig_kind_get(kind->api_version, kind->kind) : NULL;
    OCC_REQUIRE(kind, error);
    occonfig_explain_options given;
    OCC_TRY(occ_options_read(&given, sizeof given, options, error));
    explainer ex = {.kind = kind, .recursive = given.recursive};
    OCC_TRY(
        occ_variants_select(&ex.selected, given.release, given.feature_set, given.profile, error));

    occonfig_field *result = occ_shared_new(sizeof *result);
    if (!result)
        return occ_fail_nomem(error);
    occonfig_code code = explain(result, &ex, path ? path : "", error);
    occ_arena_free(&ex.scratch);
    if (code == OCCONFIG_OK)
        *field = result;
    else
        occ_shared_unref(result);
    return code;
}

void occonfig_field_free(const occonfig_field *field)
{
    occ_shared_unref(field);
}
