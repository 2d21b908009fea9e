#include "harness.h"

static const occonfig_object *node(const char *name)
{
    return test_parse(
        test_format("{apiVersion: v1, kind: Node, metadata: {name: '%s', uid: u}}", name));
}

static void record(occonfig_loop *loop, const char *message)
{
    occonfig_loop_event(loop, node("worker"), OCCONFIG_EVENT_NORMAL, "Moved", "%s", message);
}

/* Each as "MESSAGE*COUNT", oldest first. */
static const char *sent(void)
{
    const occonfig_object *events = stored("v1", "events", NULL);
    const char *all = "";

    for (size_t i = 0; i < occonfig_object_item_count(events); i++) {
        const occonfig_object *event = occonfig_object_item(events, i);
        all = test_format("%s%s%s*%d", all, i ? " " : "",
                          occonfig_value_string(value_at(event, "/message")),
                          (int)occonfig_value_int(value_at(event, "/count")).value);
    }
    return all;
}

static const occonfig_object *first_event(void)
{
    return occonfig_object_item(stored("v1", "events", NULL), 0);
}

TEST(a_repeat_raises_the_count_with_only_the_listed_rights)
{
    static const occonfig_need needs[] = {OCCONFIG_NEEDS_EVENTS("default")};

    start();
    occonfig_loop *loop =
        new_loop_of_user(WITH(loop, .name = "shop", .needs = needs, .need_count = 1));
    grant_needs(loop);
    record(loop, "a");
    ck_assert_str_eq(sent(), "");
    after(5000, loop);
    record(loop, "b");
    record(loop, "a");
    after(0, loop);
    ck_assert_str_eq(sent(), "a*2 b*1");

    const occonfig_object *event = first_event();
    ck_assert_str_eq(occonfig_object_name(event), "worker.1816687ec0570000");
    ck_assert_str_eq(occonfig_object_namespace(event), "default");
    ASSERT_VALUE(value_at(event, "/involvedObject"),
                 "{apiVersion: v1, kind: Node, name: worker, uid: u}");
    ASSERT_VALUE(value_at(event, "/firstTimestamp"), "'2025-01-01T00:00:00Z'");
    ASSERT_VALUE(value_at(event, "/lastTimestamp"), "'2025-01-01T00:00:05Z'");
    ASSERT_VALUE(value_at(event, "/source"), "{component: shop}");

    /* Events expire, and the next repeat makes it again. */
    ASSERT_OK(occonfig_reader_delete(admin, "v1", "events", occonfig_object_name(event), NULL,
                                     &test_error));
    record(loop, "a");
    after(0, loop);
    ck_assert_str_eq(sent(), "a*3 b*1");
}

TEST(the_tenth_message_is_combined_until_ten_quiet_minutes)
{
    start();
    occonfig_loop *loop = new_loop(NULL);
    for (int i = 1; i <= 12; i++)
        record(loop, test_format("%d", i));
    after(600001, loop);
    record(loop, "13");
    after(0, loop);
    ck_assert_str_eq(
        sent(), "1*1 2*1 3*1 4*1 5*1 6*1 7*1 8*1 9*1 (combined from similar events): 12*3 13*1");
}

TEST(an_object_has_25_events_and_then_one_in_five_minutes)
{
    start();
    occonfig_loop *loop = new_loop(NULL);
    for (int i = 0; i < 40; i++)
        record(loop, "a");
    after(299999, loop);
    record(loop, "a");
    occonfig_loop_event(loop, node("worker"), OCCONFIG_EVENT_WARNING, "Moved", "warning");
    after(1, loop);
    ck_assert_str_eq(sent(), "a*25 warning*1");
    record(loop, "a");
    record(loop, "a");
    after(0, loop);
    ck_assert_str_eq(sent(), "a*42 warning*1");
    ck_assert_str_eq(logged(), "");
}

static occonfig_code record_one(const occonfig_work *work, void *data, occonfig_error **error)
{
    (void)data, (void)error;
    record(work->loop, work->key);
    return OCCONFIG_OK;
}

TEST(a_refused_event_is_dropped_and_fails_no_reconcile)
{
    start();
    on_key = record_one;
    occonfig_loop *loop = new_loop_of_user(NULL);
    ASSERT_OK(occonfig_loop_enqueue(loop, "a", 0, &test_error));
    ck_assert_str_eq(after(0, loop), "a");
    const char *lines = logged();
    ASSERT_CONTAINS(lines, "dropped the event Moved: ");
    ck_assert_str_eq(after(60000, loop), "");
    ck_assert_uint_eq(requests("create", "events"), 1);
    ASSERT_OK(occonfig_loop_check(loop, &test_error));
}

TEST(an_outage_is_tried_twelve_times)
{
    start();
    occonfig_loop *loop = new_loop(NULL);
    inject(OCCONFIG_ECONNECT, "create", "events", 13);
    record(loop, "lost");
    record(loop, "late");
    for (int i = 0; i < 12; i++) {
        after(i ? 1 : 0, loop);
        after(9999, loop);
    }
    ck_assert_uint_eq(requests("create", "events"), 13);
    after(1, loop);
    ck_assert_str_eq(sent(), "late*1");
}

TEST(a_stop_sends_what_waits_whatever_its_name_and_text)
{
    start();
    occonfig_loop *loop = new_loop(NULL);
    occonfig_loop_event(loop, node("system:odd"), OCCONFIG_EVENT_NORMAL, "Moved", "%.2s", "aé");
    occonfig_loop_event(loop, NULL, OCCONFIG_EVENT_NORMAL, "Moved", "about nothing");
    occonfig_loop_stop(loop);
    ASSERT_OK(occonfig_loop_run(loop, &test_error));
    ck_assert_str_eq(sent(), "a\uFFFD*1");
    ck_assert_str_eq(occonfig_object_name(first_event()), "event.1816687ec0570000");
    ck_assert_str_eq(logged(), "dropped the event Moved: its object has no kind or no name\n");
}

TEST(memory_is_bounded_by_dropping_and_forgetting)
{
    start();
    occonfig_loop *loop = new_loop(NULL);
    record(loop, "a");
    for (int i = 0; i < 4096; i++) {
        occonfig_loop_event(loop, node(test_format("z%d", i)), OCCONFIG_EVENT_NORMAL, "Moved", "b");
        ck_assert_int_eq(*logged() != '\0', i >= 999);
    }
    after(0, loop);
    record(loop, "a");
    after(0, loop);
    ck_assert_uint_eq(requests("create", "events"), 1001);
    ck_assert_uint_eq(requests("patch", "events"), 0);
}
