/* A cached copy of one object, or of all of a resource, that stays current.
 *
 * A watch has no thread. It advances inside occonfig_watch_dispatch(), occonfig_watch_next() and
 * occonfig_watch_run(), which one thread at a time may call; any thread may use the other calls.
 * It recovers from outages by itself and then reports what changed meanwhile, so those three fail
 * only when its reader is canceled or out of time, or memory runs out. The last is not fatal.
 *
 * A child of fork() may read a watch's cache and close it, which leaves the parent's watch as it
 * is. Advancing or checking it there is OCCONFIG_EUNSUPPORTED.
 */
#ifndef OCCONFIG_WATCH_H
#define OCCONFIG_WATCH_H

#include <occonfig/reader.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_watch occonfig_watch;

typedef struct occonfig_watch_options {
    size_t size;
    const char *namespace_;     /* by default the reader's for a name, and otherwise all */
    const char *label_selector; /* these two only when no name is given */
    const char *field_selector;
    int64_t poll_interval_ms; /* between reads when the user may not watch; 30 s by default */
    int64_t silence_ms;       /* after which a connection counts as dead; 90 s by default */
#if OCCONFIG_ABI_LEVEL >= 2
    int64_t fill_timeout_ms; /* for occonfig_watch_open() to fill the cache; none by default */
#endif
} occonfig_watch_options;

/* One change. `before` is NULL for an object that was added and `after` for a deleted one; both
 * are borrowed for the call. Return true to go on, or false to end the dispatch or the run. */
typedef bool (*occonfig_watch_fn)(const occonfig_object *before, const occonfig_object *after,
                                  void *data);

/* Starts to follow the object with that name, which need not exist yet, or with NULL all objects.
 * Returns once the cache is filled, or fails as a get or a list would. The objects found are the
 * first changes reported.
 *
 * A name needs `get` or `list` on that name, and NULL needs `list`. With `watch` as well, changes
 * come at once; without it they are polled for. Release `*watch` with occonfig_watch_close(). */
OCCONFIG_API occonfig_code occonfig_watch_open(occonfig_watch **watch, occonfig_reader *reader,
                                               const char *api_version, const char *resource,
                                               const char *name,
                                               const occonfig_watch_options *options,
                                               occonfig_error **error);

/* Releases a watch. No call may be using it. */
OCCONFIG_API void occonfig_watch_close(occonfig_watch *watch);

/* Advancing */

/* A descriptor, the same for the watch's whole life, that is readable while there is work for
 * occonfig_watch_dispatch(). Poll it, level-triggered; do not read or close it. */
OCCONFIG_API int occonfig_watch_fd(const occonfig_watch *watch);

/* Does the work that is ready, without waiting for the server. `callback` may be NULL. */
OCCONFIG_API occonfig_code occonfig_watch_dispatch(occonfig_watch *watch,
                                                   occonfig_watch_fn callback, void *data,
                                                   occonfig_error **error);

/* Waits and dispatches until `callback` returns false. With NULL, only keeps the cache current. */
OCCONFIG_API occonfig_code occonfig_watch_run(occonfig_watch *watch, occonfig_watch_fn callback,
                                              void *data, occonfig_error **error);

/* Waits for one change, for ever if `timeout_ms` is negative. If none comes in time, succeeds
 * with both results NULL. The caller releases both with occonfig_object_unref(). */
OCCONFIG_API occonfig_code occonfig_watch_next(const occonfig_object **before,
                                               const occonfig_object **after, occonfig_watch *watch,
                                               int64_t timeout_ms, occonfig_error **error);

/* Succeeds while the cache is current, and otherwise fails with what the watch is retrying. */
OCCONFIG_API occonfig_code occonfig_watch_check(occonfig_watch *watch, occonfig_error **error);

/* Whether the watch polls, because the user may not watch or the reader cannot. */
OCCONFIG_API bool occonfig_watch_is_polling(const occonfig_watch *watch);

/* The cache */

/* For a watch by name: brings the caller's reference `*held`, NULL at first, up to date, and
 * returns whether that changed it. It is NULL while the object does not exist. When nothing has
 * changed this is a single atomic load, so call it before every use. */
OCCONFIG_API bool occonfig_watch_refresh(const occonfig_object **held, occonfig_watch *watch);

/* A reference to one cached object, or OCCONFIG_ENOTFOUND. `namespace_` may be NULL unless the
 * watch spans namespaces. Release `*object` with occonfig_object_unref(). */
OCCONFIG_API occonfig_code occonfig_watch_get(const occonfig_object **object, occonfig_watch *watch,
                                              const char *namespace_, const char *name,
                                              occonfig_error **error);

/* A copy of the cache as a `List`, by namespace and name, for occonfig_object_unref(). */
OCCONFIG_API occonfig_code occonfig_watch_list(const occonfig_object **list, occonfig_watch *watch,
                                               occonfig_error **error);

OCCONFIG_END_DECLS

#endif
