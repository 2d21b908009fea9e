#include "removal.h"

static occonfig_code remove_as(occ_removal *outcome, const occ_store *store, const occ_item *item,
                               occonfig_error **error)
{
    occonfig_request_options options = {sizeof options, .namespace_ = item->ref.namespace_};
    const occonfig_object *object;

    OCC_TRY(occ_item_get(&object, store->reader, item, error));
    bool is_ours = occ_owner_has_marked(store->owner, object);
    occonfig_object_unref(object);
    if (is_ours)
        OCC_TRY(occonfig_reader_delete(store->reader, item->ref.api_version, item->plural,
                                       item->ref.name, &options, error));
    *outcome = is_ours ? OCC_REMOVED : OCC_NOT_OURS;
    return OCCONFIG_OK;
}

/* An object outlives the API version that it was applied in. */
static occonfig_code remove_in_any_version(occ_removal *outcome, const occ_store *store,
                                           occ_item item, occonfig_error **error)
{
    const char *path = occ_pool_format(store->pool, "/apis/%s", item.group);
    const occonfig_object *group;

    OCC_TRY(occonfig_reader_get_path(&group, store->reader, path, error));
    OCC_TRY(occ_pool_adopt_object(store->pool, group, error));

    const occonfig_value *versions = occonfig_value_get(occonfig_object_value(group), "versions");
    for (size_t i = 0; i < occonfig_value_len(versions); i++) {
        item.ref.api_version = occ_text_at(occonfig_value_at(versions, i), "/groupVersion");

        occonfig_code code = remove_as(outcome, store, &item, error);
        if (code != OCCONFIG_ENOTSERVED)
            return code;
        occ_forgive(error, code, code);
    }
    return OCCONFIG_OK;
}

occonfig_code occ_remove_item(occ_removal *outcome, const occ_store *store, const occ_item *item,
                              occonfig_error **error)
{
    *outcome = OCC_ALREADY_GONE;

    occonfig_code code = remove_as(outcome, store, item, error);
    if (code == OCCONFIG_ENOTSERVED && occ_is_subdomain(item->group)) {
        occ_forgive(error, code, code);
        code = remove_in_any_version(outcome, store, *item, error);
    }
    return occ_forgive(error, occ_forgive(error, code, OCCONFIG_ENOTFOUND), OCCONFIG_ENOTSERVED);
}
