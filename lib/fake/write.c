/* Creates, updates, patches and applies: from the request to the whole object that it asks for. */
#include "fake/write.h"

#include <inttypes.h>

#include "base/text.h"
#include "value/json_patch.h"
#include "value/patch.h"

enum {
    MAX_MANAGER = 128,
    MAX_NAME_PREFIX = 58,
};

static const char *metadata_text(const occonfig_value *root, const char *key)
{
    return occonfig_value_string(occonfig_value_get(occonfig_value_get(root, "metadata"), key));
}

static bool contradicts(const occonfig_value *root, const char *key, const char *actual)
{
    return metadata_text(root, key) && !occ_streq(metadata_text(root, key), actual);
}

static const occonfig_value *with_metadata(occ_write *write, const occonfig_value *root,
                                           const char *key, const char *text)
{
    return occ_graft_set_in(&write->graft, root, "metadata", key,
                            occ_graft_string(&write->graft, text));
}

static occ_writer writer_of(occ_write *write)
{
    const occ_request *request = write->request;
    occ_decoding decoding = {&write->graft};
    occ_native_type type = occ_type_of(write->shelf);
    bool may_need_blank = !write->old || request->verb == OCC_APPLY;

    return (occ_writer){
        .model = write->shelf->model,
        .manager = request->field_manager ? request->field_manager : "unknown",
        .subresource = request->subresource,
        .time = occ_streq(request->subresource, "scale") ? NULL : write->now, /* as a server */
        .force = request->force,
        .blank = type != OCC_NATIVE_JSON && may_need_blank
                     ? occ_native_decode(&decoding, type, NULL)
                     : NULL,
    };
}

static occonfig_code check_options(occ_write *write)
{
    const occ_request *request = write->request;
    const char *manager = request->field_manager;

    if (!manager && request->verb == OCC_APPLY)
        occ_add_cause(write, "FieldValueRequired", "fieldManager", "is required for apply patch");
    if (manager && (strlen(manager) > MAX_MANAGER || !occ_utf8_valid(manager, strlen(manager))))
        occ_add_cause(write, "FieldValueTooLong", "fieldManager",
                      "must be text of at most 128 bytes");
    return occ_write_check_causes(write);
}

/* Makes the object's name and namespace the request's, or refuses it. */
static occonfig_code place(const occonfig_value **root, occ_write *write)
{
    const occ_request *request = write->request;
    const char *prefix = metadata_text(*root, "generateName");

    if (request->namespace_ && contradicts(*root, "namespace", request->namespace_))
        return occ_write_refuse(write, 400, "BadRequest",
                                "the namespace of the provided object does not match the namespace "
                                "sent on the request");
    if (request->name && !occ_streq(metadata_text(*root, "name"), request->name))
        return occ_write_refuse(write, 400, "BadRequest",
                                "the name of the object does not match the name on the URL (%s)",
                                request->name);
    if (request->namespace_ && !occ_utf8_valid(request->namespace_, strlen(request->namespace_)))
        return occ_write_refuse(write, 400, "BadRequest", "the namespace is not valid UTF-8");

    *root = with_metadata(write, *root, "namespace", request->namespace_);
    if (prefix && !metadata_text(*root, "name"))
        *root = with_metadata(
            write, *root, "name",
            occ_graft_format(&write->graft, "%.*s%05" PRIx64,
                             (int)occ_utf8_prefix(prefix, strnlen(prefix, MAX_NAME_PREFIX)), prefix,
                             write->fake->version & 0xFFFFF));
    write->name = metadata_text(*root, "name");
    return OCCONFIG_OK;
}

static occonfig_code check_version(occ_write *write, const occonfig_value *root)
{
    const occ_native_kind *native = write->shelf->native;
    const occonfig_value *old = occonfig_object_value(write->old);

    if (write->request->verb == OCC_UPDATE && contradicts(root, "uid", metadata_text(old, "uid")))
        return occ_write_refuse(write, 409, "Conflict",
                                "Operation cannot be fulfilled on %s: it has another UID, so it "
                                "has been modified by being deleted and made again",
                                occ_write_subject(write));
    if (contradicts(root, "resourceVersion", metadata_text(old, "resourceVersion")))
        return occ_write_refuse(
            write, 409, "Conflict",
            "Operation cannot be fulfilled on %s: the object has been modified; "
            "please apply your changes to the latest version and try again",
            occ_write_subject(write));
    if (metadata_text(root, "resourceVersion") ||
        (native && !(native->traits & OCC_KIND_NEEDS_VERSION)))
        return OCCONFIG_OK;
    occ_add_cause(write, "FieldValueInvalid", "metadata.resourceVersion",
                  "an update must name the version that it read");
    return occ_write_check_causes(write);
}

static occonfig_code check_namespace(occ_write *write)
{
    const char *name = write->request->namespace_;
    occ_shelf *namespaces = occ_store_find_kind(&write->fake->store, "v1", "Namespace");

    if (!name || !write->fake->is_served || occ_shelf_get(namespaces, NULL, name))
        return OCCONFIG_OK;
    write->shelf = namespaces;
    write->name = name;
    return occ_write_refuse(write, 404, "NotFound", "%s not found", occ_write_subject(write));
}

/* A server finds an object invalid before it finds its name taken. */
static occonfig_code create(occ_write *write, const occonfig_value *root)
{
    const occ_request *request = write->request;

    OCC_TRY(check_namespace(write));
    if (request->verb == OCC_APPLY && metadata_text(root, "uid"))
        return occ_write_refuse(write, 409, "Conflict",
                                "Operation cannot be fulfilled on %s: the apply names a UID, and "
                                "there is no such object",
                                occ_write_subject(write));
    OCC_TRY(occ_judge_object(&root, write));
    if (request->verb == OCC_CREATE && metadata_text(root, "resourceVersion"))
        return occ_write_refuse(write, 500, NULL, "a new object must have no resourceVersion");
    if (occ_shelf_get(write->shelf, request->namespace_, write->name))
        return occ_write_refuse(write, 409, "AlreadyExists", "%s already exists",
                                occ_write_subject(write));
    return occ_write_save(write, root);
}

static occonfig_code store(occ_write *write, const occonfig_value *root)
{
    if (!write->old)
        return create(write, root);
    OCC_TRY(check_version(write, root));
    OCC_TRY(occ_judge_object(&root, write));
    return occ_write_save(write, root);
}

occonfig_code occ_write_update(occ_write *write, const occonfig_value *root)
{
    const occ_writer writer = writer_of(write);

    OCC_TRY(occ_track_update(&root, write->graft.arena, &writer, occonfig_object_value(write->old),
                             root, write->error));
    return store(write, root);
}

static occonfig_code patch_with_json(const occonfig_value **root, occ_write *write)
{
    occonfig_error *failure = NULL;
    occonfig_code code =
        occ_json_patch(root, write->graft.arena, *root, write->request->body, &failure);
    const char *cause =
        occ_graft_format(&write->graft, "%s", failure ? occonfig_error_message(failure) : "");

    occonfig_error_free(failure);
    if (code == OCCONFIG_ESYNTAX)
        return occ_write_refuse(write, 400, "BadRequest", "%s", cause);
    if (code == OCCONFIG_ELIMIT)
        return occ_write_refuse(write, 413, "RequestEntityTooLarge", "%s", cause);
    if (code == OCCONFIG_EINVALID)
        return occ_write_refuse(write, 422, "Invalid", "%s", cause);
    return code == OCCONFIG_OK ? code : occ_fail_nomem(write->error);
}

occonfig_code occ_write_patch(const occonfig_value **root, occ_write *write, occ_native_type type)
{
    const occ_request *request = write->request;
    const char *fault;

    if (request->patch_type == OCCONFIG_PATCH_JSON)
        return patch_with_json(root, write);
    if (!occ_is(request->body, OCCONFIG_TYPE_MAP))
        return occ_write_refuse(write, 400, "BadRequest", "a merge patch must be a map");
    if (request->patch_type == OCCONFIG_PATCH_MERGE)
        return occ_value_patch(root, write->graft.arena, *root, request->body, write->error);
    *root = occ_native_patch(&fault, &write->graft, type, *root, request->body);
    return fault ? occ_write_refuse(write, 500, NULL, "the strategic merge patch is malformed: %s",
                                    fault)
                 : OCCONFIG_OK;
}

static occonfig_code refuse_apply(occ_write *write, const occ_applied *applied)
{
    const occ_apply_fault *first = applied->faults;

    if (applied->status == 400)
        return occ_write_refuse(write, 400, "BadRequest", "%s %s", first->field, first->message);
    if (applied->status == 500)
        return occ_write_refuse(
            write, 500, NULL, "failed to create typed patch object: .%s: %s", first->field,
            occ_streq(first->reason, "UnknownField") ? "field not declared in schema"
                                                     : first->message);
    for (const occ_apply_fault *fault = first; fault < first + applied->fault_count; fault++) {
        occ_add_cause(write, fault->reason, fault->field, fault->message);
        occ_buffer_printf(&write->graft.text, "%s%s: %s", fault == first ? "" : "\n",
                          fault->message, fault->field);
    }
    return occ_write_refuse(write, 409, "Conflict", "Apply failed with %zu conflict%s: %s",
                            applied->fault_count, applied->fault_count == 1 ? "" : "s",
                            occ_graft_text(&write->graft)->string);
}

static occonfig_code apply(occ_write *write)
{
    const occonfig_value *config = write->request->body;
    const occ_writer writer = writer_of(write);
    occ_applied applied;

    if (!occ_streq(occ_string_at(config, "/apiVersion"), write->shelf->api_version) ||
        !occ_streq(occ_string_at(config, "/kind"), write->shelf->kind))
        return occ_write_refuse(write, 400, "BadRequest",
                                "invalid object type: it must be %s in %s", write->shelf->kind,
                                write->shelf->api_version);
    OCC_TRY(occ_apply(&applied, write->graft.arena, &writer, occonfig_object_value(write->old),
                      config, write->error));
    if (!applied.object)
        return refuse_apply(write, &applied);
    OCC_TRY(occ_decode_sent(&applied.object, write));
    OCC_TRY(place(&applied.object, write));
    for (size_t i = 0; i < applied.fault_count; i++)
        occ_add_cause(write, applied.faults[i].reason, applied.faults[i].field,
                      applied.faults[i].message);
    return store(write, applied.object);
}

static occonfig_code replace(occ_write *write)
{
    const occ_request *request = write->request;
    const occonfig_value *root = request->body;

    if (request->verb == OCC_PATCH) {
        root = write->old->root;
        OCC_TRY(occ_write_patch(&root, write, occ_type_of(write->shelf)));
    }
    OCC_TRY(occ_decode_sent(&root, write));
    OCC_TRY(place(&root, write));
    if (request->verb == OCC_CREATE) {
        root = with_metadata(write, root, "deletionTimestamp", NULL);
        root = with_metadata(write, root, "deletionGracePeriodSeconds", NULL);
    }
    if (!write->old && request->verb == OCC_UPDATE && !occ_may_create(write->shelf, request))
        return occ_write_refuse(write, 404, "NotFound", "%s not found", occ_write_subject(write));
    return occ_write_update(write, root);
}

occonfig_code occ_write_object(occ_write *write)
{
    const occ_request *request = write->request;

    if (request->verb == OCC_PATCH && request->patch_type == OCCONFIG_PATCH_STRATEGIC &&
        !write->shelf->native)
        return occ_write_refuse(write, 415, "UnsupportedMediaType",
                                "a custom resource takes no strategic merge patch: send a merge "
                                "patch, a JSON patch or an apply");
    OCC_TRY(check_options(write));
    if (!write->old && request->verb != OCC_UPDATE && !occ_may_create(write->shelf, request))
        return occ_write_refuse(write, 404, "NotFound", "%s not found", occ_write_subject(write));
    OCC_TRY(occ_write_learn_kind(write));
    OCC_TRY(request->verb == OCC_APPLY ? apply(write) : replace(write));
    *write->reply = (occ_reply){.type = OCC_REPLY_ANSWER,
                                .status = write->old ? 200 : 201,
                                .object = occonfig_object_ref(write->stored)};
    return OCCONFIG_OK;
}
