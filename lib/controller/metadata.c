#include <occonfig/metadata.h>

#include "config/conditions.h"

#define FINALIZERS "/metadata/finalizers"
#define OWNERS "/metadata/ownerReferences"

static const occonfig_value *find(const occonfig_object *object, const char *pointer)
{
    return occonfig_value_find(occonfig_object_value(object), pointer);
}

static const char *text_at(const occonfig_object *object, const char *pointer)
{
    return occonfig_value_string(find(object, pointer));
}

/* Ends the list that `builder` has open, and stores it. An empty one is left out. */
static occonfig_code replace_list(const occonfig_object **changed, occ_cursor root,
                                  const char *pointer, occ_builder *builder)
{
    occ_revision revision = occ_revision_begin(root.task, root.object);

    occ_close(builder);
    const occonfig_value *list = occ_task_build(root.task, builder);
    if (occonfig_value_len(list) || occonfig_value_len(find(root.object, pointer)))
        occ_revise(&revision, pointer, occonfig_value_len(list) ? list : NULL);
    occ_arena_free(builder->arena);
    return occ_revision_finish(changed, &revision);
}

bool occonfig_object_is_deleting(const occonfig_object *object)
{
    return !occ_is_empty(text_at(object, "/metadata/deletionTimestamp"));
}

/* Finalizers */

bool occonfig_object_has_finalizer(const occonfig_object *object, const char *finalizer)
{
    const occonfig_value *finalizers = find(object, FINALIZERS);

    OCC_EACH_ITEM (each, finalizers)
        if (occ_streq(occonfig_value_string(each), finalizer))
            return true;
    return false;
}

static occonfig_code set_finalizer(const occonfig_object **changed, const occonfig_object *object,
                                   const char *finalizer, bool wanted, occonfig_error **error)
{
    occ_task task = {.error = error};
    occ_cursor root = occ_read_any(&task, object);
    occ_arena scratch = {0};
    occ_builder builder = {.arena = &scratch};

    occ_open_list(&builder, NULL);
    OCC_EACH_AT (each, root, "metadata.finalizers") {
        if (!occ_text_is(each, "", finalizer) || wanted)
            occ_put_borrowed(&builder, NULL, each.value);
    }
    if (wanted && !occonfig_object_has_finalizer(object, finalizer))
        occ_put_string(&builder, NULL, finalizer);
    return replace_list(changed, root, FINALIZERS, &builder);
}

occonfig_code occonfig_object_add_finalizer(const occonfig_object **changed,
                                            const occonfig_object *object, const char *finalizer,
                                            occonfig_error **error)
{
    OCC_RESULT(changed, error);
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(finalizer, error);
    return set_finalizer(changed, object, finalizer, true, error);
}

occonfig_code occonfig_object_remove_finalizer(const occonfig_object **changed,
                                               const occonfig_object *object, const char *finalizer,
                                               occonfig_error **error)
{
    OCC_RESULT(changed, error);
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(finalizer, error);
    return set_finalizer(changed, object, finalizer, false, error);
}

/* Owners */

bool occonfig_object_has_owner(const occonfig_object *object, const occonfig_object *owner)
{
    const occonfig_value *owners = find(object, OWNERS);

    OCC_EACH_ITEM (each, owners)
        if (occ_streq(occ_string_at(each, "/uid"), text_at(owner, "/metadata/uid")))
            return true;
    return false;
}

/* With its slash; 0 for the core group. */
static size_t group_len(const char *api_version)
{
    const char *slash = api_version ? strchr(api_version, '/') : NULL;
    return slash ? (size_t)(slash - api_version) + 1 : 0;
}

static bool refers_to(occ_cursor reference, const occonfig_object *owner)
{
    const char *theirs = occ_text(reference, "apiVersion"),
               *ours = occonfig_object_api_version(owner);
    size_t len = group_len(ours);

    return len == group_len(theirs) && (!len || memcmp(ours, theirs, len) == 0) &&
           occ_text_is(reference, "kind", occonfig_object_kind(owner)) &&
           occ_text_is(reference, "name", occonfig_object_name(owner));
}

static void put_reference(occ_builder *builder, const occonfig_object *owner, bool controller)
{
    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", occonfig_object_api_version(owner));
    occ_put_string(builder, "kind", occonfig_object_kind(owner));
    occ_put_string(builder, "name", occonfig_object_name(owner));
    occ_put_string(builder, "uid", text_at(owner, "/metadata/uid"));
    if (controller) {
        occ_put_bool(builder, "controller", true);
        occ_put_bool(builder, "blockOwnerDeletion", true);
    }
    occ_close(builder);
}

static occonfig_code set_owner(const occonfig_object **changed, const occonfig_object *object,
                               const occonfig_object *owner, bool wanted, bool controller,
                               occonfig_error **error)
{
    occ_task task = {.error = error};
    occ_cursor root = occ_read_any(&task, object);
    occ_arena scratch = {0};
    occ_builder builder = {.arena = &scratch};

    occ_open_list(&builder, NULL);
    OCC_EACH_AT (each, root, "metadata.ownerReferences") {
        if (!refers_to(each, owner)) {
            if (controller && occ_flag(each, "controller"))
                occ_reject(each, "", OCCONFIG_ECONFLICT,
                           "the %s \"%s\" controls the object already",
                           occ_text_or(each, "kind", "owner"), occ_text_or(each, "name", ""));
            occ_put_borrowed(&builder, NULL, each.value);
        } else if (wanted) {
            put_reference(&builder, owner, controller);
            wanted = false;
        }
    }
    if (wanted)
        put_reference(&builder, owner, controller);
    return replace_list(changed, root, OWNERS, &builder);
}

occonfig_code occonfig_object_add_owner(const occonfig_object **changed,
                                        const occonfig_object *object, const occonfig_object *owner,
                                        bool controller, occonfig_error **error)
{
    static const char required[][15] = {"/apiVersion", "/kind", "/metadata/name", "/metadata/uid"};
    const char *home = occonfig_object_namespace(owner);

    OCC_RESULT(changed, error);
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(owner, error);
    for (size_t i = 0; i < OCC_COUNT(required); i++)
        if (occ_is_empty(text_at(owner, required[i])))
            return occ_fail(error, OCCONFIG_EARGUMENT, "the owner has no %s",
                            strrchr(required[i], '/') + 1);
    /* The garbage collector would not find such an owner, and would delete the object. */
    if (!occ_is_empty(home) && !occ_streq(home, occonfig_object_namespace(object)))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "an owner in the namespace \"%s\" can own only what is there too", home);
    return set_owner(changed, object, owner, true, controller, error);
}

occonfig_code occonfig_object_remove_owner(const occonfig_object **changed,
                                           const occonfig_object *object,
                                           const occonfig_object *owner, occonfig_error **error)
{
    OCC_RESULT(changed, error);
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(owner, error);
    return set_owner(changed, object, owner, false, false, error);
}
