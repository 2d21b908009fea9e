/* The list of platforms, and those that need little code. */
#include "render/platform.h"

#include "base/text.h"

static void put_on_premises_spec(occ_builder *out, occ_install *install)
{
    occ_put_vip_lists(out, install);
    occ_put_subnets(out, "machineNetworks", &install->machine_networks);
}

static void put_on_premises_status(occ_builder *out, occ_install *install)
{
    occ_put_vip_status(out, install);
    occ_put_subnets(out, "machineNetworks", &install->machine_networks);
}

static void put_external_spec(occ_builder *out, occ_install *install)
{
    const char *name = occ_input_text(occ_input_get(install->section, "platformName"));
    occ_put_string(out, "platformName", name ? name : "Unknown");
}

static void put_external_status(occ_builder *out, occ_install *install)
{
    occ_input manager = occ_input_get(install->section, "cloudControllerManager");

    occ_open_map(out, "cloudControllerManager");
    occ_put_string(out, "state", occ_input_choice(manager, OCC_WORDS("None", "External")));
    occ_close(out);
}

static const occ_install_platform none = {
    .key = "none",
    .type = "None",
    .traits = OCC_IPV6_FIRST_LATER | OCC_TWO_NODES,
};
static const occ_install_platform libvirt = {.key = "libvirt", .type = "Libvirt"};

static const occ_install_platform external = {
    .key = "external",
    .type = "External",
    .member = "external",
    .traits = OCC_IPV6_FIRST_LATER | OCC_TWO_NODES,
    .keys = OCC_WORDS("cloudControllerManager", "platformName"),
    .put_spec = put_external_spec,
    .put_status = put_external_status,
};

static const occ_install_platform baremetal = {
    .key = "baremetal",
    .type = "BareMetal",
    .member = "baremetal",
    .traits = OCC_HAS_VIPS | OCC_VIPS_REQUIRED | OCC_VIPS_IN_DNS | OCC_IPV6_FIRST |
              OCC_UNDOTTED_NAME | OCC_ALWAYS_HAS_STATUS | OCC_TWO_NODES,
    .keys = OCC_WORDS(OCC_VIP_KEYS, "dnsVIP"),
    .put_spec = put_on_premises_spec,
    .put_status = put_on_premises_status,
};

static const occ_install_platform openstack = {
    .key = "openstack",
    .type = "OpenStack",
    .member = "openstack",
    .traits = OCC_HAS_VIPS | OCC_VIPS_REQUIRED | OCC_VIPS_DEFAULTED | OCC_IPV6_FIRST |
              OCC_UNDOTTED_NAME | OCC_CLOUD_CONFIG | OCC_ALWAYS_HAS_STATUS,
    .keys = OCC_WORDS(OCC_VIP_KEYS),
    .put_spec = put_on_premises_spec,
    .put_status = put_on_premises_status,
};

static const occ_install_platform ovirt = {
    .key = "ovirt",
    .type = "oVirt",
    .member = "ovirt",
    .traits = OCC_HAS_VIPS | OCC_VIPS_REQUIRED | OCC_ALWAYS_HAS_STATUS,
    .put_status = occ_put_vip_status,
};

/* Stands in for a platform that is at fault, and gives rise to no further faults. */
static const occ_install_platform unknown = {
    .key = "",
    .type = "None",
    .traits = OCC_IPV6_FIRST | OCC_PUBLISHES_INTERNAL | OCC_PUBLISHES_MIXED | OCC_TWO_NODES,
};

static const occ_install_platform *const platforms[] = {
    &occ_install_aws,
    &occ_install_azure,
    &baremetal,
    &external,
    &occ_install_gcp,
    &occ_install_ibmcloud,
    &libvirt,
    &none,
    &occ_install_nutanix,
    &openstack,
    &ovirt,
    &occ_install_powervs,
    &occ_install_vsphere,
};

const occ_install_platform *occ_install_platform_of(const char *type)
{
    for (size_t i = 0; i < OCC_COUNT(platforms); i++) {
        if (occ_streq(type, platforms[i]->type))
            return platforms[i];
    }
    return NULL;
}

/* The installer turns PowerVC into OpenStack. */
static const occ_install_platform *platform_named(const char *key)
{
    for (size_t i = 0; i < OCC_COUNT(platforms); i++) {
        if (occ_streq_nocase(key, platforms[i]->key))
            return platforms[i];
    }
    return occ_streq_nocase(key, "powervc") ? &openstack : NULL;
}

static void report_unknown(occ_input key, const char *text)
{
    const char *keys[OCC_COUNT(platforms) + 1] = {0};

    for (size_t i = 0; i < OCC_COUNT(platforms); i++)
        keys[i] = platforms[i]->key; /* NOLINT(clang-analyzer-core.NullDereference): none is */
    occ_input_report(key, OCC_LIKELY_SLIP, "%s is not a known platform%s",
                     occ_input_quote(key, text), occ_input_hint(key, text, keys));
}

static void consider(occ_install *install, occ_input choices, size_t index)
{
    occ_input key, section = occ_input_member(&key, choices, index);
    const char *text = occ_input_text(key);
    const occ_install_platform *platform = platform_named(text);

    if (!platform) {
        report_unknown(key, text ? text : "");
    } else if (!section.value) {
        occ_input_report(key, OCC_LIKELY_SLIP, "%s is null and so ignored; write \"%s: {}\"", text,
                         text);
    } else if (install->platform == &unknown) {
        install->platform = platform;
        install->section = occ_input_get(choices, text);
    } else if (platform != &openstack || install->platform != &openstack) {
        occ_input_report(key, OCC_MALFORMED, "has both %s and %s; there must be exactly one",
                         install->platform->key, text);
    }
}

void occ_install_read_platform(occ_install *install)
{
    occ_input choices = occ_input_get(install->root, "platform");
    size_t count = occ_input_member_count(choices);

    install->platform = &unknown;
    install->section = occ_install_nowhere(install, "platform");
    for (size_t i = 0; i < count; i++)
        consider(install, choices, i);
    if (install->platform == &unknown)
        occ_input_report(choices, OCC_MALFORMED, "must name one platform, such as \"none: {}\"");
    if (occ_input_member_count(install->section) && install->platform->keys)
        occ_input_check_keys(install->section, install->platform->keys);
}

static void put_union(occ_builder *out, occ_install *install, occ_put_fn *put_member)
{
    occ_put_string(out, "type", install->platform->type);
    if (put_member) {
        occ_open_map(out, install->platform->member);
        put_member(out, install);
        occ_close_from(out, install->section);
    }
}

void occ_put_platform_spec(occ_builder *out, occ_install *install)
{
    put_union(out, install, install->platform->put_spec);
}

void occ_put_platform_status(occ_builder *out, occ_install *install)
{
    bool is_empty = install->platform == &occ_install_nutanix && !install->api_vips.len;
    put_union(out, install, is_empty ? NULL : install->platform->put_status);
}
