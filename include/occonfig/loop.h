/* One loop for many watches: changes become keys, and each key gets one call of `reconcile`.
 *
 * A loop has no thread. It advances, and calls back, inside occonfig_loop_dispatch() and
 * occonfig_loop_run(). One thread at a time may use a loop, except where a call says otherwise.
 * Nothing is reconciled until every cache is filled and, with an election, the loop leads.
 * A failure that it recovers from, such as a failed reconcile, goes to its reader's log.
 */
#ifndef OCCONFIG_LOOP_H
#define OCCONFIG_LOOP_H

#include <occonfig/feature.h>
#include <occonfig/rbac.h>
#include <occonfig/tls.h>
#include <occonfig/watch.h>

#if OCCONFIG_ABI_LEVEL >= 2

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_loop occonfig_loop;

/* One call of `reconcile`. All of it is borrowed for the call. */
typedef struct occonfig_work {
    occonfig_loop *loop;
    /* For the call's requests. It is canceled when the loop is stopped, and runs out of time when
     * the leader's term does. */
    occonfig_reader *reader;
    const char *key;
    const char *namespace_, *name; /* the key, split at its first slash; else NULL and the key */
    size_t failures;               /* of this key, in a row */
    int64_t now;                   /* the loop's clock, in Unix seconds */
} occonfig_work;

/* Makes the cluster what it should be for one key. After a failure the key comes again, with a
 * pause that doubles. `data` is that of the loop's options, and `error` is never NULL. */
typedef occonfig_code (*occonfig_reconcile_fn)(const occonfig_work *work, void *data,
                                               occonfig_error **error);

/* The time in Unix milliseconds. It must never go back. */
typedef int64_t (*occonfig_clock_fn)(void *data);

typedef struct occonfig_loop_options {
    size_t size;
    const char *name; /* the source of its events; "occonfig" by default */
    occonfig_reconcile_fn reconcile;
    void *data;                 /* for every callback of the loop */
    const occonfig_need *needs; /* the program's own, for occonfig_loop_needs() */
    size_t need_count;
    int64_t resync_ms;        /* between rounds of every key; 10 h by default, negative for never */
    int64_t first_backoff_ms; /* the pause after a key's first failure; 5 ms by default */
    int64_t max_backoff_ms;   /* 1,000 s by default */
    occonfig_clock_fn clock;  /* for tests, which move it and then dispatch */
} occonfig_loop_options;

/* Makes a loop, which sends nothing until it is dispatched. With a NULL `reader` it is only good
 * for occonfig_loop_needs(). Release `*loop` with occonfig_loop_free(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_loop_new(occonfig_loop **loop, occonfig_reader *reader,
                                const occonfig_loop_options *options, occonfig_error **error);

/* Releases a loop and its watches. If it has not yet, it first gives up its Lease and sends the
 * events that wait, in at most 5 s each. No call may be using it. */
OCCONFIG_API_SINCE(2) void occonfig_loop_free(occonfig_loop *loop);

/* Watches */

/* Calls occonfig_loop_enqueue() for each key that a change bears on. `before` is NULL for an object
 * that was added or was there at the start, `after` for a deleted one, and in a resync they are
 * the same. A failure is logged. OCCONFIG_ENOMEM fails the dispatch, and the next starts over. */
typedef occonfig_code (*occonfig_loop_map_fn)(occonfig_loop *loop, const occonfig_object *before,
                                              const occonfig_object *after, void *data,
                                              occonfig_error **error);

/* An object's key is "NAMESPACE/NAME" or "NAME", unless `key`, `owner_kind` or `map` is set. */
typedef struct occonfig_loop_watch_options {
    size_t size;
    const char *namespace_;
    const char *label_selector; /* these two only when no name is given */
    const char *field_selector;
    const char *key;        /* of every change, and of the start even if there is no object */
    const char *owner_kind; /* the key is that of the controlling owner, if it is of this kind */
    occonfig_loop_map_fn map;
    int64_t poll_interval_ms; /* between reads when the user may not watch; 30 s by default */
    int64_t fill_timeout_ms;  /* to fill the cache; 2 minutes by default, negative for no limit */
    bool optional;            /* while the kind is not served, the cache counts as filled */
} occonfig_loop_watch_options;

/* Adds a watch of the object with that name, or with NULL of all, as occonfig_watch_open() would
 * but without waiting. Until its time is up every failure is tried again, so a kind that is not
 * served yet is waited for; a `resource` that is no lower-case plural is OCCONFIG_EARGUMENT.
 * `watch` may be NULL. `*watch` belongs to the loop: read its cache, in any thread, but do not
 * advance or close it. Not to be called from `map`. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_loop_watch(occonfig_watch **watch, occonfig_loop *loop,
                                  const char *api_version, const char *resource, const char *name,
                                  const occonfig_loop_watch_options *options,
                                  occonfig_error **error);

/* Given the settings when they are first known, with `before` NULL, and after each change. Both
 * are borrowed for the call. Return true to go on, or false to stop the loop. */
typedef bool (*occonfig_feature_gates_fn)(const occonfig_features *before,
                                          const occonfig_features *after, void *data);
typedef bool (*occonfig_tls_fn)(const occonfig_tls *before, const occonfig_tls *after, void *data);

/* Follow the feature gates of `version`, which is as for occonfig_feature_gates_read(), and the TLS
 * profile, whether the loop leads or not. The loop is not filled until they are known, which may
 * take 2 minutes. With a NULL callback a change stops the loop, so that the program is restarted.
 * OCCONFIG_EEXISTS if the loop follows them already. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_loop_watch_feature_gates(occonfig_loop *loop, const char *version,
                                                occonfig_feature_gates_fn changed,
                                                occonfig_error **error);
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_loop_watch_tls(occonfig_loop *loop, const occonfig_tls_options *options,
                                      occonfig_tls_fn changed, occonfig_error **error);

/* Has a key reconciled after `delay_ms`, or with 0 at once. A key waits only once, for the earliest
 * of its times; if it is being reconciled, it comes again. Any thread may call this. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_loop_enqueue(occonfig_loop *loop, const char *key, int64_t delay_ms,
                                    occonfig_error **error);

/* Advancing */

/* A descriptor, the same for the loop's whole life, that is readable while there is work for
 * occonfig_loop_dispatch(). Poll it, level-triggered; do not read or close it. */
OCCONFIG_API_SINCE(2) int occonfig_loop_fd(const occonfig_loop *loop);

/* Does the work that is due. It never waits for a watch, but does for the requests of `reconcile`,
 * the election and events. It fails with:
 *
 *     OCCONFIG_ECANCELED  the loop is stopped and has given up its Lease, or its reader is canceled
 *     OCCONFIG_ECONFLICT  the loop led and leads no more
 *     OCCONFIG_ETIMEOUT   a cache was not filled in time, and the message says why
 *
 * After the last two, and after OCCONFIG_ENOMEM, it may be called again to go on trying. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_loop_dispatch(occonfig_loop *loop, occonfig_error **error);

/* Waits and dispatches until that fails, or until the loop is stopped, which is a success. */
OCCONFIG_API_SINCE(2) occonfig_code occonfig_loop_run(occonfig_loop *loop, occonfig_error **error);

/* Stops the loop for good, and cancels its requests. Safe in any thread and in a signal handler. */
OCCONFIG_API_SINCE(2) void occonfig_loop_stop(occonfig_loop *loop);

/* Probes, for any thread */

/* Whether every cache has been filled: the answer to a readiness probe. */
OCCONFIG_API_SINCE(2) bool occonfig_loop_is_filled(const occonfig_loop *loop);

/* Succeeds while the loop is healthy. Otherwise fails with what a watch or the election is
 * retrying, with OCCONFIG_ETIMEOUT if a reconcile has outlasted the leader's term, or with
 * OCCONFIG_ECANCELED once it is stopped. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_loop_check(occonfig_loop *loop, occonfig_error **error);

/* Rights */

/* The needs of the options, the watches and the election, for occonfig_rbac_preflight() and
 * occonfig_rbac_roles(). The `*count` needs are borrowed until more is added to the loop. */
OCCONFIG_API_SINCE(2)
const occonfig_need *occonfig_loop_needs(size_t *count, const occonfig_loop *loop);

OCCONFIG_END_DECLS

#endif

#endif
