/* A watch is a follower, its cache, and the ways to drive them. */
#include <occonfig/watch.h>

#include <stdlib.h>

#include "reader/base/follower.h"
#include "value/value.h"

enum {
    DEFAULT_POLL_INTERVAL_MS = 30000,
    DEFAULT_SILENCE_MS = 90000,
    STEPS_PER_TURN = 256, /* so that a busy cluster cannot starve the caller's loop */
};

struct occonfig_watch {
    occ_cache cache;
    occ_arena arena; /* the text of `subject` */
    occ_prepared subject;
    occ_poller poller;
    occ_follower follower;
};

static const occ_scope *scope_of(const occonfig_watch *watch)
{
    return &watch->follower.reader->scope;
}

/* Opening and closing */

static char *name_selector(occ_arena *arena, const char *name)
{
    occ_buffer text = {0};

    occ_buffer_puts(&text, "metadata.name=");
    for (; *name; name++) {
        if (strchr("\\,=", *name))
            occ_buffer_putc(&text, '\\');
        occ_buffer_putc(&text, *name);
    }
    char *selector = text.failed ? NULL : occ_strndup(arena, text.data, text.len);
    occ_buffer_free(&text);
    return selector;
}

static occonfig_code set_subject(occonfig_watch *watch, occ_request list, occonfig_error **error)
{
    const char **texts[] = {&list.api_version, &list.resource,       &list.name,
                            &list.namespace_,  &list.label_selector, &list.field_selector};

    if (list.name && !(occ_is_empty(list.label_selector) && occ_is_empty(list.field_selector)))
        return occ_fail(error, OCCONFIG_EARGUMENT, "a watch takes a name or selectors, not both");
    for (size_t i = 0; i < OCC_COUNT(texts); i++)
        if (*texts[i] && !(*texts[i] = occ_strdup(&watch->arena, *texts[i])))
            return occ_fail_nomem(error);
    if (list.name && !(list.field_selector = name_selector(&watch->arena, list.name)))
        return occ_fail_nomem(error);

    watch->cache.name = watch->follower.name = list.name;
    OCC_TRY(occ_request_prepare(&watch->subject, &list, error));

    occ_request *subject = &watch->subject.request;
    if (list.name)
        OCC_TRY(occ_request_default_namespace(subject, watch->follower.reader, true, error));
    return occ_reader_served_name(&subject->resource, watch->follower.reader, subject->group,
                                  error);
}

static occonfig_code open_poller(occonfig_watch *watch, occonfig_error **error)
{
    const occ_scope *scope = scope_of(watch);

    OCC_TRY(occ_poller_open(&watch->poller, error));
    for (size_t i = 0; i < scope->depth; i++)
        OCC_TRY(occ_poller_set(&watch->poller, scope->cancels[i]->fd, EPOLLIN, error));
    return OCCONFIG_OK;
}

/* Whether the first read, which has just failed, is worth another try. */
static bool is_retrying(const occ_follower *follower)
{
    return follower->state == OCC_FOLLOW_LIST_INSTEAD ||
           (follower->retry_after_ms > 0 && follower->retry_after_ms <= OCC_MAX_RETRY_WAIT_MS &&
            follower->failures <= OCC_MAX_RETRIES);
}

/* Waits for the first read and then for the answer to the watch, so that no change made after
 * occonfig_watch_open() is merged with another. */
static occonfig_code settle(occonfig_watch *watch, occonfig_error **error)
{
    occ_follower *follower = &watch->follower;

    occ_follower_begin(follower);
    while (!follower->accepted && !atomic_load(&follower->polling)) {
        bool idle;
        OCC_TRY(occ_follower_step(&idle, follower, error));
        OCC_TRY(
            occ_scope_wait(scope_of(watch), watch->poller.fd, idle ? follower->wake : 0, error));

        if (watch->cache.filled && follower->fault)
            break;
        if (follower->fault && !is_retrying(follower))
            return occ_follower_check(follower, error);
    }
    occ_poller_alarm(&watch->poller, 0);
    return OCCONFIG_OK;
}

static occonfig_watch *watch_new(occonfig_reader *reader, const occonfig_watch_options *options)
{
    occonfig_watch *watch = calloc(1, sizeof *watch);
    if (!watch)
        return NULL;

    occ_cache_init(&watch->cache, NULL);
    watch->poller = (occ_poller){-1, -1};
    watch->follower = (occ_follower){
        .reader = occ_reader_ref(reader),
        .cache = &watch->cache,
        .poller = &watch->poller,
        .subject = &watch->subject.request,
        .poll_interval_ms =
            options->poll_interval_ms > 0 ? options->poll_interval_ms : DEFAULT_POLL_INTERVAL_MS,
        .silence_ms = options->silence_ms > 0 ? options->silence_ms : DEFAULT_SILENCE_MS,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    return watch;
}

occonfig_code occonfig_watch_open(occonfig_watch **watch, occonfig_reader *reader,
                                  const char *api_version, const char *resource, const char *name,
                                  const occonfig_watch_options *options, occonfig_error **error)
{
    OCC_RESULT(watch, error);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(api_version, error);
    OCC_REQUIRE(resource, error);

    occonfig_watch_options given;
    OCC_TRY(occ_options_read(&given, sizeof given, options, error));
    occ_request list = {.verb = OCC_LIST,
                        .api_version = api_version,
                        .resource = resource,
                        .name = name,
                        .namespace_ = given.namespace_,
                        .label_selector = given.label_selector,
                        .field_selector = given.field_selector};

    occonfig_watch *opened = watch_new(reader, &given);
    if (!opened)
        return occ_fail_nomem(error);
    occonfig_code code = set_subject(opened, list, error);
    if (code == OCCONFIG_OK)
        code = open_poller(opened, error);
    if (code == OCCONFIG_OK)
        code = settle(opened, error);

    if (code == OCCONFIG_OK)
        *watch = opened;
    else
        occonfig_watch_close(opened);
    return code;
}

void occonfig_watch_close(occonfig_watch *watch)
{
    if (!watch)
        return;
    occ_follower_free(&watch->follower);
    occ_poller_close(&watch->poller);
    occ_cache_free(&watch->cache);
    occ_arena_free(&watch->arena);
    occonfig_reader_close(watch->follower.reader);
    free(watch);
}

/* Advancing */

int occonfig_watch_fd(const occonfig_watch *watch)
{
    return watch ? watch->poller.fd : -1;
}

/* Reports changes until nothing is ready, `callback` sets `*stopped` or the turn is over, and then
 * leaves the descriptor readable if and only if there is more to do. */
static occonfig_code take_turn(bool *stopped, occonfig_watch *watch, occonfig_watch_fn callback,
                               void *data, occonfig_error **error)
{
    occonfig_code code = OCCONFIG_OK;
    bool idle = false;

    *stopped = false;
    for (int i = 0; i < STEPS_PER_TURN && code == OCCONFIG_OK && !idle && !*stopped; i++) {
        occ_change change;

        code = occ_scope_check(scope_of(watch), error);
        if (code != OCCONFIG_OK)
            break;
        if (occ_cache_take(&change, &watch->cache)) {
            *stopped = callback && !callback(change.before, change.after, data);
            occonfig_object_unref(change.before);
            occonfig_object_unref(change.after);
        } else {
            code = occ_follower_step(&idle, &watch->follower, error);
        }
    }
    int64_t wake = watch->follower.wake, deadline = scope_of(watch)->deadline;
    occ_poller_alarm(&watch->poller, !idle ? 0 : wake < deadline ? wake : deadline);
    return code;
}

static occonfig_code run_until(occonfig_watch *watch, int64_t until, occonfig_watch_fn callback,
                               void *data, occonfig_error **error)
{
    for (;;) {
        bool stopped;
        OCC_TRY(take_turn(&stopped, watch, callback, data, error));
        if (stopped || occ_monotonic_ms() >= until)
            return OCCONFIG_OK;
        OCC_TRY(occ_scope_wait(scope_of(watch), watch->poller.fd, until, error));
    }
}

occonfig_code occonfig_watch_dispatch(occonfig_watch *watch, occonfig_watch_fn callback, void *data,
                                      occonfig_error **error)
{
    OCC_REQUIRE(watch, error);
    return run_until(watch, 0, callback, data, error);
}

occonfig_code occonfig_watch_run(occonfig_watch *watch, occonfig_watch_fn callback, void *data,
                                 occonfig_error **error)
{
    OCC_REQUIRE(watch, error);
    return run_until(watch, OCC_NEVER, callback, data, error);
}

static bool keep_one(const occonfig_object *before, const occonfig_object *after, void *data)
{
    *(occ_change *)data = (occ_change){occonfig_object_ref(before), occonfig_object_ref(after)};
    return false;
}

occonfig_code occonfig_watch_next(const occonfig_object **before, const occonfig_object **after,
                                  occonfig_watch *watch, int64_t timeout_ms, occonfig_error **error)
{
    OCC_RESULT(before, error);
    OCC_RESULT(after, error);
    OCC_REQUIRE(watch, error);

    occ_change change = {0};
    int64_t until = timeout_ms < 0 ? OCC_NEVER : occ_deadline_in(timeout_ms);
    OCC_TRY(run_until(watch, until, keep_one, &change, error));
    *before = change.before;
    *after = change.after;
    return OCCONFIG_OK;
}

occonfig_code occonfig_watch_check(occonfig_watch *watch, occonfig_error **error)
{
    OCC_REQUIRE(watch, error);
    OCC_TRY(occ_scope_check(scope_of(watch), error));
    return occ_follower_check(&watch->follower, error);
}

bool occonfig_watch_is_polling(const occonfig_watch *watch)
{
    return watch && atomic_load(&watch->follower.polling);
}

/* The cache */

bool occonfig_watch_refresh(const occonfig_object **held, occonfig_watch *watch)
{
    return held && watch && occ_cache_refresh(held, &watch->cache);
}

occonfig_code occonfig_watch_get(const occonfig_object **object, occonfig_watch *watch,
                                 const char *namespace_, const char *name, occonfig_error **error)
{
    OCC_RESULT(object, error);
    OCC_REQUIRE(watch, error);
    OCC_REQUIRE(name, error);

    const occ_request *subject = &watch->subject.request;
    *object = occ_cache_get(&watch->cache, namespace_ ? namespace_ : subject->namespace_, name);
    if (!*object)
        return occ_fail(error, OCCONFIG_ENOTFOUND, "%s \"%s\" not found", subject->resource, name);
    return OCCONFIG_OK;
}

occonfig_code occonfig_watch_list(const occonfig_object **list, occonfig_watch *watch,
                                  occonfig_error **error)
{
    OCC_RESULT(list, error);
    OCC_REQUIRE(watch, error);
    return occ_cache_list(list, &watch->cache, error);
}
