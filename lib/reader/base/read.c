#include "base/error.h"
#include "reader/base/pages.h"

occonfig_code occonfig_reader_get(const occonfig_object **object, occonfig_reader *reader,
                                  const char *api_version, const char *resource, const char *name,
                                  const occonfig_request_options *options, occonfig_error **error)
{
    OCC_RESULT(object, error);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(api_version, error);
    OCC_REQUIRE(resource, error);
    OCC_REQUIRE(name, error);

    occ_request request = {
        .verb = OCC_GET, .api_version = api_version, .resource = resource, .name = name};
    OCC_TRY(occ_request_set_options(&request, options, error));
    return occ_reader_call(object, reader, &request, error);
}

occonfig_code occonfig_reader_list(const occonfig_object **list, occonfig_reader *reader,
                                   const char *api_version, const char *resource,
                                   const occonfig_request_options *options, occonfig_error **error)
{
    OCC_RESULT(list, error);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(api_version, error);
    OCC_REQUIRE(resource, error);

    occ_request request = {.verb = OCC_LIST, .api_version = api_version, .resource = resource};
    occ_prepared prepared;
    OCC_TRY(occ_request_set_options(&request, options, error));
    OCC_TRY(occ_request_prepare(&prepared, &request, error));
    OCC_TRY(occ_request_served_name(&prepared.request, reader, error));

    occ_pages pages = {0};
    occonfig_code code = OCCONFIG_OK;
    while (code == OCCONFIG_OK && !*list) {
        occ_reply reply;
        code = occ_request_send(&reply, reader, &prepared.request, error);
        if (code == OCCONFIG_OK)
            code = occ_pages_add(list, &pages, &prepared.request, &reply, error);
        occonfig_object_unref(reply.object);
    }
    occ_pages_reset(&pages, &prepared.request);
    return code;
}

/* Anything else could change the request line, or the host. */
static bool is_escaped_path(const char *path)
{
    for (const char *byte = path; *byte; byte++)
        if (*byte <= ' ' || *byte > '~' || *byte == '#')
            return false;
    return *path == '/';
}

occonfig_code occonfig_reader_get_path(const occonfig_object **object, occonfig_reader *reader,
                                       const char *path, occonfig_error **error)
{
    OCC_RESULT(object, error);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(path, error);

    if (!is_escaped_path(path))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "\"%s\" is no path: it must start with / and be escaped", path);
    return occ_reader_call(object, reader, &(occ_request){.verb = OCC_GET, .path = path}, error);
}
