#include "reader/base/follower.h"

#include <stdlib.h>

#include "object/object.h"

enum {
    FIRST_PAUSE_MS = 50,
    LONGEST_PAUSE_MS = 15000,
    HEALTHY_MS = 500, /* a watch that lasts this long was no failure */
    MAX_DENIALS = 10, /* of a watch that used to work, before it is taken for policy */
};

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Takes over `fault`, which is NULL once the cache is current. */
static void set_fault(occ_follower *follower, occonfig_error *fault)
{
    pthread_mutex_lock(&follower->lock);
    occonfig_error *old = follower->fault;
    follower->fault = fault;
    pthread_mutex_unlock(&follower->lock);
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

/* Counts a failure and returns the pause that it earns: none for the first. */
static int64_t back_off(occ_follower *follower)
{
    if (follower->accepted && occ_monotonic_ms() - follower->accepted >= HEALTHY_MS)
        follower->failures = 0;
    unsigned earlier = follower->failures++;
    return earlier ? occ_backoff_ms(earlier, FIRST_PAUSE_MS, LONGEST_PAUSE_MS) : 0;
}

static void drop_held(occ_follower *follower)
{
    if (follower->held)
        follower->held->close(follower->held);
    follower->held = NULL;
}

static void plan_request(occ_follower *follower)
{
    occ_request *request = &follower->request;
    bool by_get = follower->name && !follower->by_list;

    *request = *follower->subject;
    if (follower->resumable) {
        /* The server ends a healthy watch well before it would count as silent. */
        int64_t seconds = least(follower->silence_ms / 1500, 3600);
        request->verb = OCC_WATCH;
        request->resource_version = follower->version;
        request->from_now = by_get && !follower->version && !follower->old_server;
        request->watch_seconds = seconds ? seconds : 1;
    } else if (by_get) {
        request->verb = OCC_GET;
        request->field_selector = NULL;
    } else {
        request->limit = OCC_PAGE_SIZE;
    }
}

static occonfig_code listen_to(occ_follower *follower, occ_stream *stream, occonfig_error **error)
{
    follower->stream = stream;
    follower->wake = occ_deadline_in(follower->silence_ms);
    return occ_poller_set(follower->poller, stream->fd, EPOLLIN, error);
}

void occ_follower_free(occ_follower *follower)
{
    rest(follower, 0);
    drop_held(follower);
    occ_pages_reset(&follower->pages, &follower->request);
    occonfig_error_free(follower->fault);
    free(follower->version);
    pthread_mutex_destroy(&follower->lock);
}

/* Reading */

static occonfig_code fill(occ_follower *follower, const occonfig_object *objects, size_t count,
                          const occonfig_object *list, occonfig_error **error)
{
    OCC_TRY(set_version(follower, list, error));
    OCC_TRY(occ_cache_replace(follower->cache, objects, count, error));
    follower->filled = follower->resumable = true;
    follower->get_denied = false;
    set_fault(follower, NULL);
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

    /* The held watch may be behind this change. But an object that just changed is recent. */
    if (follower->cache->changes_len > pending) {
        drop_held(follower);
        return set_version(follower, object, error);
    }
    follower->held = NULL;
    follower->accepted = occ_monotonic_ms();
    plan_request(follower);
    return listen_to(follower, held, error);
}

static occonfig_code on_page(occ_follower *follower, const occ_reply *reply, occonfig_error **error)
{
    const occonfig_object *list;
    OCC_TRY(occ_pages_add(&list, &follower->pages, &follower->request, reply, error));

    follower->paging = !list;
    occonfig_code code =
        list ? fill(follower, list->items, list->item_count, list, error) : OCCONFIG_OK;
    occonfig_object_unref(list);
    return code;
}

/* Watching */

static void poll_instead(occ_follower *follower)
{
    int64_t pause = follower->poll_interval_ms;

    if (follower->has_watched && follower->failures < MAX_DENIALS) {
        pause = least(pause, back_off(follower));
    } else {
        follower->has_watched = false;
        follower->failures = 0;
    }
    atomic_store(&follower->polling, true);
    follower->resumable = false;
    rest(follower, pause);
}

static void on_accepted(occ_follower *follower)
{
    follower->has_watched = true;
    atomic_store(&follower->polling, false);

    if (follower->name && !follower->by_list && !follower->version) {
        occ_poller_set(follower->poller, follower->stream->fd, 0, NULL);
        follower->held = follower->stream;
        follower->stream = NULL;
        follower->resumable = false;
        rest(follower, 0);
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
        rest(follower, back_off(follower));
    } else if (reply->type != OCC_REPLY_ANSWER) {
        return on_event(follower, reply, error);
    } else if (reply->status == 403 || reply->status == 405) {
        poll_instead(follower);
    } else if (follower->request.from_now && (reply->status == 400 || reply->status == 422)) {
        follower->old_server = true;
        rest(follower, 0);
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
    if (follower->request.verb == OCC_WATCH)
        return on_watch_reply(follower, reply, error);
    rest(follower, 0);
    return (follower->request.verb == OCC_GET ? on_get : on_page)(follower, reply, error);
}

/* Leaves `reply` pending unless the back end answers at once. */
static occonfig_code start(occ_reply *reply, occ_follower *follower, occonfig_error **error)
{
    const occ_request *request = &follower->request;
    occ_stream *stream;

    if (!follower->paging)
        plan_request(follower);
    if (request->verb != OCC_WATCH && !follower->reader->cluster->backend->streams_reads)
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

    *idle = occ_monotonic_ms() < follower->wake;
    if (*idle)
        return OCCONFIG_OK;
    if (!follower->stream)
        return start(reply, follower, error);
    return occ_fail(error, OCCONFIG_ETIMEOUT, "the %s of %s has gone silent",
                    occ_verb_name(follower->request.verb), follower->request.resource);
}

/* One name can be read by get or by list. If both are denied, the get is the right to ask for. */
static void on_denied_name(occ_follower *follower, occonfig_error *fault)
{
    if (follower->get_denied)
        occonfig_error_free(fault);
    else
        set_fault(follower, fault);
    follower->get_denied = follower->by_list = !follower->by_list;
    rest(follower, follower->get_denied ? 0 : back_off(follower));
}

/* Takes over `fault`. */
static void recover(occ_follower *follower, occonfig_code code, occonfig_error *fault,
                    int64_t retry_after_ms)
{
    bool watching = follower->request.verb == OCC_WATCH;
    bool broke = code == OCCONFIG_ECONNECT || code == OCCONFIG_ETLS || code == OCCONFIG_ETIMEOUT;

    /* A server that was away may come back with another history, so that, too, takes a read. */
    follower->resumable = broke && follower->accepted;
    follower->asked_to_wait = retry_after_ms > 0 && retry_after_ms <= OCC_MAX_RETRY_WAIT_MS;
    follower->paging = follower->old_server = false;
    drop_held(follower);
    occ_pages_reset(&follower->pages, &follower->request);

    if (watching && code == OCCONFIG_EUNSUPPORTED) {
        occonfig_error_free(fault);
        poll_instead(follower);
    } else if (!watching && code == OCCONFIG_EFORBIDDEN && follower->name) {
        on_denied_name(follower, fault);
    } else {
        int64_t pause = back_off(follower);
        follower->get_denied = false;
        set_fault(follower, fault);
        rest(follower,
             pause > retry_after_ms ? pause : least(retry_after_ms, OCC_MAX_RETRY_WAIT_MS));
    }
}

occonfig_code occ_follower_step(bool *idle, occ_follower *follower, occonfig_error **error)
{
    occ_reply reply = {0};
    occonfig_error *fault = NULL;

    *idle = false;
    occonfig_code code = receive(&reply, idle, follower, &fault);
    if (code == OCCONFIG_OK && reply.type != OCC_REPLY_PENDING)
        code = on_reply(follower, &reply, &fault);
    occonfig_object_unref(reply.object);

    if (code != OCCONFIG_OK)
        recover(follower, code, fault, reply.retry_after_ms);
    return code == OCCONFIG_ENOMEM ? occ_fail_nomem(error) : OCCONFIG_OK;
}
