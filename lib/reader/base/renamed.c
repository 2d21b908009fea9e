/* Resources that an older release served under another name. */
#include <stdio.h>

#include "reader/base/reader.h"
#include "schema/builtin/builtin.h"

static bool lists(const occonfig_object *discovery, const char *resource)
{
    const occonfig_value *entries =
        occonfig_value_get(occonfig_object_value(discovery), "resources");

    OCC_EACH_ITEM (entry, entries)
        if (occ_streq(occ_string_at(entry, "/name"), resource))
            return true;
    return false;
}

/* Discovery is asked each time, since an upgrade changes its answer. Trying one name and then the
 * other would not do: a user who may read only the former is refused the first with a 403. */
occonfig_code occ_request_served_name(occ_request *subject, occonfig_reader *reader,
                                      occonfig_error **error)
{
    const char **resource = &subject->resource;
    const occ_rename *rename =
        occ_streq(subject->group, OCCONFIG_GROUP) ? occ_rename_of(*resource) : NULL;
    if (!rename)
        return OCCONFIG_OK;

    char path[128];
    occ_reply reply;
    snprintf(path, sizeof path, "/apis/%s", rename->kind->api_version);
    occ_request request = {
        .verb = OCC_GET, .path = path, .group = "", .version = "", .scope = subject->scope};
    OCC_TRY(occ_request_send(&reply, reader, &request, error));

    if (!lists(reply.object, *resource) && lists(reply.object, rename->former_plural))
        *resource = rename->former_plural;
    occonfig_object_unref(reply.object);
    return OCCONFIG_OK;
}

occonfig_code occ_reader_served_name(const char **resource, occonfig_reader *reader,
                                     const char *group, occonfig_error **error)
{
    occ_request subject = {.group = group, .resource = *resource};

    OCC_TRY(occ_request_served_name(&subject, reader, error));
    *resource = subject.resource;
    return OCCONFIG_OK;
}
