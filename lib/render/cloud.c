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
    occ_open_map(out, "cloudLoadBalancerConfig");
    occ_put_string(out, "dnsType",
                   occ_install_has_own_dns(install) ? "ClusterHosted" : "PlatformDefault");
    occ_close(out);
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
