#include <poll.h>
#include <pthread.h>
#include <signal.h>

#include "harness.h"

static bool is_readable(const occonfig_loop *loop, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = occonfig_loop_fd(loop), .events = POLLIN}, 1, timeout_ms) >
           0;
}

static occonfig_code fail_key(const occonfig_work *work, void *data, occonfig_error **error)
{
    (void)data;
    return occonfig_error_set(error, OCCONFIG_ESERVER, "failure %zu", work->failures + 1);
}

TEST(each_key_comes_once_however_often_it_changed)
{
    start();
    put_map("a", "x");
    put_map("b", "x");
    occonfig_loop *loop = new_loop(NULL);
    watch_maps(loop, NULL);
    watch_maps(loop, NULL);
    ck_assert(!occonfig_loop_is_filled(loop) && is_readable(loop, 0));
    ck_assert_str_eq(after(0, loop), "default/a default/b");
    ck_assert(occonfig_loop_is_filled(loop) && occonfig_loop_is_leader(loop));
    ck_assert_str_eq(after(0, loop), "");
    ck_assert(!is_readable(loop, 0));

    for (int i = 0; i < 300; i++)
        put_map("b", test_format("v%d", i));
    delete_map("a");
    ck_assert(is_readable(loop, 0));
    ck_assert_str_eq(after(0, loop), "default/b default/a");
    ASSERT_OK(occonfig_loop_check(loop, &test_error));
}

static occonfig_code check_work(const occonfig_work *work, void *data, occonfig_error **error)
{
    (void)error;
    ck_assert_str_eq(data, "mine");
    ck_assert_int_eq(work->now, NEW_YEAR);
    ck_assert_pstr_eq(work->namespace_, *work->key == 'n' ? "ns" : NULL);
    ck_assert_str_eq(work->name, *work->key == 'n' ? "a/b" : "plain");
    return OCCONFIG_OK;
}

TEST(a_key_is_split_at_its_first_slash)
{
    start();
    on_key = check_work;
    occonfig_loop *loop = new_loop(WITH(loop, .data = test_format("mine")));
    ASSERT_OK(occonfig_loop_enqueue(loop, "ns/a/b", 0, &test_error));
    ASSERT_OK(occonfig_loop_enqueue(loop, "plain", -5, &test_error));
    ck_assert_str_eq(after(0, loop), "ns/a/b plain");
}

TEST(the_pause_after_a_failure_doubles_up_to_its_limit_and_starts_over)
{
    static const int pauses[] = {100, 200, 400, 500, 500};

    start();
    occonfig_loop *loop = new_loop(WITH(loop, .first_backoff_ms = 100, .max_backoff_ms = 500));
    for (int round = 0; round < 2; round++) {
        on_key = fail_key;
        ASSERT_OK(occonfig_loop_enqueue(loop, "a", 0, &test_error));
        ck_assert_str_eq(after(0, loop), "a");
        ck_assert_str_eq(logged(), "cannot reconcile \"a\": failure 1\n");
        for (size_t i = 0; i < COUNT(pauses); i++) {
            ck_assert_str_eq(after(pauses[i] - 1, loop), "");
            ck_assert_str_eq(after(1, loop), "a");
        }
        const char *lines = logged();
        ASSERT_CONTAINS(lines, "failure 6");
        on_key = NULL;
        ck_assert_str_eq(after(500, loop), "a");
        ck_assert_str_eq(after(5000, loop), "");
    }
}

static occonfig_code come_again(const occonfig_work *work, void *data, occonfig_error **error)
{
    return occonfig_loop_enqueue(work->loop, work->key, *(int *)data, error);
}

TEST(a_key_waits_for_the_earliest_of_its_times)
{
    int delay = 3000;

    start();
    on_key = come_again;
    occonfig_loop *loop = new_loop(WITH(loop, .data = &delay));
    ASSERT_OK(occonfig_loop_enqueue(loop, "a", 9000, &test_error));
    ASSERT_OK(occonfig_loop_enqueue(loop, "a", 20, &test_error));
    ASSERT_OK(occonfig_loop_enqueue(loop, "a", 5000, &test_error));
    ASSERT_OK(occonfig_loop_enqueue(loop, "never", INT64_MAX, &test_error));
    ck_assert_str_eq(after(0, loop), "");
    ck_assert(is_readable(loop, 60000));
    ck_assert_str_eq(after(20, loop), "a");
    ck_assert_str_eq(after(2999, loop), "");
    ck_assert_str_eq(after(1, loop), "a");

    /* A dispatch ends even though the key always comes back. */
    delay = 0;
    ck_assert_uint_lt(strlen(after(3000, loop)), 1000);
    ck_assert(is_readable(loop, 0));
}

static occonfig_code map_values(occonfig_loop *loop, const occonfig_object *before,
                                const occonfig_object *now, void *data, occonfig_error **error)
{
    const char *old = occonfig_value_string(value_at(before, "/data/k"));
    const char *new = occonfig_value_string(value_at(now, "/data/k"));

    (void)data;
    if (occonfig_object_has(now, "/data/k", "bad"))
        return occonfig_error_set(error, OCCONFIG_EINVALID, "no key for that");
    return occonfig_loop_enqueue(loop, test_format("%s>%s", old ? old : "", new ? new : ""), 0,
                                 error);
}

TEST(a_map_sees_the_start_changes_and_resyncs)
{
    start();
    put_map("a", "x");
    occonfig_loop *loop = new_loop(WITH(loop, .resync_ms = 60000));
    watch_maps(loop, WITH(loop_watch, .map = map_values));
    ck_assert_str_eq(after(0, loop), ">x");
    put_map("a", "z");
    ck_assert_str_eq(after(59999, loop), "x>z");
    ck_assert_str_eq(after(1, loop), "z>z");
    put_map("a", "bad");
    delete_map("a");
    ck_assert_str_eq(after(1, loop), "bad>");
    ck_assert_str_eq(logged(), "cannot map a change of configmaps: no key for that\n");
}

TEST(a_fixed_key_comes_even_with_no_object)
{
    start();
    occonfig_loop *loop = new_loop(NULL);
    ASSERT_OK(occonfig_loop_watch(NULL, loop, "v1", "configmaps", "a",
                                  WITH(loop_watch, .key = "all"), &test_error));
    ck_assert_str_eq(after(0, loop), "all");
    put_map("b", "x");
    ck_assert_str_eq(after(0, loop), "");
    put_map("a", "x");
    ck_assert_str_eq(after(0, loop), "all");
    ck_assert_str_eq(after(10 * 3600 * 1000, loop), "all");
    ASSERT_FAILS(occonfig_loop_watch(NULL, loop, "v1", "pods", NULL,
                                     WITH(loop_watch, .key = "a", .owner_kind = "B"), &test_error),
                 OCCONFIG_EARGUMENT, "one of");
}

static void put_owned(const char *kind, const char *owner, const char *controls)
{
    put("{apiVersion: v1, kind: ConfigMap, metadata: {name: owned, namespace: default, "
        "ownerReferences:"
        " [{apiVersion: v1, kind: %s, name: %s, uid: u, controller: %s}]}}",
        kind, owner, controls);
}

TEST(a_change_goes_to_the_controlling_owner)
{
    start();
    put("{apiVersion: v1, kind: Node, metadata: {name: worker}}");
    occonfig_loop *loop = new_loop(NULL);
    ASSERT_OK(occonfig_loop_watch(NULL, loop, "v1", "nodes", NULL, NULL, &test_error));
    watch_maps(loop, WITH(loop_watch, .owner_kind = "Service"));
    watch_maps(loop, WITH(loop_watch, .owner_kind = "Node"));
    ck_assert_str_eq(after(0, loop), "worker");

    put_owned("Service", "a", "false");
    ck_assert_str_eq(after(0, loop), "");
    put_owned("Service", "a", "true");
    ck_assert_str_eq(after(0, loop), "default/a");
    put_owned("Service", "b", "true");
    ck_assert_str_eq(after(0, loop), "default/a default/b");
    delete_map("owned");
    ck_assert_str_eq(after(0, loop), "default/b");
    put_owned("Node", "worker", "true");
    ck_assert_str_eq(after(0, loop), "worker");
}

#define WIDGET "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}"

/* A watch's own pauses go by the system's clock. */
static const char *soon(occonfig_loop *loop)
{
    const char *keys;

    while (!*(keys = after(0, loop)))
        ck_assert(is_readable(loop, 60000));
    return keys;
}

TEST(a_kind_is_waited_for_until_the_deadline_of_its_watch)
{
    start();
    put_map("a", "x");
    occonfig_loop *loop = new_loop(NULL);
    watch_maps(loop, NULL);
    ASSERT_OK(occonfig_loop_watch(NULL, loop, "example.com/v1", "widgets", NULL,
                                  WITH(loop_watch, .fill_timeout_ms = 5000), &test_error));
    ck_assert_str_eq(after(0, loop), "");
    ck_assert_str_eq(after(4999, loop), "");
    ck_assert(!occonfig_loop_is_filled(loop));
    ASSERT_FAILS(occonfig_loop_check(loop, &test_error), OCCONFIG_ENOTSERVED, "widgets");
    now_ms++;
    ASSERT_FAILS(occonfig_loop_dispatch(loop, &test_error), OCCONFIG_ETIMEOUT,
                 "widgets was not filled in 5000 ms: ");

    put(WIDGET);
    ck_assert_str_eq(soon(loop), "default/a w");
}

TEST(an_optional_kind_holds_nothing_up)
{
    start();
    put_map("a", "x");
    occonfig_loop *loop = new_loop(NULL);
    watch_maps(loop, NULL);
    ASSERT_OK(occonfig_loop_watch(NULL, loop, "example.com/v1", "widgets", NULL,
                                  WITH(loop_watch, .optional = true), &test_error));
    ck_assert_str_eq(after(0, loop), "default/a");
    ck_assert_str_eq(after(3600 * 1000, loop), "");
    ASSERT_OK(occonfig_loop_check(loop, &test_error));
    put(WIDGET);
    ck_assert_str_eq(soon(loop), "w");
}

TEST(an_outage_is_unhealthy_and_what_it_hid_is_reconciled)
{
    start();
    put_map("a", "x");
    put_map("same", "x");
    occonfig_loop *loop = new_loop(NULL);
    watch_maps(loop, NULL);
    after(0, loop);

    inject(OCCONFIG_ECONNECT, NULL, "configmaps", SIZE_MAX);
    occonfig_fake_restart(fake);
    while (occonfig_loop_check(loop, NULL) == OCCONFIG_OK)
        ck_assert(is_readable(loop, 60000) && !*after(0, loop));
    ck_assert(occonfig_loop_is_filled(loop));
    put_map("a", "z");
    occonfig_fake_reset(fake);
    ck_assert_str_eq(soon(loop), "default/a");
    ASSERT_OK(occonfig_loop_check(loop, &test_error));
}

static occonfig_code add_a_watch(const occonfig_work *work, void *data, occonfig_error **error)
{
    (void)data, (void)error;
    on_key = NULL;
    watch_maps(work->loop, NULL);
    return OCCONFIG_OK;
}

TEST(a_reconcile_may_add_a_watch)
{
    start();
    put_map("a", "x");
    on_key = add_a_watch;
    occonfig_loop *loop = new_loop(NULL);
    ASSERT_OK(occonfig_loop_enqueue(loop, "first", 0, &test_error));
    ck_assert_str_eq(after(0, loop), "first default/a");
}

static occonfig_loop *running;

static void stop_running(int number)
{
    (void)number;
    occonfig_loop_stop(running);
}

static occonfig_code wait_for_a_signal(const occonfig_work *work, void *data,
                                       occonfig_error **error)
{
    (void)data;
    raise(SIGUSR1);
    return occonfig_reader_sleep(work->reader, 3600 * 1000, error);
}

static void *enqueue_two(void *loop)
{
    occonfig_loop_enqueue(loop, "a", 0, NULL);
    occonfig_loop_enqueue(loop, "b", 0, NULL);
    return NULL;
}

TEST(a_thread_wakes_a_run_and_a_signal_stops_it)
{
    pthread_t thread;

    start();
    on_key = wait_for_a_signal;
    running = new_loop(NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = stop_running}, NULL);
    ck_assert(pthread_create(&thread, NULL, enqueue_two, running) == 0);
    ASSERT_OK(occonfig_loop_run(running, &test_error));
    pthread_join(thread, NULL);
    ck_assert_str_eq(logged(), "");
    ck_assert(is_readable(running, 0));
    ASSERT_FAILS(occonfig_loop_dispatch(running, &test_error), OCCONFIG_ECANCELED, "");
    ASSERT_FAILS(occonfig_loop_check(running, &test_error), OCCONFIG_ECANCELED, "");
}

TEST(a_run_fails_when_its_reader_ends)
{
    OCCONFIG_AUTO(reader) brief = NULL;
    OCCONFIG_AUTO(loop) loop = NULL;

    start();
    ASSERT_OK(occonfig_reader_derive(&brief, admin, 20, &test_error));
    ASSERT_OK(occonfig_loop_new(&loop, brief, NULL, &test_error));
    ASSERT_FAILS(occonfig_loop_run(loop, &test_error), OCCONFIG_ETIMEOUT, "");
}

TEST(a_loop_with_no_reader_knows_its_needs)
{
    static const occonfig_need own[] = {OCCONFIG_NEEDS_EVENTS("shop")};
    OCCONFIG_AUTO(loop) loop = NULL;
    const char *seen = "";
    size_t count;

    ASSERT_OK(
        occonfig_loop_new(&loop, NULL, WITH(loop, .needs = own, .need_count = 1), &test_error));
    ASSERT_OK(occonfig_loop_watch(NULL, loop, "apps/v1", "deployments", NULL,
                                  WITH(loop_watch, .namespace_ = "shop"), &test_error));
    ASSERT_OK(occonfig_loop_watch_feature_gates(loop, "4.20.0", NULL, &test_error));
    ASSERT_OK(occonfig_loop_elect(loop, "lock", NULL, &test_error));
    const occonfig_need *needs = occonfig_loop_needs(&count, loop);
    for (const occonfig_need *need = needs; need < needs + count; need++)
        seen = test_format("%s%s %s.%s/%s in %s\n", seen, need->verbs, need->resource,
                           need->group ? need->group : "", need->name ? need->name : "",
                           need->namespace_ ? need->namespace_ : "all");
    ck_assert_str_eq(seen, "create,patch events./ in shop\n"
                           "list,watch deployments.apps/ in shop\n"
                           "get,watch featuregates.config.openshift.io/cluster in all\n"
                           "get,create,update leases.coordination.k8s.io/lock in default\n"
                           "get infrastructures./cluster in all\n");
    ASSERT_FAILS(occonfig_loop_dispatch(loop, &test_error), OCCONFIG_EARGUMENT, "no reader");
}
