#include "operand/removal.h"

#include "formats/checks.h"

static occonfig_code remove_as(occ_removal *outcome, const occ_record_store *store,
                               const occ_asset *asset, occonfig_error **error)
{
    occonfig_request_options options = {sizeof options, .namespace_ = asset->ref.namespace_};
    const occonfig_object *object;

    OCC_TRY(occ_asset_get(&object, store->reader, asset, error));
    bool is_ours = occ_owner_has_marked(store->owner, object);
    occonfig_object_unref(object);
    if (is_ours)
        OCC_TRY(occonfig_reader_delete(store->reader, asset->ref.api_version, asset->plural,
                                       asset->ref.name, &options, error));
    *outcome = is_ours ? OCC_REMOVED : OCC_NOT_OURS;
    return OCCONFIG_OK;
}

/* An object outlives the API version that it was applied in. */
static occonfig_code remove_in_any_version(occ_removal *outcome, const occ_record_store *store,
                                           occ_asset asset, occonfig_error **error)
{
    const char *path = occ_task_format(store->task, "/apis/%s", asset.group);
    const occonfig_object *group;

    OCC_TRY(occonfig_reader_get_path(&group, store->reader, path, error));

    const occonfig_value *versions = occonfig_value_get(occ_keep(store->task, group), "versions");
    for (size_t i = 0; i < occonfig_value_len(versions); i++) {
        asset.ref.api_version = occ_text_at(occonfig_value_at(versions, i), "/groupVersion");

        occonfig_code code = remove_as(outcome, store, &asset, error);
        if (code != OCCONFIG_ENOTSERVED)
            return code;
        occ_forgive(error, code, code);
    }
    return occ_check_memory(store->task, OCCONFIG_OK, error);
}

occonfig_code occ_remove_asset(occ_removal *outcome, const occ_record_store *store,
                               const occ_asset *asset, occonfig_error **error)
{
    *outcome = OCC_ALREADY_GONE;

    occonfig_code code = remove_as(outcome, store, asset, error);
    if (code == OCCONFIG_ENOTSERVED &&
        !occ_check_dns1123_subdomain(asset->group, strlen(asset->group))) {
        occ_forgive(error, code, code);
        code = remove_in_any_version(outcome, store, *asset, error);
    }
    return occ_forgive(error, occ_forgive(error, code, OCCONFIG_ENOTFOUND), OCCONFIG_ENOTSERVED);
}
