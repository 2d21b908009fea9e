/* Checks what an edit brought in. */
#ifndef OCC_SCHEMA_EDIT_CHECK_H
#define OCC_SCHEMA_EDIT_CHECK_H

#include <occonfig/edit.h>

/* Fails at the first wrong type or unknown field that `edited` has and `base` has not. */
occonfig_code occ_edit_check(const occonfig_object *edited, const occonfig_object *base,
                             const occonfig_edit_options *options, occonfig_error **error);

#endif
