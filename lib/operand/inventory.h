/* Resources in order, each once. */
#ifndef OCC_OPERAND_INVENTORY_H
#define OCC_OPERAND_INVENTORY_H

#include "tree.h"

/* The order of applying. */
typedef enum occ_phase {
    OCC_PHASE_FOUNDATION, /* CRDs and namespaces, which are never deleted */
    OCC_PHASE_ROLES,      /* and service accounts */
    OCC_PHASE_BINDINGS,
    OCC_PHASE_REST,
    OCC_PHASE_WEBHOOKS, /* after the rest, which they could refuse while nothing serves them */
    OCC_PHASE_CUSTOM,   /* resources of the operand's own CRDs */
    OCC_PHASE_COUNT,
} occ_phase;

#define OCC_CRD_GROUP "apiextensions.k8s.io"
#define OCC_CRD_KIND "CustomResourceDefinition"
#define OCC_RBAC_GROUP "rbac.authorization.k8s.io"

typedef struct occ_item {
    occonfig_operand_resource ref;
    const char *plural;
    const occonfig_object *object; /* what to apply; NULL for an item of a record */
    bool fixed;                    /* from an additional manifest that only the target has */

    /* Filled by occ_item_identify(). */
    const char *group;
    const char *id; /* the same in every API version */
    occ_phase phase;
} occ_item;

/* Zeroed is empty. */
typedef struct occ_inventory {
    size_t len;
    const occ_item *const *items;
    occ_lookup by_id;
} occ_inventory;

const char *occ_group_of(occ_pool *pool, const char *api_version);

void occ_item_identify(occ_item *item, occ_pool *pool);
bool occ_item_is(const occ_item *item, const char *group, const char *kind);
bool occ_item_is_job(const occ_item *item);

/* The cluster's copy of the item. */
occonfig_code occ_item_get(const occonfig_object **object, occonfig_reader *reader,
                           const occ_item *item, occonfig_error **error);

/* For printf, with OCC_ITEM_PARTS: "Deployment shop/web". */
#define OCC_ITEM "%s %s%s%s"
#define OCC_ITEM_PARTS(item)                                                \
    (item)->ref.kind, (item)->ref.namespace_ ? (item)->ref.namespace_ : "", \
        (item)->ref.namespace_ ? "/" : "", (item)->ref.name

/* Adds a copy of `item`, in place of any with the same id. */
void occ_inventory_put(occ_inventory *inventory, occ_pool *pool, const occ_item *item);
const occ_item *occ_inventory_find(const occ_inventory *inventory, const occ_item *item);

/* Adds the item's apiVersion, kind, namespace and name to a list, and returns that map. */
json_object *occ_item_write(occ_pool *pool, json_object *list, const occ_item *item);

/* Adds the inventory to `parent` as JSON, and returns it as a result's list. */
const occonfig_operand_resources *occ_inventory_publish(occ_pool *pool, json_object *parent,
                                                        const char *key,
                                                        const occ_inventory *inventory);

#endif
