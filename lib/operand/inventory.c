#include "operand/inventory.h"

#define ADMISSION_GROUP "admissionregistration.k8s.io"

static const struct {
    const char *group, *kind;
    occ_apply_phase phase;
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

const char *occ_group_of(occ_task *task, const char *api_version)
{
    const char *slash = strchr(api_version, '/');
    return slash ? occ_task_format(task, "%.*s", (int)(slash - api_version), api_version) : "";
}

void occ_asset_identify(occ_asset *asset, occ_task *task)
{
    asset->group = occ_group_of(task, asset->ref.api_version);
    asset->id = occ_task_format(task, "%s " OCC_ASSET, asset->group, OCC_ASSET_PARTS(asset));
    asset->phase = OCC_PHASE_REST;
    for (size_t i = 0; i < sizeof phases / sizeof phases[0]; i++)
        if (occ_asset_is(asset, phases[i].group, phases[i].kind))
            asset->phase = phases[i].phase;
}

bool occ_asset_is(const occ_asset *asset, const char *group, const char *kind)
{
    return occ_streq(asset->ref.kind, kind) && occ_streq(asset->group, group);
}

bool occ_asset_is_job(const occ_asset *asset)
{
    return occ_asset_is(asset, "batch", "Job");
}

occonfig_code occ_asset_get(const occonfig_object **object, occonfig_reader *reader,
                            const occ_asset *asset, occonfig_error **error)
{
    occonfig_request_options options = {sizeof options, .namespace_ = asset->ref.namespace_};

    return occonfig_reader_get(object, reader, asset->ref.api_version, asset->plural,
                               asset->ref.name, &options, error);
}

occonfig_code occ_asset_patch(const occonfig_object **stored, occonfig_reader *reader,
                              const occ_asset *asset, const occonfig_value *patch,
                              occonfig_request_options options, occonfig_error **error)
{
    const occonfig_object *body;

    options.namespace_ = asset->ref.namespace_;
    OCC_TRY(occonfig_object_from_value(&body, patch, error));
    occonfig_code code =
        occonfig_reader_patch(stored, reader, asset->ref.api_version, asset->plural,
                              asset->ref.name, body, &options, error);
    occonfig_object_unref(body);
    return code;
}

void occ_inventory_put(occ_inventory *inventory, occ_task *task, const occ_asset *asset)
{
    occ_asset *slot = occ_index_get(&inventory->by_id, asset->id);

    if (slot) {
        *slot = *asset;
    } else if ((slot = occ_task_dup(task, asset, sizeof *asset))) {
        OCC_APPEND(task, inventory, slot);
        occ_index_put(task, &inventory->by_id, slot->id, slot);
    }
}

const occ_asset *occ_inventory_find(const occ_inventory *inventory, const occ_asset *asset)
{
    return occ_index_get(&inventory->by_id, asset->id);
}

void occ_asset_write(occ_builder *out, const occ_asset *asset)
{
    occ_put_string(out, "apiVersion", asset->ref.api_version);
    occ_put_string(out, "kind", asset->ref.kind);
    occ_put_string(out, "namespace", asset->ref.namespace_);
    occ_put_string(out, "name", asset->ref.name);
}

const occonfig_operand_resources *occ_inventory_publish(occ_task *task, const char *key,
                                                        const occ_inventory *inventory)
{
    occonfig_operand_resources resources = {0};

    occ_open_list(&task->json, key);
    for (size_t i = 0; i < inventory->len; i++) {
        occ_open_map(&task->json, NULL);
        occ_asset_write(&task->json, inventory->items[i]);
        occ_close(&task->json);
        OCC_APPEND(task, &resources, &inventory->items[i]->ref);
    }
    occ_close(&task->json);
    return occ_task_dup(task, &resources, sizeof resources);
}
