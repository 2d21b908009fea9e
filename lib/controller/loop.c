/* A loop's lifetime, and the calls that any thread may make. */
#include "controller/loop.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    DEFAULT_RESYNC_MS = 10 * 60 * 60 * 1000,
    DEFAULT_FIRST_BACKOFF_MS = 5,
    DEFAULT_MAX_BACKOFF_MS = 1000 * 1000,
};

occonfig_code occ_loop_need(occonfig_loop *loop, occonfig_need need, occonfig_error **error)
{
    const char **texts[] = {&need.verbs,       &need.resource, &need.name,
                            &need.subresource, &need.group,    &need.namespace_};

    for (size_t i = 0; i < OCC_COUNT(texts); i++)
        if (!occ_keep_text(texts[i], &loop->arena))
            return occ_fail_nomem(error);
    return occ_array_add(&loop->needs, &need, sizeof need) ? OCCONFIG_OK : occ_fail_nomem(error);
}

const occonfig_need *occonfig_loop_needs(size_t *count, const occonfig_loop *loop)
{
    if (count)
        *count = loop ? loop->needs.len / sizeof(occonfig_need) : 0;
    return loop ? (const void *)loop->needs.data : NULL;
}

static occonfig_code take_options(occonfig_loop *loop, const occonfig_loop_options *given,
                                  occonfig_error **error)
{
    occonfig_loop_options *options = &loop->options;

    OCC_TRY(occ_options_read(options, sizeof *options, given, error));
    if (options->need_count && !options->needs)
        return occ_fail(error, OCCONFIG_EARGUMENT, "need_count is set, but needs is NULL");
    for (size_t i = 0; i < options->need_count; i++)
        OCC_TRY(occ_loop_need(loop, options->needs[i], error));

    if (occ_is_empty(options->name))
        options->name = "occonfig";
    if (!options->resync_ms)
        options->resync_ms = DEFAULT_RESYNC_MS;
    loop->clock = (occ_clock){options->clock, options->data};
    loop->queue.first_backoff_ms =
        options->first_backoff_ms > 0 ? options->first_backoff_ms : DEFAULT_FIRST_BACKOFF_MS;
    loop->queue.max_backoff_ms =
        options->max_backoff_ms > 0 ? options->max_backoff_ms : DEFAULT_MAX_BACKOFF_MS;
    return occ_keep_text(&options->name, &loop->arena) ? OCCONFIG_OK : occ_fail_nomem(error);
}

static occonfig_code connect_to(occonfig_loop *loop, occonfig_reader *reader,
                                occonfig_error **error)
{
    loop->given = occ_reader_ref(reader);
    OCC_TRY(occonfig_reader_derive(&loop->reader, reader, 0, error));
    OCC_TRY(occ_watch_group_new(&loop->group, loop->reader, error));
    OCC_TRY(occ_events_open(loop, error));
    OCC_TRY(occ_poller_open(&loop->poller, error));
    if ((loop->bell = eventfd(1, EFD_CLOEXEC | EFD_NONBLOCK)) < 0)
        return occ_fail_errno(error, NULL, "cannot make a descriptor to wait on", errno);
    OCC_TRY(occ_poller_set(&loop->poller, loop->bell, EPOLLIN, error));
    return occ_poller_set(&loop->poller, occ_watch_group_fd(loop->group), EPOLLIN, error);
}

occonfig_code occonfig_loop_new(occonfig_loop **loop, occonfig_reader *reader,
                                const occonfig_loop_options *options, occonfig_error **error)
{
    OCC_RESULT(loop, error);
    occonfig_loop *made = malloc(sizeof *made);
    if (!made)
        return occ_fail_nomem(error);

    *made = (occonfig_loop){.poller = {.fd = -1, .timer = -1},
                            .bell = -1,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .fill_deadline = OCC_NEVER,
                            .next_resync = OCC_NEVER};
    occonfig_code code = take_options(made, options, error);
    if (code == OCCONFIG_OK && reader)
        code = connect_to(made, reader, error);
    if (code == OCCONFIG_OK)
        *loop = made;
    else
        occonfig_loop_free(made);
    return code;
}

void occonfig_loop_free(occonfig_loop *loop)
{
    if (!loop)
        return;
    occ_election_resign(loop);
    occ_events_flush(loop);

    occ_events_free(loop);
    occ_election_free(loop);
    occ_settings_free(loop);
    occ_follows_free(loop);
    occ_sources_free(loop);
    occ_watch_group_free(loop->group);
    occ_queue_free(&loop->queue);
    if (loop->bell >= 0)
        close(loop->bell);
    occ_poller_close(&loop->poller);
    occonfig_reader_close(loop->reader);
    occonfig_reader_close(loop->given);
    occ_buffer_free(&loop->needs);
    occ_arena_free(&loop->arena);
    pthread_mutex_destroy(&loop->lock);
    free(loop);
}

void occ_loop_ring(occonfig_loop *loop)
{
    int saved = errno;

    if (loop->bell >= 0)
        eventfd_write(loop->bell, 1);
    errno = saved;
}

occonfig_code occonfig_loop_enqueue(occonfig_loop *loop, const char *key, int64_t delay_ms,
                                    occonfig_error **error)
{
    OCC_REQUIRE(loop, error);
    OCC_REQUIRE(key, error);

    int64_t due = occ_later_by(occ_clock_now(&loop->clock), occ_latest(delay_ms, 0));
    pthread_mutex_lock(&loop->lock);
    bool is_first = due < occ_queue_due(&loop->queue);
    bool added = occ_queue_add(&loop->queue, key, due);
    pthread_mutex_unlock(&loop->lock);
    if (is_first)
        occ_loop_ring(loop);
    return added ? OCCONFIG_OK : occ_fail_nomem(error);
}

int occonfig_loop_fd(const occonfig_loop *loop)
{
    return loop ? loop->poller.fd : -1;
}

void occonfig_loop_stop(occonfig_loop *loop)
{
    if (!loop)
        return;
    atomic_store(&loop->stopped, true);
    occonfig_reader_cancel(loop->reader); /* which makes the group's descriptor readable */
}

bool occonfig_loop_is_filled(const occonfig_loop *loop)
{
    return loop && atomic_load(&loop->filled);
}

occonfig_code occonfig_loop_check(occonfig_loop *loop, occonfig_error **error)
{
    OCC_REQUIRE(loop, error);
    OCC_TRY(occ_scope_check(occ_reader_scope(loop->reader), error));
    OCC_TRY(occ_election_check(loop, error));
    return occ_sources_check(loop, error);
}
