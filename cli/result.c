#include "result.h"

void cli_json_add(json_object **parent, const char *key, json_object *child)
{
    if (*parent && child &&
        (key ? json_object_object_add(*parent, key, child)
             : json_object_array_add(*parent, child)) == 0)
        return;
    json_object_put(child);
    json_object_put(*parent);
    *parent = NULL;
}

json_object *cli_json_strings(const occonfig_strings *strings)
{
    json_object *array = json_object_new_array();

    for (size_t i = 0; strings && i < strings->len; i++)
        cli_json_add(&array, NULL, json_object_new_string(strings->items[i]));
    return array;
}

cli_exit cli_print_json(json_object *json, occonfig_format format)
{
    const occonfig_object *object;
    occonfig_error *error;

    if (!json)
        return cli_error("out of memory");
    cli_exit status = occonfig_object_from_json_c(&object, json, &error) == OCCONFIG_OK
                          ? cli_print_value(occonfig_object_value(object), format)
                          : cli_fail(error);
    occonfig_object_unref(object);
    json_object_put(json);
    return status;
}
