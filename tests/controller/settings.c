#include "harness.h"

static void put_gates(const char *entries)
{
    put("{apiVersion: " V1
        ", kind: FeatureGate, metadata: {name: cluster}, status: {featureGates: [%s]}}",
        entries);
}

static void put_version(const char *version)
{
    put("{apiVersion: " V1
        ", kind: ClusterVersion, metadata: {name: version}, status: {desired: {version: %s}}}",
        version);
}

static void put_api_server(const char *spec)
{
    put("{apiVersion: " V1 ", kind: APIServer, metadata: {name: cluster}, spec: {%s}}", spec);
}

static const char *changes;

static bool note_gates(const occonfig_features *before, const occonfig_features *now, void *data)
{
    (void)data;
    changes = test_format("%s%s>%s ", changes, before ? joined(before->enabled) : "",
                          joined(now->enabled));
    return true;
}

static bool note_tls(const occonfig_tls *before, const occonfig_tls *now, void *data)
{
    (void)data;
    changes = test_format("%s%s>%s ", changes, before ? before->profile : "", now->profile);
    return strcmp(now->profile, "Old") != 0;
}

TEST(gates_are_waited_for_and_follow_the_clusters_version)
{
    start();
    changes = "";
    occonfig_loop *loop = new_loop_of_user(NULL);
    ASSERT_OK(occonfig_loop_watch_feature_gates(loop, NULL, note_gates, &test_error));
    ASSERT_FAILS(occonfig_loop_watch_feature_gates(loop, NULL, NULL, &test_error), OCCONFIG_EEXISTS,
                 "");
    ASSERT_OK(occonfig_loop_enqueue(loop, "a", 0, &test_error));
    grant_needs(loop);
    put_version("one");
    put_gates("{version: zero}");
    ck_assert_str_eq(after(0, loop), "");
    now_ms += 120000;
    ASSERT_FAILS(occonfig_loop_dispatch(loop, &test_error), OCCONFIG_ETIMEOUT,
                 "no entry for version \"one\"");

    put_gates("{version: one, enabled: [{name: A}]}, {version: two, enabled: [{name: A}]},"
              " {version: three, enabled: [{name: B}]}");
    ck_assert_str_eq(after(0, loop), "a");
    for (size_t i = 0; i < 3; i++) {
        put_version((const char *[]){"two", "unknown", "three"}[i]);
        after(200000, loop);
        ck_assert(occonfig_loop_is_filled(loop));
    }
    ck_assert_str_eq(changes, ">A A>B ");
}

TEST(with_no_callback_a_change_stops_even_a_replica_that_does_not_lead)
{
    start();
    put_gates("{version: one}");
    put("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: lock, namespace: "
        "default},"
        " spec: {holderIdentity: other, leaseDurationSeconds: 100}}");
    occonfig_loop *loop = new_loop(NULL);
    ASSERT_OK(occonfig_loop_elect(loop, "lock", NULL, &test_error));
    ASSERT_OK(occonfig_loop_watch_feature_gates(loop, "one", NULL, &test_error));
    after(0, loop);
    put_gates("{version: two, enabled: [{name: A}]}, {version: one}");
    after(0, loop);
    put_gates("{version: one, disabled: [{name: A}]}");
    ASSERT_OK(occonfig_loop_run(loop, &test_error));
    ck_assert_str_eq(logged(), "stopping for a change of the feature gates\n");
}

TEST(only_a_change_of_the_profile_itself_counts)
{
    start();
    changes = "";
    occonfig_loop *loop = new_loop(NULL);
    ASSERT_FAILS(occonfig_loop_watch_tls(loop, WITH(tls, .release = "x"), note_tls, &test_error),
                 OCCONFIG_EARGUMENT, "");
    ASSERT_OK(occonfig_loop_watch_tls(loop, NULL, note_tls, &test_error));
    after(0, loop);
    put_api_server("audit: {profile: None}, tlsSecurityProfile: {type: Intermediate}");
    after(0, loop);
    put_api_server("tlsSecurityProfile: {type: Modern}");
    after(0, loop);
    put_api_server("tlsSecurityProfile: {type: Old}");
    ASSERT_OK(occonfig_loop_run(loop, &test_error));
    ck_assert_str_eq(changes, ">Intermediate Intermediate>Modern Modern>Old ");
}
