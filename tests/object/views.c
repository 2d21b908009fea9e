/* Reading through the generated structs. */
#include <occonfig/occonfig.h>

#include "test.h"

#define V1 "apiVersion: config.openshift.io/v1"

/* Declares `name` as the view of the text, which lives until the test ends. */
#define PARSE(type, name, text)                                            \
    const occonfig_##type *name;                                           \
    ASSERT_OK(occonfig_as_##type(&(name), test_parse(text), &test_error)); \
    test_keep((name)->object)

TEST(a_deep_read_stops_at_whatever_is_absent)
{
    static const char *const statuses[] = {
        "null",
        "{platform: None}",
        "{platformStatus: {type: OpenStack}}",
        "{platformStatus: {type: OpenStack, openstack: null}}",
        "{platformStatus: {type: OpenStack, openstack: {}}}",
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++) {
        PARSE(v1_infrastructure, infra,
              test_format("{" V1 ", kind: Infrastructure, status: %s}", statuses[i]));
        ck_assert_ptr_null(OCCONFIG_GET(infra, status, platform_status, openstack, ingress_ips));
        ck_assert_uint_eq(occonfig_object_mismatch_count(infra->object), 0);
    }
    const occonfig_v1_cluster_version *none = NULL;
    ck_assert(!OCCONFIG_GET(none, spec, desired_update, force).present);
    ck_assert_uint_eq(OCCONFIG_LEN(OCCONFIG_GET(none, status, history)), 0);
    OCCONFIG_EACH (entry, OCCONFIG_GET(none, status, history))
        ck_abort_msg("%p is an item of nothing", (const void *)entry);
}

TEST(macros_evaluate_their_argument_once)
{
    PARSE(v1_image, image,
          "{" V1 ", kind: Image, spec: {externalRegistryHostnames: [a, b, c, d]}}");
    const occonfig_v1_image *views[] = {image, image}, **next = views;
    char seen[5] = "";
    size_t count = 0;
    OCCONFIG_EACH (host, OCCONFIG_GET(*next++, spec, external_registry_hostnames)) {
        if (*host == 'a')
            continue;
        if (*host == 'd')
            break;
        seen[count++] = *host;
    }
    ck_assert_str_eq(seen, "bc");
    ck_assert_ptr_eq(next, views + 1);
}

TEST(zero_and_empty_are_not_absent)
{
    PARSE(v1_cluster_version, version,
          "{" V1 ", kind: ClusterVersion, metadata: {generation: 9007199254740993, labels: {}},"
          " spec: {desiredUpdate: {version: 4.12.9}, overrides: []},"
          " status: {observedGeneration: 0, versionHash: '', history: [{verified: false}]}}");
    ck_assert_int_eq(version->metadata->generation.value, 9007199254740993);
    ck_assert(version->status->observed_generation.present);
    ck_assert_str_eq(version->status->version_hash, "");
    ck_assert(version->status->history->items[0]->verified.present);
    ck_assert(!version->status->history->items[0]->verified.value);
    ck_assert_uint_eq(version->spec->overrides->len, 0);
    ck_assert_uint_eq(version->metadata->labels->len, 0);
    ck_assert(!version->spec->desired_update->force.present);
    ck_assert_ptr_null(version->spec->desired_update->architecture);
}

TEST(a_null_leaves_its_siblings_alone)
{
    PARSE(v1_cluster_version, version,
          "{" V1 ", kind: ClusterVersion,"
          " metadata: {creationTimestamp: null, annotations: null, labels: {a: null, b: c}},"
          " status: {availableUpdates: null, history: [{completionTime: null, version: 4.17.2}]}}");
    ck_assert_ptr_null(version->metadata->annotations);
    ck_assert_ptr_null(version->status->available_updates);
    ck_assert_str_eq(version->status->history->items[0]->version, "4.17.2");
    ck_assert_uint_eq(version->metadata->labels->len, 1);
    ck_assert_uint_eq(occonfig_object_mismatch_count(version->object), 0);
}

static const struct {
    const char *body, *field, *message;
} wrong_types[] = {
    {"spec: 7", "spec", "expected an object, found an integer"},
    {"spec: {channel: true}", "spec.channel", "expected a string, found a boolean; quote it"},
    {"spec: {channel: 4.10}", "spec.channel", "expected a string, found a number; quote it"},
    {"spec: {channel: [a]}", "spec.channel", "expected a string, found a list"},
    {"spec: {channel: \"a\\0b\"}", "spec.channel", "the string holds U+0000"},
    {"spec: {overrides: a}", "spec.overrides", "expected a list, found a string"},
    {"spec: {overrides: [{}, null]}", "spec.overrides[1]", "expected an object, found null"},
    {"spec: {overrides: [{unmanaged: 'yes'}]}", "spec.overrides[0].unmanaged",
     "expected a boolean, found a string"},
    {"metadata: {generation: 1.5}", "metadata.generation", "expected an integer, found a number"},
    {"metadata: {labels: {a: 1}}", "metadata.labels.a",
     "expected a string, found an integer; quote it"},
    {"metadata: {labels: {\"a\\0\": b}}", "metadata.labels.a\\x00", "the string holds U+0000"},
};

TEST_EACH(a_wrong_type_is_listed, wrong_types)
{
    PARSE(v1_cluster_version, version,
          test_format(V1 "\nkind: ClusterVersion\n%s\n", wrong_types[_i].body));
    const occonfig_mismatch *mismatch = occonfig_object_mismatch(version->object, 0);
    ck_assert_uint_eq(occonfig_object_mismatch_count(version->object), 1);
    ck_assert_str_eq(mismatch->field, wrong_types[_i].field);
    ck_assert_str_eq(mismatch->message, wrong_types[_i].message);
    ck_assert_uint_eq(occonfig_value_line(mismatch->value), 3);
    ck_assert_ptr_null(OCCONFIG_GET(version, spec, channel));
}

TEST(wrong_items_are_left_out_of_a_list)
{
    PARSE(v1_network, network, "{" V1 ", kind: Network, spec: {serviceNetwork: [1, a, null, b]}}");
    ck_assert_uint_eq(network->spec->service_network->len, 2);
    ck_assert_str_eq(network->spec->service_network->items[1], "b");
    ck_assert_uint_eq(occonfig_object_mismatch_count(network->object), 2);
    ASSERT_FAILS(occonfig_object_check_types(network->object, "spec.serviceNetwork", &test_error),
                 OCCONFIG_ETYPE, "spec.serviceNetwork[0]");
}

TEST(maps_are_searched_by_key)
{
    PARSE(v1_build, build,
          "{" V1 ", kind: Build, metadata: {labels: {b: x, a: z}},"
          " spec: {buildDefaults: {resources: {limits: {cpu: 2, memory: 1Gi, bad: 0.5}}}}}");
    const occonfig_int_or_string_map *limits = build->spec->build_defaults->resources->limits;
    ck_assert_str_eq(occonfig_string_map_get(build->metadata->labels, "a"), "z");
    ck_assert_ptr_null(occonfig_string_map_get(build->metadata->labels, "c"));
    ck_assert_ptr_null(occonfig_string_map_get(NULL, "a"));
    ck_assert_str_eq(occonfig_int_or_string_map_get(limits, "cpu").text, "2");
    ck_assert(occonfig_int_or_string_map_get(limits, "cpu").is_integer);
    ck_assert(!occonfig_int_or_string_map_get(limits, "memory").is_integer);
    ck_assert_ptr_null(occonfig_int_or_string_map_get(limits, "bad").text);
    ASSERT_CONTAINS(occonfig_object_mismatch(build->object, 0)->message, "an integer or a string");
}

static const char *const not_networks[] = {
    "{apiVersion: operator.openshift.io/v1, kind: Network}",
    "{apiVersion: config.openshift.io/v2, kind: Network}",
    "{" V1 ", kind: Net}",
    "{" V1 ", kind: Proxy}",
    "{" V1 ", kind: NetworkList, items: []}",
    "{kind: Network}",
    "{spec: {}}",
    "[]",
};

TEST_EACH(a_view_needs_the_group_version_and_kind, not_networks)
{
    const occonfig_v1_network *network = &(occonfig_v1_network){0};
    const char *text = not_networks[_i];
    ASSERT_FAILS(occonfig_parse_v1_network(&network, text, strlen(text), NULL, &test_error),
                 OCCONFIG_EKIND, "expected Network of config.openshift.io/v1, found");
    ck_assert_ptr_null(network);
}

TEST(a_view_holds_its_object)
{
    const char *path = test_write("proxy.yaml", "{" V1 ", kind: Proxy, spec: {noProxy: a}}");
    const occonfig_v1_proxy *loaded, *again;
    ASSERT_OK(occonfig_load_v1_proxy(&loaded, path, NULL, &test_error));
    ASSERT_OK(occonfig_as_v1_proxy(&again, loaded->object, &test_error));
    occonfig_unref_v1_proxy(loaded);
    ck_assert_str_eq(again->spec->no_proxy, "a");
    occonfig_unref_v1_proxy(again);
    occonfig_unref_v1_proxy(NULL);

    ASSERT_FAILS(occonfig_load_v1_proxy(&loaded, test_dir(), NULL, &test_error), OCCONFIG_EIO, "");
    ck_assert_ptr_null(loaded);
    ASSERT_FAILS(occonfig_as_v1_proxy(&again, NULL, &test_error), OCCONFIG_EARGUMENT, "NULL");
    ASSERT_FAILS(occonfig_as_v1_proxy(NULL, test_parse("{}"), &test_error), OCCONFIG_EARGUMENT, "");
}

TEST(a_newer_level_is_refused)
{
    const void *view;
    ASSERT_FAILS(occonfig_typed_as(&view, test_parse("{" V1 ", kind: Proxy}"), OCCONFIG_GROUP "/v1",
                                   "Proxy", OCCONFIG_ABI_NEWEST + 1, &test_error),
                 OCCONFIG_EABI, "ABI level");
}

TEST(a_typed_list_shares_the_views_of_its_items)
{
    PARSE(v1_cluster_operator_list, list,
          "{" V1 ", kind: ClusterOperatorList, metadata: {continue: more}, items: ["
          "{metadata: {name: dns}}, {status: {conditions: [{type: Available, status: True}]}}]}");
    ck_assert_uint_eq(list->len, 2);
    ck_assert_str_eq(list->metadata->continue_, "more");
    ck_assert_str_eq(list->items[0]->metadata->name, "dns");
    ck_assert_str_eq(list->items[1]->kind, "ClusterOperator");
    ck_assert_ptr_eq(list->items[1]->object, occonfig_object_item(list->object, 1));
    ASSERT_FAILS(occonfig_object_check_types(list->object, NULL, &test_error), OCCONFIG_ETYPE,
                 "items[1].status.conditions[0].status: expected a string, found a boolean");
}

TEST(a_plain_list_is_typed_by_its_items)
{
    PARSE(v1_oauth_list, empty, "{apiVersion: v1, kind: List, metadata: 3, items: []}");
    ck_assert_uint_eq(empty->len, 0);
    ck_assert_uint_eq(occonfig_object_mismatch_count(empty->object), 1);
    PARSE(v1_oauth_list, one, "{apiVersion: v1, kind: List, items: [{" V1 ", kind: OAuth}]}");
    ck_assert_str_eq(one->items[0]->kind, "OAuth");

    const occonfig_object *mixed =
        test_parse("{apiVersion: v1, kind: List, items: [{" V1
                   ", kind: OAuth}, {apiVersion: v1, kind: ConfigMap}]}");
    ASSERT_FAILS(occonfig_as_v1_oauth_list(&one, mixed, &test_error), OCCONFIG_EKIND,
                 "items[1]: expected OAuth of config.openshift.io/v1, found ConfigMap of v1");
    ASSERT_FAILS(occonfig_as_v1_oauth_list(
                     &one, test_parse("{" V1 ", kind: OAuthList, items: [7]}"), &test_error),
                 OCCONFIG_EKIND, "items[0]");
    ASSERT_FAILS(occonfig_as_v1_oauth_list(&one, test_parse("{" V1 ", kind: ProxyList, items: []}"),
                                           &test_error),
                 OCCONFIG_EKIND, "found ProxyList");
}
