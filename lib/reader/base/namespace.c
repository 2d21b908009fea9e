/* A request for a name with no namespace goes to the reader's, if its resource has namespaces. */
#include <occonfig/kind.h>

#include "base/error.h"
#include "reader/base/reader.h"

static bool needs_scope(const occ_request *request)
{
    return request->name && !request->namespace_ && !request->scope_known;
}

static const occonfig_kind *built_in(const occ_request *request)
{
    for (size_t i = 0; occ_streq(request->group, OCCONFIG_GROUP) && i < occonfig_kind_count(); i++)
        if (occ_streq(occonfig_kind_at(i)->plural, request->resource))
            return occonfig_kind_at(i);
    return NULL;
}

static void set_scope(occ_request *request, const occonfig_reader *reader, bool namespaced)
{
    request->scope_known = true;
    if (namespaced)
        request->namespace_ = reader->cluster->namespace_;
}

occonfig_code occ_request_default_namespace(occ_request *request, occonfig_reader *reader,
                                            bool may_ask, occonfig_error **error)
{
    if (!needs_scope(request))
        return OCCONFIG_OK;
    const occonfig_kind *kind = built_in(request);
    if (kind) {
        set_scope(request, reader, kind->namespaced);
        return OCCONFIG_OK;
    }

    const occonfig_resource *resource;
    const occ_wanted wanted = {request->api_version, .resource = request->resource};
    if (!(resource = occ_recall(reader, &wanted)) && may_ask &&
        occ_discover(&resource, reader, &wanted, request->scope, NULL) == OCCONFIG_ENOMEM)
        return occ_fail_nomem(error);

    /* If discovery cannot tell, the request's own answer says what is wrong. */
    if (resource)
        set_scope(request, reader, resource->namespaced);
    occonfig_resource_free(resource);
    return OCCONFIG_OK;
}
