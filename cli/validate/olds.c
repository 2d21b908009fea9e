/* Objects by their type and name: those of --old, so that each new object finds its own. */
#include <stdlib.h>
#include <string.h>

#include "validate/validate.h"

enum {
    KIND,
    API_VERSION,
    NAME,
    NAMESPACE,
    PARTS,
};

struct cli_old {
    const char *parts[PARTS];
    const occonfig_object *object;
    size_t order;
};

static cli_old identify(const occonfig_object *object)
{
    cli_old identity = {{occonfig_object_kind(object), occonfig_object_api_version(object),
                         occonfig_object_name(object), occonfig_object_namespace(object)},
                        object};
    for (size_t i = 0; i < PARTS; i++)
        identity.parts[i] = identity.parts[i] ? identity.parts[i] : "";
    return identity;
}

static int compare_up_to(size_t last, const cli_old *a, const cli_old *b)
{
    int order = 0;
    for (size_t i = 0; i <= last && !order; i++)
        order = strcmp(a->parts[i], b->parts[i]);
    return order;
}

static int by_namespace(const void *a, const void *b)
{
    return compare_up_to(NAMESPACE, a, b);
}

static int by_name(const void *a, const void *b)
{
    return compare_up_to(NAME, a, b);
}

cli_exit cli_olds_load(cli_olds *olds, const char *path)
{
    occonfig_parse_options options = {.size = sizeof(options), .unwrap_lists = true};
    occonfig_error *error;
    if (cli_load_all(&olds->objects, path, &options, &error) != OCCONFIG_OK)
        return cli_fail(error);
    if (!(olds->sorted = calloc(olds->objects->len + 1, sizeof(*olds->sorted))))
        return cli_error("out of memory");
    for (size_t i = 0; i < olds->objects->len; i++)
        olds->sorted[i] = identify(olds->objects->items[i]);
    qsort(olds->sorted, olds->objects->len, sizeof(*olds->sorted), by_namespace);
    return CLI_YES;
}

const occonfig_object *cli_olds_find(const cli_olds *olds, const occonfig_object *object)
{
    size_t len = olds->objects->len;
    cli_old wanted = identify(object);

    /* A lone old object of the kind is taken whatever its name, so that a new name is judged. */
    if (len == 1)
        return compare_up_to(API_VERSION, &wanted, olds->sorted) ? NULL : olds->sorted->object;

    const cli_old *found = bsearch(&wanted, olds->sorted, len, sizeof(wanted), by_namespace);
    if (found)
        return found->object;
    found = bsearch(&wanted, olds->sorted, len, sizeof(wanted), by_name);
    return found && (!*wanted.parts[NAMESPACE] || !*found->parts[NAMESPACE]) ? found->object : NULL;
}

void cli_olds_free(cli_olds *olds)
{
    occonfig_objects_free(olds->objects);
    free(olds->sorted);
}

static int by_namespace_and_order(const void *left, const void *right)
{
    const cli_old *a = left, *b = right;
    int order = by_namespace(a, b);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

bool cli_drop_repeats(const occonfig_object **objects, size_t *len)
{
    size_t count = *len;
    cli_old *sorted = calloc(count + 1, sizeof(*sorted));
    if (!sorted)
        return false;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = identify(objects[i]);
        sorted[i].order = i;
    }
    qsort(sorted, count, sizeof(*sorted), by_namespace_and_order);
    *len = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || by_namespace(&sorted[i], &sorted[i + 1]) != 0)
            objects[(*len)++] = sorted[i].object;
    }
    free(sorted);
    return true;
}
