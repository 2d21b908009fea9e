#include "reader/base/group.h"

#include <stdlib.h>

#include "base/error.h"
#include "reader/base/watch.h"

enum {
    EVENTS_PER_WAIT = 64,
    MAX_STARTING = 32,
    STARTING_MS = 2000,
    ROUNDS_PER_TURN = 16, /* so that a busy cluster cannot starve the caller's loop */
};

struct occ_watch_group {
    occonfig_reader *reader;
    occ_poller poller;
    occ_channel *channel; /* NULL where each stream has a descriptor of its own */
    occonfig_watch *watches;
};

static occonfig_code open_group(occ_watch_group *group, occonfig_error **error)
{
    OCC_TRY(occ_poller_open(&group->poller, error));
    OCC_TRY(occ_poller_add_scope(&group->poller, &group->reader->scope, error));
    occ_poller_alarm(&group->poller, group->reader->scope.deadline);
    OCC_TRY(occ_reader_open_channel(&group->channel, group->reader, error));
    return group->channel ? occ_poller_set(&group->poller, group->channel->fd, EPOLLIN, error)
                          : OCCONFIG_OK;
}

occonfig_code occ_watch_group_new(occ_watch_group **group, occonfig_reader *reader,
                                  occonfig_error **error)
{
    occ_watch_group *made = calloc(1, sizeof *made);

    *group = NULL;
    if (!made)
        return occ_fail_nomem(error);
    made->reader = occ_reader_ref(reader);

    occonfig_code code = open_group(made, error);
    if (code == OCCONFIG_OK)
        *group = made;
    else
        occ_watch_group_free(made);
    return code;
}

void occ_watch_group_free(occ_watch_group *group)
{
    if (!group)
        return;
    if (group->channel)
        group->channel->close(group->channel);
    occ_poller_close(&group->poller);
    occonfig_reader_close(group->reader);
    free(group);
}

int occ_watch_group_fd(const occ_watch_group *group)
{
    return group->poller.fd;
}

occonfig_code occ_watch_group_add(occonfig_watch **watch, occ_watch_group *group,
                                  const char *api_version, const char *resource, const char *name,
                                  const occonfig_watch_options *options, occonfig_watch_fn callback,
                                  void *data, occonfig_error **error)
{
    occ_request list = {.api_version = api_version, .resource = resource, .name = name};
    occonfig_watch **last = &group->watches;

    OCC_TRY(occ_watch_new(watch, group->reader, &list, options, error));
    while (*last)
        last = &(*last)->next;
    occonfig_watch *added = *last = *watch;
    added->group = group;
    added->callback = callback;
    added->data = data;
    added->subject.request.channel = group->channel;
    occ_follower_begin(&added->follower, &group->poller);
    occ_poller_alarm(&group->poller, 0);
    return OCCONFIG_OK;
}

void occ_watch_group_remove(occ_watch_group *group, const occonfig_watch *watch)
{
    occonfig_watch **link = &group->watches;

    while (*link != watch)
        link = &(*link)->next;
    *link = watch->next;
}

bool occ_watch_is_filled(const occonfig_watch *watch)
{
    return watch->cache.filled;
}

/* Dispatching */

static void mark_ready(occ_watch_group *group, int fd)
{
    if (group->channel && fd == group->channel->fd) {
        group->channel->pump(group->channel);
        return;
    }
    for (occonfig_watch *watch = group->watches; watch; watch = watch->next)
        if (watch->follower.stream && watch->follower.stream->fd == fd)
            watch->follower.stream->ready = true;
}

/* Only so many watches wait for a first answer at once, which spares the server and memory. One
 * that has waited long no longer counts, so that it cannot hold up the others. */
typedef struct starters {
    size_t count;
    int64_t first_ends;
} starters;

static bool is_starting(const occ_follower *follower, int64_t now)
{
    return follower->stream && !follower->accepted && now < follower->started + STARTING_MS;
}

static void count_starter(starters *starting, const occ_follower *follower, int64_t now)
{
    if (!is_starting(follower, now))
        return;
    if (!starting->count++ || follower->started + STARTING_MS < starting->first_ends)
        starting->first_ends = follower->started + STARTING_MS;
}

static starters count_starters(const occ_watch_group *group, int64_t now)
{
    starters starting = {0};

    for (const occonfig_watch *watch = group->watches; watch; watch = watch->next)
        count_starter(&starting, &watch->follower, now);
    return starting;
}

/* When the watch next has work; 0 if it has now. */
static int64_t due_at(const occonfig_watch *watch, const starters *starting)
{
    const occ_follower *follower = &watch->follower;

    if (watch->cache.changes_len || (follower->stream && follower->stream->ready))
        return 0;
    if (!follower->stream && starting->count >= MAX_STARTING &&
        follower->wake < starting->first_ends)
        return starting->first_ends;
    return follower->wake;
}

static bool report(const occonfig_object *before, const occonfig_object *after, void *data)
{
    const occonfig_watch *watch = data;

    if (watch->callback)
        watch->callback(before, after, watch->data);
    return true;
}

/* Gives a turn to each watch that has work. `*again` if there may be more, which a callback can
 * cause too. */
static occonfig_code take_round(bool *again, occ_watch_group *group, occonfig_error **error)
{
    struct epoll_event events[EVENTS_PER_WAIT];
    int count = epoll_wait(group->poller.fd, events, EVENTS_PER_WAIT, 0);
    int64_t now = occ_monotonic_ms();
    starters starting = count_starters(group, now);

    for (int i = 0; i < count; i++)
        mark_ready(group, events[i].data.fd);
    *again = count == EVENTS_PER_WAIT;
    for (occonfig_watch *watch = group->watches; watch; watch = watch->next) {
        occ_turn_end end;
        if (due_at(watch, &starting) > now)
            continue;
        starting.count -= is_starting(&watch->follower, now);
        watch->follower.must_wait = starting.count >= MAX_STARTING;
        OCC_TRY(occ_watch_turn(&end, watch, report, watch, error));
        count_starter(&starting, &watch->follower, now);
        *again = true;
    }
    return OCCONFIG_OK;
}

occonfig_code occ_watch_group_dispatch(occ_watch_group *group, occonfig_error **error)
{
    const occ_scope *scope = &group->reader->scope;
    occonfig_code code = OCCONFIG_OK;
    bool again = true;

    OCC_TRY(occ_poller_check_owner(&group->poller, error));
    OCC_TRY(occ_scope_check(scope, error));
    for (int round = 0; round < ROUNDS_PER_TURN && again && code == OCCONFIG_OK; round++)
        code = take_round(&again, group, error);

    starters starting = count_starters(group, occ_monotonic_ms());
    int64_t wake = scope->deadline;
    for (const occonfig_watch *watch = group->watches; watch; watch = watch->next)
        if (due_at(watch, &starting) < wake)
            wake = due_at(watch, &starting);
    occ_poller_alarm(&group->poller, wake);
    return code;
}
