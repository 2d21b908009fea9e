/* A schema as CRDs that an API server takes. */
#include "object/object.h"
#include "schema/model/catalog.h"

static void put_all_but(occ_builder *builder, const occonfig_value *map, const char *omitted)
{
    OCC_EACH_MEMBER (member, map) {
        if (!occ_streq(member->key.string, omitted)) {
            occ_put_key(builder, member);
            occ_put_value(builder, NULL, &member->value);
        }
    }
}

/* Leaves out the other versions, and what a server added if the CRD came from one. */
static void put_crd(occ_builder *builder, const occ_model *model)
{
    /* A built-in model has the newest release's plural, which an older one may spell otherwise. */
    const char *plural = occ_string_at(model->crd, "/spec/names/plural");
    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", "apiextensions.k8s.io/v1");
    occ_put_string(builder, "kind", "CustomResourceDefinition");

    occ_open_map(builder, "metadata");
    occ_put_format(builder, "name", "%s.%s", plural, model->group);
    occ_put_value(builder, "labels", occonfig_value_find(model->crd, "/metadata/labels"));
    occ_put_value(builder, "annotations", occonfig_value_find(model->crd, "/metadata/annotations"));
    occ_close(builder);

    occ_open_map(builder, "spec");
    put_all_but(builder, occonfig_value_get(model->crd, "spec"), "versions");
    occ_open_list(builder, "versions");
    occ_open_map(builder, NULL);
    put_all_but(builder, model->entry, NULL);
    occ_put_bool(builder, "served", true);
    occ_put_bool(builder, "storage", true);
    occ_close(builder);
    occ_close(builder);
    occ_close(builder);
    occ_close(builder);
}

static bool is_first_of_its_kind(const occonfig_schema *schema, const occ_definition *definition)
{
    for (const occ_definition *other = occ_definition_at(schema, 0); other < definition; other++) {
        if (occ_streq(other->kind, definition->kind) && occ_streq(other->group, definition->group))
            return false;
    }
    return true;
}

static occonfig_code put_crds(occ_builder *builder, const occonfig_schema *schema,
                              occonfig_error **error)
{
    for (size_t i = 0; i < occ_definition_count(schema); i++) {
        const occ_definition *definition = occ_definition_at(schema, i);
        const occ_model *model;
        if (!is_first_of_its_kind(schema, definition))
            continue;
        OCC_TRY(occ_schema_find_stable(&model, schema, definition->group, definition->kind, error));
        if (model)
            put_crd(builder, model);
    }
    return OCCONFIG_OK;
}

occonfig_code occonfig_schema_crds(const occonfig_object **list, const occonfig_schema *schema,
                                   occonfig_error **error)
{
    OCC_RESULT(list, error);
    OCC_REQUIRE(schema, error);
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);
    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", "v1");
    occ_put_string(builder, "kind", "List");
    occ_open_list(builder, "items");
    occonfig_code code = put_crds(builder, schema, error);
    if (code != OCCONFIG_OK) {
        occ_draft_discard(&draft);
        return code;
    }
    occ_close(builder);
    occ_close(builder);
    return occ_draft_finish(list, &draft, error);
}
