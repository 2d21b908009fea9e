/* What can be asked of any object. */
#include "object/object.h"

#include <stdlib.h>

#include "base/file.h"

const occonfig_object *occonfig_object_ref(const occonfig_object *object)
{
    if (object)
        occ_shared_ref(object->owner);
    return object;
}

void occonfig_object_unref(const occonfig_object *object)
{
    if (object)
        occ_shared_unref(object->owner);
}

const occonfig_value *occonfig_object_value(const occonfig_object *object)
{
    return object ? object->root : NULL;
}

const char *occonfig_object_api_version(const occonfig_object *object)
{
    return object ? object->api_version : NULL;
}

const char *occonfig_object_kind(const occonfig_object *object)
{
    return object ? object->kind : NULL;
}

const char *occonfig_object_name(const occonfig_object *object)
{
    return occ_string_at(occonfig_object_value(object), "/metadata/name");
}

const char *occonfig_object_namespace(const occonfig_object *object)
{
    return occ_string_at(occonfig_object_value(object), "/metadata/namespace");
}

bool occonfig_object_has(const occonfig_object *object, const char *pointer, const char *text)
{
    const occonfig_value *value = occonfig_value_find(occonfig_object_value(object), pointer);

    if (!text)
        return !occ_is_nothing(value);
    if (occ_is(value, OCCONFIG_TYPE_BOOL))
        return occ_streq(text, value->boolean ? "true" : "false");
    return occ_is(value, OCCONFIG_TYPE_STRING) && occ_string_is(value, text, strlen(text));
}

const char *occonfig_object_file(const occonfig_object *object)
{
    return object ? object->file : NULL;
}

bool occonfig_object_is_list(const occonfig_object *object)
{
    return object && object->items;
}

size_t occonfig_object_item_count(const occonfig_object *list)
{
    return list ? list->item_count : 0;
}

const occonfig_object *occonfig_object_item(const occonfig_object *list, size_t index)
{
    return index < occonfig_object_item_count(list) ? &list->items[index] : NULL;
}

bool occonfig_object_equal(const occonfig_object *a, const occonfig_object *b)
{
    return occonfig_value_equal(occonfig_object_value(a), occonfig_object_value(b));
}

occonfig_code occonfig_object_serialize(char **text, size_t *len, const occonfig_object *object,
                                        occonfig_format format, occonfig_error **error)
{
    return occonfig_value_serialize(text, len, occonfig_object_value(object), format, error);
}

occonfig_code occonfig_object_save(const occonfig_object *object, const char *path,
                                   occonfig_format format, occonfig_error **error)
{
    char *text;
    size_t len;

    OCC_REQUIRE(object, error);
    OCC_REQUIRE(path, error);
    OCC_TRY(occonfig_object_serialize(&text, &len, object, format, error));
    occonfig_code code = occ_file_write(path, text, len, error);
    free(text);
    return code;
}
