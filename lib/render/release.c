/* Whose installer to follow, and what the schema of its release has. */
#include <occonfig/kind.h>

#include "helper/cursor.h"
#include "render/platform.h"
#include "schema/model/schema.h"

occonfig_code occ_install_choose_release(occ_install *install, occonfig_error **error)
{
    const occonfig_strings *known = occonfig_releases();
    const char *text = install->options.release;
    occ_variant variant;
    occ_semver oldest;

    if (!text)
        text = known->items[known->len - 1];
    if (!occ_release_parse(&install->release, text))
        return occ_fail(error, OCCONFIG_EARGUMENT, OCC_NOT_RELEASE, text);

    install->predates_schemas = occ_release_parse(&oldest, known->items[0]) &&
                                install->release.major == oldest.major &&
                                install->release.minor < oldest.minor;
    OCC_TRY(occ_variant_find(&variant, install->predates_schemas ? known->items[0] : text, NULL,
                             NULL, error));
    install->schema_release = variant.release;
    return OCCONFIG_OK;
}

occonfig_code occ_install_open_schema(occ_install *install, occonfig_error **error)
{
    occonfig_schema_options options = {sizeof options,
                                       occonfig_releases()->items[install->schema_release],
                                       occ_install_feature_set(install)};
    const occ_model *model;

    if (install->predates_schemas)
        occ_input_report(occ_install_nowhere(install, "release"), OCC_WORTH_A_NOTE,
                         "the objects may have fields that came with a later release, up to %s",
                         options.release);
    OCC_TRY(occonfig_schema_builtin(&install->schema, &options, error));
    OCC_TRY(occ_schema_find(&model, install->schema, OCC_CONFIG_V1, "Infrastructure", error));
    install->infrastructure = model ? model->root : NULL;
    return OCCONFIG_OK;
}

bool occ_install_status_has(const occ_install *install, const char *field)
{
    const char *const path[] = {"status", "platformStatus", install->platform->member, field};
    const occ_node *node = install->infrastructure;

    for (size_t i = 0; node && i < OCC_COUNT(path); i++)
        node = occ_node_property(node, path[i], strlen(path[i]));
    return node || install->purpose == OCC_FOR_CLUSTER;
}

bool occ_install_status_needs(occ_install *install, const char *field, occ_input origin)
{
    if (occ_install_status_has(install, field))
        return true;
    occ_input_report(
        origin, OCC_REFUSED_NOW, "release %d.%d does not have this in the feature set %s",
        (int)install->release.major, (int)install->release.minor, occ_install_feature_set(install));
    return false;
}
