/* A schema from files. A release's CRDs are megabytes of YAML, of which a run needs one or two, so
 * a file that is laid out in the usual way is at first parsed only up to its versions. */
#include <occonfig/parse.h>

#include "base/file.h"
#include "base/text.h"
#include "base/walk.h"
#include "codec/codec.h"
#include "schema/model/catalog.h"

typedef struct loading {
    occonfig_schema *schema;
    const char *root;
    occ_buffer text;
} loading;

static const char *search(const char *text, size_t len, const char *wanted)
{
    return memmem(text, len, wanted, strlen(wanted));
}

static bool is_manifest(const char *path)
{
    const char *dot = strrchr(path, '.');
    return occ_streq_nocase(dot, ".yaml") || occ_streq_nocase(dot, ".yml") ||
           occ_streq_nocase(dot, ".json");
}

/* A search for the word fails in UTF-16, which has a zero among its first bytes. */
static bool may_hold_crd(const char *text, size_t len)
{
    return search(text, len, "CustomResourceDefinition") || memchr(text, 0, len < 8 ? len : 8);
}

/* The CRD without its versions, if the text is one CRD and all else that matters comes first. */
static occonfig_code read_head(const occonfig_value **head, occ_arena *arena, const char *text,
                               size_t len, occonfig_error **error)
{
    const char *end = search(text, len, "\n  versions:");
    const occonfig_value *documents;
    *head = NULL;
    if (!end || search(end, len - (size_t)(end - text), "\n---"))
        return OCCONFIG_OK;
    occonfig_code code = occ_decode(&documents, arena, text, (size_t)(end - text), NULL, NULL);
    if (code == OCCONFIG_ENOMEM)
        return occ_fail_nomem(error);

    const occonfig_value *crd =
        code == OCCONFIG_OK && documents->len == 1 ? documents->items : NULL;
    if (occ_is_crd(crd) && occonfig_value_get(crd, "metadata") &&
        occonfig_value_find(crd, "/spec/group") && occonfig_value_find(crd, "/spec/names"))
        *head = crd;
    return OCCONFIG_OK;
}

static occonfig_code add_unread(loading *from, const occonfig_value *head, const char *path,
                                occonfig_error **error)
{
    if (!occ_crd_applies(from->schema, head))
        return OCCONFIG_OK;
    occ_definition source = {.file = path, .len = from->text.len};
    if (!(source.text = occ_strndup(&from->schema->arena, from->text.data, from->text.len)))
        return occ_fail_nomem(error);
    return occ_schema_define(from->schema, head, source, error);
}

static occonfig_code add_documents(loading *from, const char *path, occonfig_error **error)
{
    occonfig_parse_options options = {.size = sizeof(options), .file = path};
    const occonfig_objects *objects;
    OCC_TRY(occonfig_parse_all(&objects, from->text.data, from->text.len, &options, error));
    occonfig_code code = OCCONFIG_OK;
    for (size_t i = 0; i < objects->len && code == OCCONFIG_OK; i++)
        code = occ_schema_add(from->schema, objects->items[i], error);
    occonfig_objects_free(objects);
    return code;
}

static occonfig_code add_file(const char *path, const occonfig_error *fault, void *data,
                              occonfig_error **error)
{
    loading *from = data;
    if (fault)
        return occ_error_copy(error, fault);
    if (!is_manifest(path) && !occ_streq(path, from->root))
        return OCCONFIG_OK;
    from->text.len = 0;
    OCC_TRY(occ_file_read(&from->text, path, OCC_MAX_BYTES, error));
    const char *text = occ_buffer_text(&from->text);
    if (!may_hold_crd(text, from->text.len))
        return OCCONFIG_OK;

    occ_arena scratch = {0};
    const occonfig_value *head;
    occonfig_code code = read_head(&head, &scratch, text, from->text.len, error);
    if (code == OCCONFIG_OK)
        code = head ? add_unread(from, head, path, error) : add_documents(from, path, error);
    occ_arena_free(&scratch);
    return code;
}

occonfig_code occonfig_schema_load(const occonfig_schema **schema, const char *path,
                                   const occonfig_schema_options *options, occonfig_error **error)
{
    OCC_RESULT(schema, error);
    OCC_REQUIRE(path, error);
    loading from = {.root = path};
    OCC_TRY(occ_schema_begin(&from.schema, options, error));
    occonfig_code code = occ_walk(path, add_file, &from, error);
    occ_buffer_free(&from.text);
    return occ_schema_finish(schema, from.schema, code, path, error);
}
