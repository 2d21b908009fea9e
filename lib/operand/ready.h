/* Whether what was applied has come up. */
#ifndef OCC_OPERAND_READY_H
#define OCC_OPERAND_READY_H

#include "inventory.h"

/* A CRD; or if `with_deployments` a Deployment too. */
bool occ_item_is_awaited(const occ_item *item, bool with_deployments);

/* Why the cluster's copy of an awaited item is not ready, or NULL if it is. */
const char *occ_why_not_ready(occ_pool *pool, const occ_item *item, const occonfig_object *object);

#endif
