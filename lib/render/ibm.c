/* IBM Cloud and Power VS, which share their DNS services. */
#include "render/platform.h"

static bool is_private(const occ_install *install)
{
    return occ_streq(install->publish, "Internal");
}

static void put_instance_crn(occ_builder *out, occ_install *install)
{
    const char *key = is_private(install) ? "dnsInstanceCRN" : "cisInstanceCRN";
    const char *field = occ_install_format(install, "Infrastructure status.platformStatus.%s.%s",
                                           install->platform->member, key);

    occ_put_string(out, key, occ_install_lookup(install, OCC_INSTANCE_CRN, field));
}

/* A public cluster's one zone serves as its private zone too. */
static void put_zones(occ_builder *out, occ_install *install)
{
    const char *id;

    if (is_private(install)) {
        id = occ_install_lookup(install, OCC_PRIVATE_ZONE, "DNS spec.privateZone");
    } else {
        id = occ_install_lookup(install, OCC_PUBLIC_ZONE, "DNS spec.publicZone and privateZone");
        occ_put_zone(out, "publicZone", id);
    }
    occ_put_zone(out, "privateZone", id);
}

static void put_ibmcloud_status(occ_builder *out, occ_install *install)
{
    const char *group = occ_input_text(occ_input_get(install->section, "resourceGroupName"));

    occ_put_input(out, "location", occ_input_need(install->section, "region"));
    occ_put_string(out, "resourceGroupName", group ? group : install->infra_id);
    occ_put_string(out, "providerType", "VPC");
    put_instance_crn(out, install);
    occ_put_endpoints(out, install, false);
}

const occ_install_platform occ_install_ibmcloud = {
    .key = "ibmcloud",
    .type = "IBMCloud",
    .member = "ibmcloud",
    .traits = OCC_CLOUD_CONFIG | OCC_PUBLISHES_INTERNAL | OCC_ALWAYS_HAS_STATUS,
    .keys =
        OCC_WORDS("networkResourceGroupName", "region", "resourceGroupName", "serviceEndpoints"),
    .put_status = put_ibmcloud_status,
    .put_zones = put_zones,
};

/* A private cluster with mirrors is taken to have no way to the public endpoints. */
static bool is_disconnected(occ_install *install)
{
    return is_private(install) &&
           (occ_input_is_set(occ_input_get(install->root, "imageDigestSources")) ||
            occ_input_is_set(occ_input_get(install->root, "imageContentSources")));
}

static bool has_endpoint(occ_input list, const char *name)
{
    for (size_t i = 0; i < occ_input_len(list); i++) {
        if (occ_streq(occ_input_text(occ_input_get(occ_input_at(list, i), "name")), name))
            return true;
    }
    return false;
}

static void put_private_endpoints(occ_builder *out, occ_install *install, occ_input given)
{
    static const struct {
        char name[20], before[44];
        occ_lookup region; /* between the two texts, if there are two */
        char after[40];
    } endpoints[] = {
        {"COS", "s3.direct.", OCC_COS_REGION, ".cloud-object-storage.appdomain.cloud"},
        {.name = "DNSServices", .before = "api.private.dns-svcs.cloud.ibm.com"},
        {.name = "IAM", .before = "private.iam.cloud.ibm.com"},
        {"Power", "private.", OCC_VPC_REGION, ".power-iaas.cloud.ibm.com"},
        {.name = "ResourceController", .before = "private.resource-controller.cloud.ibm.com"},
        {.name = "ResourceManager", .before = "private.resource-controller.cloud.ibm.com"},
        {"VPC", "", OCC_VPC_REGION, ".private.iaas.cloud.ibm.com"},
    };

    for (size_t i = 0; i < OCC_COUNT(endpoints); i++) {
        const char *name = endpoints[i].name, *region = "";
        if (has_endpoint(given, name))
            continue;
        if (*endpoints[i].after)
            region = occ_install_lookup(
                install, endpoints[i].region,
                occ_install_format(install, "Infrastructure service endpoint %s", name));
        if (!region)
            continue;
        occ_open_map(out, NULL);
        occ_put_string(out, "name", name);
        occ_put_format(out, "url", "https://%s%s%s", endpoints[i].before, region,
                       endpoints[i].after);
        occ_close(out);
    }
}

/* Half a list would be mistaken for the whole. */
static bool knows_regions(occ_install *install)
{
    const char *field = "Infrastructure serviceEndpoints";
    const char *vpc = occ_install_lookup(install, OCC_VPC_REGION, field);

    return occ_install_lookup(install, OCC_COS_REGION, field) && vpc;
}

static void put_powervs_endpoints(occ_builder *out, occ_install *install)
{
    occ_input given = occ_input_get(install->section, "serviceEndpoints");

    if (!is_disconnected(install)) {
        occ_put_endpoints(out, install, false);
        return;
    }
    if (install->purpose == OCC_FOR_CLUSTER && !knows_regions(install))
        return;
    occ_open_list(out, "serviceEndpoints");
    for (size_t i = 0; i < occ_input_len(given); i++)
        occ_put_endpoint(out, occ_input_at(given, i));
    put_private_endpoints(out, install, given);
    occ_close_from(out, given);
}

static void put_powervs_status(occ_builder *out, occ_install *install)
{
    occ_input powervs = install->section;

    occ_put_input(out, "region", occ_input_get(powervs, "region"));
    occ_put_input(out, "zone", occ_input_need(powervs, "zone"));
    occ_put_input(out, "resourceGroup", occ_input_get(powervs, "powervsResourceGroup"));
    put_instance_crn(out, install);
    put_powervs_endpoints(out, install);
}

const occ_install_platform occ_install_powervs = {
    .key = "powervs",
    .type = "PowerVS",
    .member = "powervs",
    .traits = OCC_CLOUD_CONFIG | OCC_PUBLISHES_INTERNAL | OCC_RANDOM_MACHINE_NETWORK |
              OCC_ALWAYS_HAS_STATUS,
    .keys = OCC_WORDS("powervsResourceGroup", "region", "serviceEndpoints", "vpcRegion", "zone"),
    .put_spec = put_powervs_endpoints,
    .put_status = put_powervs_status,
    .put_zones = put_zones,
};
