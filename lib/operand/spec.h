/* What the input resource says: whose operand this is, and what to install. */
#ifndef OCC_OPERAND_SPEC_H
#define OCC_OPERAND_SPEC_H

#include "operand/common.h"

typedef struct occ_owner {
    const char *group, *kind, *namespace_, *name;
    const char *record; /* the ConfigMap's name, and the field manager of all that is applied */
    const char *mark;   /* "namespace/record", as annotations name it */
} occ_owner;

#define OCC_RECORD_PREFIX "operand."

typedef struct occ_location {
    occ_place place;      /* with a field such as "spec.manifests[0]" */
    const char *url;      /* as written */
    const char *checksum; /* or NULL */
} occ_location;

typedef struct occ_locations {
    size_t len;
    const occ_location *const *items;
} occ_locations;

typedef struct occ_spec {
    const char *version; /* NULL for the latest */
    occ_locations manifests, additional;
    const char *directory; /* where relative paths start; NULL for the working directory */
} occ_spec;

occonfig_code occ_owner_read(occ_owner *owner, occ_task *task, const occonfig_object *resource,
                             const char *default_namespace, occonfig_error **error);
occonfig_code occ_spec_read(occ_spec *spec, occ_task *task, const occonfig_object *resource,
                            occonfig_error **error);

#endif
