#include "render/platform.h"

static void put_endpoint(occ_builder *out, const char *key, occ_input owner)
{
    occ_input endpoint = occ_input_get(owner, "endpoint");

    occ_open_map(out, key);
    occ_put_input(out, "address", occ_input_need(endpoint, "address"));
    occ_put_int(out, "port", occ_input_number(occ_input_need(endpoint, "port"), 0, UINT16_MAX));
    occ_close_from(out, endpoint);
}

/* The installer writes only the first. Its name is required, so one that is not known is "". */
static void put_prism_element(occ_builder *out, occ_install *install, occ_input elements)
{
    occ_input element = occ_input_at(elements, 0);
    const char *name = occ_input_text(occ_input_get(element, "name"));

    if (!name)
        name = occ_install_lookup(install, OCC_PRISM_ELEMENT_NAME,
                                  "Infrastructure spec.platformSpec.nutanix.prismElements[0].name");
    occ_open_map(out, NULL);
    occ_put_from(out, "name", name ? name : "", element);
    put_endpoint(out, "endpoint", element);
    occ_close_from(out, element);
}

static void put_identifier(occ_builder *out, const char *key, occ_input uuid)
{
    occ_open_map(out, key);
    occ_put_string(out, "type", "UUID");
    occ_put_input(out, "uuid", uuid);
    occ_close_from(out, uuid);
}

static void put_failure_domain(occ_builder *out, occ_input domain)
{
    occ_input subnets = occ_input_need(domain, "subnetUUIDs");

    occ_open_map(out, NULL);
    occ_put_input(out, "name", occ_input_need(domain, "name"));
    put_identifier(out, "cluster", occ_input_need(occ_input_get(domain, "prismElement"), "uuid"));
    occ_open_list(out, "subnets");
    for (size_t i = 0; i < occ_input_len(subnets); i++)
        put_identifier(out, NULL, occ_input_need_at(subnets, i));
    occ_close_from(out, subnets);
    occ_close_from(out, domain);
}

static void put_spec(occ_builder *out, occ_install *install)
{
    occ_input central = occ_input_need(install->section, "prismCentral");
    occ_input elements = occ_input_need(install->section, "prismElements");
    occ_input domains = occ_input_get(install->section, "failureDomains");

    if (central.value)
        put_endpoint(out, "prismCentral", central);
    occ_open_list(out, "prismElements");
    if (occ_input_len(elements))
        put_prism_element(out, install, elements);
    occ_close(out);

    occ_open_list(out, "failureDomains");
    for (size_t i = 0; i < occ_input_len(domains); i++)
        put_failure_domain(out, occ_input_at(domains, i));
    occ_close_from(out, domains);
}

static void put_status(occ_builder *out, occ_install *install)
{
    occ_put_vip_status(out, install);
}

const occ_install_platform occ_install_nutanix = {
    .key = "nutanix",
    .type = "Nutanix",
    .member = "nutanix",
    .traits = OCC_HAS_VIPS | OCC_UNDOTTED_NAME | OCC_CLOUD_CONFIG,
    .keys = OCC_WORDS(OCC_VIP_KEYS, "failureDomains", "prismCentral", "prismElements"),
    .put_spec = put_spec,
    .put_status = put_status,
};
