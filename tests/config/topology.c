#include <occonfig/topology.h>

#include "objects.h"

static const struct {
    const char *control_plane, *infrastructure, *placement;
    int64_t lease_ms, renew_ms, retry_ms, replicas;
} shapes[] = {
    {"''", "''", "Workers", 137000, 107000, 26000, 2},
    {"SingleReplica", "SingleReplica", "Workers", 270000, 240000, 60000, 1},
    {"SingleReplica", "HighlyAvailable", "Workers", 270000, 240000, 60000, 2},
    {"SingleReplica", "HighlyAvailable", "ControlPlane", 270000, 240000, 60000, 1},
    {"External", "SingleReplica", "''", 137000, 107000, 26000, 1},
    {"DualReplica", "SingleReplica", "ControlPlane", 137000, 107000, 26000, 2},
};

TEST_EACH(only_a_single_replica_is_special, shapes)
{
    const occonfig_object *infrastructure =
        config_object("Infrastructure",
                      test_format("status: {controlPlaneTopology: %s, infrastructureTopology: %s}",
                                  shapes[_i].control_plane, shapes[_i].infrastructure));
    const occonfig_object *ingress = config_object(
        "Ingress", test_format("status: {defaultPlacement: %s}", shapes[_i].placement));
    const occonfig_topology *topology;

    ASSERT_OK(occonfig_topology_of(&topology, infrastructure, ingress, &test_error));
    ck_assert_int_eq(topology->lease_ms, shapes[_i].lease_ms);
    ck_assert_int_eq(topology->renew_ms, shapes[_i].renew_ms);
    ck_assert_int_eq(topology->retry_ms, shapes[_i].retry_ms);
    ck_assert_int_eq(topology->replicas, shapes[_i].replicas);
    occonfig_topology_free(topology);
}

TEST(with_no_objects_a_cluster_is_highly_available)
{
    const occonfig_topology *topology;

    ASSERT_OK(occonfig_topology_of(&topology, NULL, NULL, &test_error));
    ASSERT_VALUE(topology->raw, "{controlPlane: HighlyAvailable, infrastructure: HighlyAvailable,"
                                " leaseMs: 137000, renewMs: 107000, retryMs: 26000, replicas: 2}");
    occonfig_topology_free(topology);
}

static const struct {
    const char *members;
    occonfig_ip_families want;
    occonfig_code code;
} networks[] = {
    {"spec: {serviceNetwork: [172.30.0.0/16]}", OCCONFIG_IP_V4},
    {"spec: {serviceNetwork: [172.30.0.0/16]}, status: {serviceNetwork: ['fd02::/112']}",
     OCCONFIG_IP_V6},
    {"status: {serviceNetwork: [172.30.0.0/16, 'fd02::/112']}", OCCONFIG_IP_V4_V6},
    {"status: {serviceNetwork: ['fd02::/112', 172.30.0.0/16]}", OCCONFIG_IP_V6_V4},
    {"status: {serviceNetwork: []}", OCCONFIG_IP_UNKNOWN, OCCONFIG_EABSENT},
    {"status: {serviceNetwork: [172.30.0.0/16, x]}", OCCONFIG_IP_UNKNOWN, OCCONFIG_ESYNTAX},
    {"status: {serviceNetwork: 172.30.0.0/16}", OCCONFIG_IP_UNKNOWN, OCCONFIG_ETYPE},
};

TEST_EACH(the_first_service_network_is_the_primary, networks)
{
    occonfig_ip_families families;

    ck_assert_int_eq(
        occonfig_ip_families_of(&families, config_object("Network", networks[_i].members), NULL),
        networks[_i].code);
    ck_assert_int_eq(families, networks[_i].want);
}
