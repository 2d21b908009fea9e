#include "value/jsonpath.h"

#include <stdio.h>

/* Knows .key, and [?(@.key=="text")] on a list. */
const occonfig_value *occ_jsonpath_first(const occonfig_value *value, const char *path)
{
    char key[64], wanted[64];
    int used = 0;

    if (!value || !*path)
        return value;
    if (sscanf(path, ".%63[^.[]%n", key, &used) == 1)
        return occ_jsonpath_first(occonfig_value_get(value, key), path + used);
    if (sscanf(path, "[?(@.%63[^=]==\"%63[^\"]\")]%n", key, wanted, &used) != 2 || !used)
        return NULL;

    const occonfig_value *found = NULL;
    OCC_EACH_ITEM (item, value) {
        if (!found && occ_streq(occonfig_value_string(occonfig_value_get(item, key)), wanted))
            found = occ_jsonpath_first(item, path + used);
    }
    return found;
}
