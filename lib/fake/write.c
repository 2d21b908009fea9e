/* Each verb's preconditions, and the object that it asks for. */
#include <inttypes.h>

#include "fake/fake.h"
#include "value/patch.h"

/* An apply that makes a new object takes `create` as well. */
static occonfig_code authorize_creation(occ_reply *reply, const occ_exchange *exchange,
                                        occonfig_error **error)
{
    occ_request creation = *exchange->request;
    const occ_exchange implied = {exchange->fake, exchange->user, &creation};
    size_t call;

    creation.verb = OCC_CREATE;
    OCC_TRY(occ_fake_log(&call, &implied, error));
    occonfig_code code = occ_fake_authorize(reply, &implied, error);
    bool denied = occ_is_answered(reply);
    occ_fake_log_outcome(exchange->fake, call, denied ? OCCONFIG_EFORBIDDEN : code, !denied);
    return code;
}

static occonfig_code generate_name(const occonfig_value **root, occ_arena *arena,
                                   const occonfig_fake *fake, occonfig_error **error)
{
    const char *prefix = occ_string_at(*root, "/metadata/generateName");
    occonfig_value value;

    if (occ_is_empty(prefix) || !occ_is_empty(occ_string_at(*root, "/metadata/name")))
        return OCCONFIG_OK;
    const char *name = occ_sprintf(arena, "%s%05" PRIx64, prefix, fake->version);
    if (!name || !occ_string_make(&value, arena, name, strlen(name)))
        return occ_fail_nomem(error);
    return occ_value_set(root, arena, *root, "/metadata/name", &value, error);
}

/* The whole object that the request asks for. */
static occonfig_code compose(const occonfig_object **sent, const occ_write *write,
                             const occ_request *request, occonfig_error **error)
{
    const occonfig_value *root = request->body;
    occ_arena arena = {0};
    occonfig_code code = OCCONFIG_OK;

    if (!write->old)
        code = generate_name(&root, &arena, write->fake, error);
    else if (request->verb != OCC_UPDATE)
        code = occ_value_patch(&root, &arena, write->old->root, request->body, error);
    if (code == OCCONFIG_OK)
        code = occonfig_object_from_value(sent, root, error);
    occ_arena_free(&arena);
    return code;
}

static bool contradicts(const occonfig_object *sent, const occonfig_object *old,
                        const char *pointer)
{
    const char *text = occ_string_at(sent->root, pointer);
    return !occ_is_empty(text) && !occ_streq(text, occ_string_at(old->root, pointer));
}

static occonfig_code check_change(occ_reply *reply, const occ_write *write,
                                  const occ_request *request, const occonfig_object *sent,
                                  occonfig_error **error)
{
    const char *resource = request->resource, *name = request->name;

    if (!occ_streq(occonfig_object_name(sent), name) || !occ_streq(sent->kind, write->old->kind) ||
        !occ_streq(sent->api_version, write->old->api_version) ||
        (write->namespace_ && contradicts(sent, write->old, "/metadata/namespace")))
        return occ_reply_refuse(reply, 400, "BadRequest", error,
                                "the kind, name and namespace of %s \"%s\" cannot change", resource,
                                name);
    if (contradicts(sent, write->old, "/metadata/resourceVersion") ||
        contradicts(sent, write->old, "/metadata/uid"))
        return occ_reply_refuse(reply, 409, "Conflict", error,
                                "%s \"%s\" has been modified since it was read: read it again",
                                resource, name);
    if (request->verb == OCC_UPDATE && !write->shelf->is_native &&
        occ_is_empty(occ_string_at(sent->root, "/metadata/resourceVersion")))
        return occ_fail_at(error, OCCONFIG_EINVALID,
                           (&(occ_place){.field = "metadata.resourceVersion", .http_status = 422}),
                           "%s \"%s\" is invalid: an update must name the version that it read",
                           resource, name);
    return OCCONFIG_OK;
}

static occonfig_code check_creation(occ_reply *reply, const occ_write *write,
                                    const occ_request *request, const occonfig_object *sent,
                                    occonfig_error **error)
{
    const char *name = occonfig_object_name(sent);
    const occonfig_object *unused;
    occ_write trial = *write;

    if (request->verb == OCC_CREATE &&
        !occ_is_empty(occ_string_at(sent->root, "/metadata/resourceVersion")))
        return occ_reply_refuse(reply, 500, "InternalError", error,
                                "a new object must have no resourceVersion");
    if (!occ_shelf_get(write->shelf, write->namespace_, name))
        return OCCONFIG_OK;

    /* A server finds an object invalid before it finds the name taken. */
    trial.dry_run = true;
    OCC_TRY(occ_fake_store(&unused, &trial, sent, error));
    occonfig_object_unref(unused);
    return occ_reply_refuse(reply, 409, "AlreadyExists", error, "%s \"%s\" already exists",
                            write->shelf->resource, name);
}

static occonfig_code save(occ_reply *reply, const occ_write *write, const occ_request *request,
                          const occonfig_object *sent, occonfig_error **error)
{
    const occonfig_object *stored;

    OCC_TRY(write->old ? check_change(reply, write, request, sent, error)
                       : check_creation(reply, write, request, sent, error));
    if (occ_is_answered(reply))
        return OCCONFIG_OK;
    OCC_TRY(occ_fake_store(&stored, write, sent, error));
    return occ_reply_object(reply, stored);
}

occonfig_code occ_fake_delete(occonfig_fake *fake, occ_shelf *shelf, const occonfig_object *object,
                              occonfig_error **error)
{
    const occ_write write = {fake, shelf, object, occonfig_object_namespace(object),
                             OCC_WRITE_DELETION};
    const occonfig_object *stored;

    /* It waits for its finalizers already. */
    if (occ_string_at(object->root, "/metadata/deletionTimestamp") &&
        occonfig_value_len(occonfig_value_find(object->root, "/metadata/finalizers")))
        return OCCONFIG_OK;
    OCC_TRY(occ_fake_store(&stored, &write, object, error));
    occonfig_object_unref(stored);
    return OCCONFIG_OK;
}

occonfig_code occ_fake_write(occ_reply *reply, const occ_exchange *exchange, occ_shelf *shelf,
                             occonfig_error **error)
{
    const occ_request *request = exchange->request;
    const occ_write write = {
        .fake = exchange->fake,
        .shelf = shelf,
        .old = request->name ? occ_shelf_get(shelf, request->namespace_, request->name) : NULL,
        .namespace_ = request->namespace_,
        .part = request->subresource ? OCC_WRITE_STATUS : OCC_WRITE_OBJECT,
        .dry_run = request->dry_run,
    };
    bool may_create =
        request->verb == OCC_CREATE || (request->verb == OCC_APPLY && !request->subresource);
    const occonfig_object *sent;

    if (!occ_shelf_has_subresource(shelf, request->subresource) || (!write.old && !may_create))
        return occ_reply_not_found(reply, request, error);
    if (request->verb == OCC_DELETE && request->subresource)
        return occ_reply_refuse(reply, 405, "MethodNotAllowed", error,
                                "a status cannot be deleted");
    if (request->verb == OCC_DELETE) {
        if (!request->dry_run)
            OCC_TRY(occ_fake_delete(exchange->fake, shelf, write.old, error));
        return occ_reply_object(reply, NULL);
    }
    if (request->verb == OCC_APPLY && !write.old)
        OCC_TRY(authorize_creation(reply, exchange, error));
    if (occ_is_answered(reply))
        return OCCONFIG_OK;

    OCC_TRY(compose(&sent, &write, request, error));
    occonfig_code code = save(reply, &write, request, sent, error);
    occonfig_object_unref(sent);
    return code;
}
