/* JSONPath, as the columns of a CRD use it. */
#ifndef OCC_VALUE_JSONPATH_H
#define OCC_VALUE_JSONPATH_H

#include "value/value.h"

/* The first match of a path with no braces, such as ".status.conditions[?(@.type==\"Ready\")]".
 * NULL if there is none, or the path is malformed. */
const occonfig_value *occ_jsonpath_first(const occonfig_value *value, const char *path);

#endif
