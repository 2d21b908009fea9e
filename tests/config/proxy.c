#include <occonfig/proxy.h>

#include "config/no_proxy.h"
#include "objects.h"

TEST(the_settings_in_force_are_those_of_the_status)
{
    const occonfig_proxy *proxy;
    const occonfig_object *object =
        config_object("Proxy", "spec: {httpProxy: 'http://new.example'}, status: {httpProxy: '',"
                               " httpsProxy: 'http://old.example', noProxy: '.svc'}");

    ASSERT_OK(occonfig_proxy_of(&proxy, object, &test_error));
    ck_assert_ptr_null(proxy->http_proxy);
    ck_assert_str_eq(joined(proxy->environment), "HTTPS_PROXY=http://old.example NO_PROXY=.svc");
    occonfig_proxy_free(proxy);

    ASSERT_OK(occonfig_proxy_of(&proxy, NULL, &test_error));
    ck_assert_uint_eq(proxy->environment->len, 0);
    occonfig_proxy_free(proxy);
}

typedef struct cluster {
    const char *spec, *infrastructure, *network, *data;
} cluster;

static occonfig_code compute(const occonfig_proxy **proxy, cluster parts,
                             const occonfig_proxy_options *options)
{
    static const cluster usual = {
        "httpProxy: 'http://proxy.example', noProxy: 'b.example, a.example,,localhost'",
        "apiServerInternalURI: 'https://api-int.c.example:6443', platform: AWS,"
        " platformStatus: {aws: {region: eu-west-1}}",
        "serviceNetwork: [172.30.0.0/16], clusterNetwork: [{cidr: 10.128.0.0/14}]",
        "install-config: 'networking: {machineCIDR: 10.1.0.0/16,"
        " machineNetwork: [{cidr: 0.0.0.0/0}, {cidr: 10.0.0.0/16}]}'",
    };

#define PART(name) (parts.name ? parts.name : usual.name)
    return occonfig_proxy_compute(
        proxy, config_object("Proxy", test_format("spec: {%s}", PART(spec))),
        config_object("Infrastructure", test_format("status: {%s}", PART(infrastructure))),
        config_object("Network", test_format("status: {%s}", PART(network))),
        test_parse(test_format("{apiVersion: v1, kind: ConfigMap, data: {%s}}", PART(data))),
        options, &test_error);
}

TEST(the_computed_no_proxy_has_the_clusters_own_hosts)
{
    occonfig_proxy_options options = {sizeof options, true, true};
    const occonfig_proxy *proxy;

    ASSERT_OK(compute(&proxy, (cluster){0}, NULL));
    ck_assert_str_eq(proxy->http_proxy, "http://proxy.example");
    ck_assert_str_eq(proxy->no_proxy,
                     " a.example,.cluster.local,.eu-west-1.compute.internal,.svc,10.0.0.0/16,"
                     "10.1.0.0/16,10.128.0.0/14,127.0.0.1,169.254.169.254,172.30.0.0/16,"
                     "api-int.c.example,b.example,localhost");
    occonfig_proxy_free(proxy);

    ASSERT_OK(compute(&proxy, (cluster){.spec = "noProxy: only.example"}, &options));
    ASSERT_CONTAINS(proxy->no_proxy, ",.hypershift.local,");
    ck_assert_ptr_null(strstr(proxy->no_proxy, "api-int"));
    occonfig_proxy_free(proxy);
}

TEST(a_star_and_no_proxy_at_all_stay_as_they_are)
{
    const occonfig_proxy *proxy;

    ASSERT_OK(compute(&proxy, (cluster){.spec = "noProxy: '*'"}, NULL));
    ck_assert_str_eq(proxy->no_proxy, "*");
    occonfig_proxy_free(proxy);
    ASSERT_OK(compute(&proxy, (cluster){.spec = "httpProxy: ''"}, NULL));
    ck_assert_uint_eq(proxy->environment->len, 0);
    occonfig_proxy_free(proxy);
}

static const struct {
    cluster parts;
    occonfig_code code;
    const char *fragment;
} broken[] = {
    {{.infrastructure = ""}, OCCONFIG_EABSENT, "apiServerInternalURI"},
    {{.infrastructure = "apiServerInternalURI: api-int"}, OCCONFIG_ESYNTAX, "not a URL"},
    {{.network = ""}, OCCONFIG_EABSENT, "serviceNetwork"},
    {{.network = "serviceNetwork: [172.30.0.0/16]"}, OCCONFIG_EABSENT, "clusterNetwork"},
    {{.network = "serviceNetwork: [172.30.0.0/16], clusterNetwork: [{}]"},
     OCCONFIG_EABSENT,
     "cidr"},
    {{.data = ""}, OCCONFIG_EABSENT, "data.install-config"},
    {{.data = "install-config: 'a: ['"}, OCCONFIG_ESYNTAX, "install-config:"},
    {{.data = "install-config: 'networking: {machineCIDR: x}'"}, OCCONFIG_ESYNTAX, "machineCIDR"},
};

TEST_EACH(a_missing_input_is_named, broken)
{
    const occonfig_proxy *proxy;

    ASSERT_FAILS(compute(&proxy, broken[_i].parts, NULL), broken[_i].code, broken[_i].fragment);
}

static const struct {
    occ_no_proxy_inputs inputs;
    const char *want;
} platforms[] = {
    {{.platform = "BareMetal", .user = " z , ,y", .trim = true},
     ".cluster.local,.svc,127.0.0.1,localhost,y,z"},
    {{.platform = "OpenStack"}, ".cluster.local,.svc,127.0.0.1,169.254.169.254,localhost"},
    {{.platform = "AWS", .region = "us-east-1"},
     ".cluster.local,.ec2.internal,.svc,127.0.0.1,169.254.169.254,localhost"},
    {{.platform = "GCP"},
     ".cluster.local,.svc,127.0.0.1,169.254.169.254,localhost,metadata,metadata.google.internal,"
     "metadata.google.internal."},
    {{.platform = "Azure", .cloud_name = "AzurePublicCloud", .arm_endpoint = "arm.example"},
     ".cluster.local,.svc,127.0.0.1,169.254.169.254,localhost"},
    {{.platform = "Azure"},
     ".cluster.local,.svc,127.0.0.1,168.63.129.16,169.254.169.254,localhost"},
    {{.platform = "Azure", .cloud_name = "AzureStackCloud", .arm_endpoint = "arm.example"},
     ".cluster.local,.svc,127.0.0.1,168.63.129.16,169.254.169.254,arm.example,localhost"},
};

TEST_EACH(each_platform_adds_its_own_entries, platforms)
{
    occ_arena arena = {0};

    ck_assert_str_eq(occ_no_proxy(&arena, &platforms[_i].inputs), platforms[_i].want);
    occ_arena_free(&arena);
}
