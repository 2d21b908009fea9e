/* The objects, in the order in which they are given out. */
#include "helper/cursor.h"
#include "render/platform.h"

static void put_empty(occ_builder *out, const char *key)
{
    occ_open_map(out, key);
    occ_close(out);
}

static const char *control_plane_topology(const occ_install *install)
{
    if (install->control_planes >= 2 && install->arbiters)
        return "HighlyAvailableArbiter";
    if (install->control_planes == 2 && occ_install_is_from(install, 4, 19))
        return "DualReplica";
    return install->control_planes < 3 ? "SingleReplica" : "HighlyAvailable";
}

static const char *infrastructure_topology(const occ_install *install)
{
    bool is_single = install->workers ? install->workers == 1
                                      : occ_streq(control_plane_topology(install), "SingleReplica");
    return is_single ? "SingleReplica" : "HighlyAvailable";
}

/* AWS got its ConfigMap after 4.12, whose installer was the first to record a trust bundle policy.
 * So a record without one is older. */
static bool predates_aws_cloud_config(occ_install *install)
{
    if (install->options.release || !install->recorded)
        return !occ_install_is_from(install, 4, 12);
    return !occ_input_get(install->root, "additionalTrustBundlePolicy").value;
}

static void put_cloud_config(occ_builder *out, occ_install *install)
{
    bool exists = install->platform->traits & OCC_CLOUD_CONFIG;

    if (install->platform == &occ_install_aws && predates_aws_cloud_config(install))
        exists = false;
    occ_open_map(out, "cloudConfig");
    occ_put_string(out, "name", exists ? "cloud-provider-config" : "");
    occ_put_string(out, "key", exists && install->purpose == OCC_FOR_INSTALL ? "config" : NULL);
    occ_close(out);
}

static void put_infrastructure(occ_builder *out, occ_install *install)
{
    occ_input partitioning = occ_input_get(install->root, "cpuPartitioningMode");

    occ_open_map(out, "spec");
    put_cloud_config(out, install);
    occ_open_map(out, "platformSpec");
    occ_put_platform_spec(out, install);
    occ_close(out);
    occ_close(out);

    occ_open_map(out, "status");
    occ_put_string(out, "infrastructureName", install->infra_id);
    occ_put_format(out, "apiServerURL", "https://api.%s:6443", install->domain);
    occ_put_format(out, "apiServerInternalURI", "https://api-int.%s:6443", install->domain);
    occ_put_string(out, "etcdDiscoveryDomain", "");
    occ_put_from(out, "controlPlaneTopology", control_plane_topology(install),
                 occ_input_get(install->root, install->arbiters ? "arbiter" : "controlPlane"));
    occ_put_string(out, "infrastructureTopology", infrastructure_topology(install));
    occ_put_string(out, "cpuPartitioning",
                   occ_input_choice(partitioning, OCC_WORDS("None", "AllNodes")));
    occ_put_string(out, "platform", install->platform->type);
    occ_open_map(out, "platformStatus");
    occ_put_platform_status(out, install);
    occ_close(out);
    occ_close(out);
}

static void put_observability(occ_builder *out, occ_install *install)
{
    occ_input given =
        occ_input_get(occ_input_get(install->root, "networking"), "networkObservability");
    occ_input policy = occ_input_get(given, "installationPolicy");

    if (!occ_input_is_set(policy))
        return;
    /* With the key's own position, which is where a feature set that lacks it is reported. */
    occ_put_from(out, NULL, "networkObservability", given);
    occ_open_map(out, NULL);
    occ_put_input(out, "installationPolicy", policy);
    occ_close_from(out, given);
}

static void put_network(occ_builder *out, occ_install *install)
{
    occ_open_map(out, "spec");
    occ_open_list(out, "clusterNetwork");
    for (size_t i = 0; i < install->cluster_networks.len; i++) {
        const occ_subnet *subnet = &install->cluster_networks.items[i];
        occ_open_map(out, NULL);
        occ_put_string(out, "cidr", subnet->text);
        if (subnet->host_prefix)
            occ_put_int(out, "hostPrefix", subnet->host_prefix);
        occ_close(out);
    }
    occ_close(out);
    occ_put_subnets(out, "serviceNetwork", &install->service_networks);
    occ_put_string(out, "networkType", install->network_type);
    occ_open_map(out, "externalIP");
    put_empty(out, "policy");
    occ_close(out);
    put_observability(out, install);
    occ_close(out);
    put_empty(out, "status");
}

static void put_dns(occ_builder *out, occ_install *install)
{
    occ_open_map(out, "spec");
    occ_put_string(out, "baseDomain", install->domain);
    if (install->platform->put_zones)
        install->platform->put_zones(out, install);
    occ_close(out);
    put_empty(out, "status");
}

static void put_aws_load_balancer(occ_builder *out, occ_install *install)
{
    occ_input type = occ_input_get(install->section, "lbType");
    const char *chosen = occ_input_choice(
        type, install->primary_family ? OCC_WORDS("NLB", "Classic") : OCC_WORDS("Classic", "NLB"));

    if (install->primary_family && !occ_streq(chosen, "NLB"))
        occ_input_report(type, OCC_REFUSED, "must be NLB for dual stack");
    occ_open_map(out, "loadBalancer");
    occ_open_map(out, "platform");
    occ_put_string(out, "type", "AWS");
    occ_open_map(out, "aws");
    occ_put_string(out, "type", chosen);
    occ_close(out);
    occ_close(out);
    occ_close(out);
}

static void put_ingress(occ_builder *out, occ_install *install)
{
    bool is_lone = occ_streq(install->platform->key, "none") && install->control_planes == 1;

    occ_open_map(out, "spec");
    occ_put_format(out, "domain", "apps.%s", install->domain);
    if (install->platform == &occ_install_aws)
        put_aws_load_balancer(out, install);
    occ_close(out);
    occ_open_map(out, "status");
    occ_put_string(out, "defaultPlacement", is_lone ? "ControlPlane" : "Workers");
    occ_close(out);
}

static void put_scheduler(occ_builder *out, occ_install *install)
{
    occ_open_map(out, "spec");
    occ_put_bool(out, "mastersSchedulable", install->workers == 0);
    occ_open_map(out, "policy");
    occ_put_string(out, "name", "");
    occ_close(out);
    occ_close(out);
    put_empty(out, "status");
}

static void put_mirror(occ_builder *out, occ_input entry)
{
    occ_input mirrors = occ_input_get(entry, "mirrors");

    occ_input_check_keys(entry, OCC_WORDS("mirrors", "source", "sourcePolicy"));
    occ_open_map(out, NULL);
    occ_put_address(out, "source", occ_input_need(entry, "source"));
    if (occ_input_len(mirrors)) {
        occ_open_list(out, "mirrors");
        for (size_t i = 0; i < occ_input_len(mirrors); i++)
            occ_put_address(out, NULL, occ_input_need_at(mirrors, i));
        occ_close_from(out, mirrors);
    }
    occ_put_input(out, "mirrorSourcePolicy", occ_input_get(entry, "sourcePolicy"));
    occ_close_from(out, entry);
}

/* The list to render, which may be unset. */
static occ_input mirror_sources(occ_install *install)
{
    occ_input current = occ_input_get(install->root, "imageDigestSources");
    occ_input old = occ_input_get(install->root, "imageContentSources");

    if (!occ_input_len(old))
        return current;
    if (occ_input_len(current)) {
        occ_input_report(old, OCC_REFUSED, "cannot go with imageDigestSources, which replaces it");
        return current;
    }
    occ_input_report(old, OCC_WORTH_A_NOTE,
                     "is deprecated. The installer makes it an ImageContentSourcePolicy; here %s",
                     install->purpose == OCC_FOR_INSTALL
                         ? "it is rendered as an ImageDigestMirrorSet"
                         : "it is not compared");
    return install->purpose == OCC_FOR_INSTALL ? old : current;
}

static void put_mirror_set(occ_builder *out, occ_install *install)
{
    occ_input sources = mirror_sources(install);

    occ_open_map(out, "spec");
    occ_open_list(out, "imageDigestMirrors");
    for (size_t i = 0; i < occ_input_len(sources); i++)
        put_mirror(out, occ_input_at(sources, i));
    occ_close(out);
    occ_close(out);
}

static void put_object(occ_builder *out, occ_install *install, const char *kind, const char *name,
                       occ_put_fn *put_content)
{
    occ_open_map(out, NULL);
    occ_put_string(out, "apiVersion", OCC_CONFIG_V1);
    occ_put_string(out, "kind", kind);
    occ_open_map(out, "metadata");
    occ_put_string(out, "name", name);
    occ_close(out);
    put_content(out, install);
    occ_close(out);
}

occonfig_code occ_install_render(const occonfig_value **objects, occ_install *install,
                                 occ_arena *arena, occonfig_error **error)
{
    occ_builder out = {.arena = arena};

    occ_open_list(&out, NULL);
    put_object(&out, install, "Infrastructure", "cluster", put_infrastructure);
    put_object(&out, install, "Network", "cluster", put_network);
    put_object(&out, install, "Proxy", "cluster", occ_put_proxy);
    put_object(&out, install, "DNS", "cluster", put_dns);
    put_object(&out, install, "Ingress", "cluster", put_ingress);
    put_object(&out, install, "Scheduler", "cluster", put_scheduler);
    put_object(&out, install, "FeatureGate", "cluster", occ_put_feature_gate);
    put_object(&out, install, "ClusterVersion", "version", occ_put_cluster_version);
    if (occ_input_len(mirror_sources(install)))
        put_object(&out, install, "ImageDigestMirrorSet", "image-digest-mirror", put_mirror_set);
    occ_close(&out);
    occ_install_note_unused_lookups(install);
    return occ_builder_finish(objects, &out, error);
}
