/* Opening a watch, driving one that is alone, and reading its cache. */
#include "reader/base/watch.h"

#include <stdlib.h>

#include "value/value.h"

enum {
    DEFAULT_POLL_INTERVAL_MS = 30000,
    DEFAULT_SILENCE_MS = 90000,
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
    return occ_request_served_name(subject, watch->follower.reader, error);
}

occonfig_code occ_watch_new(occonfig_watch **watch, occonfig_reader *reader,
                            const occ_request *list, const occonfig_watch_options *options,
                            occonfig_error **error)
{
    occonfig_watch_options given;
    occ_request subject = *list;

    *watch = NULL;
    OCC_TRY(occ_options_read(&given, sizeof given, options, error));
    occonfig_watch *made = calloc(1, sizeof *made);
    if (!made)
        return occ_fail_nomem(error);

    occ_cache_init(&made->cache, NULL);
    made->poller = (occ_poller){-1, -1};
    made->follower = (occ_follower){
        .reader = occ_reader_ref(reader),
        .cache = &made->cache,
        .subject = &made->subject.request,
        .poll_interval_ms =
            given.poll_interval_ms > 0 ? given.poll_interval_ms : DEFAULT_POLL_INTERVAL_MS,
        .silence_ms = given.silence_ms > 0 ? given.silence_ms : DEFAULT_SILENCE_MS,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    subject.verb = OCC_LIST;
    subject.namespace_ = given.namespace_;
    subject.label_selector = given.label_selector;
    subject.field_selector = given.field_selector;

    occonfig_code code = set_subject(made, subject, error);
    if (code == OCCONFIG_OK)
        *watch = made;
    else
        occonfig_watch_close(made);
    return code;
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
static occonfig_code settle(occonfig_watch *watch, const occ_scope *scope, occonfig_error **error)
{
    occ_follower *follower = &watch->follower;

    OCC_TRY(occ_poller_open(&watch->poller, error));
    OCC_TRY(occ_poller_add_scope(&watch->poller, scope_of(watch), error));
    occ_follower_begin(follower, &watch->poller);
    while (!follower->accepted && !atomic_load(&follower->polling)) {
        bool idle;
        OCC_TRY(occ_follower_step(&idle, follower, error));
        OCC_TRY(occ_scope_wait(scope, watch->poller.fd, idle ? follower->wake : 0, error));

        if (watch->cache.filled && follower->fault)
            break;
        if (follower->fault && !is_retrying(follower))
            return occ_follower_check(follower, error);
    }
    watch->subject.request.scope = follower->request.scope = NULL;
    occ_poller_alarm(&watch->poller, 0);
    return OCCONFIG_OK;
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
    occ_scope opening = reader->scope;
    OCC_TRY(occ_options_read(&given, sizeof given, options, error));
    if (given.fill_timeout_ms > 0 && occ_deadline_in(given.fill_timeout_ms) < opening.deadline)
        opening.deadline = occ_deadline_in(given.fill_timeout_ms);

    occonfig_watch *opened;
    occ_request list = {
        .api_version = api_version, .resource = resource, .name = name, .scope = &opening};
    OCC_TRY(occ_watch_new(&opened, reader, &list, options, error));

    occonfig_code code = settle(opened, &opening, error);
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
    if (watch->group)
        occ_watch_group_remove(watch->group, watch);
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

occonfig_code occ_watch_turn(occ_turn_end *end, occonfig_watch *watch, occonfig_watch_fn callback,
                             void *data, occonfig_error **error)
{
    *end = OCC_TURN_BUSY;
    for (int steps = 0; *end == OCC_TURN_BUSY;) {
        occ_change change;
        bool idle;

        OCC_TRY(occ_scope_check(scope_of(watch), error));
        if (occ_cache_take(&change, &watch->cache)) {
            if (callback && !callback(change.before, change.after, data))
                *end = OCC_TURN_STOPPED;
            occonfig_object_unref(change.before);
            occonfig_object_unref(change.after);
        } else if (steps++ == OCC_STEPS_PER_TURN) {
            break;
        } else {
            OCC_TRY(occ_follower_step(&idle, &watch->follower, error));
            *end = idle ? OCC_TURN_IDLE : OCC_TURN_BUSY;
        }
    }
    return OCCONFIG_OK;
}

/* Leaves the descriptor readable if and only if there is more to do. */
static occonfig_code run_until(occonfig_watch *watch, int64_t until, occonfig_watch_fn callback,
                               void *data, occonfig_error **error)
{
    if (watch->group)
        return occ_fail(error, OCCONFIG_EARGUMENT, "the watch is advanced by its loop");
    OCC_TRY(occ_poller_check_owner(&watch->poller, error));
    for (;;) {
        occ_turn_end end;
        occonfig_code code = occ_watch_turn(&end, watch, callback, data, error);
        int64_t wake = end == OCC_TURN_IDLE ? watch->follower.wake : 0;
        int64_t deadline = scope_of(watch)->deadline;

        occ_poller_alarm(&watch->poller, wake < deadline ? wake : deadline);
        if (code != OCCONFIG_OK || end == OCC_TURN_STOPPED || occ_monotonic_ms() >= until)
            return code;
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
    OCC_TRY(occ_poller_check_owner(watch->follower.poller, error));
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
    const char *home = namespace_ ? namespace_ : subject->namespace_;

    *object = occ_cache_get(&watch->cache, home, name);
    if (*object)
        return OCCONFIG_OK;
    if (occ_is_empty(home))
        return occ_fail(error, OCCONFIG_ENOTFOUND, "%s \"%s\" not found", subject->resource, name);
    return occ_fail(error, OCCONFIG_ENOTFOUND, "%s \"%s\" not found in namespace \"%s\"",
                    subject->resource, name, home);
}

occonfig_code occonfig_watch_list(const occonfig_object **list, occonfig_watch *watch,
                                  occonfig_error **error)
{
    OCC_RESULT(list, error);
    OCC_REQUIRE(watch, error);
    return occ_cache_list(list, &watch->cache, error);
}
