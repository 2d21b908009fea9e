#include "reader/base/follower.h"

#include <stdlib.h>

#include "object/object.h"

enum {
    FIRST_PAUSE_MS = 50,
    LONGEST_PAUSE_MS = 15000,
    LONGEST_SILENCE_MS = 5400000,
    HEALTHY_MS = 500, /* a watch that lasts this long was no failure */
    BRIEF_MS = 10000,
    FREE_BRIEF_WATCHES = 4,
    MAX_DENIALS = 10, /* of a watch that used to work, before polling takes over */
};

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static void log_state(const occ_follower *follower, const char *state, const char *cause)
{
    occ_reader_log(follower->reader, OCCONFIG_LOG_INFO, "the watch of %s%s%s %s%s",
                   follower->subject->resource, follower->name ? "/" : "",
                   follower->name ? follower->name : "", state, cause);
}

/* Takes over `fault`, which is NULL once the cache is current. */
static void set_fault(occ_follower *follower, occonfig_error *fault)
{
    pthread_mutex_lock(&follower->lock);
    occonfig_error *old = follower->fault;
    follower->fault = fault;
    pthread_mutex_unlock(&follower->lock);

    if (fault)
        log_state(follower, "has failed: ", occonfig_error_message(fault));
    else if (old)
        log_state(follower, "is current again", "");
    occonfig_error_free(old);
}

occonfig_code occ_follower_check(occ_follower *follower, occonfig_error **error)
{
    pthread_mutex_lock(&follower->lock);
    occonfig_code code = follower->fault ? occ_error_copy(error, follower->fault) : OCCONFIG_OK;
    pthread_mutex_unlock(&follower->lock);
    return code;
}

static occonfig_code set_version(occ_follower *follower, const occonfig_object *object,
                                 occonfig_error **error)
{
    const char *version = occ_string_at(occonfig_object_value(object), "/metadata/resourceVersion");

    free(follower->version);
    follower->version = NULL;
    if (!occ_is_empty(version) && !(follower->version = strdup(version)))
        return occ_fail_nomem(error);
    return OCCONFIG_OK;
}

/* Ends the request under way, and lets the next start after `pause_ms`. */
static void rest(occ_follower *follower, int64_t pause_ms)
{
    if (follower->stream) {
        occ_poller_set(follower->poller, follower->stream->fd, 0, NULL);
        follower->stream->close(follower->stream);
        follower->stream = NULL;
    }
    follower->accepted = 0;
    follower->wake = occ_deadline_in(pause_ms);
}

/* Counts a failure and returns the pause before the next try: none after the first. */
static int64_t back_off(occ_follower *follower)
{
    if (follower->accepted && occ_monotonic_ms() - follower->accepted >= HEALTHY_MS)
        follower->failures = 0;
    unsigned earlier = follower->failures++;
    return earlier ? occ_backoff_ms(earlier, FIRST_PAUSE_MS, LONGEST_PAUSE_MS) : 0;
}

/* An event shows that the server works, and resets the failures. But watches that keep ending
 * early need pauses too: growing ones if each costs a list, and else a short one. */
static int64_t back_off_watch(occ_follower *follower, bool resumes)
{
    int64_t brief_ms = least(BRIEF_MS, follower->request.watch_seconds * 500);
    int64_t pause = back_off(follower);

    if (!follower->accepted)
        return pause;
    if (occ_monotonic_ms() - follower->accepted >= brief_ms)
        follower->brief_watches = 0;
    if (resumes && follower->brief_watches > FREE_BRIEF_WATCHES)
        follower->brief_watches = FREE_BRIEF_WATCHES;
    if (follower->brief_watches++ < FREE_BRIEF_WATCHES)
        return pause;

    int64_t other = occ_backoff_ms(follower->brief_watches - FREE_BRIEF_WATCHES, FIRST_PAUSE_MS,
                                   LONGEST_PAUSE_MS);
    return other > pause ? other : pause;
}

static void drop_held(occ_follower *follower)
{
    if (follower->held)
        follower->held->close(follower->held);
    follower->held = NULL;
}

static bool is_watching(const occ_follower *follower)
{
    return follower->state == OCC_FOLLOW_WATCH || follower->state == OCC_FOLLOW_WATCH_FROM_NOW;
}

/* Ends the request under way, and plans that of `state` for after the pause. */
static void enter(occ_follower *follower, occ_follow_state state, int64_t pause_ms)
{
    occ_request *request = &follower->request;

    rest(follower, pause_ms);
    follower->state = state;
    *request = *follower->subject;
    request->warnings = &follower->warnings;
    if (is_watching(follower)) {
        /* The server ends a healthy watch before it would count as silent, and not all at once. */
        int64_t silence_ms = least(follower->silence_ms, LONGEST_SILENCE_MS);
        int64_t seconds = (silence_ms / 2 + occ_jitter(silence_ms / 3)) / 1000;
        request->verb = OCC_WATCH;
        request->resource_version = follower->version;
        request->from_now = state == OCC_FOLLOW_WATCH_FROM_NOW;
        request->watch_seconds = seconds ? seconds : 1;
    } else if (state == OCC_FOLLOW_GET) {
        request->verb = OCC_GET;
        request->field_selector = NULL;
    } else {
        request->limit = OCC_PAGE_SIZE;
    }
}

/* Whether a watch would have to be confirmed by a second get. */
static bool lacks_version(const occ_follower *follower)
{
    return follower->read == OCC_FOLLOW_GET && !follower->version;
}

static void enter_watch(occ_follower *follower, int64_t pause_ms)
{
    enter(follower, lacks_version(follower) ? OCC_FOLLOW_WATCH_FROM_NOW : OCC_FOLLOW_WATCH,
          pause_ms);
}

void occ_follower_begin(occ_follower *follower, occ_poller *poller)
{
    follower->poller = poller;
    follower->read = follower->name ? OCC_FOLLOW_GET : OCC_FOLLOW_LIST;
    enter(follower, follower->read, 0);
}

static occonfig_code listen_to(occ_follower *follower, occ_stream *stream, occonfig_error **error)
{
    follower->stream = stream;
    follower->started = occ_monotonic_ms();
    stream->ready = true;
    follower->wake = occ_deadline_in(follower->silence_ms);
    return occ_poller_set(follower->poller, stream->fd, EPOLLIN, error);
}

void occ_follower_free(occ_follower *follower)
{
    rest(follower, 0);
    drop_held(follower);
    occ_pages_reset(&follower->pages, &follower->request);
    occonfig_error_free(follower->fault);
    occ_buffer_free(&follower->warnings);
    free(follower->version);
    pthread_mutex_destroy(&follower->lock);
}

/* Reading */

static occonfig_code fill(occ_follower *follower, const occonfig_object *objects, size_t count,
                          const occonfig_object *list, occonfig_error **error)
{
    OCC_TRY(set_version(follower, list, error));
    OCC_TRY(occ_cache_replace(follower->cache, objects, count, error));
    if (follower->state == OCC_FOLLOW_LIST_INSTEAD)
        follower->read = OCC_FOLLOW_LIST;
    set_fault(follower, NULL);
    enter_watch(follower, 0);
    return OCCONFIG_OK;
}

static occonfig_code on_get(occ_follower *follower, const occ_reply *reply, occonfig_error **error)
{
    const occonfig_object *object = NULL;
    size_t pending = follower->cache->changes_len;
    occ_stream *held = follower->held;

    if (occ_reply_check(reply, &follower->request, NULL) != OCCONFIG_ENOTFOUND) {
        OCC_TRY(occ_reply_check(reply, &follower->request, error));
        object = reply->object;
    }
    OCC_TRY(fill(follower, object, object != NULL, NULL, error));
    if (!held)
        return OCCONFIG_OK;

    /* The held watch may have missed this change. The object's version is now recent enough to
     * watch from. */
    if (follower->cache->changes_len > pending) {
        drop_held(follower);
        OCC_TRY(set_version(follower, object, error));
        enter_watch(follower, 0);
        return OCCONFIG_OK;
    }
    follower->held = NULL;
    follower->accepted = occ_monotonic_ms();
    return listen_to(follower, held, error);
}

static occonfig_code on_page(occ_follower *follower, const occ_reply *reply, occonfig_error **error)
{
    const occonfig_object *list;
    OCC_TRY(occ_pages_add(&list, &follower->pages, &follower->request, reply, error));

    occonfig_code code =
        list ? fill(follower, list->items, list->item_count, list, error) : OCCONFIG_OK;
    occonfig_object_unref(list);
    return code;
}

/* Watching */

static void poll_instead(occ_follower *follower)
{
    int64_t pause = follower->poll_interval_ms;

    if (follower->failures < follower->grace)
        pause = least(pause, back_off(follower));
    else
        follower->failures = follower->grace = 0;
    if (!atomic_exchange(&follower->polling, true))
        log_state(follower, "is refused, so it polls", "");
    enter(follower, follower->read, pause);
}

static void on_accepted(occ_follower *follower)
{
    follower->grace = MAX_DENIALS;
    atomic_store(&follower->polling, false);

    if (lacks_version(follower)) {
        occ_poller_set(follower->poller, follower->stream->fd, 0, NULL);
        follower->held = follower->stream;
        follower->stream = NULL;
        enter(follower, OCC_FOLLOW_GET, 0);
    } else {
        follower->accepted = occ_monotonic_ms();
        set_fault(follower, NULL);
    }
}

static occonfig_code on_event(occ_follower *follower, const occ_reply *reply,
                              occonfig_error **error)
{
    size_t pending = follower->cache->changes_len;

    if (reply->type != OCC_REPLY_BOOKMARK)
        OCC_TRY(occ_cache_update(follower->cache, reply->object, reply->type == OCC_REPLY_DELETED,
                                 error));
    if (follower->cache->changes_len > pending)
        follower->failures = 0;
    return set_version(follower, reply->object, error);
}

static occonfig_code on_watch_reply(occ_follower *follower, const occ_reply *reply,
                                    occonfig_error **error)
{
    follower->wake = occ_deadline_in(follower->silence_ms);

    if (reply->type == OCC_REPLY_END) {
        enter_watch(follower, back_off_watch(follower, true));
    } else if (reply->type != OCC_REPLY_ANSWER) {
        return on_event(follower, reply, error);
    } else if (reply->status == 403 || reply->status == 405) {
        poll_instead(follower);
    } else if (follower->request.from_now && (reply->status == 400 || reply->status == 422)) {
        enter(follower, OCC_FOLLOW_WATCH, 0); /* an older server always sends what exists */
    } else {
        OCC_TRY(occ_reply_check(reply, &follower->request, error));
        on_accepted(follower);
    }
    return OCCONFIG_OK;
}

/* The cycle */

static occonfig_code on_reply(occ_follower *follower, const occ_reply *reply,
                              occonfig_error **error)
{
    if (is_watching(follower))
        return on_watch_reply(follower, reply, error);
    rest(follower, 0);
    return (follower->state == OCC_FOLLOW_GET ? on_get : on_page)(follower, reply, error);
}

/* Leaves `reply` pending unless the back end answers at once. */
static occonfig_code start(occ_reply *reply, occ_follower *follower, occonfig_error **error)
{
    const occ_request *request = &follower->request;
    occ_stream *stream;

    if (!is_watching(follower) && !follower->reader->cluster->backend->streams_reads)
        return occ_reader_perform(reply, follower->reader, request, error);

    OCC_TRY(occ_reader_open(&stream, follower->reader, request, error));
    return listen_to(follower, stream, error);
}

static occonfig_code receive(occ_reply *reply, bool *idle, occ_follower *follower,
                             occonfig_error **error)
{
    if (follower->stream)
        OCC_TRY(follower->stream->read(reply, follower->stream, error));
    if (reply->type != OCC_REPLY_PENDING)
        return OCCONFIG_OK;

    if (follower->stream)
        follower->stream->ready = false;
    *idle = occ_monotonic_ms() < follower->wake || (!follower->stream && follower->must_wait);
    if (*idle)
        return OCCONFIG_OK;
    if (!follower->stream)
        return start(reply, follower, error);
    follower->stream->silent = true;
    return occ_fail(error, OCCONFIG_ETIMEOUT, "the %s of %s has gone silent",
                    occ_verb_name(follower->request.verb), follower->request.resource);
}

/* One name can be read by get or by list. If both are denied, the get is the right to ask for. */
static void on_denied_name(occ_follower *follower, occonfig_error *fault)
{
    if (follower->state == OCC_FOLLOW_LIST_INSTEAD)
        occonfig_error_free(fault);
    else
        set_fault(follower, fault);

    follower->read = OCC_FOLLOW_GET;
    if (follower->state == OCC_FOLLOW_GET)
        enter(follower, OCC_FOLLOW_LIST_INSTEAD, 0);
    else
        enter(follower, OCC_FOLLOW_GET, back_off(follower));
}

/* Takes over `fault`. */
static void recover(occ_follower *follower, occonfig_code code, occonfig_error *fault)
{
    bool broke = code == OCCONFIG_ECONNECT || code == OCCONFIG_ETLS || code == OCCONFIG_ETIMEOUT;

    drop_held(follower);
    occ_pages_reset(&follower->pages, &follower->request);
    if (is_watching(follower) && code == OCCONFIG_EUNSUPPORTED) {
        occonfig_error_free(fault);
        poll_instead(follower);
        return;
    }
    if (!is_watching(follower) && code == OCCONFIG_EFORBIDDEN && follower->name) {
        on_denied_name(follower, fault);
        return;
    }

    /* Only a watch that was running is resumed: a server that was away may have another history. */
    bool resumes = broke && follower->accepted;
    int64_t pause = back_off_watch(follower, resumes);
    if (pause < follower->retry_after_ms)
        pause = least(follower->retry_after_ms, OCC_MAX_RETRY_WAIT_MS);
    set_fault(follower, fault);

    if (resumes)
        enter_watch(follower, pause);
    else
        enter(follower, follower->read, pause);
}

occonfig_code occ_follower_step(bool *idle, occ_follower *follower, occonfig_error **error)
{
    occ_reply reply = {0};
    occonfig_error *fault = NULL;

    *idle = false;
    occonfig_code code = receive(&reply, idle, follower, &fault);
    if (reply.type == OCC_REPLY_ANSWER)
        occ_request_log(&follower->reader->scope.logger, &follower->request, &reply);
    if (code == OCCONFIG_OK && reply.type != OCC_REPLY_PENDING)
        code = on_reply(follower, &reply, &fault);
    occonfig_object_unref(reply.object);

    if (code != OCCONFIG_OK) {
        follower->retry_after_ms = reply.retry_after_ms;
        recover(follower, code, fault);
    }
    return code == OCCONFIG_ENOMEM ? occ_fail_nomem(error) : OCCONFIG_OK;
}
