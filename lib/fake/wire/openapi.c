/* OpenAPI v3: each kind's schema, and as much of its paths as `kubectl apply`, `kubectl explain`
 * and occonfig_schema_from_reader() look at. */
#include "fake/wire/wire.h"

#define IDENTITY "x-kubernetes-group-version-kind"

static void put_identity(occ_builder *builder, const char *key, const occ_served *served)
{
    occ_open_map(builder, key);
    occ_put_bytes(builder, "group", served->shelf->api_version, served->group_len);
    occ_put_string(builder, "version", occ_version_of(served));
    occ_put_string(builder, "kind", served->shelf->kind);
    occ_close(builder);
}

/* The parameter tells kubectl to leave validation to the server. */
static void put_path(occ_builder *builder, const occ_served *served, const char *tail,
                     const char *method)
{
    const occ_shelf *shelf = served->shelf;

    occ_put_format(builder, NULL, "/%s/%s/%s%s%s", occ_root_of(served), shelf->api_version,
                   shelf->namespaced ? "namespaces/{namespace}/" : "", shelf->resource, tail);
    occ_open_map(builder, NULL);
    occ_open_map(builder, method);
    put_identity(builder, IDENTITY, served);
    occ_open_list(builder, "parameters");
    occ_open_map(builder, NULL);
    occ_put_string(builder, "name", "fieldValidation");
    occ_put_string(builder, "in", "query");
    occ_close(builder);
    occ_close(builder);
    occ_close(builder);
    occ_close(builder);
}

static void put_paths(occ_builder *builder, const occ_served *served)
{
    put_path(builder, served, "", "post");
    if (!occ_shelf_is(served->shelf, OCC_KIND_VIRTUAL))
        put_path(builder, served, "/{name}", "patch");
    if (served->shelf->has_status)
        put_path(builder, served, "/{name}/status", "patch");
}

static occonfig_code find_schema(const occonfig_value **schema, occ_arena *arena,
                                 occonfig_fake *fake, const occ_shelf *shelf,
                                 occonfig_error **error)
{
    occ_described described;

    if (shelf->native)
        return occ_native_openapi(schema, arena, shelf->native, error);
    OCC_TRY(occ_describe(&described, fake, shelf, error));
    *schema = occonfig_value_find(described.version, "/schema/openAPIV3Schema");
    return OCCONFIG_OK;
}

static occonfig_code put_schema(occ_builder *builder, occonfig_fake *fake, const occ_served *served,
                                occonfig_error **error)
{
    const occonfig_value *schema;

    OCC_TRY(find_schema(&schema, builder->arena, fake, served->shelf, error));
    occ_put_format(builder, NULL, "%.*s%s%s.%s", (int)served->group_len, served->shelf->api_version,
                   served->group_len ? "." : "", occ_version_of(served), served->shelf->kind);
    occ_open_map(builder, NULL);
    occ_put_string(builder, "type", "object");
    if (!schema)
        occ_put_bool(builder, "x-kubernetes-preserve-unknown-fields", true);
    OCC_EACH_MEMBER (member, schema) {
        occ_put_key(builder, member);
        occ_put_borrowed(builder, NULL, &member->value);
    }
    occ_open_list(builder, IDENTITY);
    put_identity(builder, NULL, served);
    occ_close(builder);
    occ_close(builder);
    return OCCONFIG_OK;
}

static occonfig_code put_document(occ_builder *builder, const occ_catalog *catalog,
                                  const occ_served *first, occonfig_error **error)
{
    const occ_served *end = first + 1;

    while (end < catalog->items + catalog->len && !occ_starts_version(catalog, end))
        end++;
    occ_open_map(builder, NULL);
    occ_put_string(builder, "openapi", "3.0.0");
    occ_open_map(builder, "info");
    occ_put_string(builder, "title", "occonfig");
    occ_put_string(builder, "version", occonfig_version());
    occ_close(builder);
    occ_open_map(builder, "paths");
    for (const occ_served *served = first; served < end; served++)
        put_paths(builder, served);
    occ_close(builder);
    occ_open_map(builder, "components");
    occ_open_map(builder, "schemas");
    for (const occ_served *served = first; served < end; served++)
        OCC_TRY(put_schema(builder, catalog->http->fake, served, error));
    occ_close(builder);
    occ_close(builder);
    occ_close(builder);
    return OCCONFIG_OK;
}

static void put_index(occ_builder *builder, const occ_catalog *catalog)
{
    occ_open_map(builder, NULL);
    occ_open_map(builder, "paths");
    for (const occ_served *served = catalog->items; served < catalog->items + catalog->len;
         served++) {
        if (!occ_starts_version(catalog, served))
            continue;
        occ_put_format(builder, NULL, "%s/%s", occ_root_of(served), served->shelf->api_version);
        occ_open_map(builder, NULL);
        occ_put_format(builder, "serverRelativeURL", "/openapi/v3/%s/%s", occ_root_of(served),
                       served->shelf->api_version);
        occ_close(builder);
    }
    occ_close(builder);
    occ_close(builder);
}

occonfig_code occ_put_openapi(occ_builder *builder, const occ_catalog *catalog, const char *path,
                              occonfig_error **error)
{
    if (!*path) {
        put_index(builder, catalog);
        return OCCONFIG_OK;
    }
    for (const occ_served *served = catalog->items; served < catalog->items + catalog->len;
         served++)
        if (occ_is_path_of(path, served))
            return put_document(builder, catalog, served, error);
    return occ_refuse(error, 404, OCC_NO_SUCH_PATH);
}
