/* From a kind to its resource. */
#include <stdio.h>

#include <occonfig/kind.h>

#include "reader/base/reader.h"
#include "value/builder.h"

static occonfig_code resource_new(const occonfig_resource **result, const char *api_version,
                                  const char *kind, const char *name, bool namespaced,
                                  occonfig_error **error)
{
    occonfig_resource *resource = occ_shared_new(sizeof *resource);
    if (!resource)
        return occ_fail_nomem(error);

    occ_builder builder = {.arena = occ_shared_arena(resource)};
    occ_open_map(&builder, NULL);
    occ_put_string(&builder, "apiVersion", api_version);
    occ_put_string(&builder, "kind", kind);
    occ_put_string(&builder, "resource", name);
    occ_put_bool(&builder, "namespaced", namespaced);
    occ_close(&builder);

    occonfig_code code = occ_builder_finish(&resource->raw, &builder, error);
    if (code != OCCONFIG_OK) {
        occ_shared_unref(resource);
        return code;
    }
    resource->api_version = occ_string_at(resource->raw, "/apiVersion");
    resource->kind = occ_string_at(resource->raw, "/kind");
    resource->resource = occ_string_at(resource->raw, "/resource");
    resource->namespaced = namespaced;
    *result = resource;
    return OCCONFIG_OK;
}

void occonfig_resource_free(const occonfig_resource *resource)
{
    if (resource)
        occ_shared_unref(resource);
}

/* A new reference to an earlier answer, or NULL. */
static const occonfig_resource *recall(occ_cluster *cluster, const char *api_version,
                                       const char *kind)
{
    const occonfig_resource *found = NULL;

    pthread_mutex_lock(&cluster->lock);
    const occonfig_resource **known = (void *)cluster->discovered.data;
    for (size_t i = 0; !found && i < cluster->discovered.len / sizeof *known; i++)
        if (occ_streq(known[i]->kind, kind) && occ_streq(known[i]->api_version, api_version))
            found = known[i];
    pthread_mutex_unlock(&cluster->lock);

    if (found)
        occ_shared_ref(found);
    return found;
}

/* With no memory for it, the answer is just asked for again. */
static void remember(occ_cluster *cluster, const occonfig_resource *resource)
{
    pthread_mutex_lock(&cluster->lock);
    if (occ_buffer_reserve(&cluster->discovered, sizeof resource)) {
        occ_buffer_add(&cluster->discovered, &resource, sizeof resource);
        occ_shared_ref(resource);
    }
    pthread_mutex_unlock(&cluster->lock);
}

static occonfig_code fail_not_served(const char *api_version, const char *kind,
                                     occonfig_error **error)
{
    return occ_fail_at(error, OCCONFIG_ENOTSERVED, &(occ_place){.http_status = 404},
                       "the kind %s is not served in %s", kind, api_version);
}

static occonfig_code pick(const occonfig_resource **resource, const occonfig_object *discovery,
                          const char *api_version, const char *kind, occonfig_error **error)
{
    const occonfig_value *entries =
        occonfig_value_get(occonfig_object_value(discovery), "resources");

    OCC_EACH_ITEM (entry, entries) {
        const char *name = occ_string_at(entry, "/name");
        bool namespaced = occonfig_value_bool(occonfig_value_get(entry, "namespaced")).value;
        bool is_subresource = name && strchr(name, '/');

        if (name && !is_subresource && occ_streq(occ_string_at(entry, "/kind"), kind))
            return resource_new(resource, api_version, kind, name, namespaced, error);
    }
    return fail_not_served(api_version, kind, error);
}

static occonfig_code discover(const occonfig_resource **resource, occonfig_reader *reader,
                              const char *api_version, const char *kind, occonfig_error **error)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyz0123456789-./";
    char path[512];
    occ_prepared prepared;
    occ_request request = {.verb = OCC_GET, .path = path, .api_version = api_version};
    occ_reply reply;

    OCC_TRY(occ_request_prepare(&prepared, &request, error));
    int len = snprintf(path, sizeof path, "/api%s/%s", *prepared.group ? "s" : "", api_version);
    if ((size_t)len >= sizeof path || api_version[strspn(api_version, plain)])
        return fail_not_served(api_version, kind, error);
    OCC_TRY(occ_request_send(&reply, reader, &prepared.request, error));

    occonfig_code code = reply.status == 404 ? fail_not_served(api_version, kind, error)
                                             : occ_reply_check(&reply, &prepared.request, error);
    if (code == OCCONFIG_OK)
        code = pick(resource, reply.object, api_version, kind, error);
    occonfig_object_unref(reply.object);
    return code;
}

occonfig_code occonfig_reader_resolve(const occonfig_resource **resource, occonfig_reader *reader,
                                      const char *api_version, const char *kind,
                                      occonfig_error **error)
{
    OCC_RESULT(resource, error);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(api_version, error);
    OCC_REQUIRE(kind, error);

    const occonfig_kind *known = occonfig_kind_get(api_version, kind);
    if (known) {
        const char *name = known->plural;
        OCC_TRY(occ_reader_served_name(&name, reader, OCCONFIG_GROUP, error));
        return resource_new(resource, api_version, kind, name, known->namespaced, error);
    }

    *resource = recall(reader->cluster, api_version, kind);
    if (!*resource) {
        OCC_TRY(discover(resource, reader, api_version, kind, error));
        remember(reader->cluster, *resource);
    }
    return OCCONFIG_OK;
}
