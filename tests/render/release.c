/* What the installers of different releases write and refuse. */
#include "support.h"

#define NONE "platform: {none: {}}\n"
#define AWS(members) "platform: {aws: {region: r, " members "}}\n"
#define AZURE(members) \
    "platform: {azure: {region: r, baseDomainResourceGroupName: g, " members "}}\n"
#define METAL(members) \
    "platform: {baremetal: {apiVIP: 10.0.0.2, ingressVIP: 10.0.0.3, " members "}}\n"
#define VSPHERE "platform: {vsphere: {apiVIP: 192.0.2.5, ingressVIP: 192.0.2.7}}\n"
#define PREVIEW "featureSet: TechPreviewNoUpgrade\n"
#define NO_PROXY(text) NONE "proxy: {httpProxy: 'http://p', noProxy: '" text "'}"
#define JOIN(cidr) "ovnKubernetesConfig: {ipv4: {internalJoinSubnet: " cidr "}}"

#define PODS_4 "{cidr: 10.128.0.0/14, hostPrefix: 23}"
#define PODS_6 "{cidr: 'fd01::/48', hostPrefix: 64}"
#define FIRST_4 \
    "serviceNetwork: [172.30.0.0/16, 'fd02::/112'], clusterNetwork: [" PODS_4 ", " PODS_6 "]"
#define FIRST_6 \
    "serviceNetwork: ['fd02::/112', 172.30.0.0/16], clusterNetwork: [" PODS_6 ", " PODS_4 "]"
#define MACHINES_4 "machineNetwork: [{cidr: 10.0.0.0/16}, {cidr: 'fd00::/64'}], "
#define MACHINES_6 "machineNetwork: [{cidr: 'fd00::/64'}, {cidr: 10.0.0.0/16}], "
#define NETWORKS(members) "networking: {" members "}\n"

#define STATUS "Infrastructure/status/platformStatus"
#define BALANCER "Ingress/spec/loadBalancer/platform/aws/type"

static const struct {
    const char *release, *config;
    const char *where, *value; /* NULL if it is absent */
} written[] = {
    {NULL, NONE NETWORKS(MACHINES_6 FIRST_6), "Network/spec/serviceNetwork/0", "'fd02::/112'"},
    {"4.21", "platform: {external: {}}\n" NETWORKS(MACHINES_6 FIRST_6),
     "Network/spec/serviceNetwork/0", "'fd02::/112'"},
    {NULL, AWS("ipFamily: DualStackIPv6Primary") NETWORKS(FIRST_6), STATUS "/aws/ipFamily",
     "DualStackIPv6Primary"},
    {"4.22.3", PREVIEW AWS("ipFamily: DualStackIPv4Primary") NETWORKS(FIRST_4), BALANCER, "NLB"},
    {NULL, PREVIEW AZURE("ipFamily: DualStackIPv4Primary") NETWORKS(MACHINES_4 FIRST_4),
     STATUS "/azure/ipFamily", "DualStackIPv4Primary"},
    {"4.23", AWS(""), STATUS "/aws/ipFamily", "IPv4"},
    {NULL, AWS(""), BALANCER, "Classic"},
    {NULL, AWS(""), STATUS "/aws/ipFamily", "IPv4"},
    {"4.18", AWS(""), STATUS "/aws", "{region: r}"},
    {"4.11", AWS(""), "Infrastructure/spec/cloudConfig", "{name: ''}"},
    {"4.17", AWS("userTags: {openshift.io/a: ''}"), STATUS "/aws/resourceTags", NULL},
    {NULL, AWS("userTags: {notkubernetes.io/a: 'b c'}"), STATUS "/aws/resourceTags", NULL},

    {NULL, VSPHERE, STATUS "/vsphere/machineNetworks", "[10.0.0.0/16, 192.0.2.5/32, 192.0.2.7/32]"},
    {"4.18", VSPHERE, STATUS "/vsphere/machineNetworks", "[10.0.0.0/16]"},
    {NULL, PREVIEW METAL("dnsRecordsType: External, loadBalancer: {type: UserManaged}"),
     STATUS "/baremetal/dnsRecordsType", "External"},
    {NULL, METAL("dnsRecordsType: Internal"), STATUS "/baremetal/dnsRecordsType", NULL},
    {"4.18", NONE "controlPlane: {replicas: 2}", "Infrastructure/status/controlPlaneTopology",
     "SingleReplica"},

    {"4.14", NONE NETWORKS("networkType: openshiftsdn"), "Network/spec/networkType",
     "OpenShiftSDN"},
    {"4.11", NONE, "Network/spec/networkType", "OpenShiftSDN"},
    {NULL, NONE NETWORKS("serviceNetwork: [172.16.0.0/12]"), "Network/spec/serviceNetwork/0",
     "172.16.0.0/12"},
    {NULL, NONE NETWORKS("machineCIDR: 100.64.0.0/24, " JOIN("100.65.0.0/16")),
     "Network/spec/networkType", "OVNKubernetes"},
    {"4.18", NONE NETWORKS("machineCIDR: 100.64.0.0/24"), "Network/spec/networkType",
     "OVNKubernetes"},
    {NULL, NO_PROXY(".a.org,b.org.,::1,10.1.0.1/8"), "Proxy/spec/noProxy",
     "'.a.org,b.org.,::1,10.1.0.1/8'"},
};

TEST_EACH(each_release_writes_its_own, written)
{
    occonfig_render_options options = {sizeof options, .release = written[_i].release};
    const occonfig_value *value =
        rendered(render(config_with(written[_i].config), &options), written[_i].where);

    if (written[_i].value)
        ASSERT_VALUE(value, written[_i].value);
    else
        ck_assert_ptr_null(value);
}

static const struct {
    const char *release, *config, *message;
    bool once_accepted; /* so that in a cluster's record it is a note */
} refused[] = {
    {NULL, NONE NETWORKS("networkType: OpenShiftSDN"), "use OVNKubernetes", true},
    {"4.15", NONE NETWORKS("networkType: kuryr"), "use OVNKubernetes", true},
    {NULL, NONE NETWORKS("serviceNetwork: [172.0.0.0/11]"), "/12 is the most", true},
    {NULL, NONE NETWORKS("serviceNetwork: ['fd02::/107']"), "/108 is the most", true},
    {NULL, NONE NETWORKS("machineCIDR: 0.0.0.0/8"), "has no address"},
    {NULL, NONE NETWORKS("machineCIDR: 100.88.0.0/24"), "which OVNKubernetes uses", true},
    {NULL, NONE NETWORKS(JOIN("10.0.0.0/20")), "internalJoinSubnet: 10.0.0.0/20 overlaps"},
    {NULL, NONE NETWORKS(JOIN("100.65.0.0/23")), "room for the 512 nodes"},
    {NULL, NONE NETWORKS("networkType: Calico, " JOIN("100.65.0.0/16")), "needs networkType"},
    {NULL, NONE NETWORKS("clusterNetworkMTU: 1400"), "only on platform aws", true},
    {NULL, AWS("") NETWORKS("clusterNetworkMTU: 9001"), "from 1000 to 8901", true},

    {"4.14", NONE NETWORKS("networkType: OpenShiftSDN, serviceNetwork: ['fd02::/112']"), "no IPv6"},
    {"4.20", NONE NETWORKS(MACHINES_6 FIRST_4), "IPv4 must come first on platform none", true},
    {NULL, METAL("") NETWORKS(MACHINES_4 FIRST_6), "first network of networking.serviceNetwork",
     true},
    {NULL, AWS("") NETWORKS(FIRST_4), "needs platform.aws.ipFamily", true},
    {NULL, AWS("ipFamily: DualStackIPv4Primary"), "needs one network of each family"},
    {NULL, AWS("ipFamily: DualStackIPv6Primary") NETWORKS(FIRST_4), "IPv6 must come first"},
    {NULL, AWS("ipFamily: DualStackIPv4Primary, lbType: Classic") NETWORKS(FIRST_4), "must be NLB"},
    {"4.22", AWS("ipFamily: DualStackIPv4Primary") NETWORKS(FIRST_4),
     "ipFamily: release 4.22 does not have this in the feature set Default", true},
    {"4.21", PREVIEW AWS("ipFamily: DualStackIPv4Primary") NETWORKS(FIRST_4), "needs release 4.22",
     true},
    {NULL, "platform: {gcp: {projectID: p, region: r}}\n" NETWORKS(MACHINES_4 FIRST_4),
     "gcp has no dual stack", true},
    {NULL, PREVIEW METAL("dnsRecordsType: External"), "needs a UserManaged load balancer"},

    {NULL, NO_PROXY("a.org,https://b.org"), "\"https://b.org\" is not an address", true},
    {NULL, NO_PROXY("b.org:5000"), "\"b.org:5000\" is not", true},
    {NULL, NO_PROXY("10.1.0.0/33"), "\"10.1.0.0/33\" is not", true},
    {NULL, NO_PROXY("a.org,"), "has an empty entry", true},

    {NULL, AWS("userTags: {NAME: a}"), "\"NAME\" is reserved", true},
    {"4.16", AWS("userTags: {kubernetes.io/cluster/a: owned}"), "is reserved", true},
    {NULL, AWS("userTags: {a.openshift.io/b: c}"), "is reserved", true},
    {NULL, AWS("userTags: {a: ''}"), "a value of 1 to 256", true},

    {NULL, NONE "compute: [{name: edge}]", "only platform aws has an edge pool"},
    {NULL, AWS("") "arbiter: {replicas: 1}", "only on platforms baremetal"},
    {NULL, NONE "arbiter: {name: arbiter}", "arbiter.replicas: must be at least 1"},
    {"4.18", NONE "arbiter: {replicas: 1}", "needs release 4.19"},
    {NULL, NONE "controlPlane: {fencing: {credentials: [{}, {}]}}", "needs exactly 2"},
};

TEST_EACH(each_release_refuses_its_own, refused)
{
    occonfig_render_options options = {sizeof options, .release = refused[_i].release};
    const occonfig_object *config = config_with(refused[_i].config);
    const occonfig_rendering *rendering;

    ASSERT_FAILS(occonfig_render(&rendering, config, &options, &test_error), OCCONFIG_EINVALID,
                 refused[_i].message);
    if (refused[_i].once_accepted)
        ASSERT_CONTAINS(lines_of(render(recorded(config), &options)->notes), refused[_i].message);
}

static const char *const unknown_releases[] = {"", "4", "latest", "3.11", "4.99", "9.0"};

TEST_EACH(a_release_must_be_known, unknown_releases)
{
    occonfig_render_options options = {sizeof options, .release = unknown_releases[_i]};
    const occonfig_rendering *rendering;

    ASSERT_FAILS(occonfig_render(&rendering, config_with(NONE), &options, &test_error),
                 OCCONFIG_EARGUMENT, "release");
}
