/* A watch as lines of JSON. */
#include <errno.h>
#include <inttypes.h>
#include <poll.h>

#include "fake/wire/wire.h"

enum {
    BATCH_BYTES = 32 << 10, /* after which events are handed out, though more are ready */
    BOOKMARK_MS = 60 * 1000,
};

occonfig_code occ_http_open_watch(occ_reply *reply, occ_http *http, occonfig_error **error)
{
    const occ_exchange exchange = {http->fake, &http->user, &http->request};
    bool wants_bookmarks = occ_http_switch(http, "allowWatchBookmarks");

    http->ends_initial_events &= wants_bookmarks;
    http->next_bookmark = wants_bookmarks ? occ_deadline_in(BOOKMARK_MS) : OCC_NEVER;
    OCC_TRY(occ_fake_watch(&http->stream, &exchange, error));
    return http->stream->read(reply, http->stream, error);
}

static occonfig_code write_event(occ_http *http, const char *type, const occonfig_object *object,
                                 occonfig_error **error)
{
    occ_buffer_printf(&http->out, "{\"type\":\"%s\",\"object\":", type);
    OCC_TRY(occ_http_write_object(http, object, error));
    occ_buffer_puts(&http->out, "}\n");
    return OCCONFIG_OK;
}

static occonfig_code write_bookmark(occ_http *http, uint64_t version, occonfig_error **error)
{
    const occonfig_object *mark;
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);

    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", http->shelf->api_version);
    occ_put_string(builder, "kind", http->shelf->kind);
    occ_open_map(builder, "metadata");
    occ_put_format(builder, "resourceVersion", "%" PRIu64, version);
    if (http->ends_initial_events) {
        occ_open_map(builder, "annotations");
        occ_put_string(builder, "k8s.io/initial-events-end", "true");
        occ_close(builder);
    }
    occ_close(builder);
    occ_close(builder);
    OCC_TRY(occ_draft_finish(&mark, &draft, error));

    http->ends_initial_events = false;
    http->next_bookmark = occ_deadline_in(BOOKMARK_MS);
    occonfig_code code = write_event(http, "BOOKMARK", mark, error);
    occonfig_object_unref(mark);
    return code;
}

static void end(occ_http *http)
{
    http->stream->close(http->stream);
    http->stream = NULL;
}

/* A watch that wants bookmarks gets one now and then, and one to start the next watch from. */
static occonfig_code keep_time(occ_http *http, occonfig_error **error)
{
    int64_t now = occ_monotonic_ms();
    bool is_over = now >= http->deadline;

    if (http->next_bookmark != OCC_NEVER &&
        (is_over || http->ends_initial_events || now >= http->next_bookmark)) {
        uint64_t version = occ_fake_stream_version(http->stream);
        if (version)
            OCC_TRY(write_bookmark(http, version, error));
    }
    if (is_over)
        end(http);
    return OCCONFIG_OK;
}

static occonfig_code write_reply(occ_http *http, const occ_reply *reply, occonfig_error **error)
{
    switch (reply->type) {
    case OCC_REPLY_ADDED:
        return write_event(http, "ADDED", reply->object, error);
    case OCC_REPLY_MODIFIED:
        return write_event(http, "MODIFIED", reply->object, error);
    case OCC_REPLY_DELETED:
        return write_event(http, "DELETED", reply->object, error);
    case OCC_REPLY_ANSWER:
        end(http);
        return write_event(http, "ERROR", reply->object, error);
    case OCC_REPLY_END:
        end(http);
        return OCCONFIG_OK;
    default:
        return OCCONFIG_OK;
    }
}

static occonfig_code write_ready(occ_http *http, occonfig_error **error)
{
    while (http->stream && http->out.len < BATCH_BYTES && !http->out.failed) {
        occ_reply reply = {0};

        OCC_TRY(keep_time(http, error));
        if (http->stream)
            OCC_TRY(http->stream->read(&reply, http->stream, error));
        if (!occ_is_answered(&reply))
            break;
        occonfig_code code = write_reply(http, &reply, error);
        occonfig_object_unref(reply.object);
        OCC_TRY(code);
    }
    return http->out.failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

static occonfig_code wait_for_change(const occ_http *http, int cancel_fd, occonfig_error **error)
{
    struct pollfd fds[] = {{http->stream->fd, POLLIN}, {cancel_fd, POLLIN}};
    int64_t until = http->deadline < http->next_bookmark ? http->deadline : http->next_bookmark;
    int64_t left = until - occ_monotonic_ms();

    if (poll(fds, 2,
             left < 0             ? 0
             : left < BOOKMARK_MS ? (int)left
                                  : BOOKMARK_MS) < 0 &&
        errno != EINTR)
        return occ_fail_errno(error, NULL, "cannot wait", errno);
    return fds[1].revents ? occ_fail(error, OCCONFIG_ECANCELED, "canceled") : OCCONFIG_OK;
}

occonfig_code occonfig_http_response_next(const char **events, size_t *len,
                                          occonfig_http_response *response, int cancel_fd,
                                          occonfig_error **error)
{
    occ_http *http = (occ_http *)response;

    OCC_RESULT(events, error);
    OCC_REQUIRE(len, error);
    *len = 0;
    OCC_REQUIRE(response, error);
    if (!response->is_watch)
        return occ_fail(error, OCCONFIG_EARGUMENT, "the response is not that of a watch");

    http->out.len = 0;
    occonfig_code code;
    while ((code = write_ready(http, error)) == OCCONFIG_OK && http->stream && !http->out.len)
        OCC_TRY(wait_for_change(http, cancel_fd, error));
    if (code != OCCONFIG_OK) {
        /* An event is lost, so the client must watch again. */
        if (http->stream)
            end(http);
        occ_buffer_free(&http->out);
        return code;
    }
    *events = occ_buffer_text(&http->out);
    *len = http->out.len;
    return OCCONFIG_OK;
}
