/* A cluster in memory, for tests. Its readers validate, default, version, watch and authorize as
 * a server does. Any number of threads may use it at once.
 *
 * It serves the kinds of its schema, Kubernetes' common kinds, and those of any object or CRD that
 * it is given. Custom kinds are validated by their schema or CRD, and Kubernetes' own by their
 * types and main rules. It tracks managed fields, and applies and patches as a server does. It runs
 * no controller, so nothing is collected as garbage; and until it is served over HTTP, namespaces
 * need not exist and pods have no grace period.
 *
 * A `user` is a name such as "system:serviceaccount:NAMESPACE:NAME", or NULL for the
 * administrator, who may do anything.
 */
#ifndef OCCONFIG_FAKE_H
#define OCCONFIG_FAKE_H

#include <occonfig/rbac.h>
#include <occonfig/schema.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_fake occonfig_fake;

typedef struct occonfig_fake_options {
    size_t size;
    const occonfig_schema *schema; /* the newest release's by default */
    bool unchecked_seeds;          /* store seeds as they are: masked, partial or invalid */
    int64_t now;                   /* a fixed time for timestamps, in Unix seconds */
#if OCCONFIG_ABI_LEVEL >= 2
    bool admission; /* refuse the requests that OpenShift's admission plugins refuse */
#endif
} occonfig_fake_options;

/* Makes an empty cluster. Release `*fake` with occonfig_fake_free(); its readers keep working. */
OCCONFIG_API occonfig_code occonfig_fake_new(occonfig_fake **fake,
                                             const occonfig_fake_options *options,
                                             occonfig_error **error);
OCCONFIG_API void occonfig_fake_free(occonfig_fake *fake);

typedef struct occonfig_fake_open_options {
    size_t size;
    const occonfig_strings *groups; /* besides those that authentication adds */
    const char *namespace_;         /* the reader's; by default a service account's own */
} occonfig_fake_open_options;

/* Makes a reader with the rights that the fake's roles and bindings give `user`. Release
 * `*reader` with occonfig_reader_close(). */
OCCONFIG_API occonfig_code occonfig_fake_open(occonfig_reader **reader, occonfig_fake *fake,
                                              const char *user,
                                              const occonfig_fake_open_options *options,
                                              occonfig_error **error);

/* Arranging. These change the cluster at any time: watches see it, and the log does not. */

/* Creates or replaces an object, status included, or each item of a list in turn; for a struct,
 * pass the `object` of what occonfig_build_T() made. No rule about changes applies.
 * OCCONFIG_EINVALID if a server would not hold it, OCCONFIG_ENOTSERVED if the schema lacks its
 * config.openshift.io kind. */
OCCONFIG_API occonfig_code occonfig_fake_put(occonfig_fake *fake, const occonfig_object *object,
                                             occonfig_error **error);

/* Likewise for the objects of every group that occonfig_archive_open() finds at `path`, but one
 * file that cannot be read fails the call. */
OCCONFIG_API occonfig_code occonfig_fake_load(occonfig_fake *fake, const char *path,
                                              occonfig_error **error);

/* Gives a user these rights, in place of those from an earlier call. */
OCCONFIG_API occonfig_code occonfig_fake_grant(occonfig_fake *fake, const char *user,
                                               const occonfig_need *needs, size_t count,
                                               occonfig_error **error);

/* Faults */

/* Which requests are to fail. Text that is NULL matches any. */
typedef struct occonfig_inject_options {
    size_t size;
    const char *verb, *resource, *subresource, *name;
    size_t skip;         /* how many to let through first */
    size_t times;        /* once by default; SIZE_MAX for ever */
    const char *message; /* the cause that the error gives */
#if OCCONFIG_ABI_LEVEL >= 2
    const char *user;       /* who asks; the administrator is "system:admin" */
    const char *user_group; /* a group that this user is in */
    const char *group;      /* the resource's API group; "" for the core group */
    const char *namespace_; /* "" for a request that has none */
#endif
} occonfig_inject_options;

/* Makes requests that RBAC allows fail with `code`, which may be any but OCCONFIG_OK. Of several
 * faults that match a request, the earliest applies. */
OCCONFIG_API occonfig_code occonfig_fake_inject(occonfig_fake *fake, occonfig_code code,
                                                const occonfig_inject_options *options,
                                                occonfig_error **error);

/* Ends every watch and forgets all history, as a server's restart does. */
OCCONFIG_API void occonfig_fake_restart(occonfig_fake *fake);

/* The log */

/* One request. Text that does not apply is NULL. */
typedef struct occonfig_call {
    const char *user, *verb, *group, *resource, *subresource, *name, *namespace_;
    occonfig_code code;
} occonfig_call;

typedef struct occonfig_calls {
    /* [{"user", "verb", "group", "resource", "subresource", "name", "namespace", "code"}], with
     * the code by its name. */
    const occonfig_value *raw;
    size_t len;
    const occonfig_call *const *items;
} occonfig_calls;

/* The requests so far, oldest first, without discovery. Release with occonfig_calls_free(). */
OCCONFIG_API occonfig_code occonfig_fake_calls(const occonfig_calls **calls, occonfig_fake *fake,
                                               occonfig_error **error);
OCCONFIG_API void occonfig_calls_free(const occonfig_calls *calls);

/* occonfig_rbac_roles() for the requests in the log that `user` made and RBAC allowed. */
OCCONFIG_API occonfig_code occonfig_fake_used_roles(const occonfig_object **list,
                                                    occonfig_fake *fake, const char *user,
                                                    const occonfig_role_options *options,
                                                    occonfig_error **error);

/* Empties the log, which otherwise only grows, and drops the faults that are left. */
OCCONFIG_API void occonfig_fake_reset(occonfig_fake *fake);

OCCONFIG_END_DECLS

#endif
