/* The FeatureGate, and the ClusterVersion with its capabilities. */
#include <occonfig/kind.h>

#include "render/platform.h"
#include "schema/builtin/tables.h"

const char *occ_install_feature_set(occ_install *install)
{
    const char *name = occ_input_text(occ_input_get(install->root, "featureSet"));
    const occonfig_strings *known = occonfig_feature_sets();

    return occ_strings_contain(known, name) ? name : known->items[0];
}

/* The spellings of Go's strconv.ParseBool. */
static occonfig_bool parse_switch(const char *text)
{
    static const char spellings[][6] = {"1", "t", "T", "true",  "True",  "TRUE",
                                        "0", "f", "F", "false", "False", "FALSE"};

    for (size_t i = 0; i < OCC_COUNT(spellings); i++) {
        if (occ_streq(text, spellings[i]))
            return (occonfig_bool)OCCONFIG_BOOL(i < OCC_COUNT(spellings) / 2);
    }
    return (occonfig_bool){0};
}

static void put_gates(occ_builder *out, const char *key, occ_input gates, bool wanted)
{
    size_t count = 0;

    for (size_t i = 0; i < occ_input_len(gates); i++) {
        occ_input gate = occ_input_at(gates, i);
        const char *text = occ_input_text(gate), *equals = text ? strchr(text, '=') : NULL;
        occonfig_bool enabled = parse_switch(equals ? equals + 1 : NULL);

        if (!enabled.present && (text || !occ_input_is_set(gate)))
            occ_input_report(gate, OCC_MALFORMED, "must be NAME=true or NAME=false");
        if (!enabled.present || enabled.value != wanted)
            continue;
        if (count++ == 0)
            occ_open_list(out, key);
        occ_put_from(out, NULL,
                     occ_install_format(gate.install, "%.*s", (int)(equals - text), text), gate);
    }
    if (count)
        occ_close(out);
}

void occ_put_feature_gate(occ_builder *out, occ_install *install)
{
    occ_input set = occ_input_get(install->root, "featureSet");
    occ_input gates = occ_input_get(install->root, "featureGates");

    occ_open_map(out, "spec");
    occ_put_input(out, "featureSet", set);
    if (occ_input_len(gates)) {
        if (!occ_streq(occ_input_text(set), "CustomNoUpgrade"))
            occ_input_report(gates, OCC_REFUSED, "needs featureSet: CustomNoUpgrade");
        occ_open_map(out, "customNoUpgrade");
        put_gates(out, "enabled", gates, true);
        put_gates(out, "disabled", gates, false);
        occ_close(out);
    }
    occ_close(out);
}

typedef struct capabilities {
    occ_input origin, additional;
    const occ_capability_set *baseline, *known;
} capabilities;

static const occ_capability_set *find_set(const occ_install *install, const char *name)
{
    const occ_release_tables *tables = &occ_tables[install->schema_release];

    for (size_t i = 0; i < tables->capability_set_count; i++) {
        if (occ_streq(tables->capability_sets[i].name, name ? name : "vCurrent"))
            return &tables->capability_sets[i];
    }
    return NULL;
}

static bool is_enabled(const capabilities *chosen, const char *name)
{
    for (size_t i = 0; i < occ_input_len(chosen->additional); i++) {
        if (occ_streq(occ_input_text(occ_input_at(chosen->additional, i)), name))
            return true;
    }
    return occ_strings_contain(chosen->baseline->capabilities, name);
}

/* Each was part of every cluster before it became a capability. */
static void require(const capabilities *chosen, const char *name, const char *by)
{
    if (occ_strings_contain(chosen->known->capabilities, name) && !is_enabled(chosen, name))
        occ_input_report(chosen->origin, OCC_REFUSED_NOW,
                         "%s needs %s; add it to additionalEnabledCapabilities", by, name);
}

static void check_capabilities(occ_install *install, const capabilities *chosen)
{
    const char *key = install->platform->key;
    const char *platform = occ_install_format(install, "platform %s", key);
    bool is_metal = occ_streq(key, "baremetal");
    bool has_cloud = *key && !is_metal && !occ_streq(key, "none");
    occ_input manager = occ_input_get(install->section, "cloudControllerManager");

    require(chosen, "Ingress", "every cluster");
    if (is_enabled(chosen, "marketplace"))
        require(chosen, "OperatorLifecycleManager", "marketplace");
    if (is_metal)
        require(chosen, "baremetal", platform);
    if (has_cloud)
        require(chosen, "CloudCredential", platform);
    if (occ_streq(key, "external") ? occ_streq(occ_input_text(manager), "External") : has_cloud)
        require(chosen, "CloudControllerManager", platform);
}

static void put_capabilities(occ_builder *out, occ_install *install, occ_input origin)
{
    occ_input baseline = occ_input_get(origin, "baselineCapabilitySet");
    capabilities chosen = {origin, occ_input_get(origin, "additionalEnabledCapabilities"),
                           find_set(install, occ_input_text(baseline)), find_set(install, NULL)};

    occ_input_check_keys(origin,
                         OCC_WORDS("additionalEnabledCapabilities", "baselineCapabilitySet"));
    if (chosen.baseline && chosen.known && install->purpose == OCC_FOR_INSTALL &&
        !install->predates_schemas)
        check_capabilities(install, &chosen);
    occ_open_map(out, "capabilities");
    occ_put_input(out, "baselineCapabilitySet", baseline);
    occ_put_inputs(out, "additionalEnabledCapabilities", chosen.additional);
    occ_close(out);
}

void occ_put_cluster_version(occ_builder *out, occ_install *install)
{
    occ_input chosen = occ_input_get(install->root, "capabilities");

    occ_open_map(out, "spec");
    occ_put_string(out, "clusterID", install->cluster_id);
    occ_put_string(out, "channel", install->options.channel);
    if (chosen.value)
        put_capabilities(out, install, chosen);
    occ_close(out);
}
