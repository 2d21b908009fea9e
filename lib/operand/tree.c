#include "tree.h"

static bool attach(json_object *parent, const char *key, json_object *child)
{
    if (!parent)
        return false;
    if (!key)
        return json_object_array_add(parent, child) == 0;
    /* A copied key would leak if the table could not grow. */
    return json_object_object_add_ex(parent, key, child, JSON_C_OBJECT_KEY_IS_CONSTANT) == 0;
}

static json_object *add(occ_pool *pool, json_object *parent, const char *key, json_object *child)
{
    if (child && attach(parent, key, child))
        return child;
    json_object_put(child);
    pool->failed = true;
    return NULL;
}

json_object *occ_tree_new(occ_pool *pool)
{
    json_object *root = json_object_new_object();
    pool->failed |= !root;
    return root;
}

json_object *occ_tree_map(occ_pool *pool, json_object *parent, const char *key)
{
    return add(pool, parent, key, json_object_new_object());
}

json_object *occ_tree_list(occ_pool *pool, json_object *parent, const char *key)
{
    return add(pool, parent, key, json_object_new_array());
}

void occ_tree_int(occ_pool *pool, json_object *parent, const char *key, int64_t number)
{
    add(pool, parent, key, json_object_new_int64(number));
}

void occ_tree_text(occ_pool *pool, json_object *parent, const char *key, const char *text)
{
    if (text)
        add(pool, parent, key, json_object_new_string(text));
}

void occ_tree_text_or_null(occ_pool *pool, json_object *parent, const char *key, const char *text)
{
    if (text)
        occ_tree_text(pool, parent, key, text);
    else
        pool->failed |= !attach(parent, key, NULL);
}

json_object *occ_tree_enter(occ_pool *pool, json_object *parent, const char *key)
{
    json_object *map = json_object_object_get(parent, key);
    return json_object_is_type(map, json_type_object) ? map : occ_tree_map(pool, parent, key);
}

occonfig_code occ_tree_finish(const occonfig_object **object, occ_pool *pool, json_object *root,
                              occonfig_error **error)
{
    occonfig_code code =
        pool->failed ? occ_fail_nomem(error) : occonfig_object_from_json_c(object, root, error);

    json_object_put(root);
    return code == OCCONFIG_OK ? occ_pool_adopt_object(pool, *object, error) : code;
}
