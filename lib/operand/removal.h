/* Deleting what an operand applied, and nothing else. */
#ifndef OCC_OPERAND_REMOVAL_H
#define OCC_OPERAND_REMOVAL_H

#include "operand/store.h"

typedef enum occ_removal {
    OCC_ALREADY_GONE,
    OCC_NOT_OURS, /* it was recorded but never applied, or someone has taken it over */
    OCC_REMOVED,
} occ_removal;

occonfig_code occ_remove_asset(occ_removal *outcome, const occ_record_store *store,
                               const occ_asset *asset, occonfig_error **error);

#endif
