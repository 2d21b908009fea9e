/* What is refused and what is noted, and that neither gives away a secret. */
#include "support.h"

#include "value/patch.h"

#define NONE "platform: {none: {}}\n"
#define METAL(vips) "platform: {baremetal: {" vips "}}\n"
#define DUAL                                                                   \
    "networking: {machineNetwork: [{cidr: 10.0.0.0/16}, {cidr: 'fd00::/64'}]," \
    " serviceNetwork: [172.30.0.0/16, 'fd02::/112'], clusterNetwork:"          \
    " [{cidr: 10.128.0.0/14, hostPrefix: 23}, {cidr: 'fd01::/48', hostPrefix: 64}]}\n"

typedef struct row {
    const char *config, *message;
} row;

/* The error's message, or the notes; with the code in `*code`. */
static const char *attempt(occonfig_code *code, const occonfig_object *config)
{
    const occonfig_rendering *rendering;
    occonfig_error *error = NULL;

    *code = occonfig_render(&rendering, config, NULL, &error);
    const char *text =
        rendering ? lines_of(rendering->notes) : test_format("%s", occonfig_error_message(error));
    occonfig_rendering_free(rendering);
    occonfig_error_free(error);
    return text;
}

/* Each has one fault, which must not drag others after it. */
static const row faults[] = {
    {NONE "proxy: {httpProxy: 'http://h', noProxy: '*.example.org'}", "wildcard only on its own"},
    {"", "ic.yaml:1:1: platform: must name one platform"},
    {"platform: {none: {}, aws: {region: r}}", "4:22: platform: has both none and aws"},
    {"platform: {none: []}", "4:18: platform.none: must be an object, not a list"},
    {NONE "controlPlane: {replicas: 0}", "5:26: controlPlane.replicas: must be at least 1"},
    {NONE "controlPlane: {replicas: '3'}", "must be an integer, not a string"},
    {NONE "compute: [{name: worker, replicas: -1}]", "compute[0].replicas: must be from 0 to"},
    {NONE "compute: [{name: worker}, {name: worker}]", "compute[1].name: there is a pool named"},
    {NONE "controlPlane: {replicas: 1}\narbiter: {replicas: 1}", "arbiter: needs at least 2"},
    {NONE "publish: Internal", "5:10: publish: Internal is not possible on platform none"},
    {NONE "publish: external", "must be External, Internal or Mixed, not \"external\""},
    {"publish: Mixed\nplatform: {aws: {region: r}}", "Mixed is not possible on platform aws"},
    {NONE "cpuPartitioningMode: \"All\\0\"", "must not contain U+0000"},

    {NONE "networking: {machineNetwork: [10.0.0.0/16]}", "machineNetwork[0]: must be an object"},
    {NONE "networking: {machineNetwork: [{}]}", "machineNetwork[0].cidr: is required"},
    {NONE "networking: {machineCIDR: 10.0.0.0}", "\"10.0.0.0\" is not a network"},
    {NONE "networking: {machineCIDR: 10.0.0.1/16}", "host bits set; the network is 10.0.0.0/16"},
    {NONE "networking: {machineCIDR: 10.0.0.0/8}",
     "5:27: networking.machineCIDR: 10.0.0.0/8 overlaps 10.128.0.0/14, the default of "
     "networking.clusterNetwork"},
    {NONE "networking: {machineNetwork: [{cidr: 10.0.0.0/16}, {cidr: 10.0.1.0/24}]}",
     "machineNetwork[1].cidr: 10.0.1.0/24 overlaps 10.0.0.0/16, in networking.machineNetwork[0]"},
    {NONE "networking: {serviceNetwork: [10.1.0.0/16, 10.2.0.0/16]}", "one of each family"},
    {NONE "networking: {serviceNetwork: [null]}", "serviceNetwork[0]: must not be empty"},
    {NONE "networking: {clusterNetwork: [{cidr: 10.128.0.0/14}]}",
     "hostPrefix: must be at least 14"},
    {NONE "networking: {clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 33}]}", "from 0 to 32"},
    {NONE "networking: {clusterNetwork: [{cidr: 'fd01::/48', hostPrefix: 56}]}", "must be 64"},
    {NONE "networking: {clusterNetwork: [{cidr: 10.1.0.0/16, hostPrefix: 23},"
          " {cidr: 10.2.0.0/16, hostPrefix: 24}]}",
     "clusterNetwork[1].hostPrefix: must be 23"},
    {NONE "networking: {machineNetwork: [{cidr: 10.0.0.0/16}, {cidr: 'fd00::/64'}],"
          " serviceNetwork: [172.30.0.0/16, 'fd02::/112']}",
     "networking.clusterNetwork: needs an IPv6 network too"},

    {METAL("apiVIPs: [10.0.0.2]"), "ingressVIPs: is required, or else the look-up ingress-vip"},
    {METAL("apiVIPs: 10.0.0.2, ingressVIP: 10.0.0.3"), "apiVIPs: must be a list, not a string"},
    {METAL("apiVIP: 10.0.0.256, ingressVIP: 10.0.0.3"), "\"10.0.0.256\" is not an IP address"},
    {METAL("apiVIP: 10.0.0.2, ingressVIP: 10.0.0.2"), "ingressVIP: 10.0.0.2 is an API VIP too"},
    {METAL("apiVIP: 10.1.0.2, ingressVIP: 10.0.0.3"),
     "4:32: platform.baremetal.apiVIP: 10.1.0.2 is in no machine network (the default is "
     "10.0.0.0/16)"},
    {METAL("apiVIP: 10.0.0.4, apiVIPs: [10.0.0.2], ingressVIP: 10.0.0.3"),
     "apiVIP: \"10.0.0.4\" is not in platform.baremetal.apiVIPs"},
    {METAL("apiVIPs: [10.0.0.2, 10.0.0.4], ingressVIP: 10.0.0.3"), "one IPv4 and one IPv6"},
    {DUAL METAL("apiVIPs: [10.0.0.2, 'fd00::2', 10.0.0.4], ingressVIP: 10.0.0.3"),
     "has 3 addresses"},
    {DUAL METAL("apiVIPs: ['fd00::2'], ingressVIP: 10.0.0.3"),
     "lone VIP on dual stack must be IPv4"},
    {"platform: {vsphere: {ingressVIP: 10.0.0.3}}", "apiVIPs: is required: API and ingress"},
    {"platform: {openstack: {loadBalancer: {type: UserManaged}, apiVIP: 10.0.0.2}}",
     "ingressVIPs: is required"},
    {"networking: {machineCIDR: 10.0.0.0/30}\nplatform: {openstack: {apiVIP: 10.0.0.1}}",
     "10.0.0.0/30 is too small"},

    {"platform: {aws: {}}", "platform.aws.region: is required"},
    {"platform: {aws: {region: r, hostedZoneRole: x}}", "hostedZoneRole: needs a hostedZone"},
    {"platform: {azure: {region: r}}", "baseDomainResourceGroupName: is required"},
    {"publish: Mixed\nplatform: {azure: {region: r, baseDomainResourceGroupName: g}}",
     "operatorPublishingStrategy: is required when publish is Mixed"},
    {"platform: {nutanix: {prismCentral: {endpoint: {address: a, port: 1}}}}",
     "prismElements: is required"},

    {NONE "proxy: {httpProxy: 'https://p'}", "httpProxy: must start with http://"},
    {NONE "proxy: {httpsProxy: 'p:3128'}", "httpsProxy: is not a URL"},
    {NONE "proxy: {httpProxy: 'http://172.30.0.9:3128'}", "the proxy is in 172.30.0.0/16"},
    {NONE "featureGates: [A=true]", "featureGates: needs featureSet: CustomNoUpgrade"},
    {NONE "featureSet: CustomNoUpgrade\nfeatureGates: [A=yes]", "featureGates[0]: must be NAME="},
    {NONE "capabilities: {baselineCapabilitySet: None}", "every cluster needs Ingress"},
    {NONE "capabilities: {baselineCapabilitySet: v4.11, additionalEnabledCapabilities: [Ingress]}",
     "marketplace needs OperatorLifecycleManager"},
    {"platform: {aws: {region: r}}\n"
     "capabilities: {baselineCapabilitySet: v4.15, additionalEnabledCapabilities: [Ingress]}",
     "platform aws needs CloudControllerManager"},
    {NONE "imageDigestSources: [{source: a}]\nimageContentSources: [{source: a}]",
     "6:22: imageContentSources: cannot go with imageDigestSources"},
    {NONE "imageDigestSources: [{source: a, mirrors: [null]}]", "mirrors[0]: must not be empty"},

    /* The schema finds these. */
    {NONE "featureSet: TechPreview", "ic.yaml:5:13: as FeatureGate spec.featureSet: "},
    {NONE "imageDigestSources:\n- source: a\n  mirrors: ['https://m']",
     "ic.yaml:7:13: as ImageDigestMirrorSet spec.imageDigestMirrors[0].mirrors[0]: "},
    {NONE "networking: {networkObservability: {installationPolicy: NoAction}}",
     "ic.yaml:5:36: as Network spec.networkObservability: "},
    {"platform:\n  gcp:\n    projectID: p\n    region: r\n    userLabels: [{key: A, value: b}]",
     "ic.yaml:8:24: as Infrastructure status.platformStatus.gcp.resourceLabels[0].key: "},
};

TEST_EACH(a_fault_is_told_once_with_its_place, faults)
{
    occonfig_code code;
    const char *message = attempt(&code, config_with(faults[_i].config));

    ASSERT_CONTAINS(message, faults[_i].message);
    ck_assert_int_eq(code, OCCONFIG_EINVALID);
    ck_assert_msg(!strchr(message, '\n'), "%s", message);
}

TEST(all_faults_are_told_in_the_order_of_the_file)
{
    const occonfig_object *config = test_parse("featureGates: [A]\n"
                                               "metadata: {name: a_b}\n"
                                               "platform:\n"
                                               "  baremetal:\n"
                                               "    apiVIP: 10.0.0.2\n"
                                               "    ingresVIP: 10.0.0.3\n"
                                               "apiVersion: v2\n"
                                               "baseDomain: example.com\n");
    const char *expected[] = {
        "line 1:15: featureGates: ",  "line 1:16: featureGates[0]: ",
        "line 2:18: metadata.name: ", "line 5:5: platform.baremetal.ingressVIPs",
        "line 7:13: apiVersion: ",    "did you mean \"ingressVIP\"?"};
    occonfig_code code;
    const char *rest = attempt(&code, config);

    for (size_t i = 0; i < OCC_COUNT(expected); i++) {
        ASSERT_CONTAINS(rest, expected[i]);
        rest = strstr(rest, expected[i]);
    }
}

TEST(the_error_has_the_first_place)
{
    const occonfig_rendering *rendering;
    occonfig_error *error;

    occonfig_render(&rendering, config_with(NONE "publish: x\narbiter: 1"), NULL, &error);
    ck_assert_ptr_null(rendering);
    ck_assert_str_eq(occonfig_error_file(error), "ic.yaml");
    ck_assert_str_eq(occonfig_error_field(error), "publish");
    ck_assert_uint_eq(occonfig_error_line(error), 5);
    occonfig_error_free(error);
}

TEST(long_lists_and_many_faults_are_cut_short)
{
    const char *items = "";
    occonfig_code code;

    for (int i = 0; i < 300; i++)
        items = test_format("%s - x\n", items);
    const char *message = attempt(&code, config_with(test_format(NONE "compute:\n%s", items)));
    ck_assert(occ_ends_with(message, "\nand more"));
    ck_assert(strstr(message, "compute[99]: must be an object") && !strstr(message, "[100]"));
    message =
        attempt(&code, config_with(test_format(NONE "networking:\n serviceNetwork:\n%s", items)));
    ck_assert(strstr(message, "size limit: more than 256 items"));
}

static const row notes[] = {
    {NONE "imageContentSources: [{source: a}]", "rendered as an ImageDigestMirrorSet"},
    {NONE "networking: {machineCIDR: 10.0.0.0/16}", "5:27: networking.machineCIDR: is deprecated"},
    {NONE "networkng: {}", "ic.yaml:5:1: \"networkng\" is ignored; did you mean \"networking\"?"},
    {NONE "publish: External\npublish: External", "\"publish\" is given twice"},
    {"platform: {none: {}, vspere: {}}", "did you mean \"vsphere\"?"},
    {"platform: {none: {}, aws: }", "aws is null and so ignored"},
    {NONE "compute: [{name: workers}]", "only worker and edge"},
    {NONE "controlPlane: {replicas: 2}", "fencing.credentials: the installer needs two"},
    {NONE "proxy: {httpProxy: 'http://u:p@h'}", "has credentials"},
    {NONE "proxy: {httpProxy: 'http://h', noProxy: 'a, b'}", "has spaces"},
    {NONE "proxy: {noProxy: a}", "has neither httpProxy nor httpsProxy"},
    {"platform: {powervs: {zone: z}}\nproxy: {httpProxy: 'http://h'}", "picks one at random"},
};

TEST_EACH(oddities_are_noted, notes)
{
    ASSERT_CONTAINS(lines_of(render(config_with(notes[_i].config), NULL)->notes),
                    notes[_i].message);
}

TEST(an_unused_lookup_is_noted)
{
    ASSERT_CONTAINS(lines_of(render(config_with(NONE), &everything)->notes),
                    "subscription-id: this install-config has no use");
}

TEST(a_record_may_break_rules_that_came_later)
{
    occonfig_code code;

    ASSERT_CONTAINS(
        attempt(&code, recorded(config_with(NONE "capabilities: {baselineCapabilitySet: None}"))),
        "needs Ingress");
    ck_assert_int_eq(code, OCCONFIG_OK);
    ASSERT_CONTAINS(attempt(&code, recorded(config_with(NONE "publish: Internal"))),
                    "cluster-config-v1[install-config]:1:");
    ck_assert_int_eq(code, OCCONFIG_EINVALID);
}

static const struct {
    const char *text;
    occonfig_code code;
    const char *message;
} strangers[] = {
    {"{apiVersion: v1, kind: Secret}", OCCONFIG_EKIND, "this is \"Secret\", not an install-config"},
    {"{kind: ConfigMap, data: {}}", OCCONFIG_EKIND, "no text under data.install-config"},
    {"{kind: ConfigMap, data: {install-config: ''}}", OCCONFIG_ESYNTAX, "one document, not 0"},
    {"{kind: ConfigMap, data: {install-config: 'a: ['}}", OCCONFIG_ESYNTAX, "[install-config]:"},
    {"{kind: ConfigMap, data: {install-config: '[1]'}}", OCCONFIG_EKIND, "this is a list"},
};

TEST_EACH(other_objects_are_refused, strangers)
{
    const occonfig_rendering *rendering;

    ASSERT_FAILS(occonfig_render(&rendering, test_parse(strangers[_i].text), NULL, &test_error),
                 strangers[_i].code, strangers[_i].message);
}

static const occonfig_render_options bad_options[] = {
    {sizeof *bad_options, .infra_id = "../x"},    {sizeof *bad_options, .infra_id = "x-"},
    {sizeof *bad_options, .infra_id = ""},        {sizeof *bad_options, .cluster_id = "1234"},
    {sizeof *bad_options, .public_zone = "\xff"}, {sizeof *bad_options, .channel = ""},
};

TEST_EACH(malformed_options_are_refused, bad_options)
{
    const occonfig_rendering *rendering;

    ASSERT_FAILS(occonfig_render(&rendering, config_with(NONE), &bad_options[_i], &test_error),
                 OCCONFIG_EARGUMENT, " must be ");
}

static const char *const leaks[] = {
    NONE "proxy: {httpProxy: 'ftp://me:PLANTED@h'}",
    NONE "proxy: {httpProxy: 'me:PLANTED@h:3128'}",
    NONE "proxy: {httpProxy: 'http://me:PLANTED'}",
    NONE "proxy: {httpProxy: 'http://me:PLANTED/#@PLANTED@h'}",
    NONE "proxy: {httpProxy: 'http://me:PLANTED@10.128.0.1'}",
    NONE "proxy: {httpProxy: 'http://h', noProxy: 'me:PLANTED @h'}",
    NONE "proxy: 'http://me:PLANTED@h'",
    NONE "publish: 'http://me:PLANTED@h'",
    NONE "publish: 'External pullSecret PLANTED'",
    NONE "networking: {serviceNetwork: [{auths: PLANTED}]}",
    NONE "imageDigestSources: [{source: a, mirrors: ['me:PLANTED@m']}]",
    "platform: {aws: {region: r, serviceEndpoints: [{name: s3, url: 'http://me:PLANTED@h'}]}}",
};

TEST_EACH(messages_hold_no_credentials, leaks)
{
    occonfig_code code;
    const char *message = attempt(&code, config_with(leaks[_i]));

    ck_assert_msg(*message && !strstr(message, "PLANTED"), "%s", message);
}

static const char *const fixtures[] = {"none",    "external",     "baremetal", "openstack",
                                       "vsphere", "vsphere-flat", "nutanix",   "aws",
                                       "azure",   "gcp",          "ibmcloud",  "powervs"};

static const char *random_pointer(const occonfig_value *value)
{
    const char *pointer = "";

    do {
        size_t index = test_random((uint32_t)value->len);
        const char *key = occonfig_value_string(occonfig_value_key(value, index));
        pointer = key ? test_format("%s/%s", pointer, key) : test_format("%s/%zu", pointer, index);
        value = occonfig_value_at(value, index);
    } while (occonfig_value_len(value) && test_random(8));
    return pointer;
}

/* Whatever one value is replaced with, the outcome is objects or faults that have a place. */
TEST_EACH(damage_is_rendered_or_explained, fixtures)
{
    static const char *const damage[] = {"{v: null}", "{v: ''}",    "{v: x y}",    "{v: 7}",
                                         "{v: true}", "{v: []}",    "{v: [null]}", "{v: {}}",
                                         "{v: [{}]}", "{v: {a: b}}"};
    const occonfig_value *whole = occonfig_object_value(config_fixture(fixtures[_i])), *damaged;
    occonfig_code code;

    for (int round = 0; round < 60; round++) {
        const occonfig_value *holder = test_value(damage[test_random(OCC_COUNT(damage))]);
        occ_arena arena = {0};
        ASSERT_OK(occ_value_set(&damaged, &arena, whole, random_pointer(whole),
                                occonfig_value_get(holder, "v"), &test_error));
        const char *text = test_serialize(damaged, OCCONFIG_FORMAT_YAML);
        occ_arena_free(&arena);

        const char *message = attempt(&code, test_parse(text));
        ck_assert_msg(code == OCCONFIG_OK ||
                          (code == OCCONFIG_EINVALID && !strncmp(message, "line ", 5)),
                      "%s\n%s", message, text);
        ck_assert_msg(!strstr(message, "PLANTED"), "%s", message);
    }
}
