#include <occonfig/parse.h>

#include "base/file.h"
#include "codec/codec.h"
#include "object/object.h"

static occonfig_code read_options(occonfig_parse_options *options,
                                  const occonfig_parse_options *given, const char *path,
                                  occonfig_error **error)
{
    OCC_TRY(occ_options_read(options, sizeof *options, given, error));
    options->size = sizeof *options;
    options->max_bytes = options->max_bytes ? options->max_bytes : OCC_MAX_BYTES;
    options->file = options->file ? options->file : path;
    return OCCONFIG_OK;
}

/* Lists the object, or with `unwrap` its items at any depth. A NULL `slots` only counts them. */
static size_t collect(const occonfig_object **slots, const occonfig_object *object, bool unwrap)
{
    size_t count = 0;

    if (!unwrap || !object->items) {
        if (slots)
            *slots = object;
        return 1;
    }
    for (size_t i = 0; i < object->item_count; i++)
        count += collect(slots ? slots + count : NULL, &object->items[i], true);
    return count;
}

static occonfig_code unwrap_lists(occonfig_objects *objects, occonfig_error **error)
{
    size_t count = 0;
    for (size_t i = 0; i < objects->len; i++)
        count += collect(NULL, objects->items[i], true);

    const occonfig_object **items = occ_calloc(occ_shared_arena(objects), count, sizeof *items);
    if (!items)
        return occ_fail_nomem(error);
    for (size_t i = 0, filled = 0; i < objects->len; i++)
        filled += collect(items + filled, objects->items[i], true);
    *objects = (occonfig_objects){count, items};
    return OCCONFIG_OK;
}

/* The objects are not shared yet, so they can still be written. False if out of memory. */
static bool hand_out_quirks(occonfig_objects *objects, const occ_buffer *found)
{
    const occ_quirk *quirks = (const occ_quirk *)found->data;
    size_t count = found->len / sizeof *quirks;

    for (size_t first = 0, end = 0; first < count && quirks[first].document < objects->len;
         first = end) {
        while (end < count && quirks[end].document == quirks[first].document)
            end++;
        occ_quirk *own = occ_calloc(occ_shared_arena(objects), end - first + 1, sizeof *own);
        if (!own)
            return false;
        memcpy(own, quirks + first, (end - first) * sizeof *own);
        for (const occonfig_object *at = objects->items[own->document]; at;
             at = occonfig_object_item(at, 0))
            ((occonfig_object *)at)->quirks = own;
    }
    return !found->failed;
}

/* `objects` is the shared block that owns everything. */
static occonfig_code fill_objects(occonfig_objects *objects, occ_buffer *quirks, const char *text,
                                  size_t len, const occonfig_parse_options *options,
                                  occonfig_error **error)
{
    occ_arena *arena = occ_shared_arena(objects);
    const occonfig_value *documents;

    OCC_TRY(occ_decode_with_quirks(&documents, quirks, arena, text, len, options->file, error));
    const occonfig_object **items = occ_calloc(arena, documents->len, sizeof *items);
    const char *file = options->file ? occ_strdup(arena, options->file) : NULL;
    if (!items || (options->file && !file))
        return occ_fail_nomem(error);

    for (size_t i = 0; i < documents->len; i++) {
        const occonfig_value *root =
            occ_with_type(arena, &documents->items[i], options->api_version, options->kind);
        if (!root)
            return occ_fail_nomem(error);
        OCC_TRY(occ_object_wrap(&items[i], objects, root, file, error));
    }
    *objects = (occonfig_objects){documents->len, items};
    if (!hand_out_quirks(objects, quirks))
        return occ_fail_nomem(error);
    return options->unwrap_lists ? unwrap_lists(objects, error) : OCCONFIG_OK;
}

occonfig_code occonfig_parse_all(const occonfig_objects **objects, const char *text, size_t len,
                                 const occonfig_parse_options *given, occonfig_error **error)
{
    occonfig_parse_options options;

    OCC_RESULT(objects, error);
    if (len)
        OCC_REQUIRE(text, error);
    OCC_TRY(read_options(&options, given, NULL, error));
    if (len > options.max_bytes)
        return occ_fail_size(error, options.file, options.max_bytes);

    occonfig_objects *made = occ_shared_new(sizeof *made);
    occ_buffer quirks = {0};
    occonfig_code code =
        made ? fill_objects(made, &quirks, text, len, &options, error) : occ_fail_nomem(error);
    occ_buffer_free(&quirks);
    if (code == OCCONFIG_OK)
        *objects = made;
    else
        occ_shared_unref(made);
    return code;
}

occonfig_code occonfig_load_all(const occonfig_objects **objects, const char *path,
                                const occonfig_parse_options *given, occonfig_error **error)
{
    occonfig_parse_options options;
    occ_buffer text = {0};

    OCC_RESULT(objects, error);
    OCC_REQUIRE(path, error);
    OCC_TRY(read_options(&options, given, path, error));
    occonfig_code code = occ_file_read(&text, path, options.max_bytes, error);
    if (code == OCCONFIG_OK)
        code = occonfig_parse_all(objects, text.data, text.len, &options, error);
    occ_buffer_free(&text);
    return code;
}

/* Consumes `objects`. */
static occonfig_code take_only(const occonfig_object **object, const occonfig_objects *objects,
                               const char *file, occonfig_error **error)
{
    if (objects->len == 1) {
        *object = objects->items[0];
        return OCCONFIG_OK;
    }
    occ_place place = occ_place_of(file, objects->len ? objects->items[1]->root : NULL, NULL);
    occ_error_store(error, OCCONFIG_ESYNTAX, &place, "expected one document, found %zu",
                    objects->len);
    occonfig_objects_free(objects);
    return OCCONFIG_ESYNTAX;
}

occonfig_code occonfig_parse(const occonfig_object **object, const char *text, size_t len,
                             const occonfig_parse_options *given, occonfig_error **error)
{
    occonfig_parse_options options;
    const occonfig_objects *objects;

    OCC_RESULT(object, error);
    OCC_TRY(read_options(&options, given, NULL, error));
    options.unwrap_lists = false;
    OCC_TRY(occonfig_parse_all(&objects, text, len, &options, error));
    return take_only(object, objects, options.file, error);
}

occonfig_code occonfig_load(const occonfig_object **object, const char *path,
                            const occonfig_parse_options *given, occonfig_error **error)
{
    occonfig_parse_options options;
    const occonfig_objects *objects;

    OCC_RESULT(object, error);
    OCC_TRY(read_options(&options, given, path, error));
    options.unwrap_lists = false;
    OCC_TRY(occonfig_load_all(&objects, path, &options, error));
    return take_only(object, objects, options.file, error);
}

void occonfig_objects_free(const occonfig_objects *objects)
{
    occ_shared_unref(objects);
}
