#include "operand/removal.h"

#include "formats/checks.h"
#include "operand/fields.h"
#include "operand/users.h"

/* An object outlives the API version that it was applied in. */
static occonfig_code get_in_any_version(const occonfig_object **object,
                                        const occ_record_store *store, occ_asset *asset,
                                        occonfig_error **error)
{
    const char *path = occ_task_format(store->task, "/apis/%s", asset->group);
    const occonfig_object *group;

    OCC_TRY(occonfig_reader_get_path(&group, store->reader, path, error));

    const occonfig_value *versions = occonfig_value_get(occ_keep(store->task, group), "versions");
    OCC_EACH_ITEM (version, versions) {
        asset->ref.api_version = occ_text_at(version, "/groupVersion");

        occonfig_code code = occ_asset_get(object, store->reader, asset, error);
        if (code != OCCONFIG_ENOTSERVED)
            return code;
        occ_forgive(error, code, code);
    }
    return OCCONFIG_OK;
}

/* `*object` is NULL if there is none. */
static occonfig_code find(const occonfig_object **object, const occ_record_store *store,
                          occ_asset *asset, occonfig_error **error)
{
    occonfig_code code = occ_asset_get(object, store->reader, asset, error);

    if (code == OCCONFIG_ENOTSERVED &&
        !occ_check_dns1123_subdomain(asset->group, strlen(asset->group))) {
        occ_forgive(error, code, code);
        code = get_in_any_version(object, store, asset, error);
    }
    return occ_forgive(error, occ_forgive(error, code, OCCONFIG_ENOTFOUND), OCCONFIG_ENOTSERVED);
}

/* NULL if it is ours alone. */
static const char *why_kept(occ_task *task, const occ_users *users)
{
    if (users->is_adopted)
        return users->includes_us ? "it was adopted, and is now released"
                                  : "this operand did not make it";
    if (!occ_streq(users->last, users->us->mark))
        return occ_task_format(task, "this operand is not the last that applied it: %s uses it",
                               users->last);
    if (users->others.len || users->unlisted)
        return occ_task_format(task, "%s still uses it",
                               users->others.len ? users->others.items[0] : users->unlisted);
    return NULL;
}

/* The content stays as it is: an apply that dropped our fields could take others' data with it. */
static const occonfig_value *release_patch(occ_task *task, const occ_users *users,
                                           const occonfig_value *live)
{
    occ_builder out = {.arena = task->json.arena};

    occ_open_map(&out, NULL);
    occ_open_map(&out, "metadata");
    occ_put_string(&out, "resourceVersion", occ_revision_of(live));
    occ_users_leave(&out, task, users);
    occ_fields_give_up(&out, live, users->us->record);
    occ_close(&out);
    occ_close(&out);
    return occ_task_build(task, &out);
}

static void decide(occ_removal *removal, const occ_record_store *store, const occonfig_value *live)
{
    occ_task *task = store->task;
    occ_users users = occ_users_of(task, store->owner, live);
    const char *uid = occ_text_at(live, "/metadata/uid");

    removal->is_adopted = users.is_adopted;
    removal->has_finalizers = occonfig_value_find(live, "/metadata/finalizers/0");
    removal->why_kept = why_kept(task, &users);
    if (!removal->why_kept) {
        removal->fate = OCC_FATE_DELETE;
        removal->uid = uid ? occ_task_format(task, "%s", uid) : NULL;
        removal->revision = occ_task_format(task, "%s", occ_revision_of(live));
    } else if (users.includes_us) {
        removal->fate = OCC_FATE_RELEASE;
        removal->release = release_patch(task, &users, live);
    } else {
        removal->fate = OCC_FATE_LEAVE;
    }
}

occonfig_code occ_removal_decide(occ_removal *removal, const occ_record_store *store,
                                 const occ_asset *asset, occonfig_error **error)
{
    const occonfig_object *object;

    *removal = (occ_removal){*asset};
    OCC_TRY(find(&object, store, &removal->asset, error));
    if (object)
        decide(removal, store, occonfig_object_value(object));
    occonfig_object_unref(object);
    return occ_check_memory(store->task, OCCONFIG_OK, error);
}

occonfig_code occ_removal_carry_out(occ_removal *removal, const occ_record_store *store,
                                    occonfig_error **error)
{
    const occ_asset *asset = &removal->asset;
    occonfig_request_options options = {sizeof options, .namespace_ = asset->ref.namespace_};
    occonfig_code code = OCCONFIG_OK;

    if (removal->fate == OCC_FATE_RELEASE) {
        code = occ_asset_patch(NULL, store->reader, asset, removal->release, options, error);
    } else if (removal->fate == OCC_FATE_DELETE) {
        options.if_uid = removal->uid;
        options.if_resource_version = removal->revision;
        code = occonfig_reader_delete(store->reader, asset->ref.api_version, asset->plural,
                                      asset->ref.name, &options, error);
    }
    if (code != OCCONFIG_ENOTFOUND && code != OCCONFIG_ENOTSERVED)
        return code;
    removal->fate = OCC_FATE_GONE;
    return occ_forgive(error, code, code);
}
