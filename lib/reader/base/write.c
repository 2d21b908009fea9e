#include "object/object.h"
#include "reader/base/reader.h"
#include "value/patch.h"

enum {
    MAX_CONFLICTS = 20,
    FIRST_CONFLICT_PAUSE_MS = 4,
    LONGEST_CONFLICT_PAUSE_MS = 250,
};

static void clear(const occonfig_object **stored)
{
    if (stored)
        *stored = NULL;
}

/* Sends `object` to where its own apiVersion, kind and metadata say that it belongs. */
static occonfig_code write_object(const occonfig_object **stored, occonfig_reader *reader,
                                  occ_request request, const occonfig_object *object,
                                  const occonfig_request_options *options, occonfig_error **error)
{
    const char *name = occonfig_object_name(object), *own = occonfig_object_namespace(object);
    const occonfig_resource *resource;

    if (!object->api_version || !object->kind)
        return occ_fail(error, OCCONFIG_EARGUMENT, "the object has no apiVersion or no kind");
    if (request.verb != OCC_CREATE && occ_is_empty(name))
        return occ_fail(error, OCCONFIG_EARGUMENT, "the %s has no metadata.name", object->kind);
    OCC_TRY(occ_request_set_options(&request, options, error));
    OCC_TRY(occonfig_reader_resolve(&resource, reader, object->api_version, object->kind, error));

    request.api_version = resource->api_version;
    request.resource = resource->resource;
    request.name = request.verb == OCC_CREATE ? NULL : name;
    request.body = object->root;
    request.scope_known = true;
    if (!resource->namespaced)
        request.namespace_ = NULL;
    else if (!occ_is_empty(own))
        request.namespace_ = own;
    else if (!request.namespace_)
        request.namespace_ = reader->cluster->namespace_;

    occonfig_code code = occ_reader_call(stored, reader, &request, error);
    occonfig_resource_free(resource);
    return code;
}

occonfig_code occonfig_reader_create(const occonfig_object **stored, occonfig_reader *reader,
                                     const occonfig_object *object,
                                     const occonfig_request_options *options,
                                     occonfig_error **error)
{
    clear(stored);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(object, error);
    return write_object(stored, reader, (occ_request){.verb = OCC_CREATE}, object, options, error);
}

occonfig_code occonfig_reader_update(const occonfig_object **stored, occonfig_reader *reader,
                                     const occonfig_object *object,
                                     const occonfig_request_options *options,
                                     occonfig_error **error)
{
    clear(stored);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(object, error);
    return write_object(stored, reader, (occ_request){.verb = OCC_UPDATE}, object, options, error);
}

occonfig_code occonfig_reader_update_status(const occonfig_object **stored, occonfig_reader *reader,
                                            const occonfig_object *object,
                                            const occonfig_request_options *options,
                                            occonfig_error **error)
{
    occ_request request = {.verb = OCC_UPDATE, .subresource = "status"};

    clear(stored);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(object, error);
    return write_object(stored, reader, request, object, options, error);
}

occonfig_code occonfig_reader_apply(const occonfig_object **stored, occonfig_reader *reader,
                                    const occonfig_object *object,
                                    const occonfig_request_options *options, occonfig_error **error)
{
    clear(stored);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(object, error);
    return write_object(stored, reader, (occ_request){.verb = OCC_APPLY}, object, options, error);
}

occonfig_code occonfig_reader_patch(const occonfig_object **stored, occonfig_reader *reader,
                                    const char *api_version, const char *resource, const char *name,
                                    const occonfig_object *patch,
                                    const occonfig_request_options *options, occonfig_error **error)
{
    clear(stored);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(api_version, error);
    OCC_REQUIRE(resource, error);
    OCC_REQUIRE(name, error);
    OCC_REQUIRE(patch, error);

    occ_request request = {.verb = OCC_PATCH,
                           .api_version = api_version,
                           .resource = resource,
                           .name = name,
                           .body = patch->root};
    OCC_TRY(occ_request_set_options(&request, options, error));
    if (request.patch_type == OCCONFIG_PATCH_JSON && !occ_is(patch->root, OCCONFIG_TYPE_LIST))
        return occ_fail(error, OCCONFIG_EARGUMENT, "a JSON patch must be a list of operations");
    return occ_reader_call(stored, reader, &request, error);
}

occonfig_code occonfig_reader_post(const occonfig_object **answer, occonfig_reader *reader,
                                   const char *api_version, const char *resource, const char *name,
                                   const char *subresource, const occonfig_object *body,
                                   const occonfig_request_options *options, occonfig_error **error)
{
    clear(answer);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(api_version, error);
    OCC_REQUIRE(resource, error);
    OCC_REQUIRE(name, error);
    OCC_REQUIRE(subresource, error);
    OCC_REQUIRE(body, error);
    if (!*subresource)
        return occ_fail(error, OCCONFIG_EARGUMENT, "the subresource is empty");

    occ_request request = {.verb = OCC_CREATE,
                           .api_version = api_version,
                           .resource = resource,
                           .name = name,
                           .subresource = subresource,
                           .body = body->root};
    OCC_TRY(occ_request_set_options(&request, options, error));
    if (!occ_is_empty(occonfig_object_namespace(body)))
        request.namespace_ = occonfig_object_namespace(body);
    return occ_reader_call(answer, reader, &request, error);
}

/* Leaves `*body` NULL for a plain delete. A server that gets a body ignores the query, so the body
 * must ask for the dry run too. An empty precondition is sent, and fails. */
static occonfig_code make_delete_options(const occonfig_value **body, occ_arena *arena,
                                         const occonfig_request_options *options,
                                         occonfig_error **error)
{
    static const char policies[][11] = {"Background", "Foreground", "Orphan"};
    occ_builder builder = {.arena = arena};
    occonfig_request_options given;

    OCC_TRY(occ_options_read(&given, sizeof given, options, error));
    if (!given.if_uid && !given.if_resource_version && !given.propagation)
        return OCCONFIG_OK;
    occ_open_map(&builder, NULL);
    occ_put_string(&builder, "apiVersion", "v1");
    occ_put_string(&builder, "kind", "DeleteOptions");
    occ_put_string(&builder, "propagationPolicy", policies[given.propagation]);
    occ_open_map(&builder, "preconditions");
    occ_put_string(&builder, "uid", given.if_uid);
    occ_put_string(&builder, "resourceVersion", given.if_resource_version);
    occ_close(&builder);
    if (given.dry_run)
        occ_put_strings(&builder, "dryRun", &(occonfig_strings){1, (const char *[]){"All"}});
    occ_close(&builder);
    return occ_builder_finish(body, &builder, error);
}

occonfig_code occonfig_reader_delete(occonfig_reader *reader, const char *api_version,
                                     const char *resource, const char *name,
                                     const occonfig_request_options *options,
                                     occonfig_error **error)
{
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(api_version, error);
    OCC_REQUIRE(resource, error);
    OCC_REQUIRE(name, error);

    occ_request request = {
        .verb = OCC_DELETE, .api_version = api_version, .resource = resource, .name = name};
    OCC_TRY(occ_request_set_options(&request, options, error));

    occ_arena arena = {0};
    occonfig_code code = make_delete_options(&request.body, &arena, options, error);
    if (code == OCCONFIG_OK)
        code = occ_reader_call(NULL, reader, &request, error);
    occ_arena_free(&arena);
    return code;
}

typedef struct modification {
    occonfig_reader *reader;
    occ_request update;
    occonfig_modify_fn edit;
    void *data;
    bool overtaken; /* someone else wrote between the read and the update */
} modification;

/* The update carries the version that was read, whatever the edit did to it: without one, the
 * server would overwrite other people's changes. */
static occonfig_code store_edit(const occonfig_object **stored, modification *job,
                                const occonfig_object *current, const occonfig_object *changed,
                                occonfig_error **error)
{
    static const char pointer[] = "/metadata/resourceVersion";
    const occonfig_value *version = occonfig_value_find(current->root, pointer);
    occ_request update = job->update;
    occ_arena arena = {0};
    occonfig_code code = OCCONFIG_OK;

    update.body = changed->root;
    if (version && !occonfig_value_equal(version, occonfig_value_find(changed->root, pointer)))
        code = occ_value_set(&update.body, &arena, changed->root, pointer, version, error);
    if (code == OCCONFIG_OK)
        code = occ_reader_call(stored, job->reader, &update, error);
    job->overtaken = code == OCCONFIG_ECONFLICT;
    occ_arena_free(&arena);
    return code;
}

static occonfig_code modify_once(const occonfig_object **stored, modification *job,
                                 occonfig_error **error)
{
    const occonfig_object *current, *changed = NULL;
    occ_request get = {.verb = OCC_GET,
                       .api_version = job->update.api_version,
                       .resource = job->update.resource,
                       .namespace_ = job->update.namespace_,
                       .name = job->update.name};

    /* A status is read with its object, so the caller needs no right to get it. */
    if (!occ_streq(job->update.subresource, "status"))
        get.subresource = job->update.subresource;
    job->overtaken = false;
    OCC_TRY(occ_reader_call(&current, job->reader, &get, error));

    occonfig_code code = job->edit(&changed, current, job->data, error);
    if (code == OCCONFIG_OK && changed && !occonfig_object_equal(changed, current))
        code = store_edit(stored, job, current, changed, error);
    else if (code == OCCONFIG_OK && stored)
        *stored = occonfig_object_ref(current);
    occonfig_object_unref(changed);
    occonfig_object_unref(current);
    return code;
}

static occonfig_code modify_until_stored(const occonfig_object **stored, modification *job,
                                         occonfig_error **error)
{
    for (unsigned conflicts = 0;; conflicts++) {
        occonfig_error *failure = NULL;
        occonfig_code code = modify_once(stored, job, &failure);

        if (!job->overtaken || conflicts == MAX_CONFLICTS) {
            if (code != OCCONFIG_OK && !failure)
                return occ_fail(error, code, "the edit of \"%s\" failed", job->update.name);
            if (code != OCCONFIG_OK && error)
                *error = failure;
            else
                occonfig_error_free(failure);
            return code;
        }
        occonfig_error_free(failure);
        int64_t pause =
            occ_backoff_ms(conflicts, FIRST_CONFLICT_PAUSE_MS, LONGEST_CONFLICT_PAUSE_MS);
        OCC_TRY(occonfig_reader_sleep(job->reader, pause, error));
    }
}

occonfig_code occonfig_reader_modify(const occonfig_object **stored, occonfig_reader *reader,
                                     const char *api_version, const char *resource,
                                     const char *name, occonfig_modify_fn modify, void *data,
                                     const occonfig_request_options *options,
                                     occonfig_error **error)
{
    clear(stored);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(api_version, error);
    OCC_REQUIRE(resource, error);
    OCC_REQUIRE(name, error);
    OCC_REQUIRE(modify, error);

    modification job = {
        .reader = reader,
        .update = {.verb = OCC_UPDATE,
                   .api_version = api_version,
                   .resource = resource,
                   .name = name},
        .edit = modify,
        .data = data,
    };
    OCC_TRY(occ_request_set_options(&job.update, options, error));
    return modify_until_stored(stored, &job, error);
}
