#include "base/text.h"
#include "render/platform.h"

enum {
    MAX_TAGS = 25,
    MAX_TAG_KEY = 128,
    MAX_TAG_VALUE = 256,
};

static bool is_tag_text(const char *text, size_t most)
{
    size_t len = 0;

    while (text && (occ_is_letter(text[len]) || (text[len] >= '+' && text[len] <= '@') ||
                    text[len] == '_' || text[len] == ' '))
        len++;
    return len && len <= most && !text[len];
}

/* "DOMAIN/...", or the same with a subdomain. */
static bool is_under(const char *key, const char *domain)
{
    size_t host = strcspn(key, "/"), len = strlen(domain);

    return key[host] && host >= len && !memcmp(key + host - len, domain, len) &&
           (host == len || key[host - len - 1] == '.');
}

static void check_tag(occ_input name, occ_input value, bool is_strict)
{
    const char *key = occ_input_text(name);

    if (occ_streq_nocase(key, "Name") || occ_starts_with(key, "kubernetes.io/cluster/") ||
        (is_strict && key && (is_under(key, "kubernetes.io") || is_under(key, "openshift.io"))))
        occ_input_report(name, OCC_REFUSED_NOW, "the key %s is reserved",
                         occ_input_quote(name, key));
    else if (is_strict &&
             (!is_tag_text(key, MAX_TAG_KEY) || !is_tag_text(occ_input_text(value), MAX_TAG_VALUE)))
        occ_input_report(value, OCC_REFUSED_NOW,
                         "a tag has a key of 1 to %d and a value of 1 to %d letters, digits, "
                         "spaces and _.:/=+-@",
                         MAX_TAG_KEY, MAX_TAG_VALUE);
}

static void put_tags(occ_builder *out, occ_install *install)
{
    occ_input aws = install->section, tags = occ_input_get(aws, "userTags"), name;
    bool is_propagated =
        occ_input_flag(occ_input_either(aws, "propagateUserTags", "experimentalPropagateUserTags"));
    size_t count = occ_input_member_count(tags);

    if (count > MAX_TAGS)
        occ_input_report(tags, OCC_REFUSED_NOW, "has %zu tags; %d is the most", count, MAX_TAGS);
    for (size_t i = 0; i < count; i++) {
        occ_input value = occ_input_member(&name, tags, i);
        check_tag(name, value, is_propagated || occ_install_is_from(install, 4, 18));
    }
    if (is_propagated)
        occ_put_tags(out, "resourceTags", tags);
}

static void put_spec(occ_builder *out, occ_install *install)
{
    occ_put_endpoints(out, install, false);
}

static void put_status(occ_builder *out, occ_install *install)
{
    occ_input aws = install->section;

    occ_put_input(out, "region", occ_input_need(aws, "region"));
    occ_put_endpoints(out, install, true);
    put_tags(out, install);
    occ_put_dns_type(out, install);
    occ_put_ip_family(out, install);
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
    .traits = OCC_CLOUD_CONFIG | OCC_PUBLISHES_INTERNAL | OCC_ALWAYS_HAS_STATUS | OCC_HAS_IP_FAMILY,
    .keys = OCC_WORDS("hostedZone", "hostedZoneRole", "ipFamily", "lbType", "propagateUserTags",
                      "region", "serviceEndpoints", "userProvisionedDNS", "userTags"),
    .put_spec = put_spec,
    .put_status = put_status,
    .put_zones = put_zones,
};
