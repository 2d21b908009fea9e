/* Compares a cluster with its install-config. Servers and operators add fields, so the walk is of
 * what was rendered, and then of the few fields whose absence from it means something. */
#include "formats/mask.h"
#include "helper/cursor.h"
#include "object/redact.h"
#include "reader/archive/layout.h"
#include "render/install.h"

/* The installers of older releases did not write these, so a cluster may lack them. */
static const char newer_fields[][28] = {
    "apiServerInternalIPs",
    "cloudConfig",
    "cloudLoadBalancerConfig",
    "cloudName",
    "controlPlaneTopology",
    "cpuPartitioning",
    "defaultPlacement",
    "dnsRecordsType",
    "infrastructureTopology",
    "ingressIPs",
    "ipFamily",
    "loadBalancer",
    "machineNetworks",
    "networkResourceGroupName",
    "platformSpec",
    "resourceGroup",
};

/* An install-config that leaves these unset asks for them to be unset. */
static const struct {
    char kind[16], field[20];
} watched_fields[] = {
    {"Proxy", "httpProxy"},
    {"Proxy", "httpsProxy"},
    {"Proxy", "noProxy"},
    {"Proxy", "trustedCA"},
    {"Scheduler", "mastersSchedulable"},
    {"FeatureGate", "featureSet"},
    {"FeatureGate", "customNoUpgrade"},
    {"ClusterVersion", "capabilities"},
};

typedef struct comparison {
    occ_task *task;
    occ_install *install;
    occonfig_differences *differences;
    const char *kind, *name;
} comparison;

/* Go's zero values, which it may or may not write. */
static bool is_unset(const occonfig_value *value)
{
    OCC_EACH_MEMBER (member, value) {
        if (!is_unset(&member->value))
            return false;
    }
    if (occ_is(value, OCCONFIG_TYPE_STRING) || occ_is(value, OCCONFIG_TYPE_LIST))
        return !value->len;
    return occ_is_nothing(value) || value->type == OCCONFIG_TYPE_MAP ||
           (value->type == OCCONFIG_TYPE_BOOL && !value->boolean);
}

static const occonfig_value *emit_side(comparison *of, const char *key, const occonfig_value *value)
{
    occ_builder copy = {.arena = of->task->json.arena};

    if (occ_is_nothing(value) || of->task->code != OCCONFIG_OK) {
        occ_put_null(&of->task->json, key);
        return NULL;
    }
    occ_put_redacted(&copy, NULL, value, occ_streq(of->kind, "Proxy"));
    of->task->code = occ_builder_finish(&value, &copy, of->task->error);
    occ_put_value(&of->task->json, key, value);
    return value;
}

static void emit(comparison *of, const char *field, const occonfig_value *expected,
                 const occonfig_value *actual)
{
    occ_task *task = of->task;
    occonfig_difference *difference = occ_task_alloc(task, 1, sizeof *difference);

    if (!difference)
        return;
    occ_open_map(&task->json, NULL);
    difference->kind = occ_emit_string(task, "kind", of->kind);
    difference->name = occ_emit_string(task, "name", of->name);
    difference->field = occ_emit_string(task, "field", field);
    difference->expected = emit_side(of, "expected", expected);
    difference->actual = emit_side(of, "actual", actual);
    occ_close(&task->json);
    OCC_APPEND(task, of->differences, difference);
}

static bool is_newer(const char *key)
{
    for (size_t i = 0; i < OCC_COUNT(newer_fields); i++) {
        if (occ_streq(key, newer_fields[i]))
            return true;
    }
    return false;
}

static bool is_watched(const comparison *of, const char *key)
{
    for (size_t i = 0; i < OCC_COUNT(watched_fields); i++) {
        if (occ_streq(of->kind, watched_fields[i].kind) && occ_streq(key, watched_fields[i].field))
            return true;
    }
    return false;
}

/* Older installers named a GCP zone without its project. */
static bool is_same_zone(const char *field, const char *expected, const char *actual)
{
    return occ_ends_with(field, "Zone.id") && occ_starts_with(expected, "projects/") &&
           occ_streq(strrchr(expected, '/') + 1, actual);
}

/* Older installers did not add the VIPs, which come last, to vSphere's machine networks. */
static bool lacks_only_vips(const comparison *of, const char *field, const occonfig_value *expected,
                            const occonfig_value *actual)
{
    size_t len = of->install->machine_networks.len;

    if (!occ_streq(field, "status.platformStatus.vsphere.machineNetworks") ||
        occonfig_value_len(actual) != len)
        return false;
    for (size_t i = 0; i < len; i++) {
        if (!occonfig_value_equal(occonfig_value_at(expected, i), occonfig_value_at(actual, i)))
            return false;
    }
    return true;
}

/* The installer writes tags in any order. */
static bool are_same_tags(const char *field, const occonfig_value *expected,
                          const occonfig_value *actual)
{
    uint64_t balance = 0;

    if (!occ_ends_with(field, ".resourceTags"))
        return false;
    for (size_t i = 0; i < expected->len; i++)
        balance += occ_value_hash(&expected->items[i]) - occ_value_hash(&actual->items[i]);
    return balance == 0;
}

static void compare(comparison *of, const char *field, const occonfig_value *expected,
                    const occonfig_value *actual);

static void compare_members(comparison *of, const char *field, const occonfig_value *expected,
                            const occonfig_value *actual)
{
    /* It has gained most of its fields since it was first written. */
    bool is_recent = occ_starts_with(field, "spec.platformSpec");

    OCC_EACH_MEMBER (member, expected) {
        const char *key = member->key.string;
        const occonfig_value *found = occonfig_value_get(actual, key);
        if (!is_unset(&member->value) && !(is_unset(found) && (is_recent || is_newer(key))))
            compare(of, occ_install_format(of->install, "%s.%s", field, key), &member->value,
                    found);
    }
}

static void compare(comparison *of, const char *field, const occonfig_value *expected,
                    const occonfig_value *actual)
{
    if (occ_is(expected, OCCONFIG_TYPE_MAP) && (occ_is(actual, OCCONFIG_TYPE_MAP) || !actual)) {
        compare_members(of, field, expected, actual);
    } else if (occ_is(expected, OCCONFIG_TYPE_LIST) && occ_is(actual, OCCONFIG_TYPE_LIST) &&
               expected->len == actual->len) {
        size_t len = are_same_tags(field, expected, actual) ? 0 : expected->len;
        for (size_t i = 0; i < len; i++)
            compare(of, occ_install_format(of->install, "%s[%zu]", field, i), &expected->items[i],
                    &actual->items[i]);
    } else if (!occonfig_value_equal(expected, actual)) {
        const char *wanted = occonfig_value_string(expected),
                   *found = occonfig_value_string(actual);
        if (occ_masks_agree(wanted, found))
            occ_input_report(occ_install_nowhere(of->install, of->kind), OCC_WORTH_A_NOTE,
                             "has masked values, which are compared only as far as they show");
        else if (!is_same_zone(field, wanted, found) &&
                 !lacks_only_vips(of, field, expected, actual))
            emit(of, field, expected, actual);
    }
}

static void find_additions(comparison *of, const char *field, const occonfig_value *expected,
                           const occonfig_value *actual)
{
    if (is_unset(expected) && !is_unset(actual)) {
        emit(of, field, expected, actual);
    } else if (occ_is(expected, OCCONFIG_TYPE_MAP)) {
        OCC_EACH_MEMBER (member, actual) {
            const char *key = member->key.string;
            find_additions(of, occ_install_format(of->install, "%s.%s", field, key),
                           occonfig_value_get(expected, key), &member->value);
        }
    }
}

static void compare_objects(comparison *of, const occonfig_value *expected,
                            const occonfig_value *actual)
{
    const occonfig_value *spec = occonfig_value_get(expected, "spec");
    const occonfig_value *actual_spec = occonfig_value_get(actual, "spec");

    compare_members(of, "spec", spec, actual_spec);
    OCC_EACH_MEMBER (member, actual_spec) {
        const char *key = occonfig_value_string(&member->key);
        if (is_watched(of, key))
            find_additions(of, occ_install_format(of->install, "spec.%s", key),
                           occonfig_value_get(spec, key), &member->value);
    }
    compare_members(of, "status", occonfig_value_get(expected, "status"),
                    occonfig_value_get(actual, "status"));
}

/* The installer writes a FeatureGate only when it has something to say. */
static bool may_be_absent(const comparison *of, const occonfig_value *expected)
{
    return occ_streq(of->kind, "FeatureGate") && is_unset(occonfig_value_get(expected, "spec"));
}

/* `*object` is NULL if the cluster has none. */
static occonfig_code fetch(const occonfig_object **object, occonfig_reader *reader,
                           const char *kind, const char *name, occonfig_error **error)
{
    const char *resource = occonfig_kind_get(OCC_CONFIG_V1, kind)->plural;
    occonfig_error *failure = NULL;
    occonfig_code code =
        occonfig_reader_get(object, reader, OCC_CONFIG_V1, resource, name, NULL, &failure);

    if (code == OCCONFIG_ENOTFOUND || code == OCCONFIG_ENOTSERVED)
        code = OCCONFIG_OK;
    else if (code != OCCONFIG_OK)
        occ_error_copy(error, failure);
    occonfig_error_free(failure);
    return code;
}

/* Names such as a resource group's are made from the infra ID. */
static occonfig_code learn_of_cluster(bool *is_insights, occ_install *install,
                                      occonfig_reader *reader, occonfig_error **error)
{
    const occonfig_object *infrastructure;

    OCC_TRY(fetch(&infrastructure, reader, "Infrastructure", "cluster", error));
    *is_insights = occ_is_from_insights(infrastructure);
    if (!install->infra_id)
        occ_install_adopt_infra_id(install, occonfig_object_value(infrastructure));
    occonfig_object_unref(infrastructure);
    return OCCONFIG_OK;
}

static occonfig_code fill(occ_task *task, occ_install *install, occonfig_reader *reader)
{
    occonfig_drift *drift = task->result;
    occonfig_differences *differences = occ_task_alloc(task, 1, sizeof *differences);
    const occonfig_value *roots;
    bool is_insights;

    if (!differences)
        return task->code;
    OCC_TRY(learn_of_cluster(&is_insights, install, reader, task->error));
    OCC_TRY(occ_install_render(&roots, install, &install->arena, task->error));
    OCC_TRY(occ_install_check(install, task->error));

    occ_open_list(&task->json, "differences");
    OCC_EACH_ITEM (root, roots) {
        comparison of = {task, install, differences, occ_string_at(root, "/kind"),
                         occ_string_at(root, "/metadata/name")};
        const occonfig_object *actual;
        OCC_TRY(fetch(&actual, reader, of.kind, of.name, task->error));
        if (actual)
            compare_objects(&of, root, occonfig_object_value(actual));
        else if (is_insights)
            occ_input_report(occ_install_nowhere(install, of.kind), OCC_WORTH_A_NOTE,
                             "is not in this Insights archive, and is not compared");
        else if (!may_be_absent(&of, root))
            emit(&of, "", root, NULL);
        occonfig_object_unref(actual);
        OCC_TRY(task->code);
    }
    occ_close(&task->json);
    drift->differences = differences;
    drift->notes = occ_findings_emit_notes(task, &install->findings);
    if (install->out_of_memory)
        occ_task_nomem(task);
    return task->code;
}

static occonfig_code diff(const occonfig_drift **drift, occonfig_reader *reader,
                          const occonfig_object *source, const occonfig_render_options *options,
                          occonfig_error **error)
{
    occ_install install;
    occ_task task;

    OCC_TRY(occ_task_begin(&task, sizeof **drift, error));
    task.code = occ_install_open(&install, source, OCC_FOR_CLUSTER, options, error);
    if (task.code == OCCONFIG_OK)
        task.code = fill(&task, &install, reader);
    occ_install_close(&install);
    return occ_task_finish(drift, &task);
}

occonfig_code occonfig_render_diff(const occonfig_drift **drift, occonfig_reader *reader,
                                   const occonfig_object *install_config,
                                   const occonfig_render_options *options, occonfig_error **error)
{
    const occonfig_request_options where = {sizeof where, .namespace_ = OCC_INSTALL_NAMESPACE};
    const occonfig_object *own = NULL;

    OCC_RESULT(drift, error);
    OCC_REQUIRE(reader, error);
    if (!install_config)
        OCC_TRY(occonfig_reader_get(&own, reader, "v1", "configmaps", OCC_INSTALL_CONFIG_MAP,
                                    &where, error));
    occonfig_code code = diff(drift, reader, own ? own : install_config, options, error);
    occonfig_object_unref(own);
    return code;
}

void occonfig_drift_free(const occonfig_drift *drift)
{
    occ_shared_unref(drift);
}
