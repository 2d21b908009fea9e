/* Deleting what only this operand made and uses, and letting go of the rest. */
#ifndef OCC_OPERAND_REMOVAL_H
#define OCC_OPERAND_REMOVAL_H

#include "operand/store.h"

typedef enum occ_fate {
    OCC_FATE_GONE,
    OCC_FATE_DELETE,
    OCC_FATE_RELEASE, /* it is adopted or shared */
    OCC_FATE_LEAVE,   /* it was recorded but never applied, or it is released already */
} occ_fate;

/* What dropping an asset would take, as of one look at the cluster. */
typedef struct occ_removal {
    occ_asset asset; /* in an API version that is served */
    occ_fate fate;
    bool is_adopted, has_finalizers;
    const char *why_kept;
    const char *uid, *revision;
    const occonfig_value *release; /* a merge patch */
} occ_removal;

occonfig_code occ_removal_decide(occ_removal *removal, const occ_record_store *store,
                                 const occ_asset *asset, occonfig_error **error);

/* OCCONFIG_ECONFLICT if the object has changed since the decision. */
occonfig_code occ_removal_carry_out(occ_removal *removal, const occ_record_store *store,
                                    occonfig_error **error);

#endif
