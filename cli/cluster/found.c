#include "found.h"

#include <stdlib.h>
#include <string.h>

#include <occonfig/jsonpath.h>
#include <occonfig/scalar.h>

void cli_found_add(cli_found *found, const occonfig_object *object)
{
    if (found->len == found->capacity) {
        size_t capacity = 2 * found->capacity + 64;
        const occonfig_object **items = realloc((void *)found->items, capacity * sizeof *items);
        if (!items) {
            found->failed = true;
            return;
        }
        found->items = items;
        found->capacity = capacity;
    }
    found->items[found->len++] = occonfig_object_ref(object);
}

void cli_found_free(cli_found *found)
{
    while (found->len)
        occonfig_object_unref(found->items[--found->len]);
    free((void *)found->items);
    *found = (cli_found){0};
}

occonfig_code cli_find_relaxed(const occonfig_object **matches, const occonfig_object *object,
                               const char *path, size_t len, occonfig_error **error)
{
    size_t braces = len >= 2 && path[0] == '{' && path[len - 1] == '}';
    size_t skipped = braces + (len > braces && path[braces] == '.');
    char *template;

    *matches = NULL;
    if (asprintf(&template, "{.%.*s}", (int)(len - skipped - braces), path + skipped) < 0)
        return occonfig_error_set(error, OCCONFIG_ENOMEM, "out of memory");
    occonfig_code code = occonfig_jsonpath_values(matches, object, template, error);
    free(template);
    return code;
}

typedef struct sort_key {
    const occonfig_object *object, *matches;
    const occonfig_value *value; /* the first match, or NULL */
    size_t place;
    int64_t millis; /* of a string that is a quantity */
} sort_key;

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_values(const sort_key *a, const sort_key *b, bool are_quantities)
{
    occonfig_type type = occonfig_value_type(a->value), other = occonfig_value_type(b->value);
    const char *text = occonfig_value_string(a->value),
               *other_text = occonfig_value_string(b->value);

    if (text && other_text)
        return are_quantities ? compare_numbers((double)a->millis, (double)b->millis)
                              : strcmp(text, other_text);
    if (type != other)
        return compare_numbers(type, other);
    if (type == OCCONFIG_TYPE_BOOL)
        return occonfig_value_bool(a->value).value - occonfig_value_bool(b->value).value;
    if (type == OCCONFIG_TYPE_INT || type == OCCONFIG_TYPE_FLOAT)
        return compare_numbers(occonfig_value_float(a->value), occonfig_value_float(b->value));
    return 0;
}

/* Objects with equal values keep their order. */
static int compare_keys(const void *left, const void *right, void *are_quantities)
{
    const sort_key *a = left, *b = right;
    int order = compare_values(a, b, *(bool *)are_quantities);

    return order ? order : compare_numbers((double)a->place, (double)b->place);
}

static cli_exit sort_by_keys(cli_found *found, sort_key *keys, const char *path)
{
    bool any = false, are_quantities = true;
    occonfig_error *error;

    for (size_t i = 0; i < found->len; i++) {
        sort_key *key = &keys[i];

        *key = (sort_key){.object = found->items[i], .place = i};
        if (cli_find_relaxed(&key->matches, key->object, path, strlen(path), &error))
            return cli_fail(error);
        key->value = occonfig_value_at(occonfig_object_value(key->matches), 0);
        any |= key->value != NULL;
        if (occonfig_value_type(key->value) == OCCONFIG_TYPE_LIST ||
            occonfig_value_type(key->value) == OCCONFIG_TYPE_MAP)
            return cli_error("cannot sort by %s, which is a list or an object", path);
        if (occonfig_value_string(key->value))
            are_quantities &=
                !occonfig_quantity_parse(&key->millis, occonfig_value_string(key->value), -3, NULL);
    }
    if (!any)
        return cli_error("cannot sort by %s, which none of the objects has", path);
    qsort_r(keys, found->len, sizeof *keys, compare_keys, &are_quantities);
    for (size_t i = 0; i < found->len; i++)
        found->items[i] = keys[i].object;
    return CLI_YES;
}

cli_exit cli_found_sort(cli_found *found, const char *path)
{
    if (found->len < 2)
        return CLI_YES;

    sort_key *keys = calloc(found->len, sizeof *keys);
    cli_exit status = keys ? sort_by_keys(found, keys, path) : cli_error("out of memory");
    for (size_t i = 0; keys && i < found->len; i++)
        occonfig_object_unref(keys[i].matches);
    free(keys);
    return status;
}
