/* Lists that come in pages, and watches that poll or outlive their first list. */
#include <occonfig/occonfig.h>

#include "trial.h"

enum {
    BULK = 70000, /* bytes that make a cache copy what is left of a list */
};

static const occonfig_object *seeds, *change;
static occonfig_fake *fake;
static occonfig_reader *reader;

static void prepare(int bulk)
{
    seeds = test_parse(test_format("{apiVersion: v1, kind: ConfigMapList, items: [{metadata: {name:"
                                   " a}, data: {k: '%*s'}}, {metadata: {name: b}}]}",
                                   bulk, ""));
    change = test_parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: new}}");
}

static void open_fake(void)
{
    const occonfig_fake_options options = {sizeof options, .now = 1};

    ASSERT_OK(occonfig_fake_new(&fake, &options, &test_error));
    ASSERT_OK(occonfig_fake_put(fake, seeds, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
}

static void close_fake(void)
{
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
}

static void drop_line(occonfig_log_level level, const char *line, void *data)
{
    (void)level, (void)line, (void)data;
}

static void list_in_pages(void)
{
    const occonfig_request_options one_each = {sizeof one_each, .page_size = 1};
    const occonfig_object *list;

    open_fake();
    occonfig_reader_set_log(reader, OCCONFIG_LOG_DEBUG, drop_line, NULL);
    STEP(occonfig_reader_list(&list, reader, "v1", "configmaps", &one_each, &test_error));
    see_object(list);
    close_fake();
}

TEST(paging)
{
    prepare(0);
    EXHAUST(list_in_pages);
}

static void see_next(occonfig_watch *watch)
{
    const occonfig_object *before, *after;

    STEP(occonfig_watch_next(&before, &after, watch, 30000, &test_error));
    see_object(before);
    see_object(after);
}

static bool may_watch;

static void follow_a_change(void)
{
    const occonfig_inject_options watches = {sizeof watches, .verb = "watch", .times = SIZE_MAX};
    const occonfig_watch_options often = {.size = sizeof often, .poll_interval_ms = 1};
    const occonfig_object *list;
    occonfig_watch *watch;

    open_fake();
    if (!may_watch)
        ASSERT_OK(occonfig_fake_inject(fake, OCCONFIG_EFORBIDDEN, &watches, &test_error));
    STEP(occonfig_watch_open(&watch, reader, "v1", "configmaps", NULL, &often, &test_error));
    see_next(watch);
    see_next(watch);
    ASSERT_OK(occonfig_fake_put(fake, change, &test_error));
    see_next(watch);
    STEP(occonfig_watch_list(&list, watch, &test_error));
    see_value(occonfig_value_get(occonfig_object_value(list), "items"));
    occonfig_object_unref(list);
    occonfig_watch_close(watch);
    close_fake();
}

TEST(polling_and_freeing_a_list)
{
    prepare(0);
    EXHAUST_NEW_CHAINS(follow_a_change);
    prepare(BULK);
    may_watch = true;
    EXHAUST_NEW_CHAINS(follow_a_change);
}
