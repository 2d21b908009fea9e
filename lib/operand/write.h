/* Bringing one object of the cluster to what its manifest says. */
#ifndef OCC_OPERAND_WRITE_H
#define OCC_OPERAND_WRITE_H

#include "operand/store.h"

typedef struct occ_update {
    const occ_asset *asset;
    bool skips_unchanged; /* the server would ask webhooks even about an apply that changes nothing
                           */
    bool must_change;     /* its resourceVersion, so that another run's delete of it fails */
} occ_update;

/* The cluster's copy in the task's memory, or NULL if there is none. Needs `get` or `patch`. */
occonfig_code occ_asset_look(const occonfig_value **live, const occ_record_store *store,
                             const occ_asset *asset, occonfig_error **error);

/* OCCONFIG_ECONFLICT if the object changed between the look at it and the write. */
occonfig_code occ_update_asset(const occ_update *write, const occ_record_store *store,
                               occonfig_error **error);

#endif
