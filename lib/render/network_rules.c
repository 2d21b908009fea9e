/* What the installer asks of the networks together: no overlaps, and families that agree. */
#include "base/text.h"
#include "render/platform.h"

enum {
    LARGEST_IPV4_SERVICES = 12, /* prefix lengths */
    LARGEST_IPV6_SERVICES = 108,
    MIN_MTU = 1000,
    MAX_MTU = 8901,
};

/* Overlaps */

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

/* Older installers leave these to a manifest that may move them. */
static void check_ovn_subnets(const occ_install *install, const occ_subnets *subnets)
{
    static const char reserved[][16] = {"100.64.0.0/16", "100.88.0.0/16", "169.254.0.0/17",
                                        "fd97::/64",     "fd98::/64",     "fd69::/112"};
    occ_severity severity =
        occ_install_is_from(install, 4, 19) ? OCC_REFUSED_NOW : OCC_WORTH_A_NOTE;
    occ_cidr cidr;

    /* The first is the join subnet's default. */
    for (size_t i = install->join_networks.origin.value ? 1 : 0; i < OCC_COUNT(reserved); i++) {
        occ_cidr_parse(&cidr, reserved[i], strlen(reserved[i]));
        for (size_t k = 0; k < subnets->len; k++) {
            const occ_subnet *next = &subnets->items[k];
            if (overlap(&next->cidr, &cidr))
                occ_input_report(next->origin, severity,
                                 "%s overlaps %s, which OVNKubernetes uses by default", next->text,
                                 reserved[i]);
        }
    }
}

/* Sizes */

static void check_service_sizes(const occ_install *install)
{
    for (size_t i = 0; i < install->service_networks.len; i++) {
        const occ_subnet *subnet = &install->service_networks.items[i];
        int largest = subnet->cidr.ip.family == 4 ? LARGEST_IPV4_SERVICES : LARGEST_IPV6_SERVICES;

        if (subnet->cidr.prefix < largest && occ_install_is_from(install, 4, 8))
            occ_input_report(subnet->origin, OCC_REFUSED_NOW,
                             "%s is too large for a service network; /%d is the most", subnet->text,
                             largest);
    }
}

/* Each node takes an address of it, and three are reserved. */
static void check_join_size(const occ_install *install, const occ_subnet *join)
{
    int64_t nodes = 0;

    for (size_t i = 0; i < install->cluster_networks.len; i++) {
        const occ_subnet *pods = &install->cluster_networks.items[i];
        if (pods->cidr.ip.family == 4 && pods->host_prefix >= pods->cidr.prefix)
            nodes += INT64_C(1) << (pods->host_prefix - pods->cidr.prefix);
    }
    if (join->cidr.ip.family != 4 || nodes >= (INT64_C(1) << (32 - join->cidr.prefix)) - 3)
        occ_input_report(join->origin, OCC_REFUSED,
                         "must be an IPv4 network with room for the %lld nodes of clusterNetwork",
                         (long long)nodes);
}

static void check_mtu(occ_install *install, occ_input given)
{
    int64_t mtu = occ_input_number(given, 0, INT32_MAX);

    if (mtu && *install->platform->key && install->platform != &occ_install_aws)
        occ_input_report(given, OCC_REFUSED_NOW, "can be set only on platform aws");
    else if (mtu && (mtu < MIN_MTU || mtu > MAX_MTU))
        occ_input_report(given, OCC_REFUSED_NOW, "must be from %d to %d", MIN_MTU, MAX_MTU);
}

/* Families */

static bool has_family(const occ_subnets *subnets, int family)
{
    for (size_t i = 0; i < subnets->len; i++) {
        if (subnets->items[i].cidr.ip.family == family)
            return true;
    }
    return false;
}

static bool may_put_ipv6_first(const occ_install *install)
{
    unsigned traits = install->platform->traits;
    return traits & OCC_IPV6_FIRST ||
           (traits & OCC_IPV6_FIRST_LATER && occ_install_is_from(install, 4, 21));
}

static void check_order(const occ_install *install, const occ_subnets *subnets)
{
    int first = subnets->items[0].cidr.ip.family;

    if (install->primary_family && first != install->primary_family)
        occ_input_report(subnets->origin, OCC_REFUSED, "IPv%d must come first, as ipFamily says",
                         install->primary_family);
    else if (!install->primary_family && first == 6 && !may_put_ipv6_first(install))
        occ_input_report(subnets->origin, OCC_REFUSED_NOW, "IPv4 must come first on platform %s%s",
                         install->platform->key,
                         install->platform->traits & OCC_IPV6_FIRST_LATER ? " before 4.21" : "");
}

static void check_dual_stack(const occ_install *install, const occ_subnets *subnets)
{
    /* The cloud allocates the machines' IPv6 network during the install. */
    bool may_lack_ipv6 =
        subnets == &install->machine_networks && install->platform->traits & OCC_HAS_IP_FAMILY;

    if (subnets->flawed || !subnets->len)
        return;
    if (has_family(subnets, 4) && has_family(subnets, 6))
        check_order(install, subnets);
    else if (!has_family(subnets, 4) || !may_lack_ipv6)
        occ_input_report(subnets->origin, OCC_REFUSED,
                         "needs an IPv%d network too, since serviceNetwork has both families",
                         has_family(subnets, 4) ? 6 : 4);
}

static void check_cloud_families(const occ_install *install)
{
    const occ_subnets *services = &install->service_networks;
    const char *key = install->platform->key;

    if (install->primary_family && !install->dual_stack && !services->flawed)
        occ_input_report(services->origin, OCC_REFUSED,
                         "needs one network of each family, as ipFamily says");
    if (install->primary_family || !has_family(services, 6))
        return;
    if (install->dual_stack && install->platform->traits & OCC_HAS_IP_FAMILY)
        occ_input_report(
            services->origin, OCC_REFUSED_NOW,
            "dual stack needs platform.%s.ipFamily: DualStackIPv4Primary or DualStackIPv6Primary",
            key);
    else
        occ_input_report(services->origin, OCC_REFUSED_NOW, "platform %s has no %s", key,
                         install->dual_stack ? "dual stack" : "clusters with only IPv6");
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
    if (*install->platform->key && install->platform->traits & OCC_PUBLISHES_INTERNAL)
        check_cloud_families(install);
}

void occ_install_check_networks(occ_install *install, occ_input networking)
{
    const occ_subnets *lists[] = {&install->machine_networks, &install->service_networks,
                                  &install->cluster_networks};

    check_families(install);
    check_service_sizes(install);
    check_mtu(install, occ_input_get(networking, "clusterNetworkMTU"));
    if (install->join_networks.len)
        check_join_size(install, install->join_networks.items);
    for (size_t i = 0; i < OCC_COUNT(lists); i++) {
        for (size_t j = 0; j <= i; j++)
            check_apart(lists[i], lists[j]);
        check_apart(&install->join_networks, lists[i]);
        if (install->dual_stack)
            check_dual_stack(install, lists[i]);
        if (occ_streq(install->network_type, "OVNKubernetes"))
            check_ovn_subnets(install, lists[i]);
    }
}
