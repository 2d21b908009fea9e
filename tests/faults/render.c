/* Rendering an install-config, comparing a cluster with one, and falling back on one. */
#include <occonfig/occonfig.h>

#include "trial.h"

static const occonfig_render_options options = {
    sizeof options, .infra_id = "demo-x7k2p", .cluster_id = "6f1c2a3e-8d4b-4c5a-9e7f-0a1b2c3d4e5f"};
static const char *const platforms[] = {"aws",  "azure",     "baremetal",    "external",
                                        "gcp",  "ibmcloud",  "nutanix",      "powervs",
                                        "none", "openstack", "vsphere-flat", "vsphere"};
static const occonfig_object *install_config;
static occonfig_reader *reader;

static void render(void)
{
    const occonfig_rendering *rendering;

    STEP(occonfig_render(&rendering, install_config, &options, &test_error));
    SEE(rendering, occonfig_rendering_free);
}

static void refuse(void)
{
    const occonfig_rendering *rendering;
    STEP_FAILS(occonfig_render(&rendering, install_config, &options, &test_error),
               OCCONFIG_EINVALID);
}

static void refuse_kind(void)
{
    const occonfig_rendering *rendering;
    STEP_FAILS(occonfig_render(&rendering, install_config, &options, &test_error), OCCONFIG_EKIND);
}

TEST(rendering)
{
    for (size_t i = 0; i < sizeof platforms / sizeof *platforms; i++) {
        install_config = trial_load(test_format("render/%s.yaml", platforms[i]));
        (i ? trial_exhaust_new_chains : trial_exhaust)(render, platforms[i]);
    }
    install_config = test_parse("{apiVersion: v1, baseDomain: A_, metadata: {name: [a]}, proxi: 1,"
                                " platform: {openstack: {apiVIPs: [x]}}}");
    EXHAUST_NEW_CHAINS(refuse);
    install_config = test_parse(
        "{apiVersion: v1, baseDomain: a.example, metadata: {name: a}, platform: {baremetal: {}},"
        " featureGates: [A=true, B], capabilities: {baselineCapabilitySet: None,"
        " additionalEnabledCapabilities: [marketplace, Consol]}, networking: {serviceNetwork:"
        " [10.0.0.0/8], ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.64.0.0/30}}}}");
    EXHAUST_NEW_CHAINS(refuse);
    install_config = test_parse("{kind: Secret}");
    EXHAUST(refuse_kind);
}

static void compare(void)
{
    const occonfig_drift *drift;

    STEP(occonfig_render_diff(&drift, reader, NULL, &options, &test_error));
    SEE(drift, occonfig_drift_free);
}

static void fall_back(void)
{
    const occonfig_object *filled;
    occonfig_reader *wrapper;

    STEP(occonfig_fallback_open(&wrapper, reader, &test_error));
    STEP(occonfig_reader_list(&filled, wrapper, "config.openshift.io/v1", "infrastructures", NULL,
                              &test_error));
    see_object(filled);
    occonfig_reader_close(wrapper);
}

TEST(an_old_cluster)
{
    const char *path = test_write(
        "cluster.yaml",
        "{apiVersion: config.openshift.io/v1, kind: Infrastructure, metadata: {name: cluster},"
        " status: {platform: OpenStack}}\n---\n"
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-config-v1, namespace:"
        " kube-system}, data: {install-config: '{apiVersion: v1, baseDomain: example.com, metadata:"
        " {name: demo}, platform: {openstack: {apiVIP: 10.0.0.5, ingressVIP: 10.0.0.7}}}'}}");

    ASSERT_OK(occonfig_archive_open(&reader, path, NULL, &test_error));
    EXHAUST(compare);
    EXHAUST(fall_back);
    occonfig_reader_close(reader);
}
