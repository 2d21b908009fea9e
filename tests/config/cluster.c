/* The helpers that take a reader, on the fake. */
#include <occonfig/fake.h>
#include <occonfig/feature.h>
#include <occonfig/operator.h>
#include <occonfig/status.h>
#include <occonfig/upgrade.h>

#include "objects.h"

static occonfig_fake *fake;
static occonfig_reader *reader;

static void stop(void *unused)
{
    (void)unused;
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
}

static void start(void)
{
    occonfig_fake_options options = {.size = sizeof options, .unchecked_seeds = true};

    ASSERT_OK(occonfig_fake_new(&fake, &options, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
    test_defer(stop, fake);
}

static void put(const char *kind, const char *members)
{
    ASSERT_OK(occonfig_fake_put(fake, config_object(kind, members), &test_error));
}

static void inject(occonfig_code code, const char *verb)
{
    occonfig_inject_options options = {.size = sizeof options, .verb = verb};

    ASSERT_OK(occonfig_fake_inject(fake, code, &options, &test_error));
}

static const occonfig_object *report(const char *version, const char *more, occonfig_sync sync,
                                     int minutes)
{
    const occonfig_object *stored,
        *wanted = config_object(
            "ClusterOperator",
            test_format(
                "metadata: {name: shop}, status: {versions: [{name: operator, version: %s}], %s}",
                version, more));

    ASSERT_OK(occonfig_operator_report(&stored, reader, wanted, sync, "Words",
                                       NEW_YEAR + minutes * MINUTE, &test_error));
    return test_keep(stored);
}

/* Available, Progressing, Degraded and the version. */
static const char *state(const occonfig_object *stored)
{
    const char *version = occonfig_value_string(value_at(stored, "/status/versions/0/version"));

    return test_format("%s %s %s %s", condition_brief(stored, "Available"),
                       condition_brief(stored, "Progressing"), condition_brief(stored, "Degraded"),
                       version ? version : "none");
}

TEST(an_operator_installs_fails_and_updates)
{
    static const struct {
        const char *version;
        occonfig_sync sync;
        int minutes;
        const char *state;
    } steps[] = {
        {"a", OCCONFIG_SYNC_STARTED, 0,
         "False/Initializing True/SyncingResources False/AsExpected none"},
        {"a", OCCONFIG_SYNC_FAILED, 1,
         "False/Initializing True/SyncingResources True/SyncingFailed none"},
        {"a", OCCONFIG_SYNC_DONE, 2, "True/AsExpected False/AsExpected False/AsExpected a"},
        {"a", OCCONFIG_SYNC_STARTED, 3, "True/AsExpected False/AsExpected False/AsExpected a"},
        {"a", OCCONFIG_SYNC_FAILED, 4, "True/AsExpected False/AsExpected True/SyncingFailed a"},
        {"a", OCCONFIG_SYNC_DONE, 5, "True/AsExpected False/AsExpected False/AsExpected a"},
        {"b", OCCONFIG_SYNC_FAILED, 60, "True/AsExpected True/SyncingResources False/AsExpected a"},
        {"b", OCCONFIG_SYNC_FAILED, 79, "True/AsExpected True/SyncingResources False/AsExpected a"},
        {"b", OCCONFIG_SYNC_FAILED, 80,
         "True/AsExpected True/SyncingResources True/SyncingFailed a"},
        {"b", OCCONFIG_SYNC_DONE, 81, "True/AsExpected False/AsExpected False/AsExpected b"},
    };

    start();
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        const occonfig_object *stored =
            report(steps[i].version, "", steps[i].sync, steps[i].minutes);
        ck_assert_str_eq(state(stored), steps[i].state);
        ck_assert_str_eq(condition_brief(stored, "Upgradeable"), "True/AsExpected");
    }
}

TEST(the_same_report_is_not_written_again)
{
    const char *more = "conditions: [{type: Upgradeable, status: 'False', reason: Pinned}],"
                       "relatedObjects: [{group: '', resource: namespaces, name: ''}]";

    start();
    inject(OCCONFIG_ECONFLICT, "update");
    const occonfig_object *first = report("a", more, OCCONFIG_SYNC_DONE, 0);
    ck_assert_str_eq(condition_brief(first, "Upgradeable"), "False/Pinned");
    ASSERT_VALUE(value_at(first, "/status/relatedObjects"),
                 "[{group: '', resource: namespaces, name: ''}]");
    inject(OCCONFIG_ESERVER, "update");
    ck_assert(occonfig_object_equal(first, report("a", more, OCCONFIG_SYNC_DONE, 30)));
}

TEST(losing_the_race_to_create_is_no_failure)
{
    start();
    put("ClusterOperator", "metadata: {name: shop}, spec: {}");
    inject(OCCONFIG_ENOTFOUND, "get");
    ck_assert_str_eq(condition_brief(report("a", "", OCCONFIG_SYNC_DONE, 0), "Available"),
                     "True/AsExpected");
}

TEST(a_report_needs_a_named_operator_and_whole_conditions)
{
    static const char *const members[] = {"", "metadata: {name: a}, status: {conditions: [{}]}"};

    start();
    for (size_t i = 0; i < 2; i++)
        ASSERT_FAILS(occonfig_operator_report(NULL, reader,
                                              config_object("ClusterOperator", members[i]),
                                              OCCONFIG_SYNC_DONE, NULL, NEW_YEAR, &test_error),
                     OCCONFIG_EARGUMENT, i ? "conditions[0]" : "metadata.name");
}

#define GATES \
    "metadata: {name: cluster}, status: {featureGates: [{version: 4.18.5, enabled: [{name: A}]}]}"

TEST(gates_are_read_for_the_clusters_version)
{
    const occonfig_features *gates;

    start();
    ASSERT_FAILS(occonfig_feature_gates_read(&gates, reader, "4.18.5", 10, &test_error),
                 OCCONFIG_ENOTFOUND, "cluster");
    put("FeatureGate", GATES);
    put("ClusterVersion", "metadata: {name: version}");
    ASSERT_FAILS(occonfig_feature_gates_read(&gates, reader, NULL, 0, &test_error),
                 OCCONFIG_EABSENT, "status.desired.version");
    put("ClusterVersion", "metadata: {name: version}, status: {history: [{version: 4.18.5}]}");

    inject(OCCONFIG_ENOTFOUND, "get");
    ASSERT_OK(occonfig_feature_gates_read(&gates, reader, NULL, 200, &test_error));
    ck_assert_str_eq(joined(gates->enabled), "A");
    occonfig_features_free(gates);

    inject(OCCONFIG_EFORBIDDEN, "get");
    ASSERT_FAILS(occonfig_feature_gates_read(&gates, reader, NULL, INT64_MAX, &test_error),
                 OCCONFIG_EFORBIDDEN, "");
}

TEST(a_status_needs_one_half_and_the_right_to_both)
{
    const occonfig_status *status;

    start();
    ASSERT_FAILS(occonfig_status_read(&status, reader, &test_error), OCCONFIG_ENOTFOUND,
                 "found no");
    put("ClusterOperator", "metadata: {name: shop}");
    ASSERT_OK(occonfig_status_read(&status, reader, &test_error));
    ck_assert_str_eq(joined(status->missing), "ClusterVersion");
    occonfig_status_free(status);
    inject(OCCONFIG_EFORBIDDEN, "list");
    ASSERT_FAILS(occonfig_status_read(&status, reader, &test_error), OCCONFIG_EFORBIDDEN, "");
}

TEST(an_upgrade_survives_a_conflict_and_replaces_the_earlier_request)
{
    const occonfig_upgrade *upgrade;
    const occonfig_object *stored;

    start();
    put("ClusterVersion", "metadata: {name: version}, spec: {clusterID: c, desiredUpdate: "
                          "{version: 4.18.5, force: true,"
                          " architecture: Multi}}, status: {desired: {version: 4.18.5},"
                          " availableUpdates: [{version: 4.18.6, image: 'r@sha256:6'}]}");
    inject(OCCONFIG_ECONFLICT, "patch");
    ASSERT_OK(occonfig_upgrade_request(&upgrade, reader, "4.18.6", NULL, &test_error));
    ck_assert(upgrade->allowed);
    occonfig_upgrade_free(upgrade);
    ASSERT_OK(occonfig_reader_get(&stored, reader, "config.openshift.io/v1", "clusterversions",
                                  "version", NULL, &test_error));
    ASSERT_VALUE(value_at(test_keep(stored), "/spec/desiredUpdate"),
                 "{version: 4.18.6, image: 'r@sha256:6'}");

    inject(OCCONFIG_ESERVER, "patch");
    ASSERT_FAILS(occonfig_upgrade_request(
                     &upgrade, reader, "4.18.6",
                     &(occonfig_upgrade_options){sizeof(occonfig_upgrade_options), .force = true},
                     &test_error),
                 OCCONFIG_ESERVER, "");
    ck_assert_ptr_null(upgrade);
}

TEST(a_failure_that_is_got_over_leaves_the_callers_error_alone)
{
    const occonfig_object *shop = config_object("ClusterOperator", "metadata: {name: shop}");
    const occonfig_status *status;
    occonfig_error *earlier, *error;

    start();
    occonfig_error_set(&earlier, OCCONFIG_EIO, "earlier");
    error = earlier;
    ASSERT_OK(occonfig_operator_report(NULL, reader, shop, OCCONFIG_SYNC_FAILED, "", 1, &error));
    ck_assert_ptr_eq(error, earlier);
    ASSERT_OK(occonfig_status_read(&status, reader, &error));
    ck_assert_ptr_eq(error, earlier);
    occonfig_status_free(status);
    occonfig_error_free(earlier);
}

static const occonfig_code outages[] = {OCCONFIG_ECONNECT, OCCONFIG_ETLS, OCCONFIG_ETIMEOUT,
                                        OCCONFIG_ESERVER};

TEST_EACH(the_wait_for_gates_outlasts_an_outage, outages)
{
    const occonfig_features *gates;

    start();
    put("FeatureGate", GATES);
    inject(outages[_i], "get");
    ASSERT_FAILS(occonfig_feature_gates_read(&gates, reader, "4.18.5", 0, &test_error), outages[_i],
                 "");
    inject(outages[_i], "get");
    ASSERT_OK(occonfig_feature_gates_read(&gates, reader, "4.18.5", INT64_MAX, &test_error));
    occonfig_features_free(gates);
}
