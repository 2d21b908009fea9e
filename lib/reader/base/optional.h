/* Reading what a cluster need not have. */
#ifndef OCC_READER_OPTIONAL_H
#define OCC_READER_OPTIONAL_H

#include <occonfig/reader.h>

#include "base/error.h"

/* Gets an object, or with no name lists a resource. `*found` is NULL, and the call succeeds, if the
 * cluster has no such object or does not serve the resource. */
static inline occonfig_code occ_read_if_there(const occonfig_object **found,
                                              occonfig_reader *reader, const char *api_version,
                                              const char *resource, const char *name,
                                              occonfig_error **error)
{
    occonfig_error *failure = NULL;
    occonfig_code code =
        name ? occonfig_reader_get(found, reader, api_version, resource, name, NULL, &failure)
             : occonfig_reader_list(found, reader, api_version, resource, NULL, &failure);
    bool is_missing = code == OCCONFIG_ENOTFOUND || code == OCCONFIG_ENOTSERVED;

    return occ_error_hand_over(error, is_missing ? OCCONFIG_OK : code, failure);
}

#endif
