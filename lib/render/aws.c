#include "render/platform.h"

static void put_spec(occ_builder *out, occ_install *install)
{
    occ_put_endpoints(out, install, false);
}

static void put_status(occ_builder *out, occ_install *install)
{
    occ_input aws = install->section;

    occ_put_input(out, "region", occ_input_need(aws, "region"));
    occ_put_endpoints(out, install, true);
    if (occ_input_flag(occ_input_either(aws, "propagateUserTags", "experimentalPropagateUserTags")))
        occ_put_tags(out, "resourceTags", occ_input_get(aws, "userTags"));
    occ_put_dns_type(out, install);
}

/* The zone does not exist yet, so it is known by the tags that it will have. */
static void put_own_private_zone(occ_builder *out, occ_install *install)
{
    occ_open_map(out, "privateZone");
    occ_open_map(out, "tags");
    occ_put_string(out, "Name", occ_install_named(install, "-int"));
    occ_put_string(out, occ_install_format(install, "kubernetes.io/cluster/%s", install->infra_id),
                   "owned");
    occ_close(out);
    occ_close(out);
}

static void put_zone_role(occ_builder *out, occ_input role)
{
    occ_open_map(out, "platform");
    occ_put_string(out, "type", "AWS");
    occ_open_map(out, "aws");
    occ_put_input(out, "privateZoneIAMRole", role);
    occ_close(out);
    occ_close(out);
}

static void put_zones(occ_builder *out, occ_install *install)
{
    const char *hosted_zone = occ_input_text(occ_input_get(install->section, "hostedZone"));
    occ_input role = occ_input_get(install->section, "hostedZoneRole");

    if (occ_install_has_own_dns(install))
        return;
    if (occ_streq(install->publish, "External"))
        occ_put_zone(out, "publicZone",
                     occ_install_lookup(install, OCC_PUBLIC_ZONE, "DNS spec.publicZone"));
    if (hosted_zone)
        occ_put_zone(out, "privateZone", hosted_zone);
    else if (install->infra_id)
        put_own_private_zone(out, install);

    if (occ_input_is_set(role) && hosted_zone)
        put_zone_role(out, role);
    else if (occ_input_is_set(role))
        occ_input_report(role, OCC_REFUSED, "needs a hostedZone");
}

const occ_install_platform occ_install_aws = {
    .key = "aws",
    .type = "AWS",
    .member = "aws",
    .traits = OCC_CLOUD_CONFIG | OCC_PUBLISHES_INTERNAL | OCC_ALWAYS_HAS_STATUS,
    .keys = OCC_WORDS("hostedZone", "hostedZoneRole", "lbType", "propagateUserTags", "region",
                      "serviceEndpoints", "userProvisionedDNS", "userTags"),
    .put_spec = put_spec,
    .put_status = put_status,
    .put_zones = put_zones,
};
