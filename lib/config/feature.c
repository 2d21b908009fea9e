#include <occonfig/feature.h>

#include "config/version.h"
#include "formats/time.h"

enum {
    RETRY_MS = 1000,
};

static occonfig_strings sorted_names(occ_cursor entry, const char *path)
{
    occonfig_strings names = {0};

    OCC_EACH_AT (gate, entry, path) {
        if (occ_text(gate, "name"))
            OCC_APPEND(entry.task, &names, occ_text(gate, "name"));
    }
    occ_strings_sort(&names);
    return names;
}

/* Whatever is `known` and not `enabled` is disabled. Both are sorted. */
static void emit_features(occ_task *task, const char *version, const occonfig_strings *enabled,
                          const occonfig_strings *known)
{
    occonfig_features *features = task->result;
    occonfig_strings disabled = {0};

    for (size_t i = 0; i < known->len; i++) {
        if (!occ_strings_search(enabled, known->items[i]))
            OCC_APPEND(task, &disabled, known->items[i]);
    }
    features->version = occ_emit_string(task, "version", version);
    features->enabled = occ_emit_strings(task, "enabled", enabled);
    features->disabled = occ_emit_strings(task, "disabled", &disabled);
}

occonfig_code occonfig_feature_gates_of(const occonfig_features **gates,
                                        const occonfig_object *feature_gate, const char *version,
                                        occonfig_error **error)
{
    occ_task task;

    OCC_RESULT(gates, error);
    OCC_REQUIRE(feature_gate, error);
    OCC_REQUIRE(version, error);
    OCC_TRY(occ_task_begin(&task, sizeof **gates, error));

    occ_cursor root = occ_read(&task, feature_gate, "FeatureGate");
    occ_cursor entry = occ_item_with(occ_at(root, "status.featureGates"), "version", version);
    if (!entry.value)
        occ_reject(root, "status.featureGates", OCCONFIG_EABSENT, "has no entry for version \"%s\"",
                   version);
    occonfig_strings enabled = sorted_names(entry, "enabled");
    occonfig_strings disabled = sorted_names(entry, "disabled");
    emit_features(&task, version, &enabled, &disabled);
    return occ_task_finish(gates, &task);
}

static occonfig_code read_gates(const occonfig_features **gates, occonfig_reader *reader,
                                const char *version, occonfig_error **error)
{
    const occonfig_object *object;

    OCC_TRY(occonfig_reader_get(&object, reader, OCC_CONFIG_V1, "featuregates", "cluster", NULL,
                                error));
    occonfig_code code = occonfig_feature_gates_of(gates, object, version, error);
    occonfig_object_unref(object);
    return code;
}

static occonfig_code read_desired_gates(const occonfig_features **gates, occonfig_reader *reader,
                                        occonfig_error **error)
{
    const occonfig_object *object;
    occ_task task = {.error = error};

    OCC_TRY(occonfig_reader_get(&object, reader, OCC_CONFIG_V1, "clusterversions", "version", NULL,
                                error));
    occ_cursor root = occ_read(&task, object, "ClusterVersion");
    const char *version = occ_desired_version(root);
    if (!version)
        occ_reject(root, "status.desired.version", OCCONFIG_EABSENT, "is not set");
    if (task.code == OCCONFIG_OK)
        task.code = read_gates(gates, reader, version, error);
    occonfig_object_unref(object);
    return task.code;
}

/* The gates are missing for a while early in an update, which is also when servers restart. */
static bool may_pass(occonfig_code code)
{
    return code == OCCONFIG_ENOTFOUND || code == OCCONFIG_EABSENT || code == OCCONFIG_ECONNECT ||
           code == OCCONFIG_ETLS || code == OCCONFIG_ETIMEOUT || code == OCCONFIG_ESERVER;
}

occonfig_code occonfig_feature_gates_read(const occonfig_features **gates, occonfig_reader *reader,
                                          const char *version, int64_t wait_ms,
                                          occonfig_error **error)
{
    OCC_RESULT(gates, error);
    OCC_REQUIRE(reader, error);

    for (int64_t start = occ_monotonic_ms();;) {
        occonfig_error *failure = NULL;
        occonfig_code code = version ? read_gates(gates, reader, version, &failure)
                                     : read_desired_gates(gates, reader, &failure);
        int64_t waited_ms = occ_monotonic_ms() - start;
        if (!may_pass(code) || waited_ms >= wait_ms)
            return occ_error_hand_over(error, code, failure);
        occonfig_error_free(failure);
        int64_t left_ms = wait_ms - waited_ms;
        OCC_TRY(occonfig_reader_sleep(reader, left_ms < RETRY_MS ? left_ms : RETRY_MS, error));
    }
}

occonfig_code occonfig_capabilities_of(const occonfig_features **capabilities,
                                       const occonfig_object *cluster_version,
                                       occonfig_error **error)
{
    occ_task task;

    OCC_RESULT(capabilities, error);
    OCC_REQUIRE(cluster_version, error);
    OCC_TRY(occ_task_begin(&task, sizeof **capabilities, error));

    occ_cursor root = occ_read(&task, cluster_version, "ClusterVersion");
    occonfig_strings enabled = occ_texts(root, "status.capabilities.enabledCapabilities");
    occonfig_strings known = occ_texts(root, "status.capabilities.knownCapabilities");
    occ_strings_sort(&enabled);
    occ_strings_sort(&known);
    emit_features(&task, occ_desired_version(root), &enabled, &known);
    return occ_task_finish(capabilities, &task);
}

occonfig_feature_state occonfig_features_get(const occonfig_features *features, const char *name)
{
    if (features && occ_strings_search(features->enabled, name))
        return OCCONFIG_FEATURE_ON;
    if (features && occ_strings_search(features->disabled, name))
        return OCCONFIG_FEATURE_OFF;
    return OCCONFIG_FEATURE_UNKNOWN;
}

static void add_settings(occ_task *task, occonfig_strings *settings,
                         const occonfig_features *features, const occonfig_strings *names)
{
    for (size_t i = 0; i < names->len; i++) {
        const char *name = names->items[i] ? names->items[i] : "";
        occonfig_feature_state state = occonfig_features_get(features, name);
        if (state == OCCONFIG_FEATURE_UNKNOWN)
            occ_task_fail(task, OCCONFIG_EABSENT, NULL, "the cluster does not know \"%s\"", name);
        OCC_APPEND(
            task, settings,
            occ_task_format(task, "%s=%s", name, state == OCCONFIG_FEATURE_ON ? "true" : "false"));
    }
}

occonfig_code occonfig_features_format(char **text, const occonfig_features *features,
                                       const occonfig_strings *names, occonfig_error **error)
{
    occ_arena scratch = {0};
    occ_task task = {.error = error, .json.arena = &scratch};
    occonfig_strings settings = {0};

    OCC_RESULT(text, error);
    OCC_REQUIRE(features, error);
    add_settings(&task, &settings, features, names ? names : features->enabled);
    if (!names)
        add_settings(&task, &settings, features, features->disabled);
    occ_strings_sort(&settings);
    *text = occ_task_hand_out(&task, occ_task_join(&task, &settings, ","));
    occ_arena_free(&scratch);
    return task.code;
}

void occonfig_features_free(const occonfig_features *features)
{
    occ_shared_unref(features);
}
