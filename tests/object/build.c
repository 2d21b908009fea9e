/* Writing through the generated structs. */
#include <occonfig/occonfig.h>

#include "test.h"

#define V1 "apiVersion: config.openshift.io/v1"

static const char newer_network[] =
    "{" V1 ", kind: Network, metadata: {name: cluster, creationTimestamp: null, labels: {a: b}},"
    " spec: {futureKnob: {a: [1, null], b: null}, networkType: Old, serviceNodePortRange: 7,"
    " clusterNetwork: [{cidr: 10.0.0.0/14, later: true}], serviceNetwork: [a, b]}}";

static const occonfig_v1_network *network_of(const char *text)
{
    const occonfig_v1_network *network;
    ASSERT_OK(occonfig_as_v1_network(&network, test_parse(text), &test_error));
    test_keep(network->object);
    return network;
}

static const char *json_of(const occonfig_object *object, const char *pointer)
{
    const occonfig_value *root = occonfig_object_value(test_keep(object));
    return test_serialize(occonfig_value_find(root, pointer), OCCONFIG_FORMAT_JSON);
}

TEST(only_what_is_set_is_written)
{
    const occonfig_v1_cluster_version *built;
    occonfig_v1_cluster_version fields = {
        .spec =
            &(occonfig_v1_cluster_version_spec){
                .desired_update = &(occonfig_v1_update){.version = "4.12.9"},
            },
        .status =
            &(occonfig_v1_cluster_version_status){
                .observed_generation = OCCONFIG_INT(0),
                .version_hash = "",
                .available_updates = &(occonfig_v1_release_list){0},
                .history =
                    OCCONFIG_LIST(occonfig_v1_update_history,
                                  &(occonfig_v1_update_history){.verified = OCCONFIG_BOOL(false)}),
            },
    };
    ASSERT_OK(occonfig_build_v1_cluster_version(&built, &fields, &test_error));
    ck_assert_str_eq(json_of(built->object, ""),
                     "{\"apiVersion\":\"config.openshift.io/v1\",\"kind\":\"ClusterVersion\","
                     "\"spec\":{\"desiredUpdate\":{\"version\":\"4.12.9\"}},"
                     "\"status\":{\"availableUpdates\":[],\"history\":[{\"verified\":false}],"
                     "\"observedGeneration\":0,\"versionHash\":\"\"}}");
}

TEST(a_copied_struct_keeps_what_the_view_could_not_show)
{
    const occonfig_v1_network *old = network_of(newer_network), *built;
    occonfig_v1_network fields = *old;
    occonfig_v1_network_spec spec = *old->spec;
    spec.network_type = "New";
    spec.service_network = NULL;
    fields.spec = &spec;
    ASSERT_OK(occonfig_build_v1_network(&built, &fields, &test_error));
    ck_assert_str_eq(json_of(built->object, "/spec"),
                     "{\"futureKnob\":{\"a\":[1,null],\"b\":null},\"networkType\":\"New\","
                     "\"serviceNodePortRange\":7,"
                     "\"clusterNetwork\":[{\"cidr\":\"10.0.0.0/14\",\"later\":true}]}");
    ck_assert(occonfig_value_equal(built->metadata->raw, old->metadata->raw));
}

TEST(a_merge_enters_structs_and_maps_and_replaces_lists)
{
    const occonfig_v1_network *old = network_of(newer_network), *merged;
    occonfig_v1_network fields = {
        .metadata = &(occonfig_meta_v1_object_meta){.labels = OCCONFIG_STRING_MAP({"c", "d"})},
        .spec = &(occonfig_v1_network_spec){.service_network = OCCONFIG_STRINGS("z"),
                                            .service_node_port_range = "1-2"},
        .status = &(occonfig_v1_network_status){.cluster_network_mtu = OCCONFIG_INT(1400)},
    };
    ASSERT_OK(occonfig_merge_v1_network(&merged, old, &fields, &test_error));
    ASSERT_VALUE(occonfig_object_value(test_keep(merged->object)),
                 "{" V1 ", kind: Network,"
                 " metadata: {name: cluster, creationTimestamp: null, labels: {a: b, c: d}},"
                 " spec: {futureKnob: {a: [1, null], b: null}, networkType: Old,"
                 " serviceNodePortRange: 1-2, clusterNetwork: [{cidr: 10.0.0.0/14, later: true}],"
                 " serviceNetwork: [z]}, status: {clusterNetworkMTU: 1400}}");
    ASSERT_VALUE(old->raw, newer_network);
}

TEST(a_merged_view_brings_its_unknown_fields_but_no_null)
{
    const occonfig_v1_network *merged;
    ASSERT_OK(occonfig_merge_v1_network(
        &merged, network_of("{" V1 ", kind: Network, spec: {a: 1, b: 1, networkType: Old}}"),
        network_of("{" V1 ", kind: Network, spec: {b: 2, c: 2, networkType: null}}"), &test_error));
    ck_assert_str_eq(json_of(merged->object, "/spec"),
                     "{\"a\":1,\"b\":2,\"networkType\":\"Old\",\"c\":2}");
}

static void assert_refused(occonfig_v1_build_defaults defaults, const char *message)
{
    const occonfig_v1_build *built;
    occonfig_v1_build fields = {.spec = &(occonfig_v1_build_spec){.build_defaults = &defaults}};
    ASSERT_FAILS(occonfig_build_v1_build(&built, &fields, &test_error), OCCONFIG_EARGUMENT,
                 message);
    ck_assert_ptr_null(built);
}

static void assert_limit_refused(const char *key, occonfig_int_or_string value, const char *message)
{
    occonfig_core_v1_resource_requirements resources = {
        .limits = OCCONFIG_INT_OR_STRING_MAP({key, value}),
    };
    assert_refused((occonfig_v1_build_defaults){.resources = &resources}, message);
}

TEST(what_json_cannot_hold_is_refused_by_its_path)
{
    assert_refused(
        (occonfig_v1_build_defaults){.env = OCCONFIG_LIST(occonfig_core_v1_env_var, NULL)},
        "spec.buildDefaults.env[0]: the item is NULL");
    assert_refused((occonfig_v1_build_defaults){.env = &(occonfig_core_v1_env_var_list){2, NULL}},
                   "spec.buildDefaults.env: it has a length");
    assert_limit_refused("cpu", (occonfig_int_or_string){"\xff", false},
                         "limits.cpu: the text is not UTF-8");
    assert_limit_refused("cpu", (occonfig_int_or_string){"2m", true},
                         "limits.cpu: is_integer is set");
    assert_limit_refused("cpu", (occonfig_int_or_string){NULL, false},
                         "limits.cpu: the text is NULL");
    assert_limit_refused(NULL, (occonfig_int_or_string){"1", true}, "limits: a key is NULL");
}

TEST(the_arguments_are_checked)
{
    const occonfig_v1_network *view, *own = &(occonfig_v1_network){0};
    ASSERT_FAILS(occonfig_build_v1_network(&view, NULL, &test_error), OCCONFIG_EARGUMENT, "NULL");
    ASSERT_FAILS(occonfig_merge_v1_network(&view, own, own, &test_error), OCCONFIG_EARGUMENT,
                 "base");
    ASSERT_FAILS(
        occonfig_build_v1_network(&view, &(occonfig_v1_network){.kind = "Proxy"}, &test_error),
        OCCONFIG_EKIND, "Network");
}
