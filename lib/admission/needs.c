/* The other objects that the checks look up. */
#include "admission/state.h"

typedef enum resource {
    CONFIG_MAPS,
    NODES,
    CLUSTER_VERSION,
    FEATURE_GATE,
    IMAGE,
    INFRASTRUCTURE,
    DIGEST_SETS,
    TAG_SETS,
    SOURCE_POLICIES,
    CLUSTER_POLICIES,
    POLICIES,
} resource;

#define BIT(resource) (1U << (resource))
#define MIRROR_SETS (BIT(DIGEST_SETS) | BIT(TAG_SETS) | BIT(SOURCE_POLICIES))

static const struct {
    char api_version[32], kind[25], plural[29], namespace_name[17], name[8];
} resources[] = {
    [CONFIG_MAPS] = {"v1", "ConfigMap", "configmaps", "openshift-config", ""},
    [NODES] = {"v1", "Node", "nodes", "", ""},
    [CLUSTER_VERSION] = {OCC_CONFIG_V1, "ClusterVersion", "clusterversions", "", "version"},
    [FEATURE_GATE] = {OCC_CONFIG_V1, "FeatureGate", "featuregates", "", "cluster"},
    [IMAGE] = {OCC_CONFIG_V1, "Image", "images", "", "cluster"},
    [INFRASTRUCTURE] = {OCC_CONFIG_V1, "Infrastructure", "infrastructures", "", "cluster"},
    [DIGEST_SETS] = {OCC_CONFIG_V1, "ImageDigestMirrorSet", "imagedigestmirrorsets", "", ""},
    [TAG_SETS] = {OCC_CONFIG_V1, "ImageTagMirrorSet", "imagetagmirrorsets", "", ""},
    [SOURCE_POLICIES] = {"operator.openshift.io/v1alpha1", "ImageContentSourcePolicy",
                         "imagecontentsourcepolicies", "", ""},
    [CLUSTER_POLICIES] = {OCC_CONFIG_V1, "ClusterImagePolicy", "clusterimagepolicies", "", ""},
    [POLICIES] = {OCC_CONFIG_V1, "ImagePolicy", "imagepolicies", "", ""},
};

/* An object of the kind needs the resources if it has something at the pointer. */
static const struct {
    char kind[22], pointer[40];
    unsigned resources;
    occ_judge judge;
} readers[] = {
    {"APIServer", "/spec/servingCerts/namedCertificates/0", BIT(INFRASTRUCTURE),
     OCC_JUDGE_ADMISSION},
    {"Node", "/spec/minimumKubeletVersion", BIT(NODES) | BIT(FEATURE_GATE), OCC_JUDGE_ADMISSION},
    {"Network", "/spec/serviceNetwork/1", BIT(INFRASTRUCTURE) | BIT(FEATURE_GATE),
     OCC_JUDGE_OPERATOR},
    {"Proxy", "/spec/trustedCA/name", BIT(CONFIG_MAPS), OCC_JUDGE_OPERATOR},
    {"Image", "/spec/registrySources",
     MIRROR_SETS | BIT(CLUSTER_VERSION) | BIT(CLUSTER_POLICIES) | BIT(POLICIES),
     OCC_JUDGE_OPERATOR},
    {"ImageDigestMirrorSet", "/spec", MIRROR_SETS | BIT(IMAGE), OCC_JUDGE_OPERATOR},
    {"ImageTagMirrorSet", "/spec", MIRROR_SETS | BIT(IMAGE), OCC_JUDGE_OPERATOR},
    {"ClusterImagePolicy", "/spec", BIT(IMAGE), OCC_JUDGE_OPERATOR},
    {"ImagePolicy", "/spec", BIT(IMAGE), OCC_JUDGE_OPERATOR},
};

static bool has_setting(const occonfig_value *object, const char *pointer)
{
    return occ_is_set(&(occ_spot){.value = occonfig_value_find(object, pointer)});
}

static const char *or_null(const char *text)
{
    return *text ? text : NULL;
}

bool occ_review_needs(occ_state_need *need, const occonfig_value *object, size_t index)
{
    const char *kind = occ_string_at(object, "/kind");
    size_t reader = 0;

    while (reader < OCC_COUNT(readers) && !occ_streq(kind, readers[reader].kind))
        reader++;
    if (reader == OCC_COUNT(readers) || !has_setting(object, readers[reader].pointer) ||
        !occ_starts_with(occ_string_at(object, "/apiVersion"), OCCONFIG_GROUP "/"))
        return false;
    for (size_t i = 0; i < OCC_COUNT(resources); i++) {
        if (!(readers[reader].resources & BIT(i)) || index-- > 0)
            continue;
        *need = (occ_state_need){
            .api_version = resources[i].api_version,
            .kind = resources[i].kind,
            .plural = resources[i].plural,
            .namespace_name = or_null(resources[i].namespace_name),
            .name = or_null(resources[i].name),
            .judge = readers[reader].judge,
        };
        return true;
    }
    return false;
}

bool occ_review_reads(const occonfig_value *object)
{
    const char *kind = occ_string_at(object, "/kind");
    const char *api_version = occ_string_at(object, "/apiVersion");
    const char *home = occ_string_at(object, "/metadata/namespace");

    for (size_t i = 0; i < OCC_COUNT(resources); i++) {
        if (!occ_streq(kind, resources[i].kind) ||
            !occ_starts_with(api_version, resources[i].api_version))
            continue;
        return i != CONFIG_MAPS || occ_is_empty(home) ||
               occ_streq(home, resources[i].namespace_name);
    }
    return false;
}
