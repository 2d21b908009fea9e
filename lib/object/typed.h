/* The checks that every call on a generated struct starts with. */
#ifndef OCC_OBJECT_TYPED_H
#define OCC_OBJECT_TYPED_H

#include <occonfig/typed.h>

/* Clears the pointer at `view`. Fails if `view` is NULL or the library lacks the caller's level. */
occonfig_code occ_typed_begin(void *view, int level, occonfig_error **error);

/* OCCONFIG_EKIND unless the object has a view of that kind, which may be a list's. */
occonfig_code occ_typed_check(const occonfig_object *object, const char *api_version,
                              const char *kind, occonfig_error **error);

#endif
