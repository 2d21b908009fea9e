/* A loop's turns: take in changes, see to the election, reconcile one key, send events. */
#include <sys/eventfd.h>

#include <occonfig/election.h>

#include "controller/loop.h"

enum {
    EXTRA_TURNS =
        64, /* for keys that come during a dispatch, so that it ends even if they do not */
};

static bool may_reconcile(const occonfig_loop *loop)
{
    return atomic_load(&loop->filled) && !atomic_load(&loop->stopped) &&
           occonfig_loop_is_leader(loop);
}

static occonfig_code call_reconcile(occonfig_loop *loop, const occ_queued *entry,
                                    occonfig_error **error)
{
    int64_t term_end = occ_election_term_end(loop);
    int64_t left =
        term_end == OCC_NEVER ? 0 : occ_latest(term_end - occ_clock_now(&loop->clock), 1);
    occonfig_work work = {.loop = loop,
                          .key = entry->key,
                          .namespace_ = entry->namespace_,
                          .name = entry->name,
                          .failures = entry->failures,
                          .now = occ_clock_stamp(&loop->clock) / 1000000};

    if (!loop->options.reconcile)
        return OCCONFIG_OK;
    OCC_TRY(occonfig_reader_derive(&work.reader, loop->reader, left, error));
    occonfig_code code = loop->options.reconcile(&work, loop->options.data, error);
    occonfig_reader_close(work.reader);
    return code;
}

/* False if no key is due. */
static bool reconcile_one(occonfig_loop *loop)
{
    occonfig_error *failure = NULL;
    int64_t now = occ_clock_now(&loop->clock);

    pthread_mutex_lock(&loop->lock);
    occ_queued *entry = occ_queue_take(&loop->queue, now);
    pthread_mutex_unlock(&loop->lock);
    if (!entry)
        return false;

    occonfig_code code = call_reconcile(loop, entry, &failure);
    if (code != OCCONFIG_OK && !atomic_load(&loop->stopped))
        occ_reader_log(loop->reader, OCCONFIG_LOG_WARNING, "cannot reconcile \"%s\": %s",
                       entry->key,
                       failure ? occonfig_error_message(failure) : occonfig_code_name(code));
    occonfig_error_free(failure);
    occ_follows_sweep(loop, entry->key, code == OCCONFIG_OK);

    now = occ_clock_now(&loop->clock);
    pthread_mutex_lock(&loop->lock);
    occ_queue_done(&loop->queue, entry, code != OCCONFIG_OK, now);
    pthread_mutex_unlock(&loop->lock);
    return true;
}

static occonfig_code catch_up(occonfig_loop *loop, occonfig_error **error)
{
    OCC_TRY(occ_scope_check(occ_reader_scope(loop->reader), error));
    OCC_TRY(occ_sources_advance(loop, error));
    OCC_TRY(occ_settings_advance(loop, error));
    atomic_store(&loop->filled, !loop->unfilled && occ_settings_due(loop) == OCC_NEVER);
    OCC_TRY(occ_election_advance(loop, error));
    if (may_reconcile(loop))
        OCC_TRY(occ_sources_announce(loop, error));
    return occ_scope_check(occ_reader_scope(loop->reader), error);
}

static occonfig_code take_turns(occonfig_loop *loop, occonfig_error **error)
{
    OCC_TRY(catch_up(loop, error));

    pthread_mutex_lock(&loop->lock);
    size_t turns = occ_queue_len(&loop->queue) + EXTRA_TURNS;
    pthread_mutex_unlock(&loop->lock);
    while (turns-- && may_reconcile(loop) && reconcile_one(loop)) {
        occ_events_advance(loop);
        OCC_TRY(catch_up(loop, error));
    }
    occ_events_advance(loop);
    return OCCONFIG_OK;
}

static int64_t next_due(occonfig_loop *loop)
{
    int64_t due = occ_earliest(occ_election_due(loop), occ_events_due(loop));

    due = occ_earliest(due, occ_earliest(loop->fill_deadline, occ_settings_due(loop)));
    if (may_reconcile(loop)) {
        pthread_mutex_lock(&loop->lock);
        due = occ_earliest(due, occ_earliest(occ_queue_due(&loop->queue), loop->next_resync));
        pthread_mutex_unlock(&loop->lock);
    }
    return due;
}

occonfig_code occonfig_loop_dispatch(occonfig_loop *loop, occonfig_error **error)
{
    eventfd_t rings;

    OCC_REQUIRE(loop, error);
    if (!loop->reader)
        return occ_fail(error, OCCONFIG_EARGUMENT, "the loop was made with no reader");

    eventfd_read(loop->bell, &rings);
    occonfig_code code = take_turns(loop, error);
    if (code == OCCONFIG_ECANCELED) {
        occ_election_resign(loop);
        occ_events_flush(loop);
    }
    int64_t now = occ_clock_now(&loop->clock), due = code == OCCONFIG_OK ? next_due(loop) : now;
    occ_poller_alarm(&loop->poller,
                     due == OCC_NEVER ? OCC_NEVER : occ_deadline_in(due > now ? due - now : 0));
    return code;
}

occonfig_code occonfig_loop_run(occonfig_loop *loop, occonfig_error **error)
{
    for (;;) {
        occonfig_error *failure = NULL;
        occonfig_code code = occonfig_loop_dispatch(loop, &failure);

        if (code == OCCONFIG_ECANCELED && atomic_load(&loop->stopped)) {
            occonfig_error_free(failure);
            return OCCONFIG_OK;
        }
        if (code != OCCONFIG_OK)
            return occ_error_hand_over(error, code, failure);
        OCC_TRY(occ_scope_wait(NULL, loop->poller.fd, OCC_NEVER, error));
    }
}
