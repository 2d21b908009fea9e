/* CustomResourceDefinitions: which of them apply, and the models of their versions. */
#include "codec/codec.h"
#include "schema/model/catalog.h"
#include "value/builder.h"

#define PROFILE_PREFIX "include.release.openshift.io/"

bool occ_is_crd(const occonfig_value *value)
{
    return occ_streq(occ_string_at(value, "/kind"), "CustomResourceDefinition") &&
           occ_starts_with(occ_string_at(value, "/apiVersion"), "apiextensions.k8s.io/");
}

static bool is_in_comma_list(const char *list, const char *name)
{
    for (size_t len; *list; list += len) {
        list += strspn(list, ", ");
        len = strcspn(list, ", ");
        if (len == strlen(name) && memcmp(list, name, len) == 0)
            return true;
    }
    return false;
}

bool occ_crd_applies(const occonfig_schema *schema, const occonfig_value *crd)
{
    const occonfig_value *notes = occonfig_value_find(crd, "/metadata/annotations");
    const char *feature_sets =
        occonfig_value_string(occonfig_value_get(notes, "release.openshift.io/feature-set"));
    if (!occ_is_empty(feature_sets) && !is_in_comma_list(feature_sets, schema->feature_set))
        return false;

    const char *ours = occ_streq(schema->profile, "Hypershift") ? PROFILE_PREFIX "ibm-cloud-managed"
                                                                : PROFILE_PREFIX
                           "self-managed-high-availability";
    OCC_EACH_MEMBER (note, notes) {
        if (occ_starts_with(note->key.string, PROFILE_PREFIX))
            return occ_streq(occonfig_value_string(occonfig_value_get(notes, ours)), "true");
    }
    return true;
}

static occonfig_code malformed(const occonfig_value *value, const char *file, const char *lack,
                               occonfig_error **error)
{
    occ_place place = occ_place_of(file, value, NULL);
    return occ_fail_at(error, OCCONFIG_EINVALID, &place, "the CRD needs %s", lack);
}

occonfig_code occ_schema_define(occonfig_schema *schema, const occonfig_value *crd,
                                occ_definition source, occonfig_error **error)
{
    const char *group = occ_string_at(crd, "/spec/group");
    const char *kind = occ_string_at(crd, "/spec/names/kind");
    const char *plural = occ_string_at(crd, "/spec/names/plural");
    if (!occ_streq(occ_string_at(crd, "/apiVersion"), "apiextensions.k8s.io/v1"))
        return malformed(crd, source.file, "apiVersion apiextensions.k8s.io/v1", error);
    if (occ_is_empty(group) || occ_is_empty(kind) || occ_is_empty(plural))
        return malformed(crd, source.file, "spec.group, and spec.names.kind and .plural", error);

    occ_arena *arena = &schema->arena;
    if (!(source.group = occ_strdup(arena, group)) || !(source.kind = occ_strdup(arena, kind)) ||
        !(source.plural = occ_strdup(arena, plural)) ||
        (source.file && !(source.file = occ_strdup(arena, source.file))))
        return occ_fail_nomem(error);
    occ_buffer_add(&schema->definitions, &source, sizeof(source));
    return OCCONFIG_OK;
}

occonfig_code occ_schema_add(occonfig_schema *schema, const occonfig_object *object,
                             occonfig_error **error)
{
    const occonfig_value *value = occonfig_object_value(object);
    occ_definition source = {.file = occonfig_object_file(object)};
    for (size_t i = 0; i < occonfig_object_item_count(object); i++)
        OCC_TRY(occ_schema_add(schema, occonfig_object_item(object, i), error));
    if (!occ_is_crd(value) || !occ_crd_applies(schema, value))
        return OCCONFIG_OK;
    OCC_TRY(occ_value_copy(&source.crd, &schema->arena, value, error));
    return occ_schema_define(schema, value, source, error);
}

occonfig_code occonfig_schema_from_crds(const occonfig_schema **schema,
                                        const occonfig_objects *crds,
                                        const occonfig_schema_options *options,
                                        occonfig_error **error)
{
    OCC_RESULT(schema, error);
    OCC_REQUIRE(crds, error);
    occonfig_schema *draft;
    OCC_TRY(occ_schema_begin(&draft, options, error));
    occonfig_code code = OCCONFIG_OK;
    for (size_t i = 0; i < crds->len && code == OCCONFIG_OK; i++)
        code = occ_schema_add(draft, crds->items[i], error);
    return occ_schema_finish(schema, draft, code, "the objects given", error);
}

static occonfig_code read_tree(occ_definition *definition, occonfig_schema *schema,
                               occonfig_error **error)
{
    const occonfig_value *documents;
    if (definition->builtin)
        return occ_builtin_crd(&definition->crd, &schema->arena, definition->builtin,
                               schema->variant, error);
    OCC_TRY(occ_decode(&documents, &schema->arena, definition->text, definition->len,
                       definition->file, error));
    definition->crd = occonfig_value_at(documents, 0);
    return OCCONFIG_OK;
}

static occonfig_code read_version(const occ_model **models, const occ_definition *definition,
                                  const occonfig_value *entry, occonfig_schema *schema,
                                  occonfig_error **error)
{
    const occonfig_value *source = occonfig_value_find(entry, "/schema/openAPIV3Schema");
    const char *version = occ_string_at(entry, "/name");
    if (occ_is_empty(version) || !source)
        return malformed(entry, definition->file,
                         "a name and a schema.openAPIV3Schema in each version", error);

    occ_model *model = occ_alloc(&schema->arena, sizeof(*model));
    if (!model)
        return occ_fail_nomem(error);
    *model = (occ_model){
        .group = definition->group,
        .version = version,
        .kind = definition->kind,
        .plural = definition->plural,
        .namespaced = occ_streq(occ_string_at(definition->crd, "/spec/scope"), "Namespaced"),
        .has_status = !occ_is_nothing(occonfig_value_find(entry, "/subresources/status")),
        .metadata = schema->metadata,
        .crd = definition->crd,
        .entry = entry,
        .builtin = definition->builtin,
        .origin = definition->file ? definition->file : "a CRD",
        .next = *models,
    };
    *models = model;
    return occ_node_read(&model->root, &schema->arena, source, true, definition->file, error);
}

occonfig_code occ_definition_read(occ_definition *definition, occonfig_schema *schema,
                                  occonfig_error **error)
{
    if (!schema->metadata)
        OCC_TRY(occ_node_of_metadata(&schema->metadata, &schema->arena, error));
    if (!definition->crd)
        OCC_TRY(read_tree(definition, schema, error));

    const occonfig_value *versions = occonfig_value_find(definition->crd, "/spec/versions");
    const occ_model *models = NULL;
    if (!occ_is(versions, OCCONFIG_TYPE_LIST) || !versions->len)
        return malformed(definition->crd, definition->file, "a list of spec.versions", error);
    OCC_EACH_ITEM (entry, versions) {
        occonfig_bool served = occonfig_value_bool(occonfig_value_get(entry, "served"));
        if (served.value || !served.present)
            OCC_TRY(read_version(&models, definition, entry, schema, error));
    }
    definition->models = models;
    return OCCONFIG_OK;
}
