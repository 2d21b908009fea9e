/* Finds the install-config in its source, and reads what names and sizes the cluster. */
#include "render/install.h"

#include "base/text.h"
#include "codec/codec.h"
#include "formats/checks.h"
#include "formats/mask.h"
#include "render/platform.h"

enum {
    DEFAULT_REPLICAS = 3,
    MAX_DOMAIN = 253,
};

const char *occ_install_format(occ_install *install, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = occ_vsprintf(&install->arena, format, arguments);
    va_end(arguments);
    install->out_of_memory |= !text;
    return text ? text : "";
}

void *occ_install_array(occ_install *install, size_t count, size_t size)
{
    void *array = occ_calloc(&install->arena, count, size);

    install->out_of_memory |= !array;
    return array;
}

static occonfig_code unwrap(const occonfig_value **root, occ_install *install,
                            const occonfig_object *config_map, occonfig_error **error)
{
    const occonfig_value *documents;
    size_t len;
    const char *text =
        occonfig_value_bytes(occonfig_value_find(*root, "/data/install-config"), &len);

    if (!text) {
        occ_place place = occ_place_of(install->file, *root, NULL);
        return occ_fail_at(error, OCCONFIG_EKIND, &place,
                           "this ConfigMap has no text under data.install-config");
    }
    const char *name = install->file ? install->file : occonfig_object_name(config_map);
    install->file = occ_install_format(install, "%s[install-config]", name ? name : "ConfigMap");
    install->recorded = true;
    OCC_TRY(occ_decode(&documents, &install->arena, text, len, install->file, error));
    if (documents->len != 1)
        return occ_fail_at(error, OCCONFIG_ESYNTAX, &(occ_place){.file = install->file},
                           "there must be one document, not %zu", occonfig_value_len(documents));
    *root = &documents->items[0];
    return OCCONFIG_OK;
}

static occonfig_code find_root(occ_install *install, const occonfig_object *source,
                               occonfig_error **error)
{
    const occonfig_value *root = occonfig_object_value(source);

    install->file = occonfig_object_file(source);

    /* Insights leaves out the kind. */
    if (occonfig_object_kind(source) ? occ_streq(occonfig_object_kind(source), "ConfigMap")
                                     : occ_string_at(root, "/data/install-config") != NULL)
        OCC_TRY(unwrap(&root, install, source, error));
    install->root = (occ_input){install, root, root, ""};

    const char *kind = occ_string_at(root, "/kind");
    if (occ_is(root, OCCONFIG_TYPE_MAP) && (occ_is_empty(kind) || occ_streq(kind, "InstallConfig")))
        return OCCONFIG_OK;
    const char *found = kind ? occ_input_quote(install->root, kind) : occ_type_phrase(root->type);
    if (install->out_of_memory)
        return occ_fail_nomem(error);

    occ_place place = occ_place_of(install->file, root, NULL);
    return occ_fail_at(
        error, OCCONFIG_EKIND, &place,
        "this is %s, not an install-config or the " OCC_INSTALL_CONFIG_MAP " ConfigMap", found);
}

/* DNS ignores case, so capitals do no harm to the objects. */
static bool check_name(occ_input input, const char *name, occ_format_check *check)
{
    size_t len = strlen(name);
    char *lower = occ_install_array(input.install, len + 1, 1);

    if (!lower)
        return false;
    for (size_t i = 0; i < len; i++)
        lower[i] = (char)occ_to_lower(name[i]);

    const char *wanted = check(lower, len);
    if (wanted)
        occ_input_report(input, OCC_MALFORMED, "%s %s", occ_input_quote(input, name), wanted);
    else if (!occ_streq(lower, name))
        occ_input_report(input, OCC_WORTH_A_NOTE,
                         "has capital letters, which the installer refuses");
    return !wanted;
}

static void read_domain(occ_install *install)
{
    occ_input name = occ_input_need(occ_input_get(install->root, "metadata"), "name");
    occ_input base = occ_input_need(install->root, "baseDomain");
    const char *name_text = occ_input_text(name), *base_text = occ_input_text(base);

    if (occ_ends_with(base_text, "."))
        base_text = occ_install_format(install, "%.*s", (int)strlen(base_text) - 1, base_text);
    bool name_is_good = name_text && check_name(name, name_text, occ_check_dns1123_subdomain);
    bool base_is_good = base_text && (occ_is_masked(base_text) ||
                                      check_name(base, base_text, occ_check_dns1123_subdomain));

    install->name = name_is_good ? name_text : "";
    install->base_domain = base_is_good ? base_text : "";
    install->domain = occ_install_format(install, "%s.%s", install->name, install->base_domain);
    if (strlen(install->domain) > MAX_DOMAIN)
        occ_input_report(base, OCC_REFUSED,
                         "with the cluster's name it is longer than %d characters", MAX_DOMAIN);
    if (install->platform->traits & OCC_UNDOTTED_NAME && strchr(install->name, '.'))
        occ_input_report(name, OCC_REFUSED_NOW, "must not contain a dot on %s",
                         install->platform->key);
}

static int64_t replicas(occ_input pool, int64_t fallback)
{
    occ_input_check_keys(pool, OCC_WORDS("name", "replicas"));
    return occ_input_number(occ_input_get(pool, "replicas"), fallback, INT32_MAX);
}

static int64_t count_workers(occ_input pools)
{
    size_t len = occ_input_len(pools);
    bool has_worker = false, has_edge = false;
    int64_t sum = 0;

    for (size_t i = 0; i < len; i++) {
        occ_input pool = occ_input_at(pools, i), name = occ_input_get(pool, "name");
        const char *text = occ_input_text(name);
        bool is_worker = occ_streq(text, "worker"), is_edge = occ_streq(text, "edge");

        if ((is_worker && has_worker) || (is_edge && has_edge))
            occ_input_report(name, OCC_REFUSED, "there is a pool named %s already", text);
        else if (!is_worker && !is_edge)
            occ_input_report(name, OCC_LIKELY_SLIP, "the installer takes only worker and edge");
        else if (is_edge && *pools.install->platform->key &&
                 pools.install->platform != &occ_install_aws)
            occ_input_report(name, OCC_REFUSED, "only platform aws has an edge pool");
        has_worker |= is_worker;
        has_edge |= is_edge;
        sum += replicas(pool, is_edge ? 0 : DEFAULT_REPLICAS);
    }
    return has_worker ? sum : sum + DEFAULT_REPLICAS;
}

static void check_small_control_plane(occ_install *install, occ_input control, occ_input arbiter)
{
    occ_input fencing = occ_input_get(control, "fencing");
    occ_input credentials = occ_input_get(fencing, "credentials");
    bool is_pair = install->control_planes == 2 && !install->arbiters;

    if (arbiter.value && !occ_install_is_from(install, 4, 19))
        occ_input_report(arbiter, OCC_REFUSED_NOW, "needs release 4.19 or later");
    else if (arbiter.value && !install->arbiters)
        occ_input_report(occ_input_get(arbiter, "replicas"), OCC_REFUSED, "must be at least 1");
    if ((arbiter.value || fencing.value) && !(install->platform->traits & OCC_TWO_NODES))
        occ_input_report(arbiter.value ? arbiter : fencing, OCC_REFUSED,
                         "is possible only on platforms baremetal, external and none");

    /* A note, because people take passwords out of a file before they share it. */
    if (is_pair && occ_install_is_from(install, 4, 19) && !install->recorded &&
        occ_input_len(credentials) != 2)
        occ_input_report(credentials, OCC_WORTH_A_NOTE,
                         "the installer needs two, one for each control plane node");
    else if (install->control_planes != 2 && !install->arbiters && occ_input_len(credentials))
        occ_input_report(fencing, OCC_REFUSED, "needs exactly 2 control plane replicas");
}

static void read_pools(occ_install *install)
{
    occ_input control = occ_input_get(install->root, "controlPlane");
    occ_input arbiter = occ_input_get(install->root, "arbiter");

    install->control_planes = replicas(control, DEFAULT_REPLICAS);
    install->arbiters = replicas(arbiter, 0);
    install->workers = count_workers(occ_input_get(install->root, "compute"));
    if (install->control_planes == 0)
        occ_input_report(occ_input_get(control, "replicas"), OCC_REFUSED, "must be at least 1");
    else if (install->arbiters && install->control_planes < 2)
        occ_input_report(arbiter, OCC_REFUSED, "needs at least 2 control plane replicas");
    else
        check_small_control_plane(install, control, arbiter);
}

static void read_publish(occ_install *install)
{
    occ_input publish = occ_input_get(install->root, "publish");
    unsigned traits = install->platform->traits;

    install->publish = occ_input_choice(publish, OCC_WORDS("External", "Internal", "Mixed"));
    if ((occ_streq(install->publish, "Internal") && !(traits & OCC_PUBLISHES_INTERNAL)) ||
        (occ_streq(install->publish, "Mixed") && !(traits & OCC_PUBLISHES_MIXED)))
        occ_input_report(publish, OCC_REFUSED, "%s is not possible on platform %s",
                         install->publish, install->platform->key);
}

static void read_shared(occ_install *install)
{
    occ_input_check_keys(install->root,
                         OCC_WORDS("additionalTrustBundle", "additionalTrustBundlePolicy",
                                   "apiVersion", "arbiter", "baseDomain", "capabilities", "compute",
                                   "controlPlane", "cpuPartitioningMode", "featureGates",
                                   "featureSet", "imageContentSources", "imageDigestSources",
                                   "metadata", "networking", "operatorPublishingStrategy",
                                   "platform", "proxy", "publish"));
    occ_input_choice(occ_input_need(install->root, "apiVersion"),
                     OCC_WORDS("v1", "v1beta4", "v1beta3"));
    occ_install_read_platform(install);
    read_domain(install);
    read_pools(install);
    read_publish(install);
    occ_install_read_networks(install);
    occ_install_read_vips(install);
}

occonfig_code occ_install_open(occ_install *install, const occonfig_object *source,
                               occ_purpose purpose, const occonfig_render_options *options,
                               occonfig_error **error)
{
    *install = (occ_install){.findings.arena = &install->arena, .purpose = purpose};
    OCC_TRY(occ_install_take_options(install, options, error));
    OCC_TRY(occ_install_choose_release(install, error));
    OCC_TRY(find_root(install, source, error));
    install->findings.tolerated = purpose == OCC_FOR_CLUSTER ? OCC_REFUSED
                                  : install->recorded        ? OCC_REFUSED_NOW
                                                             : OCC_LIKELY_SLIP;
    if (purpose == OCC_FOR_INSTALL)
        OCC_TRY(occ_install_open_schema(install, error));
    read_shared(install);
    return purpose == OCC_FOR_INSTALL ? occ_install_make_ids(install, error) : OCCONFIG_OK;
}

occonfig_code occ_install_check(occ_install *install, occonfig_error **error)
{
    if (install->out_of_memory)
        return occ_fail_nomem(error);
    return occ_findings_check(&install->findings, error);
}

void occ_install_close(occ_install *install)
{
    occonfig_schema_unref(install->schema);
    occ_findings_free(&install->findings);
    occ_arena_free(&install->arena);
}
