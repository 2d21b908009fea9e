/* Finding kinds, and explaining their fields. */
#include <occonfig/kind.h>

#include "test.h"

static const char *const names[][3] = {
    {"co", "ClusterOperator", "v1"},
    {"Infrastructure", "Infrastructure", "v1"},
    {"DNSES", "DNS", "v1"},
    {"image", "Image", "v1"},
    {"networks.config", "Network", "v1"},
    {"network.config.openshift.io", "Network", "v1"},
    {"imagepolicies", "ImagePolicy", "v1"},
    {"imagepolicies.v1alpha1.config.openshift.io", "ImagePolicy", "v1alpha1"},
    {"backup", "Backup", "v1alpha1"},
    {"networks.operator.openshift.io"},
    {"proxies.v2.config.openshift.io"},
    {"proxies.config.openshift.io.example"},
    {"prox"},
    {""},
    {NULL},
};

TEST_EACH(a_kind_is_found_as_kubectl_finds_it, names)
{
    const occonfig_kind *kind = occonfig_kind_find(names[_i][0]);
    ck_assert_pstr_eq(kind ? kind->kind : NULL, names[_i][1]);
    ck_assert_pstr_eq(kind ? kind->version : NULL, names[_i][2]);
}

TEST(every_kind_finds_itself)
{
    ck_assert_uint_ge(occonfig_kind_count(), 33);
    for (size_t i = 0; i < occonfig_kind_count(); i++) {
        const occonfig_kind *kind = occonfig_kind_at(i);
        ck_assert_ptr_eq(occonfig_kind_get(kind->api_version, kind->kind), kind);
        ck_assert_ptr_eq(
            occonfig_kind_find(test_format("%s.%s." OCCONFIG_GROUP, kind->plural, kind->version)),
            kind);
    }
    ck_assert_ptr_null(occonfig_kind_at(occonfig_kind_count()));
    ck_assert_ptr_null(occonfig_kind_get(NULL, "Proxy"));
    ck_assert_ptr_null(occonfig_kind_get(OCCONFIG_GROUP "/v1", NULL));
}

TEST(a_kind_says_how_it_is_served)
{
    const occonfig_kind *version = occonfig_kind_find("clusterversion");
    ck_assert_str_eq(version->singleton, "version");
    ck_assert(version->status_subresource && !version->namespaced && !version->next_version);
    ck_assert_str_eq(version->columns->items[0]->name, "Version");
    ck_assert_str_eq(version->releases->items[0], occonfig_releases()->items[0]);
    ck_assert(occonfig_kind_find("imagepolicy")->namespaced);
    ck_assert_ptr_null(occonfig_kind_find("co")->singleton);

    const occonfig_kind *gather = occonfig_kind_find("insightsdatagather");
    ck_assert_str_eq(gather->next_version->version, "v1alpha2");
    ck_assert_str_eq(gather->next_version->next_version->version, "v1alpha1");
    ck_assert_str_eq(occonfig_feature_sets()->items[0], "Default");
    ck_assert_str_eq(occonfig_profiles()->items[0], "SelfManagedHA");
}

static void release_field(void *field)
{
    occonfig_field_free(field);
}

static const occonfig_field *explain(const char *kind, const char *path,
                                     occonfig_explain_options options)
{
    const occonfig_field *field;
    options.size = sizeof options;
    ASSERT_OK(occonfig_explain(&field, occonfig_kind_find(kind), path, &options, &test_error));
    return test_defer(release_field, (void *)field);
}

#define EXPLAIN(kind, path, ...) explain(kind, path, (occonfig_explain_options){__VA_ARGS__})

static const occonfig_field *child(const occonfig_field *field, const char *name)
{
    for (size_t i = 0; i < field->fields->len; i++)
        if (strcmp(field->fields->items[i]->name, name) == 0)
            return field->fields->items[i];
    return NULL;
}

TEST(a_field_has_its_bounds_and_rules)
{
    const occonfig_field *ips =
        EXPLAIN("infrastructure", "spec.platformSpec.openstack.ingressIPs", 0);
    ck_assert_str_eq(ips->name, "ingressIPs");
    ck_assert_str_eq(ips->type, "[]string");
    ck_assert(!ips->required && !ips->min_size.present && !ips->fields);
    ck_assert_int_eq(ips->max_size.value, 2);
    ck_assert_int_eq(ips->item->max_size.value, 39);
    ck_assert_uint_eq(ips->rules->len, 1);
    ASSERT_VALUE(occonfig_value_get(ips->raw, "maxSize"), "2");

    const occonfig_field *port =
        EXPLAIN("infrastructure", "spec.platformSpec.nutanix.prismElements[0].endpoint.port", 0);
    ck_assert(port->required && port->minimum.value == 1 && port->maximum.value == 65535);
    const occonfig_field *profile = EXPLAIN("apiserver", "spec.audit.profile", 0);
    ASSERT_VALUE(profile->default_value, "Default");
    ck_assert_str_eq(profile->values->items[0], "Default");
}

TEST(a_path_passes_through_lists_maps_and_metadata)
{
    ck_assert_str_eq(EXPLAIN("clusterversion", "status.history.startedTime", 0)->format,
                     "date-time");
    ck_assert_str_eq(EXPLAIN("proxy", "metadata.labels", 0)->type, "map[string]string");
    ck_assert_str_eq(EXPLAIN("build", "spec.buildDefaults.resources.limits.cpu", 0)->type,
                     "int-or-string");
    const occonfig_field *history = EXPLAIN("clusterversion", "status.history", 0);
    ck_assert_str_eq(history->type, "[]object");
    ck_assert_str_eq(child(history, "completionTime")->path, "status.history.completionTime");
    ck_assert(child(history, "completionTime")->nullable);
}

TEST(fields_of_fields_come_on_request)
{
    ck_assert_str_eq(EXPLAIN("proxy", NULL, 0)->name, "Proxy");
    ck_assert_ptr_null(child(EXPLAIN("proxy", "", 0), "spec")->fields);
    const occonfig_field *all = EXPLAIN("proxy", "", .recursive = true);
    ck_assert_str_eq(child(child(child(all, "spec"), "trustedCA"), "name")->type, "string");
    ck_assert_ptr_nonnull(child(child(all, "metadata"), "name"));
}

TEST(options_choose_among_the_releases)
{
    const char *subnets = "spec.platformSpec.nutanix.failureDomains.subnets";
    ck_assert_int_eq(EXPLAIN("infrastructure", subnets, .release = "4.18.3")->max_size.value, 1);
    ck_assert_int_eq(EXPLAIN("infrastructure", subnets, .release = "v4.18",
                             .feature_set = "TechPreviewNoUpgrade", .profile = "Hypershift")
                         ->max_size.value,
                     32);
    const char *parent = "spec.platformSpec.ibmcloud";
    ck_assert_ptr_nonnull(child(EXPLAIN("infrastructure", parent, 0), "serviceEndpoints"));
    ck_assert_ptr_null(
        child(EXPLAIN("infrastructure", parent, .release = "4.16"), "serviceEndpoints"));
}

TEST(availability_names_feature_sets_and_profiles)
{
    ASSERT_CONTAINS(EXPLAIN("proxy", "spec", 0)->availability, "4.16 to ");
    ck_assert_str_eq(EXPLAIN("imagepolicy.v1alpha1.config.openshift.io", "", 0)->availability,
                     "4.16 to 4.19 (TechPreviewNoUpgrade, DevPreviewNoUpgrade, CustomNoUpgrade),"
                     " 4.20 to 4.21");
    ASSERT_CONTAINS(EXPLAIN("infrastructure", "spec.controlPlaneTopology", 0)->availability,
                    "(SelfManagedHA: DevPreviewNoUpgrade, CustomNoUpgrade; Hypershift: Custom");
}

static const struct {
    const char *kind, *path;
    occonfig_explain_options options;
    occonfig_code code;
    const char *message;
} refusals[] = {
    {"proxy", "spec.noproxy.x", {0}, OCCONFIG_EABSENT, "spec.noproxy; did you mean \"noProxy\"?"},
    {"proxy", "spec.noProxy.x", {0}, OCCONFIG_EABSENT, "Proxy has no field spec.noProxy.x"},
    {"proxy", "spec..[", {0}, OCCONFIG_EABSENT, "no field"},
    {"infrastructure",
     "spec.platformSpec.ibmcloud.serviceEndpoints",
     {.release = "4.16"},
     OCCONFIG_EABSENT,
     "needs release 4.19 with feature set TechPreviewNoUpgrade"},
    {"backup", "", {.feature_set = "Default"}, OCCONFIG_ENOTSERVED, "needs feature set Tech"},
    {"proxy",
     "",
     {.release = "4.1"},
     OCCONFIG_EARGUMENT,
     "unknown release \"4.1\": use one of 4.16"},
    {"proxy", "", {.release = "4.160"}, OCCONFIG_EARGUMENT, "unknown release"},
    {"proxy", "", {.profile = "Tiny"}, OCCONFIG_EARGUMENT, "SelfManagedHA, Hypershift"},
    {"proxy", "", {.release = "4.16", .feature_set = "OKD"}, OCCONFIG_EARGUMENT, "no feature set"},
    {"unheard-of", "", {0}, OCCONFIG_EARGUMENT, "kind"},
};

TEST_EACH(what_cannot_be_explained_says_why, refusals)
{
    const occonfig_field *field;
    occonfig_explain_options options = refusals[_i].options;
    options.size = sizeof options;
    ASSERT_FAILS(occonfig_explain(&field, occonfig_kind_find(refusals[_i].kind), refusals[_i].path,
                                  &options, &test_error),
                 refusals[_i].code, refusals[_i].message);
    ck_assert_ptr_null(field);
}
