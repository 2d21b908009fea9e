#include <occonfig/json-c.h>

#include <json-c/json_c_version.h>
#include <json-c/json_object_iterator.h>

#include "object/object.h"

/* NULL if out of memory. */
static json_object *new_node(const occonfig_value *value)
{
    switch (value->type) {
    case OCCONFIG_TYPE_BOOL:
        return json_object_new_boolean(value->boolean);
    case OCCONFIG_TYPE_INT:
        return json_object_new_int64(value->integer);
    case OCCONFIG_TYPE_FLOAT:
        return json_object_new_double(value->real);
    case OCCONFIG_TYPE_STRING:
        return json_object_new_string_len(value->string, (int)value->len);
    case OCCONFIG_TYPE_LIST:
        return json_object_new_array();
    default:
        return json_object_new_object();
    }
}

/* json-c 0.16 leaks its copy of a key if its table then fails to grow, so a borrowed key makes the
 * room first. */
static int add_member(json_object *map, const char *key, json_object *child)
{
    if (json_object_object_add_ex(map, key, NULL, JSON_C_OBJECT_KEY_IS_CONSTANT) != 0)
        return -1;
    json_object_object_del(map, key);
    return json_object_object_add(map, key, child);
}

static occonfig_code add_child(json_object *parent, const occonfig_value *key,
                               const occonfig_value *value, occonfig_error **error)
{
    json_object *child;

    if (key && !occonfig_value_string(key)) {
        occ_place place = occ_place_of(NULL, key, NULL);
        return occ_fail_at(error, OCCONFIG_EUNSUPPORTED, &place,
                           "json-c cannot hold a key with U+0000 in it");
    }
    OCC_TRY(occonfig_value_to_json_c(&child, value, error));
    if (key ? add_member(parent, key->string, child) : json_object_array_add(parent, child)) {
        json_object_put(child);
        return occ_fail_nomem(error);
    }
    return OCCONFIG_OK;
}

occonfig_code occonfig_value_to_json_c(json_object **json, const occonfig_value *value,
                                       occonfig_error **error)
{
    OCC_RESULT(json, error);
    OCC_REQUIRE(value, error);
    if (value->type == OCCONFIG_TYPE_NULL)
        return OCCONFIG_OK;

    json_object *node = new_node(value);
    occonfig_code code = node ? OCCONFIG_OK : occ_fail_nomem(error);
    for (size_t i = 0; code == OCCONFIG_OK && i < occonfig_value_len(value); i++)
        code = add_child(node, occonfig_value_key(value, i), occonfig_value_at(value, i), error);
    if (code == OCCONFIG_OK)
        *json = node;
    else
        json_object_put(node);
    return code;
}

static void put_json(occ_builder *builder, const char *key, json_object *json);

static void put_members(occ_builder *builder, json_object *json)
{
    struct json_object_iterator at = json_object_iter_begin(json), end = json_object_iter_end(json);

    for (; !json_object_iter_equal(&at, &end); json_object_iter_next(&at))
        put_json(builder, json_object_iter_peek_name(&at), json_object_iter_peek_value(&at));
}

static void put_json(occ_builder *builder, const char *key, json_object *json)
{
    if (builder->code != OCCONFIG_OK) /* the depth limit also ends a cycle */
        return;

    switch (json_object_get_type(json)) {
    case json_type_null:
        occ_put_null(builder, key);
        break;
    case json_type_boolean:
        occ_put_bool(builder, key, json_object_get_boolean(json));
        break;
    case json_type_int:
#if JSON_C_VERSION_NUM >= 14 << 8 /* before that, no integer is unsigned */
        if (json_object_get_uint64(json) > INT64_MAX) {
            occ_put_float(builder, key, (double)json_object_get_uint64(json));
            break;
        }
#endif
        occ_put_int(builder, key, json_object_get_int64(json));
        break;
    case json_type_double:
        occ_put_float(builder, key, json_object_get_double(json));
        break;
    case json_type_string:
        occ_put_bytes(builder, key, json_object_get_string(json),
                      (size_t)json_object_get_string_len(json));
        break;
    case json_type_array:
        occ_open_list(builder, key);
        for (size_t i = 0; i < json_object_array_length(json); i++)
            put_json(builder, NULL, json_object_array_get_idx(json, i));
        occ_close(builder);
        break;
    case json_type_object:
        occ_open_map(builder, key);
        put_members(builder, json);
        occ_close(builder);
        break;
    }
}

occonfig_code occonfig_object_from_json_c(const occonfig_object **object, json_object *json,
                                          occonfig_error **error)
{
    occ_draft draft;

    OCC_RESULT(object, error);
    put_json(occ_draft_begin(&draft), NULL, json);
    return occ_draft_finish(object, &draft, error);
}
