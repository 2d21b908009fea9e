#include "render/platform.h"

/* Copies a list of maps, each with those members and no others. */
static void put_records(occ_builder *out, const char *key, occ_input list,
                        const char *const *members)
{
    size_t len = occ_input_len(list);

    if (!len)
        return;
    occ_open_list(out, key);
    for (size_t i = 0; i < len; i++) {
        occ_input record = occ_input_at(list, i);
        occ_open_map(out, NULL);
        for (const char *const *member = members; *member; member++)
            occ_put_input(out, *member, occ_input_need(record, *member));
        occ_close_from(out, record);
    }
    occ_close_from(out, list);
}

static void put_status(occ_builder *out, occ_install *install)
{
    occ_input gcp = install->section;

    occ_put_input(out, "projectID", occ_input_need(gcp, "projectID"));
    occ_put_input(out, "region", occ_input_need(gcp, "region"));
    put_records(out, "resourceLabels", occ_input_get(gcp, "userLabels"), OCC_WORDS("key", "value"));
    put_records(out, "resourceTags", occ_input_get(gcp, "userTags"),
                OCC_WORDS("parentID", "key", "value"));
    occ_put_dns_type(out, install);
}

/* A look-up may be a whole ID already. */
static const char *zone_id(occ_install *install, const char *project, const char *name)
{
    if (!name || occ_starts_with(name, "projects/"))
        return name;
    return project ? occ_install_format(install, "projects/%s/managedZones/%s", project, name)
                   : NULL;
}

/* A shared VPC may have a zone already, and only the cloud knows whether it does. */
static const char *private_zone_name(occ_install *install, occ_input zone)
{
    const char *name = occ_input_text(occ_input_get(zone, "name"));

    if (name)
        return name;
    if (occ_input_is_set(occ_input_get(install->section, "networkProjectID")))
        return occ_install_lookup(install, OCC_PRIVATE_ZONE, "DNS spec.privateZone");
    return occ_install_named(install, "-private-zone");
}

static void put_zones(occ_builder *out, occ_install *install)
{
    occ_input zone = occ_input_get(occ_input_get(install->section, "dns"), "privateZone");
    const char *project = occ_input_text(occ_input_get(install->section, "projectID"));
    const char *zone_project = occ_input_text(occ_input_get(zone, "projectID"));

    if (occ_install_has_own_dns(install))
        return;
    if (occ_streq(install->publish, "External")) {
        const char *name = occ_install_lookup(install, OCC_PUBLIC_ZONE, "DNS spec.publicZone");
        occ_put_zone(out, "publicZone", zone_id(install, project, name));
    }
    occ_put_zone(
        out, "privateZone",
        zone_id(install, zone_project ? zone_project : project, private_zone_name(install, zone)));
}

const occ_install_platform occ_install_gcp = {
    .key = "gcp",
    .type = "GCP",
    .member = "gcp",
    .traits = OCC_CLOUD_CONFIG | OCC_PUBLISHES_INTERNAL | OCC_ALWAYS_HAS_STATUS,
    .keys = OCC_WORDS("networkProjectID", "projectID", "region", "userLabels", "userProvisionedDNS",
                      "userTags"),
    .put_status = put_status,
    .put_zones = put_zones,
};
