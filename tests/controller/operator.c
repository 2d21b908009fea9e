#include "harness.h"

static const occonfig_object *wanted(const char *conditions)
{
    return config_object(
        "ClusterOperator",
        test_format("metadata: {name: shop}, status: {conditions: [%s]}", conditions));
}

static const occonfig_object *report(occonfig_sync sync, int seconds, const char *conditions,
                                     const occonfig_report_options *options)
{
    const occonfig_object *result;

    ASSERT_OK(occonfig_operator_report_with(&result, admin, wanted(conditions), sync, "Words",
                                            NEW_YEAR + seconds, options, &test_error));
    return test_keep(result);
}

TEST(degraded_waits_for_the_inertia_which_a_success_starts_over)
{
    static const struct {
        occonfig_sync sync;
        int seconds;
        const char *degraded, *failing;
    } steps[] = {
        {OCCONFIG_SYNC_FAILED, 0, "False/AsExpected", "True/Quota"},
        {OCCONFIG_SYNC_DONE, 50, "False/AsExpected", "absent"},
        {OCCONFIG_SYNC_FAILED, 100, "False/AsExpected", "True/Quota"},
        {OCCONFIG_SYNC_STARTED, 130, "False/AsExpected", "True/Quota"},
        {OCCONFIG_SYNC_FAILED, 159, "False/AsExpected", "True/Quota"},
        {OCCONFIG_SYNC_FAILED, 160, "True/Quota", "True/Quota"},
        {OCCONFIG_SYNC_DONE, 161, "False/AsExpected", "absent"},
    };

    start();
    for (size_t i = 0; i < COUNT(steps); i++) {
        const occonfig_object *result =
            report(steps[i].sync, steps[i].seconds, "",
                   WITH(report, .reason = "Quota", .inertia_ms = 60000));
        ck_assert_str_eq(condition_brief(result, "Degraded"), steps[i].degraded);
        ck_assert_str_eq(condition_brief(result, "SyncFailing"), steps[i].failing);
    }
    ck_assert_str_eq(condition_brief(stored(V1, "clusteroperators", "shop"), "Available"),
                     "True/Quota");
}

TEST(only_a_finished_sync_makes_upgradeable_true_again)
{
    const char *pinned = "{type: Upgradeable, status: 'False', reason: Pinned}";
    const occonfig_object *result;

    start();
    report(OCCONFIG_SYNC_DONE, 0, pinned, NULL);
    ck_assert_str_eq(condition_brief(report(OCCONFIG_SYNC_STARTED, 1, "", NULL), "Upgradeable"),
                     "False/Pinned");
    ck_assert_str_eq(condition_brief(report(OCCONFIG_SYNC_FAILED, 2, "", NULL), "Upgradeable"),
                     "False/Pinned");
    ck_assert_str_eq(condition_brief(report(OCCONFIG_SYNC_DONE, 3, "", NULL), "Upgradeable"),
                     "True/AsExpected");

    report(OCCONFIG_SYNC_DONE, 4, pinned, NULL);
    ASSERT_OK(occonfig_operator_report(&result, admin, wanted(""), OCCONFIG_SYNC_STARTED, NULL,
                                       NEW_YEAR, &test_error));
    ck_assert_str_eq(condition_brief(test_keep(result), "Upgradeable"), "True/AsExpected");
}

TEST(a_condition_is_removed_and_the_manager_recorded)
{
    const occonfig_report_options *options =
        WITH(report, .field_manager = "shop", .remove = OCCONFIG_STRINGS("Old", "Upgradeable"));

    start();
    report(OCCONFIG_SYNC_DONE, 0, "{type: Old, status: 'True'}",
           WITH(report, .field_manager = "shop"));
    const occonfig_object *result = report(OCCONFIG_SYNC_DONE, 1, "", options);
    ck_assert_str_eq(condition_brief(result, "Old"), "absent");
    ck_assert_str_eq(condition_brief(result, "Upgradeable"), "absent");
    ck_assert(occonfig_object_equal(result, report(OCCONFIG_SYNC_DONE, 2, "", options)));
    ck_assert(occonfig_object_has(result, "/metadata/managedFields/0/manager", "shop"));
    ck_assert(occonfig_object_has(result, "/metadata/managedFields/1/manager", "shop"));
}

TEST(bad_options_write_nothing)
{
    const occonfig_report_options *bad[] = {WITH(report, .reason = "two words"),
                                            WITH(report, .remove = OCCONFIG_STRINGS("Degraded")),
                                            WITH(report, .remove = OCCONFIG_STRINGS("Own"))};

    start();
    for (size_t i = 0; i < COUNT(bad); i++)
        ASSERT_FAILS(
            occonfig_operator_report_with(NULL, admin, wanted("{type: Own, status: 'True'}"),
                                          OCCONFIG_SYNC_DONE, NULL, 0, bad[i], &test_error),
            OCCONFIG_EARGUMENT, "");
    ck_assert_uint_eq(requests("get", "clusteroperators"), 0);
}

TEST(a_message_that_was_cut_inside_a_character_is_reported)
{
    static const occonfig_need needs[] = {OCCONFIG_NEEDS_OPERATOR_REPORT("shop")};
    OCCONFIG_AUTO(reader) reader = NULL;
    const occonfig_object *result;

    start();
    ASSERT_OK(occonfig_fake_grant(fake, USER, needs, COUNT(needs), &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, USER, NULL, &test_error));
    ASSERT_OK(occonfig_operator_report(&result, reader, wanted(""), OCCONFIG_SYNC_FAILED,
                                       "\xff é caf\xc3", NEW_YEAR, &test_error));
    ck_assert_str_eq(condition_brief(test_keep(result), "Degraded"), "True/SyncingFailed");
    ck_assert_str_eq(condition_member(result, "Degraded", "message"), "\uFFFD é caf\uFFFD");

    ASSERT_OK(
        occonfig_condition_set(&result, result, "A", "True", NULL, "caf\xc3", 0, &test_error));
    ck_assert_str_eq(condition_member(test_keep(result), "A", "message"), "caf\uFFFD");
}
