/* The machine, cluster and service networks: their old spellings, defaults and checks. */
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

static const char *read_network_type(occ_input networking)
{
    const char *text = occ_input_text(occ_input_either(networking, "networkType", "type"));

    if (!text || occ_streq_nocase(text, "OVNKubernetes"))
        return "OVNKubernetes";
    return occ_streq_nocase(text, "OpenShiftSDN") ? "OpenShiftSDN" : text;
}

static bool overlap(const occ_cidr *a, const occ_cidr *b)
{
    return occ_cidr_contains(a, &b->ip) || occ_cidr_contains(b, &a->ip);
}

/* Blames the one that the user wrote. */
static void report_overlap(const occ_subnet *subnet, const occ_subnet *other)
{
    const occ_subnet *blamed = subnet->origin.value ? subnet : other;
    const occ_subnet *rest = blamed == subnet ? other : subnet;

    occ_input_report(blamed->origin, OCC_REFUSED, "%s overlaps %s, %s %s", blamed->text, rest->text,
                     rest->origin.value ? "in" : "the default of", rest->origin.path);
}

/* Against the earlier ones if the two lists are the same. */
static void check_apart(const occ_subnets *subnets, const occ_subnets *others)
{
    for (size_t i = 0; i < subnets->len; i++) {
        for (size_t j = 0; j < (others == subnets ? i : others->len); j++) {
            if (overlap(&subnets->items[i].cidr, &others->items[j].cidr))
                report_overlap(&subnets->items[i], &others->items[j]);
        }
    }
}

/* A note, because a manifest that is added to the install can move these. */
static void check_ovn_subnets(const occ_subnets *subnets)
{
    static const char reserved[][16] = {"100.64.0.0/16", "100.88.0.0/16", "fd97::/64", "fd98::/64"};
    occ_cidr cidr;

    for (size_t i = 0; i < OCC_COUNT(reserved); i++) {
        occ_cidr_parse(&cidr, reserved[i], strlen(reserved[i]));
        for (size_t k = 0; k < subnets->len; k++) {
            const occ_subnet *next = &subnets->items[k];
            if (overlap(&next->cidr, &cidr))
                occ_input_report(next->origin, OCC_WORTH_A_NOTE,
                                 "%s overlaps %s, which OVNKubernetes uses by default", next->text,
                                 reserved[i]);
        }
    }
}

static bool has_family(const occ_subnets *subnets, int family)
{
    for (size_t i = 0; i < subnets->len; i++) {
        if (subnets->items[i].cidr.ip.family == family)
            return true;
    }
    return false;
}

static void check_dual_stack(const occ_install *install, const occ_subnets *subnets)
{
    if (subnets->flawed || !subnets->len)
        return;
    if (!has_family(subnets, 4) || !has_family(subnets, 6))
        occ_input_report(subnets->origin, OCC_REFUSED,
                         "needs an IPv%d network too, since serviceNetwork has both families",
                         has_family(subnets, 4) ? 6 : 4);
    else if (subnets->items[0].cidr.ip.family == 6 && !(install->platform->traits & OCC_IPV6_FIRST))
        occ_input_report(subnets->origin, OCC_REFUSED_NOW, "IPv4 must come first on platform %s",
                         install->platform->key);
}

static void check_families(occ_install *install)
{
    const occ_subnets *services = &install->service_networks;

    install->dual_stack = has_family(services, 4) && has_family(services, 6);
    if (services->len > (install->dual_stack ? 2U : 1U))
        occ_input_report(services->origin, OCC_REFUSED,
                         "must have one network, or one of each family");
    if (has_family(services, 6) && occ_streq(install->network_type, "OpenShiftSDN"))
        occ_input_report(services->origin, OCC_REFUSED, "OpenShiftSDN has no IPv6");
    if (has_family(services, 6) && install->platform->traits & OCC_PUBLISHES_INTERNAL)
        occ_input_report(services->origin, OCC_WORTH_A_NOTE,
                         "most releases have no IPv6 on platform %s", install->platform->key);
}

void occ_install_read_networks(occ_install *install)
{
    occ_input networking = occ_input_get(install->root, "networking");
    const occ_subnets *lists[] = {&install->machine_networks, &install->service_networks,
                                  &install->cluster_networks};

    occ_input_check_keys(networking,
                         OCC_WORDS("clusterNetwork", "clusterNetworkMTU", "clusterNetworks",
                                   "machineCIDR", "machineNetwork", "networkObservability",
                                   "networkType", "serviceCIDR", "serviceNetwork", "type"));
    install->network_type = read_network_type(networking);
    read_machine_networks(install, networking);
    read_service_networks(install, networking);
    read_cluster_networks(install, networking);
    if (install->out_of_memory)
        return;

    check_families(install);
    for (size_t i = 0; i < OCC_COUNT(lists); i++) {
        for (size_t j = 0; j <= i; j++)
            check_apart(lists[i], lists[j]);
        if (install->dual_stack)
            check_dual_stack(install, lists[i]);
        if (occ_streq(install->network_type, "OVNKubernetes"))
            check_ovn_subnets(lists[i]);
    }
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
