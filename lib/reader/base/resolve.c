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

static bool is_wanted(const occ_wanted *wanted, const char *kind, const char *resource)
{
    return wanted->kind ? occ_streq(kind, wanted->kind) : occ_streq(resource, wanted->resource);
}

const occonfig_resource *occ_recall(const occonfig_reader *reader, const occ_wanted *wanted)
{
    occ_cluster *cluster = reader->cluster;
    const occonfig_resource *found = NULL;

    pthread_mutex_lock(&cluster->lock);
    const occonfig_resource **known = (void *)cluster->discovered.data;
    for (size_t i = 0; !found && i < cluster->discovered.len / sizeof *known; i++)
        if (is_wanted(wanted, known[i]->kind, known[i]->resource) &&
            occ_streq(known[i]->api_version, wanted->api_version))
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

static occonfig_code fail_not_served(const occ_wanted *wanted, occonfig_error **error)
{
    return occ_fail_at(error, OCCONFIG_ENOTSERVED, &(occ_place){.http_status = 404},
                       "the %s %s is not served in %s", wanted->kind ? "kind" : "resource",
                       wanted->kind ? wanted->kind : wanted->resource, wanted->api_version);
}

static occonfig_code pick(const occonfig_resource **resource, const occonfig_object *discovery,
                          const occ_wanted *wanted, occonfig_error **error)
{
    const occonfig_value *entries =
        occonfig_value_get(occonfig_object_value(discovery), "resources");

    OCC_EACH_ITEM (entry, entries) {
        const char *name = occ_string_at(entry, "/name"), *kind = occ_string_at(entry, "/kind");
        bool namespaced = occonfig_value_bool(occonfig_value_get(entry, "namespaced")).value;
        bool is_subresource = name && strchr(name, '/');

        if (name && kind && !is_subresource && is_wanted(wanted, kind, name))
            return resource_new(resource, wanted->api_version, kind, name, namespaced, error);
    }
    return fail_not_served(wanted, error);
}

occonfig_code occ_discover(const occonfig_resource **resource, occonfig_reader *reader,
                           const occ_wanted *wanted, const occ_scope *scope, occonfig_error **error)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyz0123456789-./";
    const char *api_version = wanted->api_version;
    char path[512];
    occ_prepared prepared;
    occ_request request = {
        .verb = OCC_GET, .path = path, .api_version = api_version, .scope = scope};
    occ_reply reply;

    OCC_TRY(occ_request_prepare(&prepared, &request, error));
    int len = snprintf(path, sizeof path, "/api%s/%s", *prepared.group ? "s" : "", api_version);
    if ((size_t)len >= sizeof path || api_version[strspn(api_version, plain)])
        return fail_not_served(wanted, error);
    OCC_TRY(occ_request_send(&reply, reader, &prepared.request, error));

    occonfig_code code = reply.status == 404 ? fail_not_served(wanted, error)
                                             : occ_reply_check(&reply, &prepared.request, error);
    if (code == OCCONFIG_OK)
        code = pick(resource, reply.object, wanted, error);
    if (code == OCCONFIG_OK)
        remember(reader->cluster, *resource);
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

    const occ_wanted wanted = {api_version, .kind = kind};
    *resource = occ_recall(reader, &wanted);
    return *resource ? OCCONFIG_OK : occ_discover(resource, reader, &wanted, NULL, error);
}
