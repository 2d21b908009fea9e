/* A server's OpenAPI v3 document, turned back into the CRDs that it was made from. */
#include <stdio.h>

#include "schema/model/catalog.h"
#include "value/builder.h"

#define IDENTITY "x-kubernetes-group-version-kind"

typedef struct served_kind {
    const char *group, *version, *kind, *plural;
    bool namespaced, has_status;
} served_kind;

static bool is_identity_of(const occonfig_value *identity, const served_kind *resource)
{
    return occ_streq(occ_string_at(identity, "/kind"), resource->kind) &&
           occ_streq(occ_string_at(identity, "/group"), resource->group) &&
           occ_streq(occ_string_at(identity, "/version"), resource->version);
}

/* Each resource has one path that objects are posted to. */
static bool read_resource(served_kind *found, const occonfig_value *paths, const occ_member *path)
{
    const occonfig_value *identity = occonfig_value_find(&path->value, "/post/" IDENTITY);
    const char *text = path->key.string, *last = strrchr(text, '/');
    *found = (served_kind){
        .group = occ_string_at(identity, "/group"),
        .version = occ_string_at(identity, "/version"),
        .kind = occ_string_at(identity, "/kind"),
        .plural = last ? last + 1 : NULL,
        .namespaced = strstr(text, "/{namespace}/") != NULL,
    };
    if (occ_is_empty(found->group) || !found->version || !found->kind || !found->plural ||
        strstr(text, "/{name}"))
        return false;

    char status[1024];
    int len = snprintf(status, sizeof(status), "%s/{name}/status", text);
    found->has_status =
        len > 0 && (size_t)len < sizeof(status) && occonfig_value_get(paths, status);
    return true;
}

static const occonfig_value *find_schema(const occonfig_value *document,
                                         const served_kind *resource)
{
    const occonfig_value *schemas = occonfig_value_find(document, "/components/schemas");
    OCC_EACH_MEMBER (schema, schemas) {
        const occonfig_value *identities = occonfig_value_get(&schema->value, IDENTITY);
        OCC_EACH_ITEM (identity, identities) {
            if (is_identity_of(identity, resource))
                return &schema->value;
        }
    }
    return NULL;
}

static const char *reference_in(const occonfig_value *schema)
{
    const char *direct = occ_string_at(schema, "/$ref");
    return direct ? direct : occ_string_at(schema, "/allOf/0/$ref");
}

/* Publishing puts a reference to ObjectMeta in each resource. A CRD can refer to nothing else. */
static bool put_schema(occ_builder *builder, const char *key, const occonfig_value *schema)
{
    const char *reference = reference_in(schema);
    bool plain = !reference || occ_ends_with(reference, ".ObjectMeta");
    if (!occ_is(schema, OCCONFIG_TYPE_MAP)) {
        occ_put_value(builder, key, schema);
        return true;
    }
    occ_open_map(builder, key);
    if (reference)
        occ_put_string(builder, "type", "object");
    for (size_t i = 0; !reference && i < schema->len; i++) {
        const char *word = schema->members[i].key.string;
        const occonfig_value *value = &schema->members[i].value;
        if (occ_streq(word, "items") || occ_streq(word, "additionalProperties")) {
            plain &= put_schema(builder, word, value);
        } else if (occ_streq(word, "properties")) {
            occ_open_map(builder, word);
            OCC_EACH_MEMBER (property, value)
                plain &= put_schema(builder, property->key.string, &property->value);
            occ_close(builder);
        } else if (!occ_streq(word, IDENTITY)) {
            occ_put_value(builder, word, value);
        }
    }
    occ_close(builder);
    return plain;
}

static bool put_version(occ_builder *builder, const served_kind *resource,
                        const occonfig_value *schema)
{
    occ_open_map(builder, NULL);
    occ_put_string(builder, "name", resource->version);
    occ_open_map(builder, "schema");
    bool plain = put_schema(builder, "openAPIV3Schema", schema);
    occ_close(builder);
    if (resource->has_status) {
        occ_open_map(builder, "subresources");
        occ_open_map(builder, "status");
        occ_close(builder);
        occ_close(builder);
    }
    occ_close(builder);
    return plain;
}

static occonfig_code add_resource(occonfig_schema *schema, const served_kind *resource,
                                  const occonfig_value *source, const char *file,
                                  occonfig_error **error)
{
    occ_builder builder = {.arena = &schema->arena};
    occ_open_map(&builder, NULL);
    occ_put_string(&builder, "apiVersion", "apiextensions.k8s.io/v1");
    occ_open_map(&builder, "spec");
    occ_put_string(&builder, "group", resource->group);
    occ_open_map(&builder, "names");
    occ_put_string(&builder, "kind", resource->kind);
    occ_put_string(&builder, "plural", resource->plural);
    occ_close(&builder);
    occ_put_string(&builder, "scope", resource->namespaced ? "Namespaced" : "Cluster");
    occ_open_list(&builder, "versions");
    bool plain = put_version(&builder, resource, source);
    occ_close(&builder);
    occ_close(&builder);
    occ_close(&builder);

    occ_definition definition = {.file = file};
    OCC_TRY(occ_builder_finish(&definition.crd, &builder, error));
    if (!plain)
        return occ_fail(error, OCCONFIG_EINVALID,
                        "%s is no custom resource: its schema refers to others", resource->kind);
    return occ_schema_define(schema, definition.crd, definition, error);
}

static occonfig_code add_document(occonfig_schema *schema, const occonfig_object *document,
                                  occonfig_error **error)
{
    const occonfig_value *root = occonfig_object_value(document);
    const occonfig_value *paths = occonfig_value_get(root, "paths"), *source;
    OCC_EACH_MEMBER (path, paths) {
        served_kind resource;
        if (read_resource(&resource, paths, path) && (source = find_schema(root, &resource)))
            OCC_TRY(add_resource(schema, &resource, source, occonfig_object_file(document), error));
    }
    return OCCONFIG_OK;
}

occonfig_code occonfig_schema_from_openapi(const occonfig_schema **schema,
                                           const occonfig_objects *documents,
                                           occonfig_error **error)
{
    OCC_RESULT(schema, error);
    OCC_REQUIRE(documents, error);
    occonfig_schema *draft;
    OCC_TRY(occ_schema_begin(&draft, NULL, error));
    occonfig_code code = OCCONFIG_OK;
    for (size_t i = 0; i < documents->len && code == OCCONFIG_OK; i++)
        code = add_document(draft, documents->items[i], error);
    if (code == OCCONFIG_OK && !draft->definitions.len && !draft->definitions.failed)
        code = occ_fail(error, OCCONFIG_EABSENT, "the OpenAPI documents describe no resource");
    return occ_schema_finish(schema, draft, code, "OpenAPI", error);
}
