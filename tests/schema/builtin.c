/* The CRDs, hints and tables of each variant. */
#include "schema/builtin/builtin.h"
#include "schema/builtin/tables.h"

#include "test.h"

static occ_variant variant_of(const char *release, const char *feature_set, const char *profile)
{
    occ_variant variant;
    ASSERT_OK(occ_variant_find(&variant, release, feature_set, profile, &test_error));
    return variant;
}

static void release_shared(void *shared)
{
    occ_shared_unref(shared);
}

static occ_arena *new_arena(void)
{
    return occ_shared_arena(test_defer(release_shared, occ_shared_new(0)));
}

static const occonfig_value *crd_of(const char *kind, occ_variant variant)
{
    const occonfig_value *crd;
    ASSERT_OK(occ_builtin_crd(&crd, new_arena(), occonfig_kind_find(kind), variant, &test_error));
    return crd;
}

TEST(a_crd_is_whole)
{
    ASSERT_VALUE(crd_of("project", variant_of("4.16", NULL, NULL)),
                 "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,"
                 " metadata: {name: projects.config.openshift.io},"
                 " spec: {group: config.openshift.io, scope: Cluster,"
                 " names: {kind: Project, listKind: ProjectList, plural: projects,"
                 " singular: project},"
                 " versions: [{name: v1, served: true, storage: true, subresources: {status: {}},"
                 " schema: {openAPIV3Schema: {type: object, required: [spec], properties: {"
                 " apiVersion: {type: string}, kind: {type: string}, metadata: {type: object},"
                 " spec: {type: object, properties: {projectRequestMessage: {type: string},"
                 " projectRequestTemplate: {type: object, properties: {name: {type: string}}}}},"
                 " status: {type: object}}}}}]}}");
}

TEST(a_crd_has_the_facts_of_its_variant)
{
    const char *subnets = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/"
                          "platformSpec/properties/nutanix/properties/failureDomains/items/"
                          "properties/subnets";
    const occonfig_value *plain =
        occonfig_value_find(crd_of("infrastructure", variant_of("4.18", NULL, NULL)), subnets);
    const occonfig_value *preview = occonfig_value_find(
        crd_of("infrastructure", variant_of("4.18", "TechPreviewNoUpgrade", NULL)), subnets);
    ASSERT_VALUE(occonfig_value_get(plain, "maxItems"), "1");
    ASSERT_VALUE(occonfig_value_get(preview, "maxItems"), "32");
    ck_assert_ptr_null(occonfig_value_get(plain, "x-kubernetes-validations"));
    ASSERT_CONTAINS(occ_string_at(preview, "/x-kubernetes-validations/0/rule"), "self");

    const occonfig_value *renamed =
        crd_of("clustermonitoring", variant_of("4.19", "DevPreviewNoUpgrade", NULL));
    ck_assert_str_eq(occ_string_at(renamed, "/spec/names/plural"), "clustermonitoring");
}

TEST(a_kind_that_is_not_served_says_where_it_is)
{
    const occonfig_value *crd;
    const occonfig_kind *alpha = occonfig_kind_find("imagepolicy")->next_version;
    ASSERT_FAILS(
        occ_builtin_crd(&crd, new_arena(), alpha, variant_of("5.0", NULL, NULL), &test_error),
        OCCONFIG_ENOTSERVED, "v1alpha1 was last in release 4.21");
}

static const struct {
    const char *kind, *path, *value, *release, *feature_set, *profile, *hint;
} hints[] = {
    {"proxy", "spec.noProxy", NULL, "4.16", .hint = ""},
    {"proxy", "spec.nothing", NULL, "4.16", .hint = ""},
    {"infrastructure", "spec.platformSpec.ibmcloud.serviceEndpoints[3].url", NULL, "4.19",
     .hint = "needs feature set TechPreviewNoUpgrade"},
    {"infrastructure", "spec.controlPlaneTopology", NULL, "5.0", "DevPreviewNoUpgrade",
     "Hypershift", "needs feature set CustomNoUpgrade"},
    {"imagepolicy", "", NULL, "4.16", .hint = "needs release 4.20"},
    {"imagepolicy", "spec.policy.rootOfTrust.pki", NULL, "4.20",
     .hint = "needs release 4.21, or feature set TechPreviewNoUpgrade"},
    {"clusterversion", "spec.capabilities.baselineCapabilitySet", "v4.18", "4.16",
     .hint = "needs release 4.18"},
    {"clusterversion", "spec.capabilities.baselineCapabilitySet", "v3", "4.16", .hint = ""},
};

TEST_EACH(a_hint_says_what_a_field_or_value_needs, hints)
{
    const occonfig_value *facts =
        occ_builtin_facts(new_arena(), occonfig_kind_find(hints[_i].kind));
    occ_variant variant = variant_of(hints[_i].release, hints[_i].feature_set, hints[_i].profile);
    occ_buffer out = {0};
    bool added = hints[_i].value ? occ_builtin_enum_hint(&out, facts, hints[_i].path,
                                                         test_value(hints[_i].value), variant)
                                 : occ_builtin_hint(&out, facts, hints[_i].path, variant);
    ck_assert_str_eq(occ_buffer_text(&out), hints[_i].hint);
    ck_assert(added == (out.len > 0));
    occ_buffer_free(&out);
}

TEST(each_release_has_its_own_tables)
{
    const occ_release_tables *old = &occ_tables[variant_of("4.16", NULL, NULL).release];
    const occ_release_tables *later = &occ_tables[variant_of("5.0", NULL, NULL).release];
    ck_assert_uint_eq(old->capability_set_count, 8);
    ck_assert_uint_eq(later->capability_set_count, 10);
    ck_assert_str_eq(later->tls_profiles[1].name, "Modern");
    ck_assert_str_eq(later->tls_profiles[1].min_version, "VersionTLS13");
    ck_assert_uint_eq(old->tls_profiles[1].groups->len, 0);
    ck_assert_uint_eq(later->tls_profiles[1].groups->len, 4);
}
