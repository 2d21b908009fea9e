/* Drift, and the fallback reader, on clusters that are held in memory. */
#include <occonfig/archive.h>
#include <occonfig/edit.h>

#include "support.h"

#define V1 "config.openshift.io/v1"
#define NONE "platform: {none: {}}\n"

static void close_reader(void *reader)
{
    occonfig_reader_close(reader);
}

static occonfig_reader *reader_of(const occonfig_object *const *items, size_t len)
{
    const occonfig_archive_options options = {sizeof options,
                                              .objects = &(occonfig_objects){len, items}};
    occonfig_reader *reader;

    ASSERT_OK(occonfig_archive_open(&reader, NULL, &options, &test_error));
    return test_defer(close_reader, reader);
}

/* A cluster installed from `config`, whose `kind` has since been patched, or with NULL deleted. */
static occonfig_reader *installed(const occonfig_object *config, const char *kind,
                                  const char *patch)
{
    const occonfig_objects *objects = render(config, &everything)->objects;
    const occonfig_object *items[16] = {recorded(config)};
    size_t len = 1;

    for (size_t i = 0; i < objects->len; i++) {
        const occonfig_object *object = objects->items[i];
        if (strcmp(occonfig_object_kind(object), kind) != 0) {
            items[len++] = object;
        } else if (patch) {
            ASSERT_OK(
                occonfig_object_patch(&items[len], object, test_value(patch), NULL, &test_error));
            test_keep(items[len++]);
        }
    }
    return reader_of(items, len);
}

static void free_drift(void *drift)
{
    occonfig_drift_free(drift);
}

static const occonfig_drift *diff(occonfig_reader *reader, const occonfig_object *config,
                                  const occonfig_render_options *options)
{
    const occonfig_drift *drift;

    ASSERT_OK(occonfig_render_diff(&drift, reader, config, options, &test_error));
    return test_defer(free_drift, (void *)drift);
}

static const char *const fixtures[] = {"none",    "external",     "baremetal", "openstack",
                                       "vsphere", "vsphere-flat", "nutanix",   "aws",
                                       "azure",   "gcp",          "ibmcloud",  "powervs"};

TEST_EACH(a_new_cluster_has_not_drifted, fixtures)
{
    occonfig_reader *reader = installed(config_fixture(fixtures[_i]), "", NULL);

    ASSERT_VALUE(occonfig_value_get(diff(reader, NULL, &everything)->raw, "differences"), "[]");
    ASSERT_VALUE(occonfig_value_get(diff(reader, NULL, NULL)->raw, "differences"), "[]");
}

static const struct {
    const char *fixture, *kind, *patch;
    const char *field, *expected, *actual; /* no field: it is no drift */
} changes[] = {
    {"none", "Scheduler", "spec: {mastersSchedulable: false}", "spec.mastersSchedulable", "true",
     "false"},
    {"aws", "Scheduler", "spec: {mastersSchedulable: true}", "spec.mastersSchedulable", "false",
     "true"},
    {"none", "FeatureGate", "spec: {featureSet: TechPreviewNoUpgrade}", "spec.featureSet", NULL,
     "TechPreviewNoUpgrade"},
    {"none", "Proxy", "spec: {httpProxy: 'http://me:PLANTED@h'}", "spec.httpProxy", NULL,
     "'http://***@h'"},
    {"aws", "Proxy", "spec: {httpsProxy: null}", "spec.httpsProxy", "'https://proxy.example.com'",
     NULL},
    {"none", "Network", "spec: {clusterNetwork: [{cidr: 10.128.0.0/13, hostPrefix: 23}]}",
     "spec.clusterNetwork[0].cidr", "10.128.0.0/14", "10.128.0.0/13"},
    {"openstack", "Infrastructure",
     "status: {platformStatus: {openstack: {ingressIPs: [198.51.100.10, '2001:db8::1']}}}",
     "status.platformStatus.openstack.ingressIPs", "[198.51.100.10]",
     "[198.51.100.10, '2001:db8::1']"},
    {"none", "Infrastructure", "status: {platformStatus: null}", "status.platformStatus.type",
     "None", NULL},
    {"aws", "Infrastructure",
     "status: {platformStatus: {aws: {resourceTags: [{key: cost, value: '1'}, {key: team, value: "
     "web}]}}}",
     "status.platformStatus.aws.resourceTags[0].value", "'1200'", "'1'"},
    {"none", "Ingress", "spec: {domain: shop.edge.xxxxxxxxxxx}", "spec.domain",
     "apps.edge.example.com", "shop.edge.xxxxxxxxxxx"},
    {"none", "Ingress", "spec: {domain: apps.x.example.com}", "spec.domain",
     "apps.edge.example.com", "apps.x.example.com"},
    {"vsphere", "Infrastructure",
     "status: {platformStatus: {vsphere: {machineNetworks: [192.0.0.0/16]}}}",
     "status.platformStatus.vsphere.machineNetworks", "[192.0.2.0/24, 192.0.2.5/32, 192.0.2.7/32]",
     "[192.0.0.0/16]"},
    {"gcp", "DNS", "spec: {privateZone: {id: other}}", "spec.privateZone.id",
     "projects/example-project/managedZones/demo-x7k2p-private-zone", "other"},

    {"gcp", "DNS", "spec: {privateZone: {id: demo-x7k2p-private-zone}}", NULL, NULL, NULL},
    {"aws", "Infrastructure",
     "status: {platformStatus: {aws: {resourceTags: [{key: team, value: web}, {key: cost, value: "
     "'1200'}]}}}",
     NULL, NULL, NULL},
    {"vsphere", "Infrastructure",
     "{spec: {platformSpec: {vsphere: null}, cloudConfig: {key: vsphere.conf}},"
     " status: {controlPlaneTopology: null, platformStatus: {vsphere: {ingressIPs: null}}}}",
     NULL, NULL, NULL},
    {"aws", "Infrastructure", "status: {platformStatus: {aws: {ipFamily: null}}}", NULL, NULL,
     NULL},
    {"vsphere", "Infrastructure",
     "status: {platformStatus: {vsphere: {machineNetworks: [192.0.2.0/24]}}}", NULL, NULL, NULL},
    {"aws", "Infrastructure",
     "status: {apiServerURL: 'https://api.<CLUSTER_BASE_DOMAIN>:6443', platformStatus: {aws: "
     "{region: xxxxxxxxx}}}",
     NULL, NULL, NULL},
    {"aws", "Proxy", "spec: {httpsProxy: 'xxxxx://xxxxx.xxxxxxx.xxx'}", NULL, NULL, NULL},
    {"aws", "Proxy", "status: {noProxy: other}", NULL, NULL, NULL},
    {"none", "ClusterVersion", "spec: {channel: fast-4.20}", NULL, NULL, NULL},
    {"vsphere-flat", "ImageDigestMirrorSet", NULL, NULL, NULL, NULL},
};

static void check_side(const occonfig_value *value, const char *expected)
{
    if (expected)
        ASSERT_VALUE(value, expected);
    else
        ck_assert_ptr_null(value);
}

TEST_EACH(changes_are_found, changes)
{
    const occonfig_object *config = config_fixture(changes[_i].fixture);
    const occonfig_drift *drift =
        diff(installed(config, changes[_i].kind, changes[_i].patch), config, NULL);

    ck_assert_msg(drift->differences->len == (changes[_i].field != NULL), "%s",
                  test_serialize(drift->raw, OCCONFIG_FORMAT_JSON));
    if (!changes[_i].field)
        return;
    const occonfig_difference *found = drift->differences->items[0];
    ck_assert_str_eq(found->kind, changes[_i].kind);
    ck_assert_str_eq(found->field, changes[_i].field);
    check_side(found->expected, changes[_i].expected);
    check_side(found->actual, changes[_i].actual);
}

TEST(a_missing_object_is_one_difference_without_credentials)
{
    const occonfig_object *config = config_with(NONE "proxy: {httpProxy: 'http://me:PLANTED@h'}");
    const occonfig_drift *drift = diff(installed(config, "Proxy", NULL), NULL, NULL);

    ck_assert_uint_eq(drift->differences->len, 1);
    ck_assert_str_eq(drift->differences->items[0]->field, "");
    ASSERT_VALUE(occonfig_value_find(drift->raw, "/differences/0/expected/spec/httpProxy"),
                 "'http://***@h'");
}

TEST(without_an_infrastructure_no_name_is_made_up)
{
    const occonfig_drift *drift =
        diff(installed(config_fixture("aws"), "Infrastructure", NULL), NULL, NULL);

    ck_assert_uint_eq(drift->differences->len, 1);
    ASSERT_CONTAINS(lines_of(drift->notes), "DNS spec.publicZone: not compared");
}

TEST(only_malformed_values_stop_a_comparison)
{
    occonfig_reader *reader = installed(config_with(NONE), "", NULL);
    const occonfig_drift *drift;

    ASSERT_CONTAINS(lines_of(diff(reader, config_with(NONE "publish: Internal"), NULL)->notes),
                    "not possible");
    ASSERT_FAILS(
        occonfig_render_diff(&drift, reader, config_with(NONE "proxy: 1"), NULL, &test_error),
        OCCONFIG_EINVALID, "proxy: must be an object");
}

static const occonfig_object *infrastructure(const char *status)
{
    return test_parse(test_format("{apiVersion: " V1
                                  ", kind: Infrastructure, metadata: {name: cluster}, status: %s}",
                                  status));
}

/* `config` may be NULL. */
static occonfig_reader *old_cluster(const char *status, const char *config)
{
    const occonfig_object *items[] = {infrastructure(status),
                                      config ? recorded(config_with(config)) : NULL};
    occonfig_reader *wrapper;

    ASSERT_OK(occonfig_fallback_open(&wrapper, reader_of(items, config ? 2 : 1), &test_error));
    return test_defer(close_reader, wrapper);
}

static occonfig_code get(const occonfig_object **object, occonfig_reader *reader)
{
    return occonfig_reader_get(object, reader, V1, "infrastructures", "cluster", NULL, &test_error);
}

#define AWS "platform: {aws: {region: r}}"
#define AWS_STATUS(region) \
    "{type: AWS, aws: {region: " region ", cloudLoadBalancerConfig: {dnsType: PlatformDefault}}}"

static const struct {
    const char *status, *config;
    const char *filled; /* NULL: the object comes as it is */
} old_clusters[] = {
    {"{platform: None}", NONE, "{type: None}"},
    {"{platform: AWS}", AWS, AWS_STATUS("r")},
    {"{}", AWS, AWS_STATUS("r")},
    {"{platformStatus: {type: AWS}}", AWS, AWS_STATUS("r")},
    {"{platformStatus: {type: AWS, aws: {region: ''}}}", AWS, AWS_STATUS("r")},
    {"{platform: AWS, platformStatus: {type: '', aws: {region: own}}}", AWS, AWS_STATUS("own")},
    {"{platform: Azure, infrastructureName: old-1}", "platform: {azure: {region: r}}",
     "{type: Azure, azure: {resourceGroupName: old-1-rg, networkResourceGroupName: old-1-rg,"
     " cloudName: AzurePublicCloud}}"},
    {"{platform: Azure}", "platform: {azure: {region: r}}",
     "{type: Azure, azure: {cloudName: AzurePublicCloud}}"},
    {"{platform: BareMetal}", "platform: {baremetal: {apiVIP: 10.9.0.2, ingressVIP: 10.9.0.3}}",
     "{type: BareMetal, baremetal: {apiServerInternalIP: 10.9.0.2, apiServerInternalIPs: "
     "[10.9.0.2],"
     " ingressIP: 10.9.0.3, ingressIPs: [10.9.0.3], machineNetworks: [10.0.0.0/16]}}"},

    {"{platformStatus: {type: AWS, aws: {region: own}}}", "broken: true", NULL},
    {"{platformStatus: {type: VSphere}}", "broken: true", NULL},
    {"{platformStatus: 7}", AWS, NULL},
    {"{platform: AWS}", NULL, NULL},
};

TEST_EACH(an_old_cluster_is_completed, old_clusters)
{
    occonfig_reader *reader = old_cluster(old_clusters[_i].status, old_clusters[_i].config);
    const occonfig_object *object, *list;

    ASSERT_OK(get(&object, reader));
    ASSERT_OK(occonfig_reader_list(&list, reader, V1, "infrastructures", NULL, &test_error));
    ck_assert(occonfig_object_equal(test_keep(object), occonfig_object_item(test_keep(list), 0)));
    ck_assert(occonfig_fallback_used(object) == (old_clusters[_i].filled != NULL));
    if (old_clusters[_i].filled)
        ASSERT_VALUE(occonfig_value_find(occonfig_object_value(object), "/status/platformStatus"),
                     old_clusters[_i].filled);
    else
        ASSERT_VALUE(occonfig_value_get(occonfig_object_value(object), "status"),
                     old_clusters[_i].status);
}

TEST(a_config_map_that_cannot_be_used_fails_the_read)
{
    const occonfig_object *object;

    ASSERT_FAILS(get(&object, old_cluster("{platform: GCP}", AWS)), OCCONFIG_EMISMATCH,
                 "the cluster's platform is GCP, and the install-config's is AWS");
    ASSERT_FAILS(get(&object, old_cluster("{}", "platform: {vsphere: {apiVIP: x}}")),
                 OCCONFIG_EINVALID, "cannot fill status.platformStatus from cluster-config-v1: ");
}

TEST(other_reads_pass_through)
{
    occonfig_reader *reader = old_cluster("{}", AWS);
    const occonfig_object *object;

    ASSERT_FAILS(
        occonfig_reader_get(&object, reader, V1, "infrastructures", "x", NULL, &test_error),
        OCCONFIG_ENOTFOUND, "x");
    occonfig_reader_cancel(reader);
    ASSERT_FAILS(get(&object, reader), OCCONFIG_ECANCELED, "");
}
