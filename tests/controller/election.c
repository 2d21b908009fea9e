#include "harness.h"

#define LEASES "coordination.k8s.io/v1", "leases"

static occonfig_loop *candidate(const char *identity)
{
    occonfig_loop *loop = new_loop(NULL);

    ASSERT_OK(occonfig_loop_elect(loop, "lock",
                                  WITH(election, .identity = identity, .lease_ms = 14500,
                                       .renew_ms = 10000, .retry_ms = 2000),
                                  &test_error));
    return loop;
}

static const occonfig_value *record(const char *member)
{
    return value_at(stored(LEASES, "lock"), test_format("/spec%s", member));
}

static void put_lease(const char *spec)
{
    put("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: lock, namespace: "
        "default,"
        " labels: {keep: me}}, spec: {%s}}",
        spec);
}

/* Dispatches every 100 ms, and gives the time that it took to lead. */
static int64_t time_to_lead(occonfig_loop *loop)
{
    int64_t began = now_ms;

    for (after(0, loop); !occonfig_loop_is_leader(loop); after(100, loop))
        ck_assert_int_lt(now_ms - began, 100000);
    return now_ms - began;
}

TEST(the_record_is_client_gos)
{
    start();
    occonfig_loop *a = candidate("a"), *b = candidate("b");
    after(0, a);
    after(2001, a);
    ASSERT_VALUE(
        record(""),
        "{holderIdentity: a, leaseDurationSeconds: 15, leaseTransitions: 0,"
        " acquireTime: '2025-01-01T00:00:00.000000Z', renewTime: '2025-01-01T00:00:02.001000Z'}");
    occonfig_loop_stop(a);
    ASSERT_OK(occonfig_loop_run(a, &test_error));
    ck_assert(!occonfig_loop_is_leader(a));
    ASSERT_VALUE(record("/holderIdentity"), "''");
    ASSERT_VALUE(record("/leaseDurationSeconds"), "1");

    ck_assert_int_eq(time_to_lead(b), 0);
    ASSERT_VALUE(record("/leaseTransitions"), "1");
    ASSERT_VALUE(record("/acquireTime"), "'2025-01-01T00:00:02.001000Z'");
}

TEST(only_the_leader_reconciles_and_the_next_starts_with_everything)
{
    start();
    occonfig_loop *a = candidate("a"), *b = candidate("b");
    watch_maps(a, NULL);
    watch_maps(b, NULL);
    put_map("kept", "x");
    put_map("gone", "x");
    ck_assert_str_eq(after(0, a), "default/gone default/kept");
    for (int i = 0; i < 100; i++) {
        ck_assert_str_eq(after(500, a), "");
        ck_assert_str_eq(after(500, b), "");
    }
    ck_assert(occonfig_loop_is_filled(b) && !occonfig_loop_is_leader(b));
    ASSERT_OK(occonfig_loop_check(b, &test_error));
    delete_map("gone");
    ck_assert_str_eq(after(0, b), "");

    occonfig_loop_stop(a);
    ASSERT_OK(occonfig_loop_run(a, &test_error));
    ck_assert_str_eq(after(2000, b), "default/kept");
}

TEST(a_lease_expires_by_our_own_clock_and_its_own_duration)
{
    start();
    put_lease("holderIdentity: other, leaseDurationSeconds: 40, renewTime: "
              "'2001-01-01T00:00:00.000000Z'");
    int64_t waited = time_to_lead(candidate("a"));
    ck_assert(waited > 40000 && waited <= 42100);
    ck_assert(occonfig_object_has(stored(LEASES, "lock"), "/metadata/labels/keep", "me"));
}

TEST(a_deleted_lease_is_waited_out_too)
{
    start();
    put_lease("holderIdentity: other, leaseDurationSeconds: 15");
    occonfig_loop *a = candidate("a");
    after(0, a);
    ASSERT_OK(occonfig_reader_delete(admin, LEASES, "lock", NULL, &test_error));
    ck_assert_int_gt(time_to_lead(a), 15000);

    /* Its holder makes it again. */
    ASSERT_OK(occonfig_reader_delete(admin, LEASES, "lock", NULL, &test_error));
    after(2000, a);
    ASSERT_VALUE(record("/holderIdentity"), "a");
}

TEST(a_term_ends_by_the_clock_when_the_server_is_away)
{
    start();
    put_map("m", "x");
    occonfig_loop *a = candidate("a");
    watch_maps(a, NULL);
    after(0, a);
    inject(OCCONFIG_ECONNECT, NULL, "leases", SIZE_MAX);
    after(5000, a); /* what is left of the term is the request's deadline, in real time */
    ASSERT_FAILS(occonfig_loop_check(a, &test_error), OCCONFIG_ECONNECT, "");
    now_ms += 4999;
    ck_assert(occonfig_loop_is_leader(a));
    now_ms++;
    ck_assert(!occonfig_loop_is_leader(a));
    ASSERT_FAILS(occonfig_loop_check(a, &test_error), OCCONFIG_ETIMEOUT, "term");
    ASSERT_FAILS(occonfig_loop_dispatch(a, &test_error), OCCONFIG_ECONFLICT,
                 "lost the lease default/lock");

    occonfig_fake_reset(fake);
    ck_assert_str_eq(after(2000, a), "default/m");
    ASSERT_OK(occonfig_loop_check(a, &test_error));
}

TEST(a_leader_that_finds_another_holder_stops_at_once_and_releases_nothing)
{
    start();
    occonfig_loop *a = candidate("a");
    after(0, a);
    put_lease("holderIdentity: a, leaseDurationSeconds: 15");
    after(2000, a);
    ck_assert(occonfig_loop_is_leader(a));

    put_lease("holderIdentity: other, leaseDurationSeconds: 15");
    now_ms += 2000;
    ASSERT_FAILS(occonfig_loop_dispatch(a, &test_error), OCCONFIG_ECONFLICT, "other holds it");
    ck_assert(!occonfig_loop_is_leader(a));
    occonfig_loop_stop(a);
    ASSERT_OK(occonfig_loop_run(a, &test_error));
    ASSERT_VALUE(record("/holderIdentity"), "other");
}

static occonfig_code outlast_the_term(const occonfig_work *work, void *data, occonfig_error **error)
{
    (void)data, (void)error;
    ASSERT_FAILS(occonfig_reader_sleep(work->reader, 3600 * 1000, &test_error), OCCONFIG_ETIMEOUT,
                 "");
    now_ms += 20;
    on_key = NULL;
    return OCCONFIG_OK;
}

TEST(a_reconcile_cannot_make_requests_past_the_term)
{
    start();
    occonfig_loop *a = candidate("a");
    after(0, a);
    inject(OCCONFIG_ECONNECT, NULL, "leases", SIZE_MAX);
    on_key = outlast_the_term;
    ASSERT_OK(occonfig_loop_enqueue(a, "slow", 0, &test_error));
    ASSERT_OK(occonfig_loop_enqueue(a, "next", 0, &test_error));
    now_ms += 9980;
    ASSERT_FAILS(occonfig_loop_dispatch(a, &test_error), OCCONFIG_ECONFLICT, "");
    occonfig_fake_reset(fake);
    ck_assert_str_eq(after(2000, a), "next");
}

static const struct {
    const char *topology, *seconds;
} topologies[] = {{NULL, "137"}, {"HighlyAvailable", "137"}, {"SingleReplica", "270"}};

TEST_EACH(the_times_are_the_topologys_and_its_needs_suffice, topologies)
{
    start();
    if (topologies[_i].topology)
        put("{apiVersion: " V1 ", kind: Infrastructure, metadata: {name: cluster},"
            " status: {controlPlaneTopology: %s}}",
            topologies[_i].topology);
    occonfig_loop *loop = new_loop_of_user(NULL);
    ASSERT_OK(occonfig_loop_elect(loop, "lock", NULL, &test_error));
    grant_needs(loop);
    inject(OCCONFIG_ECONNECT, "get", "infrastructures", 1);
    ck_assert_int_gt(time_to_lead(loop), 0);
    logged();
    after(60000, loop);
    ck_assert_str_eq(logged(), "");
    ASSERT_VALUE(record("/leaseDurationSeconds"), topologies[_i].seconds);
    ASSERT_CONTAINS(occonfig_value_string(record("/holderIdentity")), "_");
}

TEST(releasing_a_loop_releases_its_lease)
{
    occonfig_loop *loop;

    start();
    ASSERT_OK(occonfig_loop_new(&loop, admin, NULL, &test_error));
    ASSERT_OK(occonfig_loop_elect(loop, "lock", NULL, &test_error));
    ASSERT_FAILS(occonfig_loop_elect(loop, "more", NULL, &test_error), OCCONFIG_EEXISTS, "");
    ASSERT_OK(occonfig_loop_dispatch(loop, &test_error));
    occonfig_loop_free(loop);
    ASSERT_VALUE(record("/holderIdentity"), "''");
}

static const struct {
    int64_t lease, renew, retry;
    const char *words;
} bad_times[] = {{15000, 0, 0, "all of"},
                 {15000, 14001, 1, "a second less"},
                 {15000, 100, 100, "retry_ms"},
                 {INT64_MAX, 2, 1, "more than"}};

TEST_EACH(unsafe_times_are_refused, bad_times)
{
    start();
    ASSERT_FAILS(
        occonfig_loop_elect(new_loop(NULL), "lock",
                            WITH(election, .lease_ms = bad_times[_i].lease,
                                 .renew_ms = bad_times[_i].renew, .retry_ms = bad_times[_i].retry),
                            &test_error),
        OCCONFIG_EARGUMENT, bad_times[_i].words);
}

TEST(a_name_that_no_lease_can_have_is_refused)
{
    start();
    occonfig_loop *loop = new_loop(NULL);
    ASSERT_FAILS(occonfig_loop_elect(loop, "My Shop", NULL, &test_error), OCCONFIG_EARGUMENT,
                 "the lease's name \"My Shop\" must be");
    ASSERT_FAILS(
        occonfig_loop_elect(loop, "lock", WITH(election, .namespace_ = "a.b"), &test_error),
        OCCONFIG_EARGUMENT, "the lease's namespace \"a.b\" must");
    ASSERT_OK(occonfig_loop_elect(loop, "shop.example.com", NULL, &test_error));
}

TEST(a_candidate_says_once_for_whom_it_waits)
{
    start();
    log_level = OCCONFIG_LOG_INFO;
    put_lease("holderIdentity: killed, leaseDurationSeconds: 30");
    time_to_lead(candidate("a"));
    ck_assert_str_eq(logged(),
                     "waiting for the lease default/lock: killed holds it\nleading as a\n");
}

TEST(a_lease_that_was_never_made_needs_no_release)
{
    start();
    occonfig_loop *a = candidate("a");
    inject(OCCONFIG_ESERVER, "create", "leases", 1);
    after(0, a);
    ck_assert(strstr(logged(), "cannot try for the lease"));
    occonfig_loop_stop(a);
    ASSERT_OK(occonfig_loop_run(a, &test_error));
    ck_assert_str_eq(logged(), "");
}
