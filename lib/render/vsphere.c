/* vSphere, with vcenters and failureDomains or with the flat fields that came before them. Its
 * defaults have changed from release to release, so they are not put for a running cluster. */
#include "render/platform.h"

enum {
    DEFAULT_PORT = 443,
};

/* A failure domain, wherever its parts were given. */
typedef struct domain {
    occ_input origin;
    const char *name, *region, *zone, *server, *datacenter;
    occ_input cluster, networks, datastore, pool, folder, template;
    bool is_flat; /* `networks` is one name */
} domain;

static const char *text_of(occ_input map, const char *key)
{
    return occ_input_text(occ_input_get(map, key));
}

static void put_port(occ_builder *out, const occ_install *install, int64_t port)
{
    if (port || install->purpose == OCC_FOR_INSTALL)
        occ_put_int(out, "port", port ? port : DEFAULT_PORT);
}

static void put_vcenter(occ_builder *out, occ_input vcenter)
{
    occ_open_map(out, NULL);
    occ_put_input(out, "server", occ_input_need(vcenter, "server"));
    put_port(out, vcenter.install, occ_input_number(occ_input_get(vcenter, "port"), 0, UINT16_MAX));
    occ_put_inputs(out, "datacenters", occ_input_need(vcenter, "datacenters"));
    occ_close_from(out, vcenter);
}

/* The flat one, and then those of the failure domains, each once. */
static void put_datacenters(occ_builder *out, occ_install *install)
{
    occ_input domains = occ_input_get(install->section, "failureDomains");
    size_t len = occ_input_short_len(domains);
    const char **names = occ_install_array(install, len + 1, sizeof *names);

    occ_open_list(out, "datacenters");
    for (size_t i = 0; names && i <= len; i++) {
        occ_input owner =
            i ? occ_input_get(occ_input_at(domains, i - 1), "topology") : install->section;
        size_t same = 0;
        names[i] = text_of(owner, "datacenter");
        while (same < i && !occ_streq(names[same], names[i]))
            same++;
        occ_put_string(out, NULL, same == i ? names[i] : NULL);
    }
    occ_close(out);
}

static void put_vcenters(occ_builder *out, occ_install *install)
{
    occ_input list = occ_input_get(install->section, "vcenters");
    occ_input flat = occ_input_deprecated(occ_input_get(install->section, "vCenter"), "vcenters");

    if (!occ_input_len(list) && !occ_input_text(flat))
        return;
    occ_open_list(out, "vcenters");
    for (size_t i = 0; i < occ_input_len(list); i++)
        put_vcenter(out, occ_input_at(list, i));
    if (!occ_input_len(list)) {
        occ_open_map(out, NULL);
        occ_put_input(out, "server", flat);
        put_port(out, install, 0);
        put_datacenters(out, install);
        occ_close_from(out, flat);
    }
    occ_close_from(out, list);
}

static const char *first_server(occ_install *install)
{
    occ_input first = occ_input_at(occ_input_get(install->section, "vcenters"), 0);
    return first.value ? text_of(first, "server") : text_of(install->section, "vCenter");
}

static domain read_flat_domain(occ_install *install)
{
    occ_input flat = install->section;

    return (domain){
        .origin = flat,
        .name = "generated-failure-domain",
        .region = "generated-region",
        .zone = "generated-zone",
        .server = first_server(install),
        .datacenter = text_of(flat, "datacenter"),
        .cluster = occ_input_get(flat, "cluster"),
        .networks = occ_input_get(flat, "network"),
        .datastore = occ_input_get(flat, "defaultDatastore"),
        .pool = occ_input_get(flat, "resourcePool"),
        .folder = occ_input_get(flat, "folder"),
        .template = occ_install_nowhere(install, ""),
        .is_flat = true,
    };
}

static domain read_domain(occ_install *install, occ_input origin)
{
    occ_input topology = occ_input_get(origin, "topology");
    const char *server = text_of(origin, "server"), *datacenter = text_of(topology, "datacenter");

    return (domain){
        .origin = origin,
        .name = occ_input_text(occ_input_need(origin, "name")),
        .region = occ_input_text(occ_input_need(origin, "region")),
        .zone = occ_input_text(occ_input_need(origin, "zone")),
        .server = server ? server : first_server(install),
        .datacenter = datacenter ? datacenter : text_of(install->section, "datacenter"),
        .cluster = occ_input_get(topology, "computeCluster"),
        .networks = occ_input_get(topology, "networks"),
        .datastore = occ_input_get(topology, "datastore"),
        .pool = occ_input_get(topology, "resourcePool"),
        .folder = occ_input_get(topology, "folder"),
        .template = occ_input_get(topology, "template"),
    };
}

/* A bare name is taken to be in one of the datacenter's standard folders. */
static const char *inventory_path(const domain *of, const char *folder, const char *name)
{
    if (!name || *name == '/')
        return name;
    return occ_install_format(of->origin.install, "/%s/%s/%s", of->datacenter ? of->datacenter : "",
                              folder, name);
}

static void put_path(occ_builder *out, const char *key, const domain *of, const char *folder,
                     occ_input name)
{
    occ_put_from(out, key, inventory_path(of, folder, occ_input_text(name)), name);
}

static void put_topology(occ_builder *out, occ_install *install, const domain *of)
{
    bool defaults = install->purpose == OCC_FOR_INSTALL && of->name;
    const char *cluster = inventory_path(of, "host", occ_input_text(of->cluster));
    const char *pool = occ_input_text(of->pool), *template = occ_input_text(of->template);

    if (defaults && !pool)
        pool = occ_install_format(install, "%s/Resources", cluster);
    if (defaults && !template)
        template = inventory_path(
            of, "vm", occ_install_format(install, "%s-rhcos-%s", install->infra_id, of->name));

    occ_open_map(out, "topology");
    occ_put_string(out, "datacenter", of->datacenter);
    occ_put_from(out, "computeCluster", cluster, of->cluster);
    if (of->is_flat) {
        occ_open_list(out, "networks");
        occ_put_input(out, NULL, of->networks);
        occ_close(out);
    } else {
        occ_put_inputs(out, "networks", of->networks);
    }
    put_path(out, "datastore", of, "datastore", of->datastore);
    occ_put_from(out, "resourcePool", pool, of->pool.value ? of->pool : of->cluster);
    put_path(out, "folder", of, "vm", of->folder);
    occ_put_from(out, "template", template, of->template);
    occ_close_from(out, of->origin);
}

static void put_host_group(occ_builder *out, occ_install *install, const domain *of)
{
    const char *own = occ_install_named(install, occ_install_format(install, "-%s", of->name));

    occ_open_map(out, "regionAffinity");
    occ_put_input(out, "type", occ_input_need(of->origin, "regionType"));
    occ_close_from(out, of->origin);
    occ_open_map(out, "zoneAffinity");
    occ_put_string(out, "type", "HostGroup");
    occ_open_map(out, "hostGroup");
    occ_put_input(out, "hostGroup",
                  occ_input_need(occ_input_get(of->origin, "topology"), "hostGroup"));
    occ_put_string(out, "vmGroup", own);
    occ_put_string(out, "vmHostRule", own);
    occ_close_from(out, of->origin);
    occ_close(out);
}

/* Where the user brings the machines, a domain has no cluster or network, and is left out. */
static bool is_complete(const domain *of)
{
    return occ_input_text(of->cluster) && occ_input_is_set(of->networks);
}

static void put_domain(occ_builder *out, occ_install *install, const domain *of)
{
    occ_open_map(out, NULL);
    occ_put_string(out, "name", of->name);
    occ_put_string(out, "region", of->region);
    occ_put_string(out, "zone", of->zone);
    occ_put_string(out, "server", of->server);
    put_topology(out, install, of);
    if (of->name && occ_streq(text_of(of->origin, "zoneType"), "HostGroup"))
        put_host_group(out, install, of);
    occ_close_from(out, of->origin);
}

static void put_domains(occ_builder *out, occ_install *install)
{
    occ_input list = occ_input_get(install->section, "failureDomains");
    size_t len = occ_input_short_len(list), count = 0;

    for (size_t i = 0; i < len || i == 0; i++) {
        domain next = len ? read_domain(install, occ_input_at(list, i)) : read_flat_domain(install);
        if (!is_complete(&next))
            continue;
        if (count++ == 0)
            occ_open_list(out, "failureDomains");
        put_domain(out, install, &next);
    }
    if (count)
        occ_close_from(out, list);
}

static void put_node_network(occ_builder *out, occ_install *install, const char *side)
{
    occ_input both = occ_input_get(install->section, "nodeNetworking");
    occ_input given = occ_input_get(both, side);

    occ_open_map(out, side);
    occ_put_input(out, "network", occ_input_get(given, "network"));
    occ_put_inputs(out, "networkSubnetCidr", occ_input_get(given, "networkSubnetCidr"));
    occ_put_inputs(out, "excludeNetworkSubnetCidr",
                   occ_input_get(given, "excludeNetworkSubnetCidr"));
    if (!both.value && install->purpose == OCC_FOR_INSTALL && occ_install_is_from(install, 4, 20))
        occ_put_subnets(out, "networkSubnetCidr", &install->machine_networks);
    occ_close(out);
}

static bool is_listed(const char *const *texts, size_t count, const char *text)
{
    while (count && !occ_streq(texts[count - 1], text))
        count--;
    return count > 0;
}

/* VIPs may lie outside the machine networks here, so each is added as a network of its own. */
static void put_machine_networks(occ_builder *out, occ_install *install)
{
    const occ_subnets *machines = &install->machine_networks;
    const occ_vip_list *lists[] = {&install->api_vips, &install->ingress_vips};
    const char **texts = occ_install_array(install, machines->len + 4, sizeof *texts);
    size_t count = 0;

    if (!texts)
        return;
    for (; count < machines->len; count++)
        texts[count] = machines->items[count].text;
    for (size_t i = 0; i < OCC_COUNT(lists); i++) {
        for (size_t k = 0; k < lists[i]->len; k++) {
            const occ_vip *vip = &lists[i]->items[k];
            const char *text =
                occ_install_format(install, "%s/%u", vip->text, occ_ip_bits(&vip->ip));
            if (!is_listed(texts, count, text))
                texts[count++] = text;
        }
    }
    occ_open_list(out, "machineNetworks");
    for (size_t i = 0; i < count; i++)
        occ_put_from(out, NULL, texts[i], machines->origin);
    occ_close_from(out, machines->origin);
}

static void put_spec(occ_builder *out, occ_install *install)
{
    put_vcenters(out, install);
    put_domains(out, install);
    occ_open_map(out, "nodeNetworking");
    put_node_network(out, install, "external");
    put_node_network(out, install, "internal");
    occ_close(out);
    occ_put_vip_lists(out, install);
    if (install->purpose == OCC_FOR_INSTALL)
        put_machine_networks(out, install);
}

static void put_status(occ_builder *out, occ_install *install)
{
    occ_put_vip_status(out, install);
    if (occ_install_is_from(install, 4, 19))
        put_machine_networks(out, install);
    else
        occ_put_subnets(out, "machineNetworks", &install->machine_networks);
}

const occ_install_platform occ_install_vsphere = {
    .key = "vsphere",
    .type = "VSphere",
    .member = "vsphere",
    .traits = OCC_HAS_VIPS | OCC_IPV6_FIRST | OCC_UNDOTTED_NAME | OCC_CLOUD_CONFIG,
    .keys = OCC_WORDS(OCC_VIP_KEYS, "cluster", "datacenter", "defaultDatastore", "failureDomains",
                      "folder", "network", "nodeNetworking", "resourcePool", "vCenter", "vcenters"),
    .put_spec = put_spec,
    .put_status = put_status,
};
