#include "reviews.h"

#define NETWORKS(pods, services) \
    "networkType: OVNKubernetes, clusterNetwork: [" pods "], serviceNetwork: [" services "]"
#define POD(cidr, prefix) "{cidr: '" cidr "', hostPrefix: " prefix "}"
#define PODS POD("10.128.0.0/14", "23")
#define SOUND NETWORKS(PODS, "172.30.0.0/16")
#define DUAL NETWORKS(PODS "," POD("fd01::/48", "64"), "'fd02::/112', 172.30.0.0/16")
#define PORTS(range) SOUND ", serviceNodePortRange: " range
#define PLATFORM(type) \
    OBJECT("Infrastructure", "cluster", "status: {platformStatus: {type: " type "}}")
#define GATES(enabled) \
    OBJECT("FeatureGate", "cluster", "status: {featureGates: [{enabled: [{name: " enabled "}]}]}")

static const review_case cases[] = {
    {PORTS("9-1"), ""},
    {PORTS("29000-32767"), "", .old = ""},
    {PORTS("30001-40000"), "spec.serviceNodePortRange", "30000-32767", .old = ""},
    {SOUND, "spec.serviceNodePortRange", .old = PORTS("30000-32768")},
    {PORTS("40000-1"), "spec.serviceNodePortRange", "backwards", .old = ""},
    {PORTS("1-65535"), "spec.serviceNodePortRange", "backwards", .old = PORTS("9-1")},

    {"", "spec.networkType Required; spec.serviceNetwork Required; spec.clusterNetwork Required",
     "the network operator degrades"},
    {"externalIP: {}", "", .partial = true},
    {NETWORKS(POD("10.128.0.0/99", "23"), "172.30.0.0/16"), "spec.clusterNetwork[0].cidr"},
    {NETWORKS(PODS, "172.030.0.0/16"), "spec.serviceNetwork[0]"},
    {NETWORKS(PODS, "172.30.9.9/016"), ""},
    {NETWORKS(POD("{{ pods }}", "1"), "'fd02::/112'"), "", .partial = true},
    {NETWORKS(PODS, "10.131.0.0/16"), "spec.serviceNetwork[0]", "overlaps 10.128.0.0/14"},
    {NETWORKS(PODS "," POD("10.0.0.0/16", "23"), "10.0.0.0/8"),
     "spec.clusterNetwork[1].cidr; spec.clusterNetwork[0].cidr"},
    {NETWORKS(PODS "," POD("10.132.0.0/14", "23"), "10.127.0.0/16"), ""},
    {NETWORKS(POD("::ffff:10.8.0.0/112", "120"), "10.8.0.0/16"), ""},
    {NETWORKS(PODS, "172.30.0.0/16, 172.31.0.0/16"), "spec.serviceNetwork[1]"},
    {NETWORKS(PODS, "'fd02::/112'"), "spec.serviceNetwork", "is IPv6 while"},

    {NETWORKS(POD("10.128.0.0/14", "13"), "172.30.0.0/16"), "spec.clusterNetwork[0].hostPrefix"},
    {NETWORKS(POD("10.128.0.0/14", "30"), "172.30.0.0/16"), ""},
    {NETWORKS(POD("10.128.0.0/14", "31"), "172.30.0.0/16"), "spec.clusterNetwork[0].hostPrefix",
     "from 14 to 30"},
    {NETWORKS("{cidr: 10.128.0.0/14}", "172.30.0.0/16"), "spec.clusterNetwork[0].hostPrefix"},
    {"networkType: Calico, clusterNetwork: [{cidr: 10.0.0.0/8}], serviceNetwork: [172.30.0.0/16]",
     ""},

    {DUAL, "spec.serviceNetwork unchecked"},
    {DUAL, "", .state = PLATFORM("BareMetal")},
    {DUAL, "spec.serviceNetwork", "Nutanix", .state = PLATFORM("Nutanix")},
    {DUAL, "spec.serviceNetwork unchecked", .state = PLATFORM("AWS")},
    {DUAL, "", .state = PLATFORM("AWS") "," GATES("AWSDualStackInstall")},
    {DUAL, "spec.serviceNetwork", "GCPDual",
     .state = PLATFORM("GCP") "," GATES("AWSDualStackInstall")},
};

TEST_EACH(ports_and_networks, cases)
{
    check_review("Network", &cases[_i]);
}
