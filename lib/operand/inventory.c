#include "inventory.h"

#define ADMISSION_GROUP "admissionregistration.k8s.io"

static const struct {
    const char *group, *kind;
    occ_phase phase;
} phases[] = {
    {OCC_CRD_GROUP, OCC_CRD_KIND, OCC_PHASE_FOUNDATION},
    {"", "Namespace", OCC_PHASE_FOUNDATION},
    {"", "ServiceAccount", OCC_PHASE_ROLES},
    {OCC_RBAC_GROUP, "ClusterRole", OCC_PHASE_ROLES},
    {OCC_RBAC_GROUP, "Role", OCC_PHASE_ROLES},
    {OCC_RBAC_GROUP, "ClusterRoleBinding", OCC_PHASE_BINDINGS},
    {OCC_RBAC_GROUP, "RoleBinding", OCC_PHASE_BINDINGS},
    {ADMISSION_GROUP, "MutatingWebhookConfiguration", OCC_PHASE_WEBHOOKS},
    {ADMISSION_GROUP, "ValidatingWebhookConfiguration", OCC_PHASE_WEBHOOKS},
};

const char *occ_group_of(occ_pool *pool, const char *api_version)
{
    const char *slash = strchr(api_version, '/');
    return slash ? occ_pool_format(pool, "%.*s", (int)(slash - api_version), api_version) : "";
}

void occ_item_identify(occ_item *item, occ_pool *pool)
{
    item->group = occ_group_of(pool, item->ref.api_version);
    item->id = occ_pool_format(pool, "%s " OCC_ITEM, item->group, OCC_ITEM_PARTS(item));
    item->phase = OCC_PHASE_REST;
    for (size_t i = 0; i < sizeof phases / sizeof phases[0]; i++)
        if (occ_item_is(item, phases[i].group, phases[i].kind))
            item->phase = phases[i].phase;
}

bool occ_item_is(const occ_item *item, const char *group, const char *kind)
{
    return occ_is(item->ref.kind, kind) && occ_is(item->group, group);
}

bool occ_item_is_job(const occ_item *item)
{
    return occ_item_is(item, "batch", "Job");
}

occonfig_code occ_item_get(const occonfig_object **object, occonfig_reader *reader,
                           const occ_item *item, occonfig_error **error)
{
    occonfig_request_options options = {sizeof options, .namespace_ = item->ref.namespace_};

    return occonfig_reader_get(object, reader, item->ref.api_version, item->plural, item->ref.name,
                               &options, error);
}

void occ_inventory_put(occ_inventory *inventory, occ_pool *pool, const occ_item *item)
{
    occ_item *slot = occ_lookup_get(&inventory->by_id, item->id);

    if (slot) {
        *slot = *item;
    } else if ((slot = occ_pool_copy(pool, item, sizeof *item))) {
        OCC_APPEND(pool, inventory, slot);
        occ_lookup_put(pool, &inventory->by_id, slot->id, slot);
    }
}

const occ_item *occ_inventory_find(const occ_inventory *inventory, const occ_item *item)
{
    return occ_lookup_get(&inventory->by_id, item->id);
}

json_object *occ_item_write(occ_pool *pool, json_object *list, const occ_item *item)
{
    json_object *map = occ_tree_map(pool, list, NULL);

    occ_tree_text(pool, map, "apiVersion", item->ref.api_version);
    occ_tree_text(pool, map, "kind", item->ref.kind);
    occ_tree_text(pool, map, "namespace", item->ref.namespace_);
    occ_tree_text(pool, map, "name", item->ref.name);
    return map;
}

const occonfig_operand_resources *occ_inventory_publish(occ_pool *pool, json_object *parent,
                                                        const char *key,
                                                        const occ_inventory *inventory)
{
    json_object *list = occ_tree_list(pool, parent, key);
    occonfig_operand_resources resources = {0};

    for (size_t i = 0; i < inventory->len; i++) {
        occ_item_write(pool, list, inventory->items[i]);
        OCC_APPEND(pool, &resources, &inventory->items[i]->ref);
    }
    return occ_pool_copy(pool, &resources, sizeof resources);
}
