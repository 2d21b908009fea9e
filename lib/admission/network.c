#include "admission/kinds.h"
#include "formats/ip.h"

/* The API server */

#define DEFAULT_PORTS "30000-32767"

typedef struct port_range {
    uint64_t first, last;
} port_range;

static bool parse_ports(port_range *range, const char *text)
{
    occ_span first = {text, strlen(text)}, last = occ_span_cut(&first, '-');

    return occ_span_to_uint(&range->first, first, 10) && occ_span_to_uint(&range->last, last, 10) &&
           range->first <= range->last;
}

static const char *or_default(const char *ports)
{
    return occ_is_empty(ports) ? DEFAULT_PORTS : ports;
}

void occ_admit_network(const occ_spot *root)
{
    const occonfig_value *old = root->inquiry->review->old;
    occ_spot ports = occ_spot_at(root, "spec.serviceNodePortRange");
    port_range before, after;

    if (!old || (ports.open && !ports.value))
        return;
    const char *was = or_default(occ_string_at(old, "/spec/serviceNodePortRange"));
    const char *now = or_default(occ_spot_text(&ports).text);
    if (!parse_ports(&before, was))
        occ_deny(&ports, "was %s, which runs backwards, so no update is accepted",
                 occ_quote(root->inquiry, (occ_span){was, strlen(was)}));
    else if (!parse_ports(&after, now))
        occ_deny_fault(&ports, "runs backwards");
    else if (after.first > before.first || after.last < before.last)
        occ_deny(&ports, "may only grow, but %s%s leaves out some of %s",
                 occ_is_set(&ports) ? "" : "the default of ", now, was);
}

/* The network operator */

enum {
    IPV4 = 1 << 0,
    IPV6 = 1 << 1,
    UNKNOWN_FAMILY = 1 << 2,
};

typedef struct network {
    occ_cidr cidr;       /* with its host bits cleared */
    const char *list;    /* "spec.serviceNetwork" */
    const char *member;  /* that has the CIDR, in an item of the list; or NULL */
    size_t index, order; /* in the list, and among all networks */
    const char *text;
} network;

typedef struct networks {
    size_t len;
    const network *const *items;
} networks;

/* Returns the family, to which an IPv4 network in IPv6 form counts as IPv4. */
static unsigned add_network(networks *all, network *found, const occ_spot *cidr)
{
    occ_task *task = &cidr->inquiry->task;
    occ_span text = occ_spot_text(cidr);

    if (cidr->open && !cidr->value)
        return UNKNOWN_FAMILY;
    if (!occ_cidr_parse_padded(&found->cidr, text.text, text.len)) {
        occ_deny_fault(cidr, "is no network such as 10.128.0.0/14 or fd01::/48");
        return UNKNOWN_FAMILY;
    }
    found->cidr.ip = occ_cidr_network(&found->cidr);
    found->order = all->len;
    found->text = text.text;
    const network *copy = occ_task_dup(task, found, sizeof *found);
    if (copy)
        OCC_APPEND(task, all, copy);
    return found->cidr.ip.family == 4 || occ_ip_is_mapped(&found->cidr.ip) ? IPV4 : IPV6;
}

static unsigned add_service_networks(networks *all, const occ_spot *root)
{
    static const char list[] = "spec.serviceNetwork";
    unsigned families = 0;

    OCC_EACH_SPOT (cidr, root, list) {
        network found = {.list = list, .index = cidr.trail.number};
        unsigned family = add_network(all, &found, &cidr);
        if (family & families & ~UNKNOWN_FAMILY)
            occ_deny(&cidr, "is a second service network of %s", family == IPV4 ? "IPv4" : "IPv6");
        families |= family;
    }
    return families;
}

static void check_host_prefix(const occ_spot *item, const occ_cidr *cidr, bool needed)
{
    occ_spot spot = occ_spot_at(item, "hostPrefix");
    int64_t prefix = occonfig_value_int(spot.value).value;
    unsigned longest = occ_ip_bits(&cidr->ip) - 2;

    if (!prefix && (!needed || spot.open))
        return;
    if (cidr->prefix > longest)
        occ_deny(&spot, "cannot fit: a /%u has no room for a node's subnet", cidr->prefix);
    else if (prefix < cidr->prefix || prefix > longest)
        occ_deny(&spot, "must be from %u to %u, but is %lld", cidr->prefix, longest,
                 (long long)prefix);
}

static unsigned add_cluster_networks(networks *all, const occ_spot *root, bool needs_host_prefix)
{
    static const char list[] = "spec.clusterNetwork";
    unsigned families = 0;

    OCC_EACH_SPOT (item, root, list) {
        occ_spot cidr = occ_spot_at(&item, "cidr");
        network found = {.list = list, .member = "cidr", .index = item.trail.number};
        unsigned family = add_network(all, &found, &cidr);
        if (family != UNKNOWN_FAMILY)
            check_host_prefix(&item, &found.cidr, needs_host_prefix);
        families |= family;
    }
    return families;
}

/* IPv4, IPv6 and IPv4 in IPv6 form: networks overlap only those of their own form. */
static int form_of(const network *n)
{
    return n->cidr.ip.family + occ_ip_is_mapped(&n->cidr.ip);
}

static int by_address(const void *left, const void *right)
{
    const network *a = *(const network *const *)left, *b = *(const network *const *)right;
    int order = form_of(a) - form_of(b);

    if (!order)
        order = memcmp(a->cidr.ip.bytes, b->cidr.ip.bytes, sizeof a->cidr.ip.bytes);
    if (!order)
        order = a->cidr.prefix - b->cidr.prefix;
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

/* Networks nest or lie apart, so once sorted each need only be held against the last outer one. */
static void check_overlaps(networks *all, const occ_spot *root)
{
    const network *outer = NULL;

    OCC_SORT(all, by_address);
    for (size_t i = 0; i < all->len; i++) {
        const network *inner = all->items[i];
        if (!outer || form_of(outer) != form_of(inner) ||
            !occ_cidr_contains(&outer->cidr, &inner->cidr.ip)) {
            outer = inner;
            continue;
        }
        occ_spot list = occ_spot_at(root, inner->list), item = occ_spot_item(&list, inner->index);
        occ_spot cidr = inner->member ? occ_spot_at(&item, inner->member) : item;
        occ_deny(&cidr, "%s overlaps %s of %s[%zu]", inner->text, outer->text, outer->list,
                 outer->index);
    }
}

static void check_dual_stack(const occ_spot *list)
{
    static const char *const always[] = {"BareMetal", "None", "VSphere", "OpenStack", "KubeVirt"};
    static const char *const gated[] = {"AWS", "Azure", "GCP"};
    occ_inquiry *inquiry = list->inquiry;
    const char *platform = occonfig_value_string(
        occ_setting(inquiry->review, "Infrastructure", "/status/platformStatus/type"));

    if (occ_is_empty(platform)) {
        occ_leave_unchecked(list, "whether the platform allows dual stack is not known, for want "
                                  "of the cluster's Infrastructure");
    } else if (occ_strings_contain(&(occonfig_strings){OCC_COUNT(gated), gated}, platform)) {
        const char *gate = occ_task_format(&inquiry->task, "%sDualStackInstall", platform);
        occonfig_bool state = occ_gate_state(inquiry->review, gate);
        if (!state.present)
            occ_leave_unchecked(list,
                                "dual stack needs the gate %s, and the cluster's FeatureGate "
                                "is not at hand",
                                gate);
        else if (!state.value)
            occ_deny(list, "is dual stack, but the gate %s is off", gate);
    } else if (!occ_strings_contain(&(occonfig_strings){OCC_COUNT(always), always}, platform)) {
        occ_deny(list, "is dual stack, which the platform %s does not allow",
                 occ_quote(inquiry, (occ_span){platform, strlen(platform)}));
    }
}

static const char *families_name(unsigned families)
{
    return families == IPV4 ? "IPv4" : families == IPV6 ? "IPv6" : "dual stack";
}

void occ_reconcile_network(const occ_spot *root)
{
    occ_spot type = occ_spot_at(root, "spec.networkType");
    occ_spot services = occ_spot_at(root, "spec.serviceNetwork");
    occ_spot pods = occ_spot_at(root, "spec.clusterNetwork");
    networks all = {0};

    root->inquiry->consequence = "the network operator degrades (InvalidClusterConfig)";
    occ_demand(&type);
    occ_demand(&services);
    occ_demand(&pods);
    unsigned of_pods = add_cluster_networks(&all, root, occ_spot_is(&type, "OVNKubernetes"));
    unsigned of_services = add_service_networks(&all, root);
    check_overlaps(&all, root);

    if (!of_pods || !of_services || (of_pods | of_services) & UNKNOWN_FAMILY)
        return;
    if (of_pods != of_services)
        occ_deny(&services, "is %s while spec.clusterNetwork is %s", families_name(of_services),
                 families_name(of_pods));
    else if (of_services == (IPV4 | IPV6))
        check_dual_stack(&services);
}
