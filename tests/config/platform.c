#include <occonfig/platform.h>

#include "objects.h"

#define NO_VIPS "api: [], ingress: [], userManaged: false, addressPairs: [], warnings: []"

static const occonfig_object *with_status(const char *status)
{
    return config_object("Infrastructure", test_format("spec: {}, status: %s", status));
}

static const occonfig_object *openstack(const char *member)
{
    return with_status(test_format("{platformStatus: {type: OpenStack, openstack: %s}}", member));
}

TEST(a_cluster_without_platform_status_has_only_its_old_type)
{
    const occonfig_object *infrastructure = with_status("{platform: None}");
    const occonfig_platform *platform;
    const occonfig_vips *vips;

    ASSERT_OK(occonfig_platform_of(&platform, infrastructure, &test_error));
    ck_assert_str_eq(platform->type, "None");
    ck_assert_str_eq(platform->field, "status.platform");
    ck_assert_ptr_null(platform->region);
    occonfig_platform_free(platform);

    ASSERT_OK(occonfig_vips_of(&vips, infrastructure, &test_error));
    ASSERT_VALUE(vips->raw, "{platform: None, " NO_VIPS "}");
    occonfig_vips_free(vips);
}

static const struct {
    const char *status, *region;
    bool external;
} platforms[] = {
    {"{type: AWS, aws: {region: eu-west-1}}", "eu-west-1", true},
    {"{type: IBMCloud, ibmcloud: {location: us-south}}", "us-south", true},
    {"{type: GCP, aws: {region: eu-west-1}}", NULL, true},
    {"{type: BareMetal}", NULL, false},
    {"{type: External}", NULL, false},
    {"{type: External, external: {cloudControllerManager: {state: None}}}", NULL, false},
    {"{type: External, external: {cloudControllerManager: {state: External}}}", NULL, true},
    {"{type: FutureCloud, futureCloud: {region: moon}}", "moon", false},
};

TEST_EACH(the_member_of_the_type_gives_region_and_cloud_provider, platforms)
{
    const char *status = test_format("{platformStatus: %s}", platforms[_i].status);
    const occonfig_platform *platform;

    ASSERT_OK(occonfig_platform_of(&platform, with_status(status), &test_error));
    ck_assert_str_eq(platform->field, "status.platformStatus.type");
    ck_assert_pstr_eq(platform->region, platforms[_i].region);
    ck_assert_int_eq(platform->external_cloud_provider, platforms[_i].external);
    occonfig_platform_free(platform);
}

TEST(absent_and_disagreeing_types_are_different_failures)
{
    const occonfig_object *split = with_status("{platform: AWS, platformStatus: {type: GCP}}");
    const occonfig_platform *platform;
    const occonfig_vips *vips;

    ASSERT_FAILS(occonfig_platform_of(&platform, with_status("{platform: ''}"), &test_error),
                 OCCONFIG_EABSENT, "status.platformStatus.type: is not set");
    ASSERT_FAILS(occonfig_platform_of(&platform, split, &test_error), OCCONFIG_EMISMATCH,
                 "is GCP, but status.platform is AWS");
    ck_assert_ptr_null(platform);

    ASSERT_OK(occonfig_vips_of(&vips, split, &test_error));
    ck_assert_str_eq(vips->platform, "GCP");
    ck_assert_uint_eq(vips->warnings->len, 1);
    occonfig_vips_free(vips);
}

static const char *const on_premises[][2] = {
    {"VSphere", "vsphere"},   {"OpenStack", "openstack"},       {"BareMetal", "baremetal"},
    {"Nutanix", "nutanix"},   {"EquinixMetal", "equinixMetal"}, {"oVirt", "ovirt"},
    {"KubeVirt", "kubevirt"},
};

TEST_EACH(a_type_without_its_member_has_no_vips, on_premises)
{
    const char *type = on_premises[_i][0], *key = on_premises[_i][1];
    const char *members[] = {"", test_format("%s: {}", key), test_format("%s: null", key)};
    const occonfig_vips *vips;

    for (size_t i = 0; i < 3; i++) {
        const char *status = test_format("{platformStatus: {type: %s, %s}}", type, members[i]);
        ASSERT_OK(occonfig_vips_of(&vips, with_status(status), &test_error));
        ASSERT_VALUE(vips->raw, test_format("{platform: %s, " NO_VIPS "}", type));
        occonfig_vips_free(vips);
    }
}

TEST_EACH(every_platform_with_vips_gives_them_even_without_a_type, on_premises)
{
    const char *types[] = {test_format("type: %s,", on_premises[_i][0]), ""};
    const occonfig_vips *vips;

    for (size_t i = 0; i < 2; i++) {
        const char *status = test_format(
            "{platformStatus: {%s %s: {ingressIP: 192.0.2.7, apiServerInternalIP: 192.0.2.5}}}",
            types[i], on_premises[_i][1]);
        ASSERT_OK(occonfig_vips_of(&vips, with_status(status), &test_error));
        ck_assert_str_eq(vips->platform, on_premises[_i][0]);
        ck_assert_str_eq(joined(vips->address_pairs), "192.0.2.5 192.0.2.7");
        ck_assert_uint_eq(vips->warnings->len, i);
        occonfig_vips_free(vips);
    }
}

static const struct {
    const char *singular, *plural, *want;
    size_t warnings;
} twins[] = {
    {"192.0.2.5", "null", "192.0.2.5", 0},
    {"null", "['2001:db8::5', 192.0.2.5]", "2001:db8::5 192.0.2.5", 0},
    {"192.0.2.9", "[192.0.2.5]", "192.0.2.5", 1},
    {"192.0.2.5", "[]", "192.0.2.5", 0},
    {"192.0.2.5", "['2001:db8::5', 192.0.2.5]", "2001:db8::5 192.0.2.5", 0},
    {"''", "[]", "", 0},
    {"''", "[xxx.x.x.x]", "xxx.x.x.x", 1},
};

TEST_EACH(the_plural_field_wins_unless_it_is_empty, twins)
{
    const char *fields[] = {"apiServerInternalIP", "ingressIP"};
    const occonfig_vips *vips;

    for (size_t i = 0; i < 2; i++) {
        const char *member = test_format("{%s: %s, %ss: %s}", fields[i], twins[_i].singular,
                                         fields[i], twins[_i].plural);
        const occonfig_object *infrastructure = openstack(member);
        ASSERT_OK(occonfig_vips_of(&vips, infrastructure, &test_error));
        ck_assert_str_eq(joined(i ? vips->ingress : vips->api), twins[_i].want);
        ck_assert_str_eq(joined(i ? vips->api : vips->ingress), "");
        ck_assert_uint_eq(vips->warnings->len, twins[_i].warnings);
        ASSERT_VALUE(occonfig_value_find(occonfig_object_value(infrastructure),
                                         "/status/platformStatus/openstack"),
                     member);
        occonfig_vips_free(vips);
    }
}

TEST(a_user_managed_load_balancer_keeps_its_vips_off_the_ports)
{
    const occonfig_vips *vips;

    ASSERT_OK(occonfig_vips_of(
        &vips, openstack("{ingressIPs: [192.0.2.7], loadBalancer: {type: UserManaged}}"),
        &test_error));
    ck_assert(vips->user_managed);
    ck_assert_str_eq(joined(vips->ingress), "192.0.2.7");
    ck_assert_uint_eq(vips->address_pairs->len, 0);
    occonfig_vips_free(vips);
}

static const char *const wrong_types[][2] = {
    {"{ingressIPs: 10.0.0.7}", "openstack.ingressIPs: is a string, but must be a list"},
    {"{ingressIPs: [10.0.0.7, 7]}", "openstack.ingressIPs[1]: is an integer"},
    {"{ingressIPs: [null]}", "openstack.ingressIPs[0]: is null"},
    {"{ingressIP: \"10.0.0.7\\0\"}", "openstack.ingressIP: has U+0000"},
    {"{loadBalancer: UserManaged}", "openstack.loadBalancer: is a string"},
    {"[]", "status.platformStatus.openstack: is a list"},
};

TEST_EACH(a_wrong_type_is_not_no_vips, wrong_types)
{
    const occonfig_vips *vips;

    ASSERT_FAILS(occonfig_vips_of(&vips, openstack(wrong_types[_i][0]), &test_error),
                 OCCONFIG_ETYPE, wrong_types[_i][1]);
}

TEST(a_wrong_type_elsewhere_does_not_matter)
{
    const occonfig_vips *vips;

    ASSERT_OK(occonfig_vips_of(&vips, openstack("{ingressIP: 192.0.2.7, machineNetworks: 3}"),
                               &test_error));
    ck_assert_str_eq(joined(vips->ingress), "192.0.2.7");
    occonfig_vips_free(vips);
}

TEST(other_objects_are_refused)
{
    const occonfig_vips *vips;

    ASSERT_FAILS(occonfig_vips_of(&vips, config_object("Proxy", ""), &test_error), OCCONFIG_EKIND,
                 "found Proxy");
    ASSERT_FAILS(occonfig_vips_of(&vips, test_parse("{apiVersion: x/v1, kind: Infrastructure}"),
                                  &test_error),
                 OCCONFIG_EKIND, "of x/v1");
    ASSERT_FAILS(occonfig_vips_of(&vips, NULL, &test_error), OCCONFIG_EARGUMENT, "infrastructure");
}
