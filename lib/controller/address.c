/* Slips in what a loop is told to watch. A loop waits for a resource that is not served yet, so one
 * that never can be is refused at once. */
#include <strings.h>

#include "controller/loop.h"
#include "formats/checks.h"
#include "native/native.h"
#include "object/kinds.h"
#include "reader/store/store.h"

/* The resource of the known kind that `word` names in any way, or NULL. */
static const char *resource_meant(const char *api_version, const char *word)
{
    if (occ_in_group(api_version, OCCONFIG_GROUP)) {
        const occonfig_kind *kind = occonfig_kind_find(word);
        return kind ? kind->plural : NULL;
    }
    for (size_t i = 0; i < occ_native_kind_count; i++) {
        const occ_native_kind *known = &occ_native_kinds[i];

        if (!(known->traits & OCC_KIND_BODY) && occ_streq(known->api_version, api_version) &&
            (strcasecmp(known->kind, word) == 0 || strcasecmp(known->resource, word) == 0 ||
             occ_words_have(known->short_names, word, strlen(word))))
            return known->resource;
    }
    return NULL;
}

occonfig_code occ_check_address(const char *api_version, const char *resource,
                                occonfig_error **error)
{
    const char *meant = resource_meant(api_version, resource);
    const occ_rename *rename = meant ? occ_rename_of(meant) : NULL;
    bool is_core = occ_streq(api_version, "v1");

    if (!is_core && (!strchr(api_version, '/') || occ_in_group(api_version, "core")))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "\"%s\" is no API version: give GROUP/VERSION, or v1 for the core group",
                        api_version);
    if (meant && !occ_streq(meant, resource) &&
        !(rename && occ_streq(rename->former_plural, resource)))
        return occ_fail(error, OCCONFIG_EARGUMENT, "\"%s\" is no resource: did you mean \"%s\"?",
                        resource, meant);
    if (!meant && is_core && occonfig_kind_find(resource))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "\"%s\" is in " OCCONFIG_GROUP ", which the API version must name",
                        resource);
    if (occ_check_dns1123_label(resource, strlen(resource)))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "\"%s\" is no resource: give the kind's plural, in lower case", resource);
    return OCCONFIG_OK;
}
