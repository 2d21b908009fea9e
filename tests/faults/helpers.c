/* The helpers, and a cluster's status, updates and owned APIs. */
#include <occonfig/occonfig.h>

#include "trial.h"

#define CONFIG(kind) "apiVersion: config.openshift.io/v1, kind: " kind ", metadata: {name: cluster}"

enum {
    NOW = 1800000000,
};

static const occonfig_object *version, *dns, *infrastructure, *network, *proxy, *install_config,
    *api_server, *gates, *graph, *csv, *operators;
static occonfig_reader *reader;

static void close_reader(void *opened)
{
    occonfig_reader_close(opened);
}

static void prepare(void)
{
    const char *path = test_fixture("inputs/cluster.yaml");
    const occonfig_objects *cluster;

    ASSERT_OK(occonfig_load_all(&cluster, path, NULL, &test_error));
    version = test_keep(occonfig_object_ref(cluster->items[0]));
    dns = cluster->items[1];
    infrastructure = cluster->items[2];
    occonfig_objects_free(cluster);
    ASSERT_OK(occonfig_archive_open(&reader, path, NULL, &test_error));
    test_defer(close_reader, reader);
    ASSERT_OK(occonfig_reader_list(&operators, reader, "config.openshift.io/v1", "clusteroperators",
                                   NULL, &test_error));
    test_keep(operators);

    network = test_parse("{" CONFIG("Network") ", status: {serviceNetwork: [172.30.0.0/16],"
                                               " clusterNetwork: [{cidr: 10.128.0.0/14}]}}");
    proxy = test_parse("{" CONFIG("Proxy") ", spec: {httpProxy: 'http://a', noProxy: 'b,c'},"
                                           " status: {httpProxy: 'http://a'}}");
    install_config = test_parse("{apiVersion: v1, kind: ConfigMap, data: {install-config:"
                                " 'networking: {machineNetwork: [{cidr: 192.0.2.0/24}]}'}}");
    api_server = test_parse("{" CONFIG("APIServer") ", spec: {tlsSecurityProfile: {type: Old}}}");
    gates =
        test_parse("{" CONFIG("FeatureGate") ", status: {featureGates: [{version: v,"
                                             " enabled: [{name: A}], disabled: [{name: B}]}]}}");
    graph = trial_load("inputs/graph.json");
    csv = trial_load("inputs/csv.yaml");
}

static void read_platform(void)
{
    const occonfig_platform *platform;
    const occonfig_vips *vips;
    const occonfig_topology *topology;
    occonfig_ip_families families;

    STEP(occonfig_platform_of(&platform, infrastructure, &test_error));
    SEE(platform, occonfig_platform_free);
    STEP(occonfig_vips_of(&vips, infrastructure, &test_error));
    SEE(vips, occonfig_vips_free);
    STEP(occonfig_topology_of(&topology, infrastructure, NULL, &test_error));
    SEE(topology, occonfig_topology_free);
    STEP(occonfig_ip_families_of(&families, network, &test_error));
    STEP_FAILS(occonfig_vips_of(&vips, network, &test_error), OCCONFIG_EKIND);
}

static void read_settings(void)
{
    const occonfig_proxy *settings;
    const occonfig_tls *tls;
    const occonfig_features *features;
    char *text;

    STEP(occonfig_proxy_of(&settings, proxy, &test_error));
    SEE(settings, occonfig_proxy_free);
    STEP(occonfig_proxy_compute(&settings, proxy, infrastructure, network, install_config, NULL,
                                &test_error));
    SEE(settings, occonfig_proxy_free);
    STEP(occonfig_tls_of(&tls, api_server, NULL, &test_error));
    SEE(tls, occonfig_tls_free);
    STEP(occonfig_capabilities_of(&features, version, &test_error));
    SEE(features, occonfig_features_free);
    STEP(occonfig_feature_gates_of(&features, gates, "v", &test_error));
    STEP(occonfig_features_format(&text, features, NULL, &test_error));
    see_text(text);
    SEE(features, occonfig_features_free);
}

static void use_conditions(void)
{
    const occonfig_condition *condition;
    const occonfig_object *changed;
    char *text;

    STEP(occonfig_condition_get(&condition, dns, "Degraded", &test_error));
    SEE(condition, occonfig_condition_free);
    STEP(occonfig_condition_roll_up(&condition, dns, "Degraded", NOW, NULL, &test_error));
    SEE(condition, occonfig_condition_free);
    STEP(occonfig_condition_remove(&changed, dns, "Degraded", &test_error));
    see_object(changed);
    STEP(occonfig_condition_set(&changed, dns, "Available", "True", "a", "b", NOW, &test_error));
    STEP(occonfig_condition_diff(&text, dns, changed, &test_error));
    see_text(text);
    see_object(changed);
}

static void read_status(void)
{
    const occonfig_status *status;
    const occonfig_object *folded;

    STEP(occonfig_status_read(&status, reader, &test_error));
    SEE(status, occonfig_status_free);
    STEP(occonfig_status_fold(&folded, version, operators, NOW, NULL, &test_error));
    see_object(folded);
}

static void plan_updates(void)
{
    const occonfig_updates *updates;
    const occonfig_upgrade *upgrade;

    STEP(occonfig_updates_from(&updates, graph, "4.19.9", NULL, &test_error));
    SEE(updates, occonfig_updates_free);
    STEP(occonfig_updates_path(&updates, graph, "4.19.9", "4.20.4", NULL, &test_error));
    SEE(updates, occonfig_updates_free);
    STEP(occonfig_updates_offered(&updates, version, &test_error));
    SEE(updates, occonfig_updates_free);
    STEP(occonfig_upgrade_check(&upgrade, version, "latest", NULL, &test_error));
    SEE(upgrade, occonfig_upgrade_free);
    STEP(occonfig_upgrade_request(&upgrade, reader, "4.22.0", NULL, &test_error));
    SEE(upgrade, occonfig_upgrade_free);
}

static void list_owned_apis(void)
{
    occonfig_owned_apis_options options = {sizeof options, .reader = reader};
    const occonfig_owned_apis *apis;

    STEP(occonfig_owned_apis_of(&apis, csv, &options, &test_error));
    SEE(apis, occonfig_owned_apis_free);
}

TEST(helpers)
{
    prepare();
    EXHAUST(read_platform);
    EXHAUST(read_settings);
    EXHAUST(use_conditions);
}

TEST(lifecycle)
{
    prepare();
    EXHAUST(read_status);
    EXHAUST(plan_updates);
    EXHAUST(list_owned_apis);
}

static occonfig_fake_options fake_options = {sizeof fake_options, .now = NOW};

static void report_operator(void)
{
    const occonfig_object *stored;
    occonfig_reader *writer;
    occonfig_fake *fake;

    STEP(occonfig_fake_new(&fake, &fake_options, &test_error));
    STEP(occonfig_fake_open(&writer, fake, NULL, NULL, &test_error));
    STEP(
        occonfig_operator_report(&stored, writer, dns, OCCONFIG_SYNC_DONE, "up", NOW, &test_error));
    see_value(occonfig_value_get(occonfig_object_value(stored), "status"));
    occonfig_object_unref(stored);
    occonfig_reader_close(writer);
    occonfig_fake_free(fake);
}

TEST(operator_status)
{
    dns =
        test_parse("{" CONFIG("ClusterOperator") ", status: {versions: [{name: a, version: b}]}}");
    ASSERT_OK(occonfig_schema_builtin(&fake_options.schema, NULL, &test_error));
    EXHAUST(report_operator);
    occonfig_schema_unref(fake_options.schema);
}

static void weigh_risks_and_go_back(void)
{
    const occonfig_updates *updates;
    const occonfig_upgrade *upgrade;

    STEP(occonfig_updates_offered(&updates, version, &test_error));
    SEE(updates, occonfig_updates_free);
    STEP(occonfig_upgrade_check(&upgrade, version, "4.19.8", NULL, &test_error));
    SEE(upgrade, occonfig_upgrade_free);
}

TEST(conditional_updates_and_a_rollback)
{
    version = test_parse("{" CONFIG(
        "ClusterVersion") ", status: {desired: {version: 4.19.9}, history: [{version:"
                          " 4.19.9, state: Completed}, {version: 4.19.8, state: Completed}], "
                          "availableUpdates:"
                          " [{version: 4.19.8, image: a}], conditionalUpdates: [{release: "
                          "{version: 4.19.10}, risks:"
                          " [{name: A, message: m, matchingRules: [{type: Always}]}]}]}}");
    EXHAUST(weigh_risks_and_go_back);
}
