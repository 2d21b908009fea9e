/* Zones, tags and service endpoints, which several clouds write alike. */
#include <stdlib.h>

#include "render/platform.h"

typedef struct named {
    const char *name;
    size_t index;
} named;

static int by_name(const void *left, const void *right)
{
    const named *a = left, *b = right;
    int order = strcmp(a->name ? a->name : "", b->name ? b->name : "");

    return order ? order : a->index < b->index ? -1 : 1;
}

bool occ_install_has_own_dns(occ_install *install)
{
    occ_input own = occ_input_get(install->section, "userProvisionedDNS");
    return occ_streq(occ_input_choice(own, OCC_WORDS("Disabled", "Enabled")), "Enabled");
}

void occ_put_dns_type(occ_builder *out, occ_install *install)
{
    const char *field = "cloudLoadBalancerConfig";
    bool is_own = occ_install_has_own_dns(install);

    if (is_own ? !occ_install_status_needs(install, field,
                                           occ_input_get(install->section, "userProvisionedDNS"))
               : !occ_install_status_has(install, field))
        return;
    occ_open_map(out, field);
    occ_put_string(out, "dnsType", is_own ? "ClusterHosted" : "PlatformDefault");
    occ_close(out);
}

static const char *ip_family(occ_install *install)
{
    return occ_input_choice(occ_input_get(install->section, "ipFamily"),
                            OCC_WORDS("IPv4", "DualStackIPv4Primary", "DualStackIPv6Primary"));
}

int occ_install_primary_family(occ_install *install)
{
    if (!(install->platform->traits & OCC_HAS_IP_FAMILY) || occ_streq(ip_family(install), "IPv4"))
        return 0;
    return occ_streq(ip_family(install), "DualStackIPv6Primary") ? 6 : 4;
}

/* The schema of 4.21 has the field, but its installer does not. */
void occ_put_ip_family(occ_builder *out, occ_install *install)
{
    occ_input given = occ_input_get(install->section, "ipFamily");

    if (install->purpose == OCC_FOR_CLUSTER && !occ_input_is_set(given))
        return;
    if (!occ_install_is_from(install, 4, 22)) {
        if (install->primary_family)
            occ_input_report(given, OCC_REFUSED_NOW, "dual stack needs release 4.22 or later");
    } else if (install->primary_family ? occ_install_status_needs(install, "ipFamily", given)
                                       : occ_install_status_has(install, "ipFamily")) {
        occ_put_string(out, "ipFamily", ip_family(install));
    }
}

void occ_put_zone(occ_builder *out, const char *key, const char *id)
{
    if (id) {
        occ_open_map(out, key);
        occ_put_string(out, "id", id);
        occ_close(out);
    }
}

void occ_put_tags(occ_builder *out, const char *key, occ_input map)
{
    size_t count = occ_input_member_count(map);
    named *order = count ? occ_install_array(map.install, count, sizeof *order) : NULL;

    if (!order)
        return;
    for (size_t i = 0; i < count; i++)
        order[i] = (named){occonfig_value_string(occonfig_value_key(map.value, i)), i};
    qsort(order, count, sizeof *order, by_name);

    occ_open_list(out, key);
    for (size_t i = 0; i < count; i++) {
        occ_input name, value = occ_input_member(&name, map, order[i].index);
        occ_open_map(out, NULL);
        occ_put_input(out, "key", name);
        occ_put_input(out, "value", value);
        occ_close_from(out, name);
    }
    occ_close_from(out, map);
}

void occ_put_endpoint(occ_builder *out, occ_input endpoint)
{
    occ_open_map(out, NULL);
    occ_put_input(out, "name", occ_input_need(endpoint, "name"));
    occ_put_address(out, "url", occ_input_need(endpoint, "url"));
    occ_close_from(out, endpoint);
}

void occ_put_endpoints(occ_builder *out, occ_install *install, bool sorted)
{
    occ_input list = occ_input_get(install->section, "serviceEndpoints");
    size_t count = occ_input_len(list);
    named *order = count ? occ_install_array(install, count, sizeof *order) : NULL;

    if (!order)
        return;
    for (size_t i = 0; i < count; i++)
        order[i] = (named){occ_input_text(occ_input_get(occ_input_at(list, i), "name")), i};
    if (sorted)
        qsort(order, count, sizeof *order, by_name);

    occ_open_list(out, "serviceEndpoints");
    for (size_t i = 0; i < count; i++)
        occ_put_endpoint(out, occ_input_at(list, order[i].index));
    occ_close_from(out, list);
}
