/* The inside of a loop, and the parts that take turns in it. */
#ifndef OCC_CONTROLLER_LOOP_H
#define OCC_CONTROLLER_LOOP_H

#include <pthread.h>

#include <occonfig/loop.h>

#include "controller/clock.h"
#include "controller/queue.h"
#include "helper/cursor.h"
#include "reader/base/backend.h"
#include "reader/base/group.h"
#include "reader/base/poller.h"

enum {
    OCC_FILL_TIMEOUT_MS = 2 * 60 * 1000,
    OCC_PARTING_TIMEOUT_MS = 5000, /* for each thing that a stopped loop still sends */
};

/* A watch, and what the loop does with its changes. */
typedef struct occ_source occ_source;

struct occonfig_loop {
    occonfig_loop_options options; /* with the defaults filled in */
    occ_clock clock;
    occ_arena arena;  /* text that lives as long as the loop */
    occ_buffer needs; /* of occonfig_need */

    occonfig_reader *given;  /* still works after a stop, to release the Lease */
    occonfig_reader *reader; /* derived from it, and canceled by a stop */
    occ_watch_group *group;
    occ_poller poller;
    int bell; /* an eventfd that other threads ring */

    atomic_bool stopped, filled;
    pthread_mutex_t lock; /* guards the queue, the list of sources, and the election's fault */
    occ_queue queue;

    occ_source *sources;
    bool unsettled; /* a source may be waiting to be filled, or to have its objects mapped */
    bool starved;   /* a change was not mapped for lack of memory */
    size_t unfilled;
    int64_t fill_deadline, next_resync;

    occ_buffer follows; /* see follow.c */
    struct occ_settings *settings;
    struct occ_election *election;
    struct occ_events *events;
};

/* loop.c */

/* Makes the loop's descriptor readable. Safe in a signal handler. */
void occ_loop_ring(occonfig_loop *loop);

/* Adds a copy of a need. */
occonfig_code occ_loop_need(occonfig_loop *loop, occonfig_need need, occonfig_error **error);

/* Replaces `*text`, which may be NULL, with a copy in the arena. False if out of memory. */
static inline bool occ_keep_text(const char **text, occ_arena *arena)
{
    return !*text || (*text = occ_strdup(arena, *text));
}

/* address.c */

/* OCCONFIG_EARGUMENT for a resource that no cluster could serve, such as a kind's name. */
occonfig_code occ_check_address(const char *api_version, const char *resource,
                                occonfig_error **error);

/* source.c */

/* For a source that the loop keeps for itself, `tell` is called in place of any mapping, leader or
 * not: when the cache is filled, and after each change. */
typedef occonfig_code occ_tell_fn(occonfig_loop *loop, occonfig_watch *watch,
                                  occonfig_error **error);

typedef struct occ_source_spec {
    const char *api_version, *resource, *name;
    occonfig_loop_watch_options options;
    occ_tell_fn *tell;
    bool in_background; /* the loop neither waits for it nor lists its needs */
} occ_source_spec;

occonfig_code occ_source_add(occonfig_watch **watch, occonfig_loop *loop,
                             const occ_source_spec *spec, occonfig_error **error);
void occ_source_remove(occonfig_loop *loop, const occonfig_watch *watch);
void occ_sources_free(occonfig_loop *loop);

/* Takes in what has changed, and counts the caches that are `unfilled`. */
occonfig_code occ_sources_advance(occonfig_loop *loop, occonfig_error **error);

/* Maps the objects of the sources that are new, or of all if a resync is due. */
occonfig_code occ_sources_announce(occonfig_loop *loop, occonfig_error **error);

/* Stops mapping until the next announcement, which then covers every object. */
void occ_sources_mute(occonfig_loop *loop);
occonfig_code occ_sources_check(occonfig_loop *loop, occonfig_error **error);

/* follow.c */

/* Reads a ConfigMap or a Secret, and has the key of `work` come again when it changes. */
occonfig_code occ_follow_get(const occonfig_object **object, const occonfig_work *work,
                             occonfig_reader *reader, const char *resource, const char *namespace_,
                             const char *name, occonfig_error **error);

/* After a reconcile: if it succeeded, forgets what the key followed and did not read this time. */
void occ_follows_sweep(occonfig_loop *loop, const char *key, bool succeeded);
void occ_follows_free(occonfig_loop *loop);

/* settings.c */

/* Reports the gates and the TLS profile if they have changed. */
occonfig_code occ_settings_advance(occonfig_loop *loop, occonfig_error **error);

/* When the wait for them ends; OCC_NEVER once they are known, and until the caches are filled. */
int64_t occ_settings_due(const occonfig_loop *loop);
void occ_settings_free(occonfig_loop *loop);

/* election.c. Without an election these do nothing, and their times are OCC_NEVER. */

/* Tries for the Lease or renews it, if that is due. OCCONFIG_ECONFLICT when a term ends. */
occonfig_code occ_election_advance(occonfig_loop *loop, occonfig_error **error);
int64_t occ_election_due(const occonfig_loop *loop);
int64_t occ_election_term_end(const occonfig_loop *loop);
occonfig_code occ_election_check(occonfig_loop *loop, occonfig_error **error);
void occ_election_resign(occonfig_loop *loop);
void occ_election_free(occonfig_loop *loop);

/* events.c */

occonfig_code occ_events_open(occonfig_loop *loop, occonfig_error **error);

/* Sends the events that wait, until the election is due. */
void occ_events_advance(occonfig_loop *loop);
int64_t occ_events_due(occonfig_loop *loop);

/* A last try for each, once the loop has stopped. */
void occ_events_flush(occonfig_loop *loop);
void occ_events_free(occonfig_loop *loop);

#endif
