/* Handing out the views of objects. */
#include "object/typed.h"

#include "object/layout.h"
#include "object/object.h"

occonfig_code occ_typed_begin(void *view, int level, occonfig_error **error)
{
    const void *none = NULL;
    if (!view)
        return occ_fail(error, OCCONFIG_EARGUMENT, "the pointer for the view is NULL");
    memcpy(view, &none, sizeof none);
    if (level < 1 || level > occonfig_abi_level())
        return occ_fail(error, OCCONFIG_EABI,
                        "the program is built for ABI level %d, and libocconfig has levels 1 to %d",
                        level, occonfig_abi_level());
    return OCCONFIG_OK;
}

static bool is_kind(const occonfig_object *object, const char *api_version, const char *kind)
{
    return object->view && occ_streq(object->kind, kind) &&
           occ_streq(object->api_version, api_version);
}

static occonfig_code fail_kind(const occonfig_object *found, const char *field,
                               const char *api_version, const char *kind, occonfig_error **error)
{
    occ_place place = occ_place_of(found->file, found->root, field);
    if (found->root->type != OCCONFIG_TYPE_MAP)
        return occ_fail_at(error, OCCONFIG_EKIND, &place, "expected %s of %s, found %s", kind,
                           api_version, occ_type_phrase(found->root->type));
    return occ_fail_at(error, OCCONFIG_EKIND, &place, "expected %s of %s, found %s of %s", kind,
                       api_version, found->kind ? found->kind : "no kind",
                       found->api_version ? found->api_version : "no apiVersion");
}

static occonfig_code check_items(const occonfig_object *list, const occonfig_kind *kind,
                                 occonfig_error **error)
{
    for (size_t i = 0; i < list->item_count; i++) {
        if (is_kind(&list->items[i], kind->api_version, kind->kind))
            continue;
        occ_buffer field = {0};
        occ_buffer_printf(&field, "items[%zu]", i);
        occonfig_code code = field.failed ? occ_fail_nomem(error)
                                          : fail_kind(&list->items[i], occ_buffer_text(&field),
                                                      kind->api_version, kind->kind, error);
        occ_buffer_free(&field);
        return code;
    }
    return OCCONFIG_OK;
}

occonfig_code occ_typed_check(const occonfig_object *object, const char *api_version,
                              const char *kind, occonfig_error **error)
{
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(api_version, error);
    OCC_REQUIRE(kind, error);
    const occonfig_kind *listed = occ_listed_kind(api_version, kind);
    bool is_plain_list = listed && object->view && occ_streq(object->kind, "List");
    if (!is_plain_list && !is_kind(object, api_version, kind))
        return fail_kind(object, NULL, api_version, kind, error);
    return listed ? check_items(object, listed, error) : OCCONFIG_OK;
}

occonfig_code occonfig_typed_as(void *view, const occonfig_object *object, const char *api_version,
                                const char *kind, int level, occonfig_error **error)
{
    OCC_TRY(occ_typed_begin(view, level, error));
    OCC_TRY(occ_typed_check(object, api_version, kind, error));
    occonfig_object_ref(object);
    memcpy(view, &object->view, sizeof object->view);
    return OCCONFIG_OK;
}

occonfig_code occonfig_typed_adopt(void *view, occonfig_code code, const occonfig_object *object,
                                   const char *api_version, const char *kind, int level,
                                   occonfig_error **error)
{
    if (code != OCCONFIG_OK) {
        occ_typed_begin(view, level, NULL);
        return code;
    }
    code = occonfig_typed_as(view, object, api_version, kind, level, error);
    occonfig_object_unref(object);
    return code;
}

occonfig_code occonfig_typed_parse(void *view, const char *text, size_t len,
                                   const occonfig_parse_options *options, const char *api_version,
                                   const char *kind, int level, occonfig_error **error)
{
    const occonfig_object *object = NULL;
    occonfig_code code = occonfig_parse(&object, text, len, options, error);
    return occonfig_typed_adopt(view, code, object, api_version, kind, level, error);
}

occonfig_code occonfig_typed_load(void *view, const char *path,
                                  const occonfig_parse_options *options, const char *api_version,
                                  const char *kind, int level, occonfig_error **error)
{
    const occonfig_object *object = NULL;
    occonfig_code code = occonfig_load(&object, path, options, error);
    return occonfig_typed_adopt(view, code, object, api_version, kind, level, error);
}

const char *occonfig_string_map_get(const occonfig_string_map *map, const char *key)
{
    for (size_t i = 0; map && i < map->len; i++)
        if (occ_streq(map->entries[i].key, key))
            return map->entries[i].value;
    return NULL;
}

occonfig_int_or_string occonfig_int_or_string_map_get(const occonfig_int_or_string_map *map,
                                                      const char *key)
{
    for (size_t i = 0; map && i < map->len; i++)
        if (occ_streq(map->entries[i].key, key))
            return map->entries[i].value;
    return (occonfig_int_or_string){NULL, false};
}
