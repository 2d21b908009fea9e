/* What each install-config becomes. */
#include "support.h"

#define SPEC "Infrastructure/spec/platformSpec"
#define STATUS "Infrastructure/status/platformStatus"
#define NONE "platform: {none: {}}\n"

typedef struct row {
    const char *config, *where;
    const char *value; /* NULL for absent */
} row;

static void check(const occonfig_object *config, const row *expected)
{
    const occonfig_value *found = rendered(render(config, &everything), expected->where);

    if (expected->value && occonfig_value_string(found) && *expected->value != '\'')
        ck_assert_str_eq(occonfig_value_string(found), expected->value);
    else if (expected->value)
        ASSERT_VALUE(found, expected->value);
    else
        ck_assert_ptr_null(found);
}

static const row fixtures[] = {
    {"none", "Infrastructure",
     "{apiVersion: config.openshift.io/v1, kind: Infrastructure, metadata: {name: cluster},"
     " spec: {cloudConfig: {name: ''}, platformSpec: {type: None}},"
     " status: {infrastructureName: demo-x7k2p, apiServerURL: 'https://api.edge.example.com:6443',"
     "  apiServerInternalURI: 'https://api-int.edge.example.com:6443', etcdDiscoveryDomain: '',"
     "  controlPlaneTopology: SingleReplica, infrastructureTopology: SingleReplica,"
     "  cpuPartitioning: AllNodes, platform: None, platformStatus: {type: None}}}"},
    {"none", "Network/spec",
     "{clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 23}], serviceNetwork: [172.30.0.0/16],"
     " networkType: OVNKubernetes, externalIP: {policy: {}}}"},
    {"none", "Proxy/spec", "{trustedCA: {name: ''}}"},
    {"none", "Proxy/status", "{}"},
    {"none", "DNS/spec", "{baseDomain: edge.example.com}"},
    {"none", "Ingress/spec", "{domain: apps.edge.example.com}"},
    {"none", "Ingress/status", "{defaultPlacement: ControlPlane}"},
    {"none", "Scheduler/spec", "{mastersSchedulable: true, policy: {name: ''}}"},
    {"none", "FeatureGate/spec", "{}"},
    {"none", "ClusterVersion/metadata", "{name: version}"},
    {"none", "ClusterVersion/spec",
     "{clusterID: " CLUSTER_ID ", capabilities: {baselineCapabilitySet: None,"
     " additionalEnabledCapabilities: [Ingress, NodeTuning]}}"},
    {"none", "ImageDigestMirrorSet", NULL},

    {"external", SPEC, "{type: External, external: {platformName: example-cloud}}"},
    {"external", STATUS "/external", "{cloudControllerManager: {state: External}}"},
    {"external", "FeatureGate/spec",
     "{featureSet: CustomNoUpgrade, customNoUpgrade: {enabled: [First, Third], disabled: "
     "[Second]}}"},
    {"external", "Ingress/status", "{defaultPlacement: Workers}"},

    {"baremetal", SPEC "/baremetal",
     "{apiServerInternalIPs: ['2001:db8:1::5', 192.0.2.5], ingressIPs: ['2001:db8:1::7', "
     "192.0.2.7],"
     " machineNetworks: ['2001:db8:1::/64', 192.0.2.0/24]}"},
    {"baremetal", STATUS "/baremetal/apiServerInternalIP", "'2001:db8:1::5'"},
    {"baremetal", "Proxy/spec",
     "{httpProxy: 'http://proxy.example.com:3128', httpsProxy: 'http://proxy.example.com:3129',"
     " noProxy: '.example.org,198.51.100.0/24', trustedCA: {name: user-ca-bundle}}"},
    {"baremetal", "Proxy/status/noProxy",
     ".cluster.local,.example.org,.svc,10.128.0.0/14,127.0.0.1,172.30.0.0/16,192.0.2.0/24,"
     "198.51.100.0/24,2001:db8:1::/64,api-int.rack.example.com,fd01::/48,fd02::/112,localhost"},
    {"baremetal", "ImageDigestMirrorSet/spec/imageDigestMirrors",
     "[{source: registry.example.org/release, mirrors: ['mirror.example.com:5000/release'],"
     " mirrorSourcePolicy: NeverContactSource}]"},

    {"openstack", STATUS "/openstack",
     "{apiServerInternalIP: 198.51.100.10, apiServerInternalIPs: [198.51.100.10],"
     " ingressIP: 198.51.100.10, ingressIPs: [198.51.100.10], loadBalancer: {type: UserManaged},"
     " machineNetworks: [192.0.2.0/24]}"},
    {"openstack", "Infrastructure/spec/cloudConfig", "{name: cloud-provider-config, key: config}"},

    {"vsphere", SPEC "/vsphere/vcenters",
     "[{server: vc.example.com, port: 443, datacenters: [dc]}]"},
    {"vsphere", SPEC "/vsphere/failureDomains/0/topology",
     "{datacenter: dc, computeCluster: /dc/host/one, datastore: /dc/datastore/fast, networks: "
     "[lan],"
     " resourcePool: /dc/host/one/Resources/pool, template: /dc/vm/golden}"},
    {"vsphere", SPEC "/vsphere/failureDomains/1",
     "{name: b, region: north, zone: north-b, server: vc.example.com,"
     " regionAffinity: {type: ComputeCluster}, zoneAffinity: {type: HostGroup,"
     "  hostGroup: {hostGroup: rack-b, vmGroup: demo-x7k2p-b, vmHostRule: demo-x7k2p-b}},"
     " topology: {datacenter: dc, computeCluster: /dc/host/two, datastore: /dc/datastore/slow,"
     "  folder: /dc/vm/clusters, networks: [lan], resourcePool: /dc/host/two/Resources,"
     "  template: /dc/vm/demo-x7k2p-rhcos-b}}"},
    {"vsphere", SPEC "/vsphere/machineNetworks", "[192.0.2.0/24, 192.0.2.5/32, 192.0.2.7/32]"},
    {"vsphere", SPEC "/vsphere/nodeNetworking/internal", "{networkSubnetCidr: [192.0.2.0/24]}"},
    {"vsphere", STATUS "/vsphere/machineNetworks", "[192.0.2.0/24, 192.0.2.5/32, 192.0.2.7/32]"},

    {"vsphere-flat", SPEC "/vsphere/vcenters",
     "[{server: vc.example.com, port: 443, datacenters: [dc]}]"},
    {"vsphere-flat", SPEC "/vsphere/failureDomains",
     "[{name: generated-failure-domain, region: generated-region, zone: generated-zone,"
     " server: vc.example.com, topology: {datacenter: dc, computeCluster: /dc/host/one,"
     " datastore: /dc/datastore/fast, networks: [lan], resourcePool: /dc/host/one/Resources,"
     " template: /dc/vm/demo-x7k2p-rhcos-generated-failure-domain}}]"},
    {"vsphere-flat", STATUS "/vsphere/ingressIPs", "[192.0.2.7]"},
    {"vsphere-flat", "Network/spec",
     "{clusterNetwork: [{cidr: 10.132.0.0/14, hostPrefix: 24}], serviceNetwork: [172.31.0.0/16],"
     " networkType: OVNKubernetes, externalIP: {policy: {}}}"},
    {"vsphere-flat", "ImageDigestMirrorSet/spec/imageDigestMirrors",
     "[{source: registry.example.org/release, mirrors: [mirror.example.com/release]}]"},

    {"nutanix", SPEC "/nutanix",
     "{prismCentral: {address: central.example.com, port: 9440},"
     " prismElements: [{name: first, endpoint: {address: one.example.com, port: 9440}}],"
     " failureDomains: [{name: left, cluster: {type: UUID, uuid: element-1},"
     "  subnets: [{type: UUID, uuid: subnet-1}]}]}"},
    {"nutanix", STATUS "/nutanix",
     "{apiServerInternalIP: 192.0.2.5, apiServerInternalIPs: [192.0.2.5, '2001:db8:1::5'],"
     " ingressIP: 192.0.2.7, ingressIPs: [192.0.2.7, '2001:db8:1::7']}"},

    {"aws", SPEC "/aws/serviceEndpoints/0/name", "s3"},
    {"aws", STATUS "/aws",
     "{region: us-east-1, serviceEndpoints: [{name: ec2, url: 'https://ec2.example.com'},"
     " {name: s3, url: 'https://s3.example.com'}], resourceTags: [{key: cost, value: '1200'},"
     " {key: team, value: web}], cloudLoadBalancerConfig: {dnsType: PlatformDefault}, ipFamily: "
     "IPv4}"},
    {"aws", "DNS/spec",
     "{baseDomain: east.example.com, publicZone: {id: outer},"
     " privateZone: {tags: {Name: demo-x7k2p-int, kubernetes.io/cluster/demo-x7k2p: owned}}}"},
    {"aws", "Ingress/spec/loadBalancer", "{platform: {type: AWS, aws: {type: NLB}}}"},
    {"aws", "Infrastructure/spec/cloudConfig/name", "cloud-provider-config"},
    {"aws", "Proxy/status",
     "{httpsProxy: 'https://proxy.example.com', noProxy: '.cluster.local,.ec2.internal,.svc,"
     "10.0.0.0/16,10.128.0.0/14,127.0.0.1,169.254.169.254,172.30.0.0/16,api-int.east.example.com,"
     "localhost'}"},

    {"azure", SPEC, "{type: Azure}"},
    {"azure", STATUS "/azure",
     "{resourceGroupName: demo-x7k2p-rg, networkResourceGroupName: networks,"
     " cloudName: AzurePublicCloud, resourceTags: [{key: team, value: web}]}"},
    {"azure", "DNS/spec/publicZone/id",
     "/subscriptions/sub/resourceGroups/names/providers/Microsoft.Network/dnszones/example.com"},
    {"azure", "DNS/spec/privateZone/id",
     "/subscriptions/sub/resourceGroups/demo-x7k2p-rg/providers/Microsoft.Network/"
     "privateDnsZones/north.example.com"},

    {"gcp", STATUS "/gcp",
     "{projectID: example-project, region: us-central1, resourceLabels: [{key: team, value: web}],"
     " resourceTags: [{parentID: '1234', key: tier, value: gold}],"
     " cloudLoadBalancerConfig: {dnsType: PlatformDefault}}"},
    {"gcp", "DNS/spec",
     "{baseDomain: central.example.com, publicZone: {id: "
     "projects/example-project/managedZones/outer},"
     " privateZone: {id: projects/example-project/managedZones/demo-x7k2p-private-zone}}"},
    {"gcp", "Network/spec/networkObservability", "{installationPolicy: NoAction}"},

    {"ibmcloud", STATUS "/ibmcloud",
     "{location: us-south, resourceGroupName: demo-x7k2p, providerType: VPC,"
     " cisInstanceCRN: 'crn:v1:zone', serviceEndpoints: [{name: IAM, url: "
     "'https://iam.example.com'}]}"},

    {"powervs", "DNS/spec/publicZone", NULL},
    {"powervs", STATUS "/powervs/dnsInstanceCRN", "'crn:v1:zone'"},
    {"powervs", STATUS "/powervs/resourceGroup", "power group"},
    {"powervs", SPEC "/powervs/serviceEndpoints/0", "{name: IAM, url: 'https://iam.example.com'}"},
    {"powervs", SPEC "/powervs/serviceEndpoints/1/url",
     "https://s3.direct.cos-1.cloud-object-storage.appdomain.cloud"},
    {"powervs", STATUS "/powervs/serviceEndpoints/6",
     "{name: VPC, url: 'https://vpc-1.private.iaas.cloud.ibm.com'}"},
    {"powervs", STATUS "/powervs/serviceEndpoints/7", NULL},
};

TEST_EACH(fixtures_render, fixtures)
{
    check(config_fixture(fixtures[_i].config), &fixtures[_i]);
}

#define PROXY "proxy: {httpProxy: 'http://p'}\n"
#define STACK                                                                                 \
    "platform: {azure: {region: r, cloudName: AzureStackCloud, armEndpoint: arm.example.com," \
    " baseDomainResourceGroupName: g}}\n"

static const row variations[] = {
    {"platform: {openstack: {}}", STATUS "/openstack",
     "{apiServerInternalIP: 10.0.0.5, apiServerInternalIPs: [10.0.0.5], ingressIP: 10.0.0.7,"
     " ingressIPs: [10.0.0.7], loadBalancer: {type: OpenShiftManagedDefault},"
     " machineNetworks: [10.0.0.0/16]}"},
    {"platform: {powervc: {}, openstack: {}}", STATUS "/type", "OpenStack"},
    {"platform: {ovirt: {api_vip: 10.0.0.2, ingress_vips: [10.0.0.3]}}", STATUS "/ovirt/ingressIP",
     "10.0.0.3"},
    {"platform: {BareMetal: {apivips: [10.0.0.2], ingressVips: [10.0.0.3]}}",
     STATUS "/baremetal/ingressIPs", "[10.0.0.3]"},
    {"platform: {vsphere: {}}", STATUS "/vsphere", "{machineNetworks: [10.0.0.0/16]}"},
    {"platform: {vsphere: {vCenter: v, datacenter: d}}", SPEC "/vsphere/failureDomains", NULL},
    {"platform: {vsphere: {vCenter: v, datacenter: d, failureDomains: ["
     "{name: a, region: r, zone: z, topology: {datacenter: e}},"
     "{name: b, region: r, zone: z, topology: {datacenter: d}}]}}",
     SPEC "/vsphere/vcenters/0/datacenters", "[d, e]"},
    {"platform: {vsphere: {nodeNetworking: {external: {network: lan}}}}",
     SPEC "/vsphere/nodeNetworking", "{external: {network: lan}, internal: {}}"},
    {"platform: {nutanix: {prismCentral: {endpoint: {address: a, port: 1}},"
     " prismElements: [{name: e, endpoint: {address: b, port: 1}}]}}",
     STATUS, "{type: Nutanix}"},
    {"platform: {external: {}}", STATUS "/external/cloudControllerManager/state", "None"},

    {"platform: {aws: {region: r, userTags: {a: b}}}", STATUS "/aws/resourceTags", NULL},
    {"platform: {aws: {region: r, userProvisionedDNS: Enabled}}", "DNS/spec",
     "{baseDomain: demo.example.com}"},
    {"publish: Internal\nplatform: {aws: {region: r, hostedZone: Z1,"
     " hostedZoneRole: 'arn:aws:iam::123456789012:role/dns'}}",
     "DNS/spec",
     "{baseDomain: demo.example.com, privateZone: {id: Z1},"
     " platform: {type: AWS, aws: {privateZoneIAMRole: 'arn:aws:iam::123456789012:role/dns'}}}"},
    {STACK, "DNS/spec/privateZone", NULL},
    {STACK PROXY, "Proxy/status/noProxy",
     ".cluster.local,.svc,10.0.0.0/16,10.128.0.0/14,127.0.0.1,168.63.129.16,169.254.169.254,"
     "172.30.0.0/16,api-int.demo.example.com,arm.example.com,localhost"},
    {"platform: {azure: {region: r, userProvisionedDNS: Enabled}}", "DNS/spec/publicZone",
     "{id: ''}"},
    {"publish: Mixed\noperatorPublishingStrategy: {ingress: Internal}\n"
     "platform: {azure: {region: r}}",
     "DNS/spec/publicZone", NULL},
    {"platform: {gcp: {projectID: p, region: r, networkProjectID: host}}",
     "DNS/spec/privateZone/id", "projects/p/managedZones/inner"},
    {"platform: {gcp: {projectID: p, region: r, dns: {privateZone: {projectID: q, name: z}}}}",
     "DNS/spec/privateZone/id", "projects/q/managedZones/z"},
    {"platform: {ibmcloud: {region: r}}", "DNS/spec",
     "{baseDomain: demo.example.com, publicZone: {id: outer}, privateZone: {id: outer}}"},
    {"publish: Internal\nplatform: {ibmcloud: {region: r}}", "DNS/spec/privateZone/id", "inner"},

    {NONE "proxy: {httpProxy: 'http://p', noProxy: '*'}", "Proxy/status/noProxy", "'*'"},
    {NONE "proxy: {httpProxy: 'http://p', noProxy: ' z.org ,localhost'}", "Proxy/status/noProxy",
     ".cluster.local,.svc,10.0.0.0/16,10.128.0.0/14,127.0.0.1,172.30.0.0/16,"
     "api-int.demo.example.com,localhost,z.org"},
    {NONE "proxy: {noProxy: a}", "Proxy/status", "{}"},
    {NONE "additionalTrustBundle: pem", "Proxy/spec/trustedCA/name", "''"},
    {NONE "additionalTrustBundle: pem\nadditionalTrustBundlePolicy: Always",
     "Proxy/spec/trustedCA/name", "user-ca-bundle"},
    {NONE "networking: {networkType: Calico, clusterNetwork: [{cidr: 'FD01:0::/48'}]}",
     "Network/spec/clusterNetwork", "[{cidr: 'fd01::/48'}]"},
    {NONE "networking: {serviceCIDR: 10.1.0.0/16, serviceNetwork: [10.2.0.0/16]}",
     "Network/spec/serviceNetwork", "[10.2.0.0/16]"},
};

TEST_EACH(variations_render, variations)
{
    check(config_with(variations[_i].config), &variations[_i]);
}

static const struct {
    const char *pools, *control_plane, *infrastructure;
    bool schedulable;
} topologies[] = {
    {"", "HighlyAvailable", "HighlyAvailable", false},
    {"compute: [{name: worker, replicas: 0}]", "HighlyAvailable", "HighlyAvailable", true},
    {"compute: [{name: worker, replicas: 1}]", "HighlyAvailable", "SingleReplica", false},
    {"compute: [{name: edge, replicas: 1}]", "HighlyAvailable", "HighlyAvailable", false},
    {"compute: [{name: worker, replicas: 1}, {name: edge, replicas: 1}]", "HighlyAvailable",
     "HighlyAvailable", false},
    {"arbiter: {replicas: 1}", "HighlyAvailableArbiter", "HighlyAvailable", false},
    {"controlPlane: {replicas: 1}", "SingleReplica", "HighlyAvailable", false},
    {"controlPlane: {replicas: 2}\ncompute: [{name: worker, replicas: 0}]", "DualReplica",
     "HighlyAvailable", true},
    {"controlPlane: {replicas: 2}\narbiter: {replicas: 1}\ncompute: [{name: worker, replicas: 0}]",
     "HighlyAvailableArbiter", "HighlyAvailable", true},
};

TEST_EACH(replicas_decide_the_topology, topologies)
{
    const char *pools = topologies[_i].pools;
    const occonfig_rendering *rendering =
        render(config_with(test_format(
                   "%s%s", strstr(pools, "edge") ? "platform: {aws: {region: r}}\n" : NONE, pools)),
               NULL);

    ASSERT_VALUE(rendered(rendering, "Infrastructure/status/controlPlaneTopology"),
                 topologies[_i].control_plane);
    ASSERT_VALUE(rendered(rendering, "Infrastructure/status/infrastructureTopology"),
                 topologies[_i].infrastructure);
    ASSERT_VALUE(rendered(rendering, "Scheduler/spec/mastersSchedulable"),
                 topologies[_i].schedulable ? "true" : "false");
}

static const struct {
    const char *name, *stem;
} stems[] = {
    {"demo", "demo-"},
    {"a.b--c", "a-b-c-"},
    {"abcdefghijklmnopqrstuvwxyz", "abcdefghijklmnopqrstu-"},
    {"abcdefghijklmnopqrst.uvw", "abcdefghijklmnopqrst-"},
};

TEST_EACH(ids_are_made_as_the_installer_does, stems)
{
    const occonfig_object *config = test_parse(
        test_format("apiVersion: v1beta4\nbaseDomain: example.com.\nmetadata: {name: %s}\n" NONE,
                    stems[_i].name));
    const occonfig_rendering *one = render(config, NULL), *other = render(config, NULL);
    size_t len = strlen(stems[_i].stem);

    ck_assert_mem_eq(one->infra_id, stems[_i].stem, len);
    ck_assert_uint_eq(strlen(one->infra_id), len + 5);
    ck_assert_uint_eq(strspn(one->infra_id + len, "bcdfghjklmnpqrstvwxz2456789"), 5);
    ck_assert_uint_eq(strlen(one->cluster_id), 36);
    ck_assert(one->cluster_id[14] == '4' && strchr("89ab", one->cluster_id[19]));
    ck_assert_str_ne(one->cluster_id, other->cluster_id);
    ck_assert_str_eq(occonfig_value_string(rendered(one, "ClusterVersion/spec/clusterID")),
                     one->cluster_id);
    ASSERT_VALUE(rendered(one, "DNS/spec/baseDomain"),
                 test_format("%s.example.com", stems[_i].name));
}

static const struct {
    const char *fixture, *missing, *left_out;
} lookups[] = {
    {"aws", "[public-zone]", "DNS/spec/publicZone"},
    {"azure", "[subscription-id]", "DNS/spec/privateZone"},
    {"gcp", "[public-zone]", "DNS/spec/publicZone"},
    {"ibmcloud", "[public-zone, instance-crn]", STATUS "/ibmcloud/cisInstanceCRN"},
    {"powervs", "[private-zone, instance-crn, vpc-region, cos-region]",
     SPEC "/powervs/serviceEndpoints/4"},
    {"nutanix", "[prism-element-name]", "DNS/spec/publicZone"},
};

TEST_EACH(missing_lookups_are_listed_and_not_invented, lookups)
{
    const occonfig_rendering *rendering = render(config_fixture(lookups[_i].fixture), NULL);

    ASSERT_VALUE(occonfig_value_get(rendering->raw, "missing"), lookups[_i].missing);
    ck_assert_ptr_null(rendered(rendering, lookups[_i].left_out));
    ASSERT_CONTAINS(lines_of(rendering->notes),
                    test_format("left out: it needs the look-up %s", rendering->missing->items[0]));
}

TEST(bare_metal_vips_can_be_looked_up)
{
    const occonfig_render_options options = {sizeof options, .channel = "fast-4.20",
                                             .api_vip = "10.0.0.2", .ingress_vip = "10.0.0.3"};
    const occonfig_rendering *rendering =
        render(config_with("platform: {baremetal: {}}"), &options);

    ASSERT_VALUE(rendered(rendering, STATUS "/baremetal/ingressIPs"), "[10.0.0.3]");
    ASSERT_VALUE(rendered(rendering, "ClusterVersion/spec/channel"), "fast-4.20");
    ck_assert_uint_eq(rendering->notes->len, 0);
}

TEST(the_config_map_gives_the_same_objects)
{
    const occonfig_object *config = config_fixture("baremetal");

    ck_assert(occonfig_value_equal(
        occonfig_value_get(render(config, &everything)->raw, "objects"),
        occonfig_value_get(render(recorded(config), &everything)->raw, "objects")));
}

TEST(only_an_old_record_of_aws_has_no_cloud_config)
{
    const char *aws = "platform: {aws: {region: r}}\n",
               *where = "Infrastructure/spec/cloudConfig/name";
    const char *recent = test_format("%sadditionalTrustBundlePolicy: Proxyonly", aws);

    ASSERT_VALUE(rendered(render(recorded(config_with(aws)), NULL), where), "''");
    ASSERT_VALUE(rendered(render(recorded(config_with(recent)), NULL), where),
                 "cloud-provider-config");
}

TEST(an_object_outlives_its_rendering_and_its_input)
{
    const occonfig_rendering *rendering;
    const occonfig_object *config;

    ASSERT_OK(occonfig_load(&config, test_fixture("render/aws.yaml"), NULL, &test_error));
    ASSERT_OK(occonfig_render(&rendering, config, NULL, &test_error));
    const occonfig_object *kept = test_keep(occonfig_object_ref(rendering->objects->items[0]));
    occonfig_object_unref(config);
    occonfig_rendering_free(rendering);
    ASSERT_VALUE(
        occonfig_value_find(occonfig_object_value(kept), "/status/platformStatus/aws/region"),
        "us-east-1");
}
