/* The paths that are no resource: health, the version, and the way to discovery and OpenAPI. */
#include <occonfig/kind.h>

#include "fake/wire/wire.h"
#include "schema/model/schema.h"

enum {
    OLDEST_KUBERNETES_MINOR = 29, /* of the oldest release; each later one has the next */
};

bool occ_is_health_path(const char *path)
{
    static const char names[][9] = {"/healthz", "/livez", "/readyz"};

    for (size_t i = 0; i < OCC_COUNT(names); i++) {
        if (!occ_starts_with(path, names[i]))
            continue;
        const char *rest = path + strlen(names[i]);
        if (*rest == '/') /* the name of one check */
            rest += 1 + strspn(rest + 1, "abcdefghijklmnopqrstuvwxyz-");
        return !*rest || *rest == '?';
    }
    return false;
}

/* Python's client wants every member. */
static void put_version(occ_builder *builder, const occonfig_fake *fake)
{
    const occ_variant *variant = occ_schema_variant(fake->options.schema);
    size_t minor =
        OLDEST_KUBERNETES_MINOR + (variant ? variant->release : occonfig_releases()->len - 1);

    occ_open_map(builder, NULL);
    occ_put_string(builder, "major", "1");
    occ_put_format(builder, "minor", "%zu", minor);
    occ_put_format(builder, "gitVersion", "v1.%zu.0+occonfig.%s", minor, occonfig_version());
    occ_put_string(builder, "gitCommit", "");
    occ_put_string(builder, "gitTreeState", "clean");
    occ_put_string(builder, "buildDate", "1970-01-01T00:00:00Z");
    occ_put_string(builder, "goVersion", "");
    occ_put_string(builder, "compiler", "cc");
    occ_put_string(builder, "platform", "linux");
    occ_close(builder);
}

/* The lock is held until the document is written, since it borrows from stored CRDs. */
static occonfig_code write_document(occ_http *http, occonfig_error **error)
{
    static const char openapi[] = "/openapi/v3";
    occ_arena arena = {0};
    occ_builder builder = {.arena = &arena};
    occ_buffer served = {0};
    occonfig_code code = occ_list_served(&served, http->fake, error);
    const occ_catalog catalog = {http, (void *)served.data, served.len / sizeof(occ_served)};

    if (code == OCCONFIG_OK && occ_streq(http->path, "/version"))
        put_version(&builder, http->fake);
    else if (code == OCCONFIG_OK && occ_starts_with(http->path, openapi))
        code = occ_put_openapi(&builder, &catalog, http->path + strlen(openapi), error);
    else if (code == OCCONFIG_OK)
        code = occ_put_discovery(&builder, &catalog, http->path, error);
    if (code == OCCONFIG_OK)
        code = occ_http_write(http, &builder, error);
    occ_builder_free(&builder);
    occ_arena_free(&arena);
    occ_buffer_free(&served);
    return code;
}

occonfig_code occ_http_serve_path(occ_http *http, occonfig_error **error)
{
    if (!occ_http_is_get(http))
        return occ_refuse(error, 405, "%s can only be read", http->path);
    http->response.status = 200;
    if (occ_is_health_path(http->path)) {
        http->content_type = "text/plain; charset=utf-8";
        occ_buffer_puts(&http->out, "ok");
        return OCCONFIG_OK;
    }

    /* kubectl cannot do without this document, but no bytes are a valid one in protobuf. */
    if (occ_streq(http->path, "/openapi/v2")) {
        const char *accept = occ_http_header(http, "Accept", 0);

        http->content_type = "application/octet-stream";
        return accept && strstr(accept, "protobuf")
                   ? OCCONFIG_OK
                   : occ_refuse(error, 404, "OpenAPI v2 is not modelled: read /openapi/v3");
    }
    pthread_mutex_lock(&http->fake->lock);
    occonfig_code code = write_document(http, error);
    pthread_mutex_unlock(&http->fake->lock);
    return code;
}
