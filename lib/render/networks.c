/* The machine, cluster and service networks: their old spellings, and their defaults. */
#include <inttypes.h>

#include "base/text.h"
#include "render/platform.h"

enum {
    DEFAULT_HOST_PREFIX = 23,
    IPV6_HOST_PREFIX = 64,
};

static void begin(occ_subnets *subnets, occ_input origin, size_t capacity)
{
    *subnets = (occ_subnets){
        .origin = origin,
        .items = occ_install_array(origin.install, capacity + 1, sizeof *subnets->items),
    };
}

/* NULL if the text is no network. */
static occ_subnet *add(occ_subnets *subnets, occ_input origin, const char *text)
{
    char address[OCC_IP_SIZE];
    occ_cidr cidr;

    if (!subnets->items || !text || !occ_cidr_parse(&cidr, text, strlen(text))) {
        if (text)
            occ_input_report(origin, OCC_MALFORMED, "%s is not a network such as 10.0.0.0/16",
                             occ_input_quote(origin, text));
        subnets->flawed = true;
        return NULL;
    }
    occ_ip network = occ_cidr_network(&cidr);
    occ_subnet *subnet = &subnets->items[subnets->len++];
    *subnet = (occ_subnet){.origin = origin, .cidr = {network, cidr.prefix}};
    subnet->text =
        occ_install_format(origin.install, "%s/%d", occ_ip_format(address, &network), cidr.prefix);
    if (!occ_ip_equal(&network, &cidr.ip))
        occ_input_report(origin, OCC_REFUSED, "%s has host bits set; the network is %s", text,
                         subnet->text);
    else if (occ_ip_equal(&network, &(occ_ip){network.family}))
        occ_input_report(origin, OCC_REFUSED, "%s has no address", text);
    return subnet;
}

static occ_subnet *add_input(occ_subnets *subnets, occ_input cidr)
{
    return add(subnets, cidr, occ_input_text(cidr));
}

/* Where the list is unset, its deprecated single value or else the default. */
static void add_fallback(occ_subnets *subnets, occ_input old, const char *fallback)
{
    if (occ_input_is_set(subnets->origin)) {
        subnets->flawed |= !subnets->len;
    } else if (occ_input_is_set(old)) {
        subnets->origin = old;
        add_input(subnets, old);
    } else if (fallback) {
        add(subnets, subnets->origin, fallback);
    }
}

static void read_machine_networks(occ_install *install, occ_input networking)
{
    occ_input list = occ_input_get(networking, "machineNetwork");
    size_t len = occ_input_short_len(list);

    begin(&install->machine_networks, list, len);
    for (size_t i = 0; i < len; i++)
        add_input(&install->machine_networks, occ_input_need(occ_input_at(list, i), "cidr"));
    add_fallback(&install->machine_networks,
                 occ_input_deprecated(occ_input_get(networking, "machineCIDR"), "machineNetwork"),
                 install->platform->traits & OCC_RANDOM_MACHINE_NETWORK ? NULL : "10.0.0.0/16");
}

static void read_service_networks(occ_install *install, occ_input networking)
{
    occ_input list = occ_input_get(networking, "serviceNetwork");
    size_t len = occ_input_short_len(list);

    begin(&install->service_networks, list, len);
    for (size_t i = 0; i < len; i++)
        add_input(&install->service_networks, occ_input_need_at(list, i));
    add_fallback(&install->service_networks,
                 occ_input_deprecated(occ_input_get(networking, "serviceCIDR"), "serviceNetwork"),
                 "172.30.0.0/16");
}

static bool uses_host_prefix(const occ_install *install)
{
    return occ_streq(install->network_type, "OVNKubernetes") ||
           occ_streq(install->network_type, "OpenShiftSDN");
}

static void check_host_prefix(const occ_subnets *subnets, const occ_subnet *subnet, occ_input given)
{
    const occ_subnet *first = subnets->items;

    while (first->cidr.ip.family != subnet->cidr.ip.family)
        first++;
    if (subnet->host_prefix < subnet->cidr.prefix)
        occ_input_report(given, OCC_REFUSED,
                         "must be at least %d, so that a node's subnet fits in %s",
                         subnet->cidr.prefix, subnet->text);
    else if (subnet->cidr.ip.family == 6 && subnet->host_prefix != IPV6_HOST_PREFIX)
        occ_input_report(given, OCC_REFUSED, "must be %d for an IPv6 network", IPV6_HOST_PREFIX);
    else if (first->host_prefix >= first->cidr.prefix &&
             first->host_prefix != subnet->host_prefix && subnet->cidr.ip.family == 4)
        occ_input_report(given, OCC_REFUSED_NOW, "must be %" PRId64 ", as for %s",
                         first->host_prefix, first->text);
}

static void read_host_prefix(occ_install *install, occ_subnet *subnet, occ_input entry)
{
    occ_input given = occ_input_get(entry, "hostPrefix");
    occ_input old = occ_input_deprecated(occ_input_get(entry, "hostSubnetLength"), "hostPrefix");
    int64_t bits = occ_ip_bits(&subnet->cidr.ip);
    int64_t prefix = occ_input_number(given, given.value ? -1 : 0, bits);
    int64_t host_bits = occ_input_number(old, 0, bits);

    if (prefix < 0)
        return;
    subnet->host_prefix = !prefix && host_bits ? bits - host_bits : prefix;
    if (subnet->host_prefix || uses_host_prefix(install))
        check_host_prefix(&install->cluster_networks, subnet, given);
}

static void read_cluster_networks(occ_install *install, occ_input networking)
{
    occ_input list = occ_input_either(networking, "clusterNetwork", "clusterNetworks");
    occ_subnets *subnets = &install->cluster_networks;
    size_t len = occ_input_short_len(list);

    begin(subnets, list, len);
    for (size_t i = 0; i < len; i++) {
        occ_input entry = occ_input_at(list, i);
        occ_subnet *subnet = add_input(subnets, occ_input_need(entry, "cidr"));
        occ_input_check_keys(entry, OCC_WORDS("cidr", "hostPrefix", "hostSubnetLength"));
        if (subnet)
            read_host_prefix(install, subnet, entry);
    }
    if (!occ_input_is_set(list) && add(subnets, list, "10.128.0.0/14"))
        subnets->items[0].host_prefix = DEFAULT_HOST_PREFIX;
    subnets->flawed |= !subnets->len;
}

static const char *read_network_type(const occ_install *install, occ_input networking)
{
    occ_input given = occ_input_either(networking, "networkType", "type");
    const char *text = occ_input_text(given);
    bool is_sdn = occ_streq_nocase(text, "OpenShiftSDN");

    if ((is_sdn || occ_streq_nocase(text, "Kuryr")) && occ_install_is_from(install, 4, 15))
        occ_input_report(given, OCC_REFUSED_NOW,
                         "%s cannot be installed from release 4.15 on; use OVNKubernetes", text);
    if (is_sdn || (!text && !occ_install_is_from(install, 4, 12)))
        return "OpenShiftSDN";
    return !text || occ_streq_nocase(text, "OVNKubernetes") ? "OVNKubernetes" : text;
}

static void read_join_network(occ_install *install, occ_input networking)
{
    occ_input config = occ_input_get(networking, "ovnKubernetesConfig");
    occ_input given = occ_input_get(occ_input_get(config, "ipv4"), "internalJoinSubnet");

    begin(&install->join_networks, given, 0);
    if (occ_input_is_set(given))
        add_input(&install->join_networks, given);
    if (config.value && !occ_streq(install->network_type, "OVNKubernetes"))
        occ_input_report(config, OCC_REFUSED, "needs networkType: OVNKubernetes");
}

void occ_install_read_networks(occ_install *install)
{
    occ_input networking = occ_input_get(install->root, "networking");

    occ_input_check_keys(networking,
                         OCC_WORDS("clusterNetwork", "clusterNetworkMTU", "clusterNetworks",
                                   "machineCIDR", "machineNetwork", "networkObservability",
                                   "networkType", "ovnKubernetesConfig", "serviceCIDR",
                                   "serviceNetwork", "type"));
    install->network_type = read_network_type(install, networking);
    install->primary_family = occ_install_primary_family(install);
    read_machine_networks(install, networking);
    read_service_networks(install, networking);
    read_cluster_networks(install, networking);
    read_join_network(install, networking);
    if (!install->out_of_memory)
        occ_install_check_networks(install, networking);
}

const occ_subnet *occ_subnets_find(const occ_subnets *subnets, const occ_ip *ip)
{
    for (size_t i = 0; i < subnets->len; i++) {
        if (occ_cidr_contains(&subnets->items[i].cidr, ip))
            return &subnets->items[i];
    }
    return NULL;
}

void occ_put_subnets(occ_builder *out, const char *key, const occ_subnets *subnets)
{
    occ_open_list(out, key);
    for (size_t i = 0; i < subnets->len; i++)
        occ_put_from(out, NULL, subnets->items[i].text, subnets->items[i].origin);
    occ_close_from(out, subnets->origin);
}
