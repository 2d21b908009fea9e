/* The entries of metadata.managedFields. */
#ifndef OCC_APPLY_MANAGERS_H
#define OCC_APPLY_MANAGERS_H

#include "apply/typed.h"

typedef struct occ_manager {
    const char *name, *api_version, *subresource; /* never NULL */
    const char *time;
    bool applies;
    const occ_fields *fields; /* with none, the entry is as good as gone */
} occ_manager;

typedef struct occ_managers {
    size_t len;
    occ_manager *items; /* with room for the few that one write adds */
} occ_managers;

/* The entries of an object, which may be NULL. If one is malformed, there are none. */
occ_managers occ_managers_read(occ_merger *merger, const occonfig_value *object);

/* The entry of the manager that `like` names, which is added if it is new. */
occ_manager *occ_manager_entry(occ_managers *managers, occ_manager like);

/* Folds the oldest updaters into one entry, if there are more than a server keeps. */
void occ_managers_cap(occ_merger *merger, occ_managers *managers);

/* `object` with those entries, but for any that would take it past the depth limit. */
const occonfig_value *occ_managers_write(occ_merger *merger, const occonfig_value *object,
                                         occ_managers managers);

/* Adds a fault for each of the fields, which `owner` has and the writer would change. */
void occ_add_conflicts(occ_merger *merger, const occ_manager *owner, const occ_fields *fields);

#endif
