/* Whether what was applied has come up. */
#ifndef OCC_OPERAND_READY_H
#define OCC_OPERAND_READY_H

#include "operand/inventory.h"

/* A CRD; or if `with_deployments` a Deployment too. */
bool occ_asset_is_awaited(const occ_asset *asset, bool with_deployments);

/* Why the cluster's copy of an awaited asset is not ready, or NULL if it is. */
const char *occ_why_not_ready(occ_task *task, const occ_asset *asset,
                              const occonfig_object *object);

#endif
