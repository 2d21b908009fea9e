#include "render/platform.h"

static const char *cloud_name(occ_install *install)
{
    return occ_input_choice(occ_input_get(install->section, "cloudName"),
                            OCC_WORDS("AzurePublicCloud", "AzureUSGovernmentCloud",
                                      "AzureChinaCloud", "AzureGermanCloud", "AzureStackCloud"));
}

static bool is_stack(occ_install *install)
{
    return occ_streq(cloud_name(install), "AzureStackCloud");
}

static const char *resource_group(occ_install *install)
{
    const char *given = occ_input_text(occ_input_get(install->section, "resourceGroupName"));
    return given ? given : occ_install_named(install, "-rg");
}

static void put_status(occ_builder *out, occ_install *install)
{
    occ_input azure = install->section;
    const char *group = resource_group(install);
    const char *network_group = occ_input_text(occ_input_get(azure, "networkResourceGroupName"));

    occ_input_text(occ_input_need(azure, "region"));
    occ_put_string(out, "resourceGroupName", group);
    occ_put_string(out, "networkResourceGroupName", network_group ? network_group : group);
    occ_put_string(out, "cloudName", cloud_name(install));
    if (is_stack(install))
        occ_put_address(out, "armEndpoint", occ_input_need(azure, "armEndpoint"));
    occ_put_tags(out, "resourceTags", occ_input_get(azure, "userTags"));
    if (occ_install_has_own_dns(install))
        occ_put_dns_type(out, install);
    occ_put_ip_family(out, install);
}

static bool has_public_zone(occ_install *install)
{
    occ_input strategy = occ_input_get(install->root, "operatorPublishingStrategy");
    const char *const *choices = OCC_WORDS("External", "Internal");
    bool public_api = occ_input_choice(occ_input_get(strategy, "apiserver"), choices) == *choices;
    bool public_apps = occ_input_choice(occ_input_get(strategy, "ingress"), choices) == *choices;

    if (!occ_streq(install->publish, "Mixed"))
        return occ_streq(install->publish, "External");
    if (!strategy.value)
        occ_input_report(strategy, OCC_REFUSED, "is required when publish is Mixed");
    else if (!public_api && !public_apps)
        occ_input_report(strategy, OCC_REFUSED,
                         "has nothing External; set publish to Internal instead");
    return public_apps;
}

static const char *zone_id(occ_install *install, const char *field, const char *group,
                           const char *type, const char *name)
{
    const char *subscription = occ_install_lookup(install, OCC_SUBSCRIPTION_ID, field);

    if (!subscription || !group)
        return NULL;
    return occ_install_format(
        install, "/subscriptions/%s/resourceGroups/%s/providers/Microsoft.Network/%s/%s",
        subscription, group, type, name);
}

static void put_public_zone(occ_builder *out, occ_install *install)
{
    occ_input group = occ_input_get(install->section, "baseDomainResourceGroupName");

    if (!occ_input_is_set(group))
        occ_input_report(group, OCC_REFUSED_NOW, "is required for a cluster with public names");
    occ_put_zone(out, "publicZone",
                 zone_id(install, "DNS spec.publicZone", occ_input_text(group), "dnszones",
                         install->base_domain));
}

static void put_zones(occ_builder *out, occ_install *install)
{
    bool is_public = has_public_zone(install);

    if (occ_install_has_own_dns(install)) {
        occ_put_zone(out, "publicZone", "");
        occ_put_zone(out, "privateZone", "");
        return;
    }
    if (is_public)
        put_public_zone(out, install);
    if (!is_stack(install))
        occ_put_zone(out, "privateZone",
                     zone_id(install, "DNS spec.privateZone", resource_group(install),
                             "privateDnsZones", install->domain));
}

const occ_install_platform occ_install_azure = {
    .key = "azure",
    .type = "Azure",
    .member = "azure",
    .traits = OCC_CLOUD_CONFIG | OCC_PUBLISHES_INTERNAL | OCC_PUBLISHES_MIXED |
              OCC_ALWAYS_HAS_STATUS | OCC_HAS_IP_FAMILY,
    .keys = OCC_WORDS("armEndpoint", "baseDomainResourceGroupName", "cloudName", "ipFamily",
                      "networkResourceGroupName", "region", "resourceGroupName",
                      "userProvisionedDNS", "userTags"),
    .put_status = put_status,
    .put_zones = put_zones,
};
