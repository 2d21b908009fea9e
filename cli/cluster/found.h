/* The objects that `get` has found, and their order. */
#ifndef CLI_CLUSTER_FOUND_H
#define CLI_CLUSTER_FOUND_H

#include "cli.h"

/* Zeroed is empty. */
typedef struct cli_found {
    const occonfig_object **items;
    size_t len, capacity;
    bool failed; /* memory ran out */
} cli_found;

/* Takes a reference of its own. */
void cli_found_add(cli_found *found, const occonfig_object *object);
void cli_found_free(cli_found *found);

/* Sorts as kubectl's --sort-by does. */
cli_exit cli_found_sort(cli_found *found, const char *path);

/* occonfig_jsonpath_values() for a path whose braces and first dot may be left out. */
occonfig_code cli_find_relaxed(const occonfig_object **matches, const occonfig_object *object,
                               const char *path, size_t len, occonfig_error **error);

#endif
