#include <occonfig/status.h>

#include "objects.h"

#define FINE "{type: Available, status: 'True'}, {type: Degraded, status: 'False'}"
#define DOWN \
    "{type: Available, status: 'False', message: No pods}, {type: Degraded, status: 'False'}"
#define SICK "{type: Available, status: 'True'}, {type: Degraded, status: 'True', " AT_NEW_YEAR "}"
#define BUSY FINE ", {type: Progressing, status: 'True', " AT_NEW_YEAR "}"
#define HOLD FINE ", {type: Upgradeable, status: 'False', reason: Pinned}"
#define AT_NEW_YEAR "lastTransitionTime: '2025-01-01T00:00:00Z'"

#define OPERATOR(name, version, conditions)                                \
    "{metadata: {name: " name "}, status: {conditions: [" conditions "], " \
    "versions: [{name: operand, version: '1'}, {name: operator, version: " version "}]}},"

#define STARTED "{state: Partial, version: 4.17.2, startedTime: '2024-12-31T00:00:00Z'}"
#define INSTALLING STARTED
#define UPDATING STARTED ", {state: Completed, version: 4.16.9}"
#define SETTLED "{state: Completed, version: 4.17.2}"

static const occonfig_object *operators(const char *items)
{
    return config_object("ClusterOperatorList", test_format("items: [%s]", items));
}

static const occonfig_object *cluster_version(const char *history, const char *conditions)
{
    return config_object(
        "ClusterVersion",
        test_format(
            "status: {desired: {version: 4.17.2, image: new}, history: [%s], conditions: [%s]}",
            history, conditions));
}

static const struct {
    const char *history, *version, *installed;
    bool updating;
} histories[] = {
    {"{state: Partial, version: 4.17.2, completionTime: null}, {state: Completed, version: 4.16.9}",
     "4.16.9", "4.16.9", true},
    {"{state: Partial, version: 4.17.2}, {state: Partial, version: 4.17.1, completionTime: x}",
     NULL, "4.17.1", true},
    {"", NULL, NULL, false},
    {SETTLED ", {state: Completed, version: 4.16.9}, {state: Partial, version: 4.16.8}", "4.17.2",
     "4.16.9", false},
    {"{state: Completed, version: 4.17.2, image: old}", "4.17.2", "4.17.2", true},
};

TEST_EACH(the_current_version_is_the_first_completed, histories)
{
    const occonfig_status *status;

    ASSERT_OK(
        occonfig_status_of(&status, cluster_version(histories[_i].history, ""), NULL, &test_error));
    ck_assert_pstr_eq(status->version, histories[_i].version);
    ck_assert_pstr_eq(status->installed, histories[_i].installed);
    ck_assert_str_eq(status->desired, "4.17.2");
    ck_assert_int_eq(status->updating, histories[_i].updating);
    ck_assert(status->healthy);
    ck_assert_str_eq(joined(status->missing), "ClusterOperators");
    occonfig_status_free(status);
}

static const char *const mixed[] = {
    OPERATOR("slow", "4.16.9", BUSY),
    OPERATOR("sick", "4.17.2", SICK),
    OPERATOR("held", "4.17.2", HOLD),
    OPERATOR("mute", "4.17.2", ""),
    OPERATOR("down", "4.17.2", DOWN),
    OPERATOR("vague", "4.17.2", "{type: Available, status: 'True'}"),
};

TEST(problems_come_worst_first)
{
    const occonfig_object *list = operators(joined(&(occonfig_strings){6, mixed}));
    const occonfig_object *version = cluster_version(
        UPDATING, "{type: Upgradeable, status: 'False'}, {type: Failing, status: 'True'}");
    const occonfig_status *status;
    const char *order = "";

    ASSERT_OK(occonfig_status_of(&status, version, list, &test_error));
    ASSERT_VALUE(occonfig_value_get(status->raw, "operators"),
                 "{total: 6, unavailable: [down, mute], degraded: [sick, vague],"
                 " notUpgradeable: [held], progressing: [slow], behind: [slow]}");
    for (size_t i = 0; i < status->problems->len; i++) {
        const occonfig_problem *problem = status->problems->items[i];
        order = test_format("%s%s:%s ", order, problem->state, problem->name ? problem->name : "");
    }
    ck_assert_str_eq(order,
                     "Failing: Unavailable:down Unavailable:mute Degraded:sick Degraded:vague "
                     "NotUpgradeable: NotUpgradeable:held Progressing:slow Behind:slow ");
    ck_assert_str_eq(status->problems->items[1]->message, "No pods");
    ck_assert(!status->healthy);
    occonfig_status_free(status);
}

static const struct {
    const char *condition, *state;
    bool healthy;
} version_problems[] = {
    {"type: ReleaseAccepted, status: 'False'", "UpdateRefused", false},
    {"type: Invalid, status: 'True'", "Invalid", false},
    {"type: Failing, status: Unknown", "FailingUnknown", true},
    {"type: ReleaseAccepted, status: Unknown", "UpdatePending", true},
};

TEST_EACH(the_version_has_problems_of_its_own, version_problems)
{
    const char *condition = test_format("{%s, reason: Why}", version_problems[_i].condition);
    const occonfig_status *status;

    ASSERT_OK(occonfig_status_of(&status, cluster_version(SETTLED, condition), NULL, &test_error));
    ck_assert_uint_eq(status->problems->len, 1);
    ck_assert_str_eq(status->problems->items[0]->state, version_problems[_i].state);
    ck_assert_str_eq(status->problems->items[0]->reason, "Why");
    ck_assert_int_eq(status->healthy, version_problems[_i].healthy);
    occonfig_status_free(status);
}

TEST(operators_must_be_a_list_of_named_operators)
{
    const occonfig_status *status;

    ASSERT_FAILS(
        occonfig_status_of(&status, NULL, config_object("ClusterOperator", ""), &test_error),
        OCCONFIG_EKIND, "a list");
    ASSERT_FAILS(occonfig_status_of(&status, NULL, operators("{kind: Proxy}"), &test_error),
                 OCCONFIG_EKIND, "Proxy");
    ASSERT_FAILS(occonfig_status_of(&status, NULL, operators("{status: {}}"), &test_error),
                 OCCONFIG_EABSENT, "metadata.name");
}

static const occonfig_object *fold(const occonfig_object *version, const char *items, int minutes,
                                   occonfig_fold_options options)
{
    const occonfig_object *changed;

    options.size = sizeof options;
    ASSERT_OK(occonfig_status_fold(&changed, version, operators(items), NEW_YEAR + minutes * MINUTE,
                                   &options, &test_error));
    return test_keep(changed);
}

static const struct {
    const char *history, *operators;
    int minutes;
    const char *failing, *progressing, *message;
} healths[] = {
    {SETTLED, OPERATOR("a", "4.17.2", FINE), 0, "False/", "False/", "Cluster version is 4.17.2"},
    {SETTLED, OPERATOR("a", "4.17.2", SICK), 0, "True/ClusterOperatorDegraded",
     "False/ClusterOperatorDegraded",
     "Error while reconciling 4.17.2: Cluster operator a is degraded"},
    {UPDATING, OPERATOR("b", "4.16.9", DOWN) OPERATOR("a", "4.16.9", ""), 0,
     "True/ClusterOperatorsNotAvailable", "True/ClusterOperatorsNotAvailable",
     "Unable to apply 4.17.2: Cluster operators a, b are not available"},
    {UPDATING, OPERATOR("a", "4.17.2", SICK), 40, "False/", "True/ClusterOperatorDegraded",
     "waiting on a"},
    {UPDATING, OPERATOR("a", "4.17.2", SICK), 41, "True/ClusterOperatorDegraded",
     "True/ClusterOperatorDegraded", "Unable to apply"},
    {UPDATING, OPERATOR("a", "4.17.2", FINE) OPERATOR("b", "4.16.9", BUSY), 30, "False/",
     "True/ClusterOperatorUpdating",
     "Working towards 4.17.2: 1 of 2 done (50% complete), waiting on b"},
    {UPDATING, OPERATOR("b", "4.16.9", BUSY), 31, "Unknown/SlowClusterOperator",
     "True/ClusterOperatorUpdating", "waiting on b"},
    {UPDATING, OPERATOR("b", "4.16.9", FINE), 500, "False/", "True/ClusterOperatorUpdating",
     "on b"},
    {UPDATING, OPERATOR("machine-config", "4.16.9", BUSY), 90, "False/",
     "True/ClusterOperatorUpdating", "on machine-config"},
    {UPDATING, OPERATOR("machine-config", "4.16.9", BUSY), 91, "Unknown/SlowClusterOperator",
     "True/ClusterOperatorUpdating", "on machine-config"},
    {UPDATING, OPERATOR("a", "4.17.2", SICK) OPERATOR("b", "4.16.9", BUSY), 0,
     "True/ClusterOperatorDegraded", "True/MultipleErrors",
     "\n* Cluster operator a is degraded\n* Cluster operator b is updating versions"},
    {UPDATING, OPERATOR("a", "4.17.2", SICK) OPERATOR("b", "4.17.2", DOWN), 0,
     "True/MultipleErrors", "True/MultipleErrors", "b is not available"},
    {INSTALLING, OPERATOR("a", "0.0.0", FINE), 0, "False/", "True/", "1 of 1 done"},
    {INSTALLING, OPERATOR("a", "4.17.2", SICK), 0, "True/ClusterOperatorDegraded",
     "True/ClusterOperatorDegraded", "a is degraded"},
};

TEST_EACH(operators_fold_into_failing_and_progressing, healths)
{
    const occonfig_object *folded =
        fold(cluster_version(healths[_i].history, ""), healths[_i].operators, healths[_i].minutes,
             (occonfig_fold_options){0});

    ck_assert_str_eq(condition_brief(folded, "Failing"), healths[_i].failing);
    ck_assert_str_eq(condition_brief(folded, "Progressing"), healths[_i].progressing);
    ASSERT_CONTAINS(condition_member(folded, "Progressing", "message"), healths[_i].message);
}

static int64_t since_given(const char *name, void *data)
{
    ck_assert_str_eq(name, "a");
    return *(int64_t *)data;
}

TEST(the_caller_may_keep_the_timers_and_name_the_release)
{
    int64_t since = NEW_YEAR - 31 * MINUTE;
    occonfig_fold_options options = {.waiting_since = since_given, .data = &since};
    const occonfig_object *version = cluster_version(UPDATING, "");
    const char *items = OPERATOR("a", "4.16.9", FINE);

    ck_assert_str_eq(condition_brief(fold(version, items, 0, options), "Failing"),
                     "Unknown/SlowClusterOperator");
    options.release = "4.15";
    ck_assert_str_eq(condition_brief(fold(version, items, 0, options), "Failing"), "False/");
}

static const char *const manifests[][2] = {
    {"{metadata: {name: a}, status: {versions: [{name: operand, version: '1'}]}}", "False/"},
    {"{metadata: {name: a}, status: {versions: [{name: operand, version: '2'}]}}",
     "True/ClusterOperatorUpdating"},
    {"{metadata: {name: a}}", "True/ClusterOperatorNoVersions"},
    {OPERATOR("gone", "4.17.2", ""), "True/ClusterOperatorNotAvailable"},
};

TEST_EACH(only_the_expected_operators_count, manifests)
{
    const occonfig_object *folded = fold(
        cluster_version(SETTLED, ""), OPERATOR("a", "0.0.0", FINE) OPERATOR("b", "0.0.0", DOWN), 0,
        (occonfig_fold_options){.expected = operators(manifests[_i][0])});

    ck_assert_str_eq(condition_brief(folded, "Failing"), manifests[_i][1]);
}

static const struct {
    const char *history, *operators;
    const char *by_check, *itemized, *by_risk;
} holds[] = {
    {SETTLED, OPERATOR("a", "4.17.2", FINE ", {type: Upgradeable, status: Unknown}"), "absent",
     "absent", "absent"},
    {SETTLED, OPERATOR("a", "4.17.2", HOLD), "False/Pinned", "absent",
     "False/RiskNameNotCompatibleWithReasonProperty"},
    {SETTLED, OPERATOR("a", "4.17.2", HOLD) OPERATOR("b", "4.17.2", HOLD),
     "False/ClusterOperatorsNotUpgradeable", "absent", "False/MultipleReasons"},
    {UPDATING, "", "False/UpdateInProgress", "absent", "False/ClusterVersionUpdating"},
    {UPDATING, OPERATOR("a", "4.17.2", HOLD), "False/MultipleReasons", "False/Pinned",
     "False/MultipleReasons"},
};

TEST_EACH(the_release_chooses_the_reasons_of_upgradeable, holds)
{
    const occonfig_object *version =
        cluster_version(holds[_i].history, "{type: Upgradeable, status: 'False', reason: Stale},"
                                           "{type: UpgradeableClusterOperators, status: 'False'}");
    const occonfig_object *old =
        fold(version, holds[_i].operators, 0, (occonfig_fold_options){.release = "4.22"});
    const occonfig_object *new =
        fold(version, holds[_i].operators, 0, (occonfig_fold_options){.release = "4.23"});

    ck_assert_str_eq(condition_brief(old, "Upgradeable"), holds[_i].by_check);
    ck_assert_str_eq(condition_brief(old, "UpgradeableClusterOperators"), holds[_i].itemized);
    ck_assert_str_eq(condition_brief(new, "Upgradeable"), holds[_i].by_risk);
    ck_assert_str_eq(condition_brief(new, "UpgradeableClusterOperators"), "absent");
}

static const char *const updates_in_progress[][3] = {
    {"4.18", "False/Pinned", "absent"},
    {"4.19", "False/MultipleReasons", "True/UpdateInProgress"},
    {"4.22", "False/MultipleReasons", "True/UpdateInProgress"},
    {"4.23", "False/MultipleReasons", "absent"},
};

TEST_EACH(an_update_in_progress_blocks_from_4_19, updates_in_progress)
{
    const occonfig_object *folded =
        fold(cluster_version(UPDATING, ""), OPERATOR("a", "4.17.2", HOLD), 0,
             (occonfig_fold_options){.release = updates_in_progress[_i][0]});

    ck_assert_str_eq(condition_brief(folded, "Upgradeable"), updates_in_progress[_i][1]);
    ck_assert_str_eq(condition_brief(folded, "UpgradeableUpgradeInProgress"),
                     updates_in_progress[_i][2]);
}

TEST(overrides_gates_and_deletions_block_too)
{
    const occonfig_object *version = config_object(
        "ClusterVersion", "spec: {overrides: [{unmanaged: false}, {unmanaged: true}]},"
                          " status: {history: [" SETTLED "]}");
    occonfig_fold_options options = {.admin_gates =
                                         &(occonfig_strings){1, (const char *[]){"Apis"}}};

    options.release = "5.0";
    ck_assert_str_eq(
        condition_brief(fold(cluster_version(SETTLED, ""), "", 0, options), "Upgradeable"),
        "False/AdminAckApis");
    options.release = NULL;
    options.deleting = true;
    const occonfig_object *folded = fold(version, "", 0, options);
    ck_assert_str_eq(condition_brief(folded, "UpgradeableClusterVersionOverrides"),
                     "False/ClusterVersionOverridesSet");
    ck_assert_str_eq(condition_brief(folded, "UpgradeableAdminAckRequired"),
                     "False/AdminAckRequired");
    ck_assert_str_eq(condition_brief(folded, "UpgradeableDeletesInProgress"),
                     "False/ResourceDeletesInProgress");
}

TEST(folding_again_changes_nothing)
{
    const char *items = OPERATOR("a", "4.17.2", HOLD);
    const occonfig_object *once =
        fold(cluster_version(SETTLED, ""), items, 0, (occonfig_fold_options){0});

    ck_assert(occonfig_object_equal(once, fold(once, items, 60, (occonfig_fold_options){0})));
}
