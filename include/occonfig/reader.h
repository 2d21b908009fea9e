/* Reading and writing a cluster's objects: a live one, an archive, or a fake, with the same calls
 * and the same errors. Any number of threads may use one reader at once.
 *
 * Objects are addressed as in a URL: by apiVersion ("config.openshift.io/v1", "v1"), resource
 * ("infrastructures", "configmaps") and name. A name of a namespaced resource is looked for in the
 * options' namespace, or else in the reader's. Release results with occonfig_object_unref().
 *
 * Every request can fail with:
 *
 *     OCCONFIG_EFORBIDDEN     the message names the user and the verb, and gives the missing rule
 *     OCCONFIG_EUNAUTHORIZED  the credentials were refused
 *     OCCONFIG_ENOTFOUND      the kind is served, but no object has that name
 *     OCCONFIG_ENOTSERVED     the cluster does not have that resource in that version
 *     OCCONFIG_ECONFIG, OCCONFIG_ECONNECT, OCCONFIG_ETLS, OCCONFIG_ETIMEOUT, OCCONFIG_ECANCELED,
 *     OCCONFIG_ELIMIT and OCCONFIG_ESERVER
 *
 * and every write with OCCONFIG_EINVALID, or OCCONFIG_EUNSUPPORTED if the reader is read-only.
 */
#ifndef OCCONFIG_READER_H
#define OCCONFIG_READER_H

#include <occonfig/log.h>
#include <occonfig/object.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_reader occonfig_reader;

#if OCCONFIG_ABI_LEVEL >= 2
typedef enum occonfig_patch_type {
    OCCONFIG_PATCH_MERGE = 0,     /* RFC 7386 */
    OCCONFIG_PATCH_JSON = 1,      /* RFC 6902: a list of operations */
    OCCONFIG_PATCH_STRATEGIC = 2, /* merges lists by key; only for Kubernetes' own kinds */
} occonfig_patch_type;

/* What a delete does with the objects that the deleted one owns. */
typedef enum occonfig_propagation {
    OCCONFIG_PROPAGATION_BACKGROUND = 0, /* deletes them afterwards */
    OCCONFIG_PROPAGATION_FOREGROUND = 1, /* deletes them first; the owner stays until then */
    OCCONFIG_PROPAGATION_ORPHAN = 2,     /* keeps them */
} occonfig_propagation;
#endif

/* A call ignores the members that do not apply to it. */
typedef struct occonfig_request_options {
    size_t size;
    const char *namespace_;     /* by default the reader's, but a list has all namespaces */
    const char *subresource;    /* "status" */
    const char *label_selector; /* "tier=web,env in (a,b)" */
    const char *field_selector; /* "metadata.name=cluster" */
    size_t page_size;           /* objects per request of a list; 500 by default */
    const char *field_manager;  /* who a write is recorded under; "occonfig" by default */
    bool force;                 /* an apply takes over fields that other managers own */
    bool dry_run;               /* a write is checked and answered, but not stored */
#if OCCONFIG_ABI_LEVEL >= 2
    const char *if_uid;              /* a delete fails unless the object has this uid */
    const char *if_resource_version; /* and this resourceVersion */
    occonfig_propagation propagation;
    occonfig_patch_type patch_type;
    bool strict; /* an unknown field in a write is OCCONFIG_EINVALID, and not only a warning */
#endif
} occonfig_request_options;

/* Lifetime and cancellation */

/* Releases a reader. No call may be using it, but its watches and the readers derived from it
 * keep working. */
OCCONFIG_API void occonfig_reader_close(occonfig_reader *reader);

/* Makes a reader that shares the connections of `reader` but can be canceled on its own: a cheap
 * way to limit one call or one task. If `timeout_ms` is positive, all that uses the new reader
 * fails with OCCONFIG_ETIMEOUT once that time has passed. The limits of `reader` hold too.
 * OCCONFIG_ELIMIT if readers are derived more than 7 deep. Close `*derived` as any other. */
OCCONFIG_API occonfig_code occonfig_reader_derive(occonfig_reader **derived,
                                                  occonfig_reader *reader, int64_t timeout_ms,
                                                  occonfig_error **error);

/* Makes present and future calls on this reader, on its watches and on readers derived from it
 * fail with OCCONFIG_ECANCELED. Safe in any thread and in a signal handler. */
OCCONFIG_API void occonfig_reader_cancel(occonfig_reader *reader);

/* Waits, unless the reader is canceled or its time runs out first. With 0, only checks that. */
OCCONFIG_API occonfig_code occonfig_reader_sleep(occonfig_reader *reader, int64_t duration_ms,
                                                 occonfig_error **error);

/* The namespace of the kubeconfig's context or of the pod, or else "default". It lives as long as
 * the reader. */
OCCONFIG_API const char *occonfig_reader_namespace(const occonfig_reader *reader);

#if OCCONFIG_ABI_LEVEL >= 2
/* The URL of the API server, with no credentials, or NULL if the reader has none. It lives as long
 * as the reader. */
OCCONFIG_API_SINCE(2) const char *occonfig_reader_server(const occonfig_reader *reader);

/* Has `callback`, which may be NULL, take the messages of `level` and all more important ones.
 * Call it before the reader is used. Watches and readers that are then made from this one log to
 * the same callback, so `data` must outlive them; to hear of one call alone, give a derived reader
 * a callback of its own. */
OCCONFIG_API_SINCE(2)
void occonfig_reader_set_log(occonfig_reader *reader, occonfig_log_level level,
                             occonfig_log_fn callback, void *data);
#endif

/* Reads */

/* Reads one object, in one request that needs only `get` on that name. */
OCCONFIG_API occonfig_code occonfig_reader_get(const occonfig_object **object,
                                               occonfig_reader *reader, const char *api_version,
                                               const char *resource, const char *name,
                                               const occonfig_request_options *options,
                                               occonfig_error **error);

/* Reads all pages of a resource into one list: see occonfig_object_item(). */
OCCONFIG_API occonfig_code occonfig_reader_list(const occonfig_object **list,
                                                occonfig_reader *reader, const char *api_version,
                                                const char *resource,
                                                const occonfig_request_options *options,
                                                occonfig_error **error);

/* Reads the JSON at a path that is no resource, such as "/version" or "/openapi/v3". The path is
 * sent as it is, query included, so it must be escaped already. */
OCCONFIG_API occonfig_code occonfig_reader_get_path(const occonfig_object **object,
                                                    occonfig_reader *reader, const char *path,
                                                    occonfig_error **error);

/* Where a cluster keeps the objects of a kind. */
typedef struct occonfig_resource {
    const occonfig_value *raw; /* {"apiVersion", "kind", "resource", "namespaced"} */
    const char *api_version;
    const char *kind;
    const char *resource;
    bool namespaced;
} occonfig_resource;

/* Finds a kind's resource: at once if it is built in, and otherwise by the cluster's discovery,
 * whose answers the reader remembers. OCCONFIG_ENOTSERVED, which is not remembered, if there is
 * none. Release `*resource` with occonfig_resource_free(). */
OCCONFIG_API occonfig_code occonfig_reader_resolve(const occonfig_resource **resource,
                                                   occonfig_reader *reader, const char *api_version,
                                                   const char *kind, occonfig_error **error);
OCCONFIG_API void occonfig_resource_free(const occonfig_resource *resource);

/* Writes. `*stored` is the object as the cluster now has it; `stored` may be NULL. A namespaced
 * object goes to its own namespace, or else to that of the options, or else to the reader's. */

/* OCCONFIG_EEXISTS if the name is taken. OCCONFIG_EARGUMENT if the options name a subresource,
 * which takes occonfig_reader_post(). */
OCCONFIG_API occonfig_code occonfig_reader_create(const occonfig_object **stored,
                                                  occonfig_reader *reader,
                                                  const occonfig_object *object,
                                                  const occonfig_request_options *options,
                                                  occonfig_error **error);

/* Replace an object, or only its status. OCCONFIG_ECONFLICT if its resourceVersion is stale. */
OCCONFIG_API occonfig_code occonfig_reader_update(const occonfig_object **stored,
                                                  occonfig_reader *reader,
                                                  const occonfig_object *object,
                                                  const occonfig_request_options *options,
                                                  occonfig_error **error);
OCCONFIG_API occonfig_code occonfig_reader_update_status(const occonfig_object **stored,
                                                         occonfig_reader *reader,
                                                         const occonfig_object *object,
                                                         const occonfig_request_options *options,
                                                         occonfig_error **error);

/* Server-side apply, which needs `patch`, and `create` too for a new object. OCCONFIG_ECONFLICT
 * if another manager owns one of the fields, unless the options say `force`. */
OCCONFIG_API occonfig_code occonfig_reader_apply(const occonfig_object **stored,
                                                 occonfig_reader *reader,
                                                 const occonfig_object *object,
                                                 const occonfig_request_options *options,
                                                 occonfig_error **error);

/* Applies a patch of the options' `patch_type`, by default a JSON merge patch. A JSON patch whose
 * `test` fails is OCCONFIG_EINVALID. */
OCCONFIG_API occonfig_code occonfig_reader_patch(const occonfig_object **stored,
                                                 occonfig_reader *reader, const char *api_version,
                                                 const char *resource, const char *name,
                                                 const occonfig_object *patch,
                                                 const occonfig_request_options *options,
                                                 occonfig_error **error);

#if OCCONFIG_ABI_LEVEL >= 2
/* Sends `body` to a subresource of the named object, which needs `create` on that subresource: an
 * Eviction to a pod's "eviction", or a TokenRequest to a service account's "token". `answer` may be
 * NULL. OCCONFIG_EBLOCKED, with the HTTP status 429 and no retry, if a disruption budget forbids an
 * eviction for now. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_reader_post(const occonfig_object **answer, occonfig_reader *reader,
                                   const char *api_version, const char *resource, const char *name,
                                   const char *subresource, const occonfig_object *body,
                                   const occonfig_request_options *options, occonfig_error **error);
#endif

/* Deletes an object, and by default in the background what it owns. OCCONFIG_ECONFLICT if the
 * options' `if_uid` or `if_resource_version` is not the object's. */
OCCONFIG_API occonfig_code occonfig_reader_delete(occonfig_reader *reader, const char *api_version,
                                                  const char *resource, const char *name,
                                                  const occonfig_request_options *options,
                                                  occonfig_error **error);

/* Stores an edit of `current`, which is borrowed, in `*changed`, which the library releases; or
 * leaves that NULL to write nothing. A failure ends occonfig_reader_modify() with the same code. */
typedef occonfig_code (*occonfig_modify_fn)(const occonfig_object **changed,
                                            const occonfig_object *current, void *data,
                                            occonfig_error **error);

/* Reads an object, has `modify` edit it and updates it, or the subresource that the options name.
 * Starts over when someone else wrote in between, so `modify` may run many times before an
 * OCCONFIG_ECONFLICT. An edit that changes nothing is not written. Needs `get` and `update`. */
OCCONFIG_API occonfig_code occonfig_reader_modify(const occonfig_object **stored,
                                                  occonfig_reader *reader, const char *api_version,
                                                  const char *resource, const char *name,
                                                  occonfig_modify_fn modify, void *data,
                                                  const occonfig_request_options *options,
                                                  occonfig_error **error);

OCCONFIG_END_DECLS

#endif
