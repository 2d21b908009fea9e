/* The API and ingress VIPs of the platforms that bring their own load balancer. */
#include "render/platform.h"

/* How one of the two lists is spelled, and found when it is not given. */
typedef struct vip_role {
    const char *key, *old_key;
    const char *ovirt_key, *old_ovirt_key;
    unsigned char host; /* in the first machine network */
    occ_lookup lookup;
    const char *lookup_name;
} vip_role;

static const vip_role api = {
    "apiVIPs", "apiVIP", "api_vips", "api_vip", 5, OCC_API_VIP, "api-vip",
};
static const vip_role ingress = {
    "ingressVIPs", "ingressVIP", "ingress_vips", "ingress_vip", 7, OCC_INGRESS_VIP, "ingress-vip",
};

static bool is_user_managed(const occ_install *install)
{
    return occ_streq(install->load_balancer, "UserManaged");
}

static void add(occ_vip_list *vips, occ_input origin, const char *text)
{
    occ_vip *vip = &vips->items[vips->len];

    vips->given = true;
    *vip = (occ_vip){.origin = origin, .text = text};
    if (text && occ_ip_parse(&vip->ip, text, strlen(text)))
        vips->len++;
    else if (text || !occ_input_is_set(origin))
        occ_input_report(origin, OCC_MALFORMED, "%s is not an IP address",
                         occ_input_quote(origin, text ? text : ""));
}

static void read_list(occ_vip_list *vips, occ_input old)
{
    size_t len = occ_input_len(vips->origin);
    const char *old_text = occ_input_text(old);
    bool has_old = false;

    vips->given = true;
    if (len > OCC_COUNT(vips->items))
        occ_input_report(vips->origin, OCC_MALFORMED,
                         "has %zu addresses; one of each family is the most", len);
    for (size_t i = 0; i < len; i++) {
        occ_input item = occ_input_at(vips->origin, i);
        has_old |= occ_streq(occ_input_text(item), old_text);
        if (i < OCC_COUNT(vips->items))
            add(vips, item, occ_input_text(item));
    }
    if (len && old_text && !has_old)
        occ_input_report(old, OCC_REFUSED, "%s is not in %s, which replaces it",
                         occ_input_quote(old, old_text), vips->origin.path);
}

static void add_default(occ_install *install, occ_vip_list *vips, unsigned char host)
{
    const occ_subnet *network = install->machine_networks.items;
    char text[OCC_IP_SIZE];

    vips->given = true;
    if (install->machine_networks.flawed || !install->machine_networks.len)
        return;
    occ_ip ip = network->cidr.ip;
    ip.bytes[occ_ip_bits(&ip) / 8 - 1] += host;
    if (occ_cidr_contains(&network->cidr, &ip))
        add(vips, vips->origin, occ_install_format(install, "%s", occ_ip_format(text, &ip)));
    else
        occ_input_report(vips->origin, OCC_REFUSED,
                         "is required: %s is too small to hold a default", network->text);
}

static void read_vips(occ_install *install, occ_vip_list *vips, const vip_role *role)
{
    unsigned traits = install->platform->traits;
    bool is_ovirt = occ_streq(install->platform->key, "ovirt");
    const char *key = is_ovirt ? role->ovirt_key : role->key, *found;
    occ_input old = occ_input_get(install->section, is_ovirt ? role->old_ovirt_key : role->old_key);

    vips->origin = occ_input_get(install->section, key);
    occ_input_deprecated(old, key);
    if (occ_input_is_set(vips->origin))
        read_list(vips, old);
    else if (occ_input_is_set(old))
        add(vips, old, occ_input_text(old));
    else if (traits & OCC_VIPS_DEFAULTED && !is_user_managed(install))
        add_default(install, vips, role->host);
    else if (traits & OCC_VIPS_IN_DNS && (found = occ_install_lookup(install, role->lookup, NULL)))
        add(vips, vips->origin, found);
    else if (traits & OCC_VIPS_IN_DNS)
        occ_input_report(vips->origin, OCC_REFUSED, "is required, or else the look-up %s",
                         role->lookup_name);
    else if (traits & OCC_VIPS_REQUIRED)
        occ_input_report(vips->origin, OCC_REFUSED, "is required");
}

static void check_primary_family(const occ_install *install, const occ_vip *first)
{
    const occ_subnets *lists[] = {&install->machine_networks, &install->service_networks,
                                  &install->cluster_networks};

    for (size_t i = 0; i < OCC_COUNT(lists); i++) {
        if (lists[i]->len && !lists[i]->flawed &&
            lists[i]->items[0].cidr.ip.family != first->ip.family) {
            occ_input_report(first->origin, OCC_REFUSED_NOW,
                             "the first VIP is IPv%d, and so must the first network of %s be",
                             first->ip.family, lists[i]->origin.path);
            return;
        }
    }
}

static void check_families(const occ_install *install, occ_vip_list *vips)
{
    const occ_subnets *machines = &install->machine_networks;
    occ_vip first = vips->items[0];

    if (vips->len == 2 && first.ip.family == vips->items[1].ip.family) {
        occ_input_report(vips->origin, OCC_REFUSED, "two addresses must be one IPv4 and one IPv6");
        return;
    }
    if (vips->len == 2 && first.ip.family == 6 && !(install->platform->traits & OCC_IPV6_FIRST)) {
        vips->items[0] = vips->items[1];
        vips->items[1] = first;
    } else if (vips->len == 1 && occonfig_value_len(vips->origin.value) < 2 &&
               install->dual_stack && machines->len && !machines->flawed &&
               first.ip.family != machines->items[0].cidr.ip.family) {
        occ_input_report(first.origin, OCC_REFUSED,
                         "a lone VIP on dual stack must be IPv%d, as the first machine network is",
                         machines->items[0].cidr.ip.family);
        return;
    }
    if (install->dual_stack && vips->len && vips->len >= occonfig_value_len(vips->origin.value) &&
        occ_install_is_from(install, 4, 22))
        check_primary_family(install, &vips->items[0]);
}

static void check_in_machine_network(const occ_install *install, const occ_vip_list *vips)
{
    const occ_subnets *machines = &install->machine_networks;

    for (size_t i = 0; i < vips->len && machines->len && !machines->flawed; i++) {
        const occ_vip *vip = &vips->items[i];
        if (!occ_subnets_find(machines, &vip->ip))
            occ_input_report(vip->origin, OCC_REFUSED, "%s is in no machine network (%s%s%s)",
                             vip->text, machines->origin.value ? "" : "the default is ",
                             machines->items[0].text, machines->len > 1 ? ", ..." : "");
    }
}

static void check_distinct(const occ_vip_list *api_vips, const occ_vip_list *ingress_vips)
{
    for (size_t i = 0; i < ingress_vips->len; i++) {
        const occ_vip *vip = &ingress_vips->items[i];
        for (size_t j = 0; j < api_vips->len; j++) {
            if (occ_ip_equal(&vip->ip, &api_vips->items[j].ip))
                occ_input_report(
                    vip->origin, OCC_REFUSED,
                    "%s is an API VIP too; only a UserManaged load balancer can share one",
                    vip->text);
        }
    }
}

static void check_vips(occ_install *install)
{
    occ_vip_list *api_vips = &install->api_vips, *ingress_vips = &install->ingress_vips;
    bool required = install->platform->traits & OCC_VIPS_REQUIRED;

    if (!required && api_vips->given != ingress_vips->given)
        occ_input_report(api_vips->given ? ingress_vips->origin : api_vips->origin, OCC_REFUSED,
                         "is required: API and ingress VIPs are given both or neither");
    check_families(install, api_vips);
    check_families(install, ingress_vips);
    if (is_user_managed(install))
        return;
    check_distinct(api_vips, ingress_vips);
    if (required) {
        check_in_machine_network(install, api_vips);
        check_in_machine_network(install, ingress_vips);
    }
}

void occ_install_read_vips(occ_install *install)
{
    if (!(install->platform->traits & OCC_HAS_VIPS))
        return;

    occ_input balancer = occ_input_get(install->section, "loadBalancer");
    if (balancer.value || install->platform->traits & OCC_VIPS_DEFAULTED)
        install->load_balancer = occ_input_choice(
            occ_input_get(balancer, "type"), OCC_WORDS("OpenShiftManagedDefault", "UserManaged"));
    read_vips(install, &install->api_vips, &api);
    read_vips(install, &install->ingress_vips, &ingress);
    check_vips(install);
}

static void put_list(occ_builder *out, const char *key, const occ_vip_list *vips)
{
    if (!vips->len)
        return;
    occ_open_list(out, key);
    for (size_t i = 0; i < vips->len; i++)
        occ_put_from(out, NULL, vips->items[i].text, vips->items[i].origin);
    occ_close_from(out, vips->origin);
}

void occ_put_vip_lists(occ_builder *out, const occ_install *install)
{
    put_list(out, "apiServerInternalIPs", &install->api_vips);
    put_list(out, "ingressIPs", &install->ingress_vips);
}

static void put_records_type(occ_builder *out, occ_install *install)
{
    occ_input given = occ_input_get(install->section, "dnsRecordsType");
    const char *type = occ_input_choice(given, OCC_WORDS("Internal", "External"));
    bool is_external = occ_streq(type, "External");

    if (is_external && !is_user_managed(install))
        occ_input_report(given, OCC_REFUSED, "External needs a UserManaged load balancer");
    else if (is_external
                 ? occ_install_status_needs(install, "dnsRecordsType", given)
                 : occ_input_is_set(given) && occ_install_status_has(install, "dnsRecordsType"))
        occ_put_string(out, "dnsRecordsType", type);
}

void occ_put_vip_status(occ_builder *out, occ_install *install)
{
    put_records_type(out, install);
    if (install->api_vips.len)
        occ_put_string(out, "apiServerInternalIP", install->api_vips.items[0].text);
    if (install->ingress_vips.len)
        occ_put_string(out, "ingressIP", install->ingress_vips.items[0].text);
    occ_put_vip_lists(out, install);
    if (install->api_vips.len && install->load_balancer) {
        occ_open_map(out, "loadBalancer");
        occ_put_string(out, "type", install->load_balancer);
        occ_close(out);
    }
}
