#include <occonfig/status.h>

#include "config/conditions.h"
#include "config/version.h"
#include "lifecycle/operator_list.h"
#include "reader/base/optional.h"

/* Worst first. */
typedef enum trouble {
    UNAVAILABLE,
    DEGRADED,
    NOT_UPGRADEABLE,
    PROGRESSING,
    BEHIND,
    TROUBLES,
} trouble;

static const struct {
    char state[16], key[16], condition[12];
} troubles[TROUBLES] = {
    [UNAVAILABLE] = {"Unavailable", "unavailable", "Available"},
    [DEGRADED] = {"Degraded", "degraded", "Degraded"},
    [NOT_UPGRADEABLE] = {"NotUpgradeable", "notUpgradeable", "Upgradeable"},
    [PROGRESSING] = {"Progressing", "progressing", "Progressing"},
    [BEHIND] = {"Behind", "behind", "Progressing"},
};

/* The ClusterVersion's own. Those that come before a mild trouble leave the cluster healthy. */
static const struct {
    char state[16], condition[16], status[8];
    trouble before;
} version_troubles[] = {
    {"Failing", "Failing", "True", UNAVAILABLE},
    {"UpdateRefused", "ReleaseAccepted", "False", UNAVAILABLE},
    {"Invalid", "Invalid", "True", UNAVAILABLE},
    {"FailingUnknown", "Failing", "Unknown", NOT_UPGRADEABLE},
    {"UpdatePending", "ReleaseAccepted", "Unknown", NOT_UPGRADEABLE},
    {"NotUpgradeable", "Upgradeable", "False", NOT_UPGRADEABLE},
};

static bool version_has(occ_cursor root, size_t which)
{
    return occ_condition_is(root, version_troubles[which].condition,
                            version_troubles[which].status);
}

static bool is_version_healthy(occ_cursor root)
{
    for (size_t i = 0; i < OCC_COUNT(version_troubles); i++) {
        if (version_troubles[i].before < NOT_UPGRADEABLE && version_has(root, i))
            return false;
    }
    return true;
}

static bool operator_has(occ_cursor root, trouble which, const char *desired)
{
    bool available = occ_condition_is(root, "Available", "True");

    switch (which) {
    case UNAVAILABLE:
        return !available;
    case DEGRADED:
        return available ? !occ_condition_is(root, "Degraded", "False")
                         : occ_condition_is(root, "Degraded", "True");
    case NOT_UPGRADEABLE:
        return occ_condition_is(root, "Upgradeable", "False");
    case PROGRESSING:
        return occ_condition_is(root, "Progressing", "True");
    default:
        return desired && !occ_streq(occ_operator_version(root, "operator"), desired);
    }
}

static void emit_version(occ_cursor root, occonfig_status *status)
{
    occ_task *task = root.task;
    occ_cursor history = occ_at(root, "status.history"), first = occ_read_any(task, NULL);
    occ_cursor current = occ_item_with(history, "state", "Completed");

    OCC_EACH_AT (entry, history, "") {
        if (!current.value || occ_text_is(entry, "state", "Completed"))
            first = entry;
    }
    bool updating = occ_count(history) ? occ_phase_of(root) != OCC_SETTLED
                                       : occ_condition_is(root, "Progressing", "True");

    status->version = occ_emit_string(task, "version", occ_text(current, "version"));
    status->desired = occ_emit_string(task, "desired", occ_desired_version(root));
    status->updating = occ_emit_bool(task, "updating", updating);
    status->progress =
        occ_emit_string(task, "progress", occ_text(occ_condition(root, "Progressing"), "message"));
    status->installed = occ_emit_string(task, "installed", occ_text(first, "version"));
    status->channel = occ_emit_string(task, "channel", occ_text(root, "spec.channel"));
}

static void emit_operators(occ_task *task, const occ_operators *operators, occonfig_status *status)
{
    const occonfig_strings **lists[TROUBLES] = {&status->unavailable, &status->degraded,
                                                &status->not_upgradeable, &status->progressing,
                                                &status->behind};

    occ_open_map(&task->json, "operators");
    status->total = (size_t)occ_emit_int(task, "total", (int64_t)operators->len);
    for (trouble which = 0; which < TROUBLES; which++) {
        occonfig_strings names = {0};
        for (size_t i = 0; i < operators->len; i++) {
            if (operator_has(operators->items[i]->root, which, status->desired))
                OCC_APPEND(task, &names, operators->items[i]->name);
        }
        *lists[which] = occ_emit_strings(task, troubles[which].key, &names);
    }
    occ_close(&task->json);
}

static void emit_problem(occonfig_problems *problems, const char *state, const char *name,
                         occ_cursor condition)
{
    occ_task *task = condition.task;
    occonfig_problem *problem = occ_task_alloc(task, 1, sizeof *problem);

    if (!problem)
        return;
    occ_open_map(&task->json, NULL);
    problem->state = occ_emit_string(task, "state", state);
    problem->name = occ_emit_string(task, "name", name);
    problem->reason = occ_emit_string(task, "reason", occ_text(condition, "reason"));
    problem->message = occ_emit_string(task, "message", occ_text(condition, "message"));
    problem->since = occ_emit_string(task, "since", occ_text(condition, "lastTransitionTime"));
    occ_close(&task->json);
    OCC_APPEND(task, problems, problem);
}

static const occonfig_problems *emit_problems(occ_cursor version, const occ_operators *operators,
                                              const char *desired)
{
    occonfig_problems *problems = occ_task_alloc(version.task, 1, sizeof *problems);

    if (!problems)
        return NULL;
    occ_open_list(&version.task->json, "problems");
    for (trouble which = 0; which < TROUBLES; which++) {
        const char *state = troubles[which].state, *type = troubles[which].condition;
        for (size_t i = 0; i < OCC_COUNT(version_troubles); i++) {
            if (version_troubles[i].before == which && version_has(version, i))
                emit_problem(problems, version_troubles[i].state, NULL,
                             occ_condition(version, version_troubles[i].condition));
        }
        for (size_t i = 0; i < operators->len; i++) {
            const occ_operator *entry = operators->items[i];
            if (operator_has(entry->root, which, desired))
                emit_problem(problems, state, entry->name, occ_condition(entry->root, type));
        }
    }
    occ_close(&version.task->json);
    return problems;
}

occonfig_code occonfig_status_of(const occonfig_status **status,
                                 const occonfig_object *cluster_version,
                                 const occonfig_object *operators, occonfig_error **error)
{
    occonfig_strings missing = {0};
    occ_task task;

    OCC_RESULT(status, error);
    OCC_TRY(occ_task_begin(&task, sizeof **status, error));

    occ_cursor version = occ_read(&task, cluster_version, "ClusterVersion");
    occ_operators list = occ_operators_read(&task, operators);
    if (!cluster_version)
        OCC_APPEND(&task, &missing, "ClusterVersion");
    if (!list.len)
        OCC_APPEND(&task, &missing, "ClusterOperators");

    occonfig_status *result = task.result;
    emit_version(version, result);
    emit_operators(&task, &list, result);
    result->healthy = occ_emit_bool(&task, "healthy",
                                    !result->unavailable->len && !result->degraded->len &&
                                        is_version_healthy(version));
    result->problems = emit_problems(version, &list, result->desired);
    result->missing = occ_emit_strings(&task, "missing", &missing);
    return occ_task_finish(status, &task);
}

/* Reads the named object, or else the list; NULL if there is none. */
occonfig_code occonfig_status_read(const occonfig_status **status, occonfig_reader *reader,
                                   occonfig_error **error)
{
    const occonfig_object *version, *operators;

    OCC_RESULT(status, error);
    OCC_REQUIRE(reader, error);
    OCC_TRY(
        occ_read_if_there(&version, reader, OCC_CONFIG_V1, "clusterversions", "version", error));
    occonfig_code code =
        occ_read_if_there(&operators, reader, OCC_CONFIG_V1, "clusteroperators", NULL, error);
    if (code == OCCONFIG_OK && !version && !occonfig_object_item_count(operators))
        code = occ_fail(error, OCCONFIG_ENOTFOUND,
                        "found no ClusterVersion named \"version\", and no ClusterOperators");
    if (code == OCCONFIG_OK)
        code = occonfig_status_of(status, version, operators, error);
    occonfig_object_unref(version);
    occonfig_object_unref(operators);
    return code;
}

void occonfig_status_free(const occonfig_status *status)
{
    occ_shared_unref(status);
}
