/* One variant's CustomResourceDefinition, from the facts of all. */
#include "schema/builtin/facts.h"
#include "value/builder.h"

typedef struct exporter {
    occ_builder tree;
    occ_variant variant;
    bool failed;
} exporter;

static bool is_element(const occ_member *child)
{
    return occ_streq(child->key.string, OCC_ITEMS) || occ_streq(child->key.string, OCC_VALUES);
}

static void put_rules(exporter *out, const occonfig_value *numbers)
{
    occ_open_list(&out->tree, OCC_RULES_KEYWORD);
    OCC_EACH_ITEM (number, numbers) {
        const occonfig_value *rule = occ_builtin_rule(out->tree.arena, number);
        out->failed |= !rule;
        occ_put_borrowed(&out->tree, NULL, rule);
    }
    occ_close(&out->tree);
}

static void put_required(exporter *out, occ_facts field)
{
    bool any = false;
    OCC_EACH_MEMBER (child, occ_facts_children(field)) {
        if (!occ_facts_get(occ_facts_below(field, &child->value), "required", out->variant))
            continue;
        if (!any)
            occ_open_list(&out->tree, "required");
        any = true;
        occ_put_borrowed(&out->tree, NULL, &child->key);
    }
    if (any)
        occ_close(&out->tree);
}

static void put_schema(exporter *out, const char *key, occ_facts field);

static void put_properties(exporter *out, occ_facts field)
{
    bool any = false;
    OCC_EACH_MEMBER (child, occ_facts_children(field)) {
        occ_facts property = occ_facts_below(field, &child->value);
        if (is_element(child) || !occ_set_has(property.set, out->variant))
            continue;
        if (!any)
            occ_open_map(&out->tree, "properties");
        any = true;
        put_schema(out, child->key.string, property);
    }
    if (any)
        occ_close(&out->tree);
}

static void put_schema(exporter *out, const char *key, occ_facts field)
{
    if (!field.node || !occ_set_has(field.set, out->variant))
        return;
    occ_open_map(&out->tree, key);
    occ_fact fact;
    for (size_t i = 0; occ_fact_at(&fact, field, i); i++) {
        if (!fact.is_schema || !occ_set_has(fact.set, out->variant))
            continue;
        if (occ_streq(fact.keyword, OCC_RULES_KEYWORD))
            put_rules(out, fact.value);
        else if (!occ_streq(fact.keyword, "required"))
            occ_put_borrowed(&out->tree, fact.keyword, fact.value);
    }
    put_required(out, field);
    put_properties(out, field);
    put_schema(out, "items", occ_facts_child(field, OCC_ITEMS));
    put_schema(out, "additionalProperties", occ_facts_child(field, OCC_VALUES));
    occ_close(&out->tree);
}

static void put_fact(exporter *out, const char *key, occ_facts root, const char *keyword)
{
    occ_put_borrowed(&out->tree, key, occ_facts_get(root, keyword, out->variant));
}

static void put_version(exporter *out, const occonfig_kind *kind, occ_facts root)
{
    occ_builder *tree = &out->tree;
    occ_open_map(tree, NULL);
    occ_put_string(tree, "name", kind->version);
    occ_put_bool(tree, "served", true);
    occ_put_bool(tree, "storage", true);
    put_fact(out, "subresources", root, "subresources");
    put_fact(out, "additionalPrinterColumns", root, "columns");
    occ_open_map(tree, "schema");
    put_schema(out, "openAPIV3Schema", root);
    occ_close(tree);
    occ_close(tree);
}

static void put_crd(exporter *out, const occonfig_kind *kind, occ_facts root)
{
    occ_builder *tree = &out->tree;
    const char *plural = occonfig_value_string(occ_facts_get(root, "plural", out->variant));
    occ_open_map(tree, NULL);
    occ_put_string(tree, "apiVersion", "apiextensions.k8s.io/v1");
    occ_put_string(tree, "kind", "CustomResourceDefinition");
    occ_open_map(tree, "metadata");
    occ_put_format(tree, "name", "%s." OCCONFIG_GROUP, plural);
    occ_close(tree);

    occ_open_map(tree, "spec");
    occ_put_string(tree, "group", OCCONFIG_GROUP);
    occ_open_map(tree, "names");
    occ_put_string(tree, "kind", kind->kind);
    occ_put_format(tree, "listKind", "%sList", kind->kind);
    occ_put_string(tree, "plural", plural);
    put_fact(out, "singular", root, "singular");
    put_fact(out, "shortNames", root, "shortNames");
    occ_close(tree);
    put_fact(out, "scope", root, "scope");
    occ_open_list(tree, "versions");
    put_version(out, kind, root);
    occ_close(tree);
    occ_close(tree);
    occ_close(tree);
}

occonfig_code occ_builtin_crd(const occonfig_value **crd, occ_arena *arena,
                              const occonfig_kind *kind, occ_variant variant,
                              occonfig_error **error)
{
    *crd = NULL;
    if (!occ_builtin_serves(kind, variant))
        return occ_fail_not_served(error, kind, variant);
    const occonfig_value *facts = occ_builtin_facts(arena, kind);
    if (!facts)
        return occ_fail_nomem(error);

    exporter out = {.tree = {.arena = arena}, .variant = variant};
    put_crd(&out, kind, occ_facts_below((occ_facts){0}, facts));
    if (out.failed) {
        occ_builder_free(&out.tree);
        return occ_fail_nomem(error);
    }
    return occ_builder_finish(crd, &out.tree, error);
}
