/* Arranging a fake's content from outside, past RBAC and the log. */
#include "fake/write.h"
#include "formats/checks.h"
#include "reader/archive/files.h"

static occonfig_code find_shelf(occ_shelf **shelf, occonfig_fake *fake,
                                const occonfig_object *object, occonfig_error **error)
{
    occ_place place = occ_place_of(object->file, object->root, NULL);
    bool served;

    if (occ_is_empty(object->api_version) || occ_is_empty(object->kind))
        return occ_fail_at(error, OCCONFIG_EARGUMENT, &place,
                           "the object has no apiVersion or no kind");
    OCC_TRY(occ_store_shelf_for(shelf, &fake->store, object, error));
    OCC_TRY(occ_fake_serves(&served, fake, *shelf, error));
    if (!served && !fake->options.unchecked_seeds)
        return occ_fail_at(error, OCCONFIG_ENOTSERVED, &place,
                           "the fake's schema does not serve the kind %s in %s", object->kind,
                           object->api_version);
    (*shelf)->hidden = false;
    return OCCONFIG_OK;
}

/* Of an unchecked seed, only what the fake itself relies on is asked. */
static occonfig_code check_loosely(occ_write *write)
{
    if (occ_is_empty(write->name) || strpbrk(write->name, "/%"))
        return occ_fail_at(write->error, OCCONFIG_EINVALID,
                           (&(occ_place){.field = "metadata.name", .http_status = 422}),
                           "a %s needs a name, with no / or %%", write->shelf->kind);
    occonfig_code code = occ_policy_check(write->seed, write->error);
    return code == OCCONFIG_OK ? code
                               : occ_error_wrap(write->error, code, OCCONFIG_EINVALID,
                                                "\"%s\" is invalid", write->name);
}

static occonfig_code plant(occ_write *write)
{
    const occonfig_value *root = write->seed->root;

    if (write->fake->options.unchecked_seeds) {
        OCC_TRY(check_loosely(write));
    } else {
        OCC_TRY(occ_write_learn_kind(write));
        OCC_TRY(occ_decode_sent(&root, write));
        OCC_TRY(occ_judge_object(&root, write));
    }
    if (write->fake->is_served && write->request->namespace_)
        OCC_TRY(occ_fake_add_namespace(write->fake, write->request->namespace_, write->error));
    return occ_write_save(write, root);
}

static occonfig_code put(occonfig_fake *fake, const occonfig_object *object, occonfig_error **error)
{
    occ_request request = {.verb = OCC_UPDATE, .name = occonfig_object_name(object)};
    occ_write write = {fake, NULL, &request, object, &(occ_reply){0}, error};
    const char *own = occonfig_object_namespace(object);

    if (object->items) {
        for (size_t i = 0; i < object->item_count; i++)
            OCC_TRY(put(fake, &object->items[i], error));
        return OCCONFIG_OK;
    }
    OCC_TRY(find_shelf(&write.shelf, fake, object, error));
    if (write.shelf->namespaced)
        request.namespace_ = occ_is_empty(own) ? "default" : own;

    occonfig_code code = occ_write_begin(&write);
    return occ_write_end(&write, code == OCCONFIG_OK ? plant(&write) : code);
}

static occonfig_code make_namespace(occ_write *write)
{
    occ_graft *graft = &write->graft;
    const occonfig_value *name = occ_graft_string(graft, write->name);

    return occ_write_save(
        write, occ_prepare(write, occ_graft_set_in(graft, NULL, "metadata", "name", name)));
}

occonfig_code occ_fake_add_namespace(occonfig_fake *fake, const char *name, occonfig_error **error)
{
    occ_shelf *shelf = occ_store_find_kind(&fake->store, "v1", "Namespace");
    occ_write write = {fake,  shelf, &(occ_request){.name = name}, NULL, &(occ_reply){0},
                       error, true};

    if (occ_shelf_get(shelf, NULL, name) || occ_check_dns1123_label(name, strlen(name)))
        return OCCONFIG_OK;

    occonfig_code code = occ_write_begin(&write);
    return occ_write_end(&write, code == OCCONFIG_OK ? make_namespace(&write) : code);
}

occonfig_code occonfig_fake_put(occonfig_fake *fake, const occonfig_object *object,
                                occonfig_error **error)
{
    OCC_REQUIRE(fake, error);
    OCC_REQUIRE(object, error);

    pthread_mutex_lock(&fake->lock);
    occonfig_code code = put(fake, object, error);
    pthread_mutex_unlock(&fake->lock);
    return code;
}

/* CRDs go first, since they decide how their objects are held. */
static occonfig_code put_all(occonfig_fake *fake, const occ_store *found, bool crds,
                             occonfig_error **error)
{
    for (const occ_shelf *shelf = found->shelves; shelf; shelf = shelf->next)
        for (size_t i = 0; i < occ_shelf_len(shelf); i++)
            if (occ_is_crd(occ_shelf_at(shelf, i)->object) == crds)
                OCC_TRY(occonfig_fake_put(fake, occ_shelf_at(shelf, i)->object, error));
    return OCCONFIG_OK;
}

static occonfig_code load(occonfig_fake *fake, occ_scan *scan, const char *path,
                          occonfig_error **error)
{
    OCC_TRY(occ_store_add_known(scan->store, error));
    OCC_TRY(occ_scan_path(scan, path, error));
    if (occ_scan_fault_count(scan))
        return occ_error_copy(error, occ_scan_faults(scan)[0]);
    OCC_TRY(occ_scan_finish(scan, error));
    OCC_TRY(put_all(fake, scan->store, true, error));
    return put_all(fake, scan->store, false, error);
}

occonfig_code occonfig_fake_load(occonfig_fake *fake, const char *path, occonfig_error **error)
{
    const occonfig_strings every_group = {1, (const char *[]){"*"}};
    occ_store found = {0};
    occ_scan scan = {&found, &found.arena, {&every_group}};

    OCC_REQUIRE(fake, error);
    occonfig_code code = load(fake, &scan, path, error);
    occ_scan_free(&scan);
    occ_store_free(&found);
    return code;
}

static occonfig_code replace_roles(occonfig_fake *fake, const char *name,
                                   const occonfig_object *roles, occonfig_error **error)
{
    for (occ_shelf *shelf = fake->store.shelves; shelf; shelf = shelf->next) {
        size_t i = occ_in_group(shelf->api_version, OCC_RBAC_GROUP) ? occ_shelf_len(shelf) : 0;

        while (i-- > 0)
            if (occ_streq(occ_shelf_at(shelf, i)->name, name))
                OCC_TRY(occ_fake_delete(fake, shelf, occ_shelf_at(shelf, i)->object, error));
    }
    return put(fake, roles, error);
}

occonfig_code occonfig_fake_grant(occonfig_fake *fake, const char *user, const occonfig_need *needs,
                                  size_t count, occonfig_error **error)
{
    occ_buffer name = {0};
    const occonfig_object *roles = NULL;

    OCC_REQUIRE(fake, error);
    OCC_REQUIRE(user, error);

    /* A user's name may hold what a role's may not. */
    occ_buffer_puts(&name, "granted-to:");
    for (const char *byte = user; *byte; byte++)
        occ_buffer_printf(&name, strchr("/%=", *byte) ? "=%02x" : "%c", *byte);
    occonfig_role_options options = {sizeof options, NULL, user, occ_buffer_text(&name)};

    occonfig_code code = name.failed ? occ_fail_nomem(error)
                                     : occonfig_rbac_roles(&roles, needs, count, &options, error);
    if (code == OCCONFIG_OK) {
        pthread_mutex_lock(&fake->lock);
        code = replace_roles(fake, options.name, roles, error);
        pthread_mutex_unlock(&fake->lock);
    }
    occonfig_object_unref(roles);
    occ_buffer_free(&name);
    return code;
}
