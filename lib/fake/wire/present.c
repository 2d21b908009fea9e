/* What a response holds: headers, and objects in the form that was asked for. */
#include <time.h>

#include "base/text.h"
#include "codec/json.h"
#include "fake/wire/wire.h"

/* So that all of them fit a server's room for headers. */
enum {
    MAX_WARNINGS = 32,
    MAX_WARNING_LEN = 400,
};

/* NULL if out of memory. */
static const char *warning_header(occ_arena *arena, const char *text)
{
    size_t len = occ_utf8_prefix(text, strnlen(text, MAX_WARNING_LEN));
    char quoted[2 * MAX_WARNING_LEN], *end = quoted;

    for (size_t i = 0; i < len; i++) {
        if (text[i] == '"' || text[i] == '\\')
            *end++ = '\\';
        *end++ = (char)((unsigned char)text[i] < ' ' || text[i] == 0x7F ? ' ' : text[i]);
    }
    return occ_sprintf(arena, "Warning: 299 - \"%.*s\"", (int)(end - quoted), quoted);
}

occonfig_code occ_http_set_headers(occ_http *http, occonfig_error **error)
{
    occ_arena *arena = occ_http_arena(http);
    const char **lines = occ_calloc(arena, 1 + MAX_WARNINGS, sizeof *lines);
    const occ_buffer *warnings = &http->warnings;
    size_t count = 1;

    if (!lines || warnings->failed ||
        !(lines[0] = occ_sprintf(arena, "Content-Type: %s", http->content_type)))
        return occ_fail_nomem(error);
    for (size_t at = 0; at < warnings->len && count <= MAX_WARNINGS;
         at += strlen(warnings->data + at) + 1)
        if (!(lines[count++] = warning_header(arena, warnings->data + at)))
            return occ_fail_nomem(error);
    http->headers = (occonfig_strings){count, lines};
    http->response.headers = &http->headers;
    return OCCONFIG_OK;
}

occonfig_code occ_http_write(occ_http *http, occ_builder *builder, occonfig_error **error)
{
    const occonfig_value *root;
    occonfig_code code = occ_builder_finish(&root, builder, error);

    if (code == OCCONFIG_OK)
        occ_json_write(&http->out, root, false);
    occ_arena_free(builder->arena);
    return code;
}

static void open_meta(occ_builder *builder, const char *kind)
{
    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", "meta.k8s.io/v1");
    occ_put_string(builder, "kind", kind);
}

static void put_table(occ_builder *builder, const occ_http *http, const occonfig_object *objects,
                      size_t count)
{
    const occ_table table = {
        .api_version = http->shelf->api_version,
        .kind = http->shelf->kind,
        .crd_columns = occonfig_value_get(http->described.version, "additionalPrinterColumns"),
        .include = http->include,
        .now = http->fake->options.now ? http->fake->options.now : time(NULL),
    };
    occ_put_table(builder, &table, objects, count);
}

occonfig_code occ_http_write_object(occ_http *http, const occonfig_object *object,
                                    occonfig_error **error)
{
    occ_arena arena = {0};
    occ_builder builder = {.arena = &arena};

    /* A Status, a token and the like have no other form. */
    if (http->form == OCC_FORM_PLAIN || !http->shelf ||
        !occ_streq(object->kind, http->shelf->kind)) {
        occ_json_write(&http->out, object->root, false);
        return OCCONFIG_OK;
    }
    if (http->form == OCC_FORM_METADATA) {
        occ_put_partial(&builder, NULL, object);
        return occ_http_write(http, &builder, error);
    }
    open_meta(&builder, "Table");
    occ_open_map(&builder, "metadata");
    occ_put_string(&builder, "resourceVersion",
                   occ_string_at(object->root, "/metadata/resourceVersion"));
    occ_close(&builder);
    put_table(&builder, http, object, 1);
    occ_close(&builder);
    return occ_http_write(http, &builder, error);
}

static void put_list_metadata(occ_builder *builder, const occ_http *http,
                              const occonfig_object *list, size_t end)
{
    const char *version = occ_string_at(list->root, "/metadata/resourceVersion");

    occ_open_map(builder, "metadata");
    occ_put_string(builder, "resourceVersion", version);
    if (end < list->item_count) {
        occ_put_format(builder, "continue", "%s-%zu", version, end);
        if (!http->request.label_selector && !http->request.field_selector)
            occ_put_int(builder, "remainingItemCount", (int64_t)(list->item_count - end));
    }
    occ_close(builder);
}

occonfig_code occ_http_write_page(occ_http *http, const occonfig_object *list, size_t first,
                                  size_t count, occonfig_error **error)
{
    occ_arena arena = {0};
    occ_builder builder = {.arena = &arena};

    open_meta(&builder, http->form == OCC_FORM_TABLE ? "Table" : "PartialObjectMetadataList");
    if (http->form == OCC_FORM_PLAIN) {
        occ_put_string(&builder, "apiVersion", list->api_version);
        occ_put_string(&builder, "kind", list->kind);
    }
    put_list_metadata(&builder, http, list, first + count);
    if (http->form == OCC_FORM_TABLE) {
        put_table(&builder, http, list->items + first, count);
    } else {
        occ_open_list(&builder, "items");
        for (size_t i = first; i < first + count; i++) {
            if (http->form == OCC_FORM_METADATA)
                occ_put_partial(&builder, NULL, &list->items[i]);
            else
                occ_put_borrowed(&builder, NULL, list->items[i].root);
        }
        occ_close(&builder);
    }
    occ_close(&builder);
    return occ_http_write(http, &builder, error);
}
