#include "harness.h"

#include <stdarg.h>
#include <stdio.h>

occonfig_fake *fake;
occonfig_reader *admin;
int64_t now_ms;
occonfig_reconcile_fn on_key;
occonfig_log_level log_level;

static const char *keys, *lines;

static void release_fake(void *made)
{
    occonfig_reader_close(admin);
    occonfig_fake_free(made);
}

static void release_loop(void *loop)
{
    occonfig_loop_free(loop);
}

static void note_line(occonfig_log_level level, const char *message, void *data)
{
    (void)level, (void)data;
    lines = test_format("%s%s\n", lines, message);
}

void start(void)
{
    now_ms = NEW_YEAR * 1000LL;
    on_key = NULL;
    log_level = OCCONFIG_LOG_WARNING;
    keys = lines = "";
    ASSERT_OK(occonfig_fake_new(&fake, WITH(fake, .unchecked_seeds = true), &test_error));
    ASSERT_OK(occonfig_fake_open(&admin, fake, NULL, NULL, &test_error));
    test_defer(release_fake, fake);
}

static int64_t read_clock(void *data)
{
    (void)data;
    return now_ms;
}

static occonfig_code note_key(const occonfig_work *work, void *data, occonfig_error **error)
{
    keys = test_format("%s%s%s", keys, *keys ? " " : "", work->key);
    return on_key ? on_key(work, data, error) : OCCONFIG_OK;
}

static occonfig_loop *loop_of(const char *user, const occonfig_loop_options *options)
{
    occonfig_loop_options given = options ? *options : *WITH(loop, .name = "shop");
    OCCONFIG_AUTO(reader) reader = NULL;
    occonfig_loop *loop;

    given.reconcile = note_key;
    given.clock = read_clock;
    ASSERT_OK(occonfig_fake_open(&reader, fake, user, NULL, &test_error));
    occonfig_reader_set_log(reader, log_level, note_line, NULL);
    ASSERT_OK(occonfig_loop_new(&loop, reader, &given, &test_error));
    return test_defer(release_loop, loop);
}

occonfig_loop *new_loop(const occonfig_loop_options *options)
{
    return loop_of(NULL, options);
}

occonfig_loop *new_loop_of_user(const occonfig_loop_options *options)
{
    return loop_of(USER, options);
}

void grant_needs(occonfig_loop *loop)
{
    size_t count;
    const occonfig_need *needs = occonfig_loop_needs(&count, loop);

    ASSERT_OK(occonfig_fake_grant(fake, USER, needs, count, &test_error));
}

occonfig_watch *watch_maps(occonfig_loop *loop, const occonfig_loop_watch_options *options)
{
    occonfig_watch *watch;

    ASSERT_OK(occonfig_loop_watch(&watch, loop, "v1", "configmaps", NULL, options, &test_error));
    return watch;
}

const char *after(int64_t ms, occonfig_loop *loop)
{
    now_ms += ms;
    keys = "";
    ASSERT_OK(occonfig_loop_dispatch(loop, &test_error));
    return keys;
}

const char *logged(void)
{
    const char *all = lines;

    lines = "";
    return all;
}

void put(const char *format, ...)
{
    char text[2000];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ASSERT_OK(occonfig_fake_put(fake, test_parse(text), &test_error));
}

void put_map(const char *name, const char *value)
{
    put("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: default}, data: {k: "
        "%s}}",
        name, value);
}

void delete_map(const char *name)
{
    ASSERT_OK(occonfig_reader_delete(admin, "v1", "configmaps", name, NULL, &test_error));
}

const occonfig_object *stored(const char *api_version, const char *resource, const char *name)
{
    const occonfig_object *object;

    if (name)
        ASSERT_OK(
            occonfig_reader_get(&object, admin, api_version, resource, name, NULL, &test_error));
    else
        ASSERT_OK(occonfig_reader_list(&object, admin, api_version, resource, NULL, &test_error));
    return test_keep(object);
}

void inject(occonfig_code code, const char *verb, const char *resource, size_t times)
{
    ASSERT_OK(occonfig_fake_inject(
        fake, code, WITH(inject, .verb = verb, .resource = resource, .times = times), &test_error));
}

size_t requests(const char *verb, const char *resource)
{
    OCCONFIG_AUTO(calls) calls = NULL;
    size_t count = 0;

    ASSERT_OK(occonfig_fake_calls(&calls, fake, &test_error));
    OCCONFIG_EACH (call, calls)
        count += strcmp(call->verb, verb) == 0 && strcmp(call->resource, resource) == 0;
    return count;
}
