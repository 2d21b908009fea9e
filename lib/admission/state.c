#include "admission/state.h"

#include "formats/semver.h"

bool occ_is_from_release(const occ_variant *variant, int major, int minor)
{
    occ_semver release;

    return !variant || (occ_release_parse(&release, occ_releases.items[variant->release]) &&
                        occ_release_at_least(&release, major, minor));
}

bool occ_has_feature_set(const occ_review *review, const char *name)
{
    return review->variant && occ_streq(occ_feature_sets.items[review->variant->feature_set], name);
}

size_t occ_neighbour_count(const occ_review *review)
{
    return (review->state ? review->state->len : 0) +
           (review->siblings ? review->siblings->len : 0);
}

const occonfig_object *occ_neighbour_at(const occ_review *review, size_t index)
{
    size_t held = review->state ? review->state->len : 0;

    if (index < held)
        return review->state->items[index];
    index -= held;
    return review->siblings && index < review->siblings->len ? review->siblings->items[index]
                                                             : NULL;
}

bool occ_is_kind(const occonfig_object *object, const char *api_version, const char *kind)
{
    return occ_streq(occonfig_object_kind(object), kind) &&
           occ_streq(occonfig_object_api_version(object), api_version);
}

const occonfig_value *occ_setting(const occ_review *review, const char *kind, const char *pointer)
{
    const char *name = occonfig_kind_get(OCC_CONFIG_V1, kind)->singleton;
    const occonfig_value *found = NULL;
    const occonfig_object *object;

    for (size_t i = 0; (object = occ_neighbour_at(review, i)); i++) {
        if (!occ_is_kind(object, OCC_CONFIG_V1, kind) ||
            !occ_streq(occonfig_object_name(object), name))
            continue;
        const occonfig_value *value = occonfig_value_find(occonfig_object_value(object), pointer);
        found = occ_is_nothing(value) ? found : value;
    }
    return occ_is_placeholder(review, found) ? NULL : found;
}

occonfig_bool occ_gate_state(const occ_review *review, const char *gate)
{
    const occonfig_value *versions = occ_setting(review, "FeatureGate", "/status/featureGates");

    OCC_EACH_ITEM (version, versions) {
        const occonfig_value *enabled = occonfig_value_get(version, "enabled");
        OCC_EACH_ITEM (item, enabled) {
            if (occ_streq(occ_string_at(item, "/name"), gate))
                return (occonfig_bool)OCCONFIG_BOOL(true);
        }
    }
    return (occonfig_bool){.present = occonfig_value_len(versions) > 0};
}
