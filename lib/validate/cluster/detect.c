/* Which built-in schema is a cluster's. */
#include <occonfig/reader.h>
#include <occonfig/schema.h>

#include "schema/builtin/builtin.h"

/* `*object` is NULL if it is not there. */
static occonfig_code read_singleton(const occonfig_object **object, occonfig_reader *reader,
                                    const char *name, occonfig_error **error)
{
    const occonfig_kind *kind = occonfig_kind_find(name);
    occonfig_error *fault = NULL;
    occonfig_code code = occonfig_reader_get(object, reader, kind->api_version, kind->plural,
                                             kind->singleton, NULL, &fault);
    bool is_absent = code == OCCONFIG_ENOTFOUND || code == OCCONFIG_ENOTSERVED;
    return occ_error_hand_over(error, is_absent ? OCCONFIG_OK : code, fault);
}

static occonfig_code detect_release(const char **release, const occonfig_value *cluster_version,
                                    occonfig_error **error)
{
    /* The API server and its CRDs are among the first things that an upgrade replaces. */
    const char *version = occ_string_at(cluster_version, "/status/desired/version");
    occ_variant variant;
    if (occ_is_empty(version))
        version = occ_string_at(cluster_version, "/status/history/0/version");
    if (occ_is_empty(version))
        return OCCONFIG_OK;

    occonfig_code code = occ_variant_find(&variant, version, NULL, NULL, error);
    if (code != OCCONFIG_OK)
        return occ_error_wrap(error, code, OCCONFIG_EUNSUPPORTED,
                              "the cluster's release is not built in");
    *release = occonfig_releases()->items[variant.release];
    return OCCONFIG_OK;
}

static occonfig_code detect_feature_set(const char **feature_set,
                                        const occonfig_value *feature_gate, occonfig_error **error)
{
    const occonfig_strings *known = occonfig_feature_sets();
    const char *name = occ_string_at(feature_gate, "/spec/featureSet");
    if (!feature_gate)
        return OCCONFIG_OK;
    if (occ_is_empty(name) || occ_streq(name, "LatencySensitive")) /* which has Default's CRDs */
        name = known->items[0];
    for (size_t i = 0; i < known->len; i++) {
        if (occ_streq(name, known->items[i])) {
            *feature_set = known->items[i];
            return OCCONFIG_OK;
        }
    }
    return occ_fail(error, OCCONFIG_EUNSUPPORTED,
                    "the cluster's feature set, \"%.80s\", is not built in", name);
}

static occonfig_code detect_profile(const char **profile, const occonfig_value *infrastructure,
                                    occonfig_error **error)
{
    (void)error;
    const char *topology = occ_string_at(infrastructure, "/status/controlPlaneTopology");
    if (infrastructure)
        *profile = occ_streq(topology, "External") ? "Hypershift" : "SelfManagedHA";
    return OCCONFIG_OK;
}

typedef occonfig_code detector(const char **name, const occonfig_value *object,
                               occonfig_error **error);

static occonfig_code detect(const char **name, occonfig_reader *reader, const char *kind,
                            detector *read_name, occonfig_error **error)
{
    const occonfig_object *object;
    if (*name)
        return OCCONFIG_OK;
    OCC_TRY(read_singleton(&object, reader, kind, error));
    occonfig_code code = read_name(name, occonfig_object_value(object), error);
    occonfig_object_unref(object);
    return code;
}

occonfig_code occonfig_schema_options_detect(occonfig_schema_options *options,
                                             occonfig_reader *reader, occonfig_error **error)
{
    occonfig_schema_options found;
    OCC_REQUIRE(options, error);
    OCC_REQUIRE(reader, error);
    OCC_TRY(occ_options_read(&found, sizeof found, options, error));
    OCC_TRY(detect(&found.release, reader, "ClusterVersion", detect_release, error));
    OCC_TRY(detect(&found.feature_set, reader, "FeatureGate", detect_feature_set, error));
    OCC_TRY(detect(&found.profile, reader, "Infrastructure", detect_profile, error));
    memcpy(options, &found, options->size < sizeof found ? options->size : sizeof found);
    return OCCONFIG_OK;
}
