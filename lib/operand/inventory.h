/* Resources in order, each once. */
#ifndef OCC_OPERAND_INVENTORY_H
#define OCC_OPERAND_INVENTORY_H

#include "operand/common.h"

/* The order of applying. */
typedef enum occ_apply_phase {
    OCC_PHASE_FOUNDATION, /* CRDs and namespaces, which are never deleted */
    OCC_PHASE_ROLES,      /* and service accounts */
    OCC_PHASE_BINDINGS,
    OCC_PHASE_REST,
    OCC_PHASE_WEBHOOKS, /* after the rest, which they could refuse while nothing serves them */
    OCC_PHASE_CUSTOM,   /* resources of the operand's own CRDs */
    OCC_PHASE_COUNT,
} occ_apply_phase;

#define OCC_CRD_GROUP "apiextensions.k8s.io"
#define OCC_CRD_KIND "CustomResourceDefinition"
#define OCC_RBAC_GROUP "rbac.authorization.k8s.io"

typedef struct occ_asset {
    occonfig_operand_resource ref;
    const char *plural;
    const occonfig_object *object; /* what to apply; NULL for an asset of a record */
    bool fixed;                    /* from an additional manifest that only the target has */

    /* Filled by occ_asset_identify(). */
    const char *group;
    const char *id; /* the same in every API version */
    occ_apply_phase phase;
} occ_asset;

/* Zeroed is empty. */
typedef struct occ_inventory {
    size_t len;
    const occ_asset *const *items;
    occ_index by_id;
} occ_inventory;

const char *occ_group_of(occ_task *task, const char *api_version);

void occ_asset_identify(occ_asset *asset, occ_task *task);
bool occ_asset_is(const occ_asset *asset, const char *group, const char *kind);
bool occ_asset_is_job(const occ_asset *asset);

/* The cluster's copy of the asset. */
occonfig_code occ_asset_get(const occonfig_object **object, occonfig_reader *reader,
                            const occ_asset *asset, occonfig_error **error);

/* Sends a merge patch. `options` need not have the namespace, and `stored` may be NULL. */
occonfig_code occ_asset_patch(const occonfig_object **stored, occonfig_reader *reader,
                              const occ_asset *asset, const occonfig_value *patch,
                              occonfig_request_options options, occonfig_error **error);

/* For printf, with OCC_ASSET_PARTS: "Deployment shop/web". */
#define OCC_ASSET "%s %s%s%s"
#define OCC_ASSET_PARTS(asset)                                                 \
    (asset)->ref.kind, (asset)->ref.namespace_ ? (asset)->ref.namespace_ : "", \
        (asset)->ref.namespace_ ? "/" : "", (asset)->ref.name

/* Adds a copy of `asset`, in place of any with the same id. */
void occ_inventory_put(occ_inventory *inventory, occ_task *task, const occ_asset *asset);
const occ_asset *occ_inventory_find(const occ_inventory *inventory, const occ_asset *asset);

/* Puts the asset's apiVersion, kind, namespace and name in the map that is open. */
void occ_asset_write(occ_builder *out, const occ_asset *asset);

/* Puts the inventory in the task's JSON, and returns it as a result's list. */
const occonfig_operand_resources *occ_inventory_publish(occ_task *task, const char *key,
                                                        const occ_inventory *inventory);

#endif
