/* Edits of a tree. Each makes a whole new tree in `arena` that shares nothing with its inputs. */
#ifndef OCC_VALUE_PATCH_H
#define OCC_VALUE_PATCH_H

#include "value/value.h"

/* Sets the value at a JSON Pointer. Parents that are absent or null are created: a list before
 * "-", which appends, and otherwise a map. OCCONFIG_EARGUMENT for a malformed pointer,
 * OCCONFIG_ETYPE for one that leads through a scalar, OCCONFIG_EABSENT for an index past the end.
 */
occonfig_code occ_value_set(const occonfig_value **result, occ_arena *arena,
                            const occonfig_value *base, const char *pointer,
                            const occonfig_value *value, occonfig_error **error);

/* Removes the value at a JSON Pointer. OCCONFIG_EABSENT if there is none. */
occonfig_code occ_value_remove(const occonfig_value **result, occ_arena *arena,
                               const occonfig_value *base, const char *pointer,
                               occonfig_error **error);

/* Applies a JSON merge patch (RFC 7386). Members keep their order, and new ones go last. */
OCC_PRIVATE occonfig_code occ_value_patch(const occonfig_value **result, occ_arena *arena,
                                          const occonfig_value *base, const occonfig_value *patch,
                                          occonfig_error **error);

#endif
