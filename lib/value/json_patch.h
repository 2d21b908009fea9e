#ifndef OCC_VALUE_JSON_PATCH_H
#define OCC_VALUE_JSON_PATCH_H

#include "value/value.h"

/* Applies a JSON patch (RFC 6902) as kube-apiserver does: a negative index counts from the end, and
 * a member that is missing can be replaced, and tests equal to null. The result shares nodes with
 * the inputs.
 *
 * OCCONFIG_ESYNTAX if the patch is no list of operations, OCCONFIG_EINVALID if one of them cannot
 * be done or a test fails, OCCONFIG_ELIMIT past 10,000 operations or 64 MiB of work. */
occonfig_code occ_json_patch(const occonfig_value **result, occ_arena *arena,
                             const occonfig_value *base, const occonfig_value *patch,
                             occonfig_error **error);

#endif
