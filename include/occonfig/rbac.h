/* The rights that a program needs, declared once: checked against a cluster, turned into the least
 * role, or decided offline from roles and bindings. */
#ifndef OCCONFIG_RBAC_H
#define OCCONFIG_RBAC_H

#include <occonfig/parse.h>
#include <occonfig/reader.h>

OCCONFIG_BEGIN_DECLS

/* One need, as plain data that never grows, so a program keeps an array of them:
 *
 *     {.verbs = "get,watch", .resource = "infrastructures", .name = "cluster"}
 *
 * A create has no name when it is authorized, so `name` does not apply to that verb, except on a
 * subresource. Every call fails with OCCONFIG_EARGUMENT for a need that is malformed, or that has
 * no `group` though its resource is not built in. */
typedef struct occonfig_need {
    const char *verbs;       /* separated by commas */
    const char *resource;    /* the plural; or a path that is no resource, such as "/metrics" */
    const char *name;        /* NULL for every object */
    const char *subresource; /* "status"; NULL for the object itself */
    const char *group;       /* NULL for config.openshift.io, "" for the core group */
    const char *namespace_;  /* NULL for the whole cluster */
} occonfig_need;

/* Preflight */

typedef struct occonfig_rights {
    size_t len;
    const occonfig_need *const *items; /* each with one verb, and with its group spelled out */
} occonfig_rights;

typedef struct occonfig_access {
    /* {"allowed", "missing": [{"verb", "group", "resource", "subresource", "name", "namespace"}]},
     * and "message" if any is missing. A policy's review adds "missingRoles": [{"kind", "name",
     * "bindingKind", "bindingName"}], the roles that the user is bound to and the policy lacks. */
    const occonfig_value *raw;
    bool allowed;
    const occonfig_rights *missing;
    const char *message; /* the user, each missing right and the rules that grant them, or NULL */
} occonfig_access;

/* Asks the cluster about every need, by access reviews, which any user may make. A missing right
 * is not a failure: read `allowed`. An archive allows get, list and watch, and nothing else.
 * Release `*access` with occonfig_access_free(). */
OCCONFIG_API occonfig_code occonfig_rbac_review(const occonfig_access **access,
                                                occonfig_reader *reader, const occonfig_need *needs,
                                                size_t count, occonfig_error **error);
OCCONFIG_API void occonfig_access_free(const occonfig_access *access);

/* Likewise, but fails with OCCONFIG_EFORBIDDEN and the review's message if any right is missing. */
OCCONFIG_API occonfig_code occonfig_rbac_preflight(occonfig_reader *reader,
                                                   const occonfig_need *needs, size_t count,
                                                   occonfig_error **error);

/* Roles */

typedef struct occonfig_role_options {
    size_t size;
    /* The subjects to bind; with none, there are no bindings. */
    const char *service_account; /* "NAMESPACE/NAME" */
    const char *user;

    /* Of roles and bindings; by default "NAMESPACE-NAME", the user, or "occonfig". A default
     * that a cluster's own roles use, such as "admin" or "system:node", is OCCONFIG_EARGUMENT. */
    const char *name;
} occonfig_role_options;

/* A `List` of the least ClusterRole that grants the needs and its binding, then a Role and a
 * binding for each namespace that they name. Release `*list` with occonfig_object_unref(). */
OCCONFIG_API occonfig_code occonfig_rbac_roles(const occonfig_object **list,
                                               const occonfig_need *needs, size_t count,
                                               const occonfig_role_options *options,
                                               occonfig_error **error);

/* Offline evaluation */

/* Roles and bindings, with aggregated roles resolved. It never changes, so any thread may use it.
 */
typedef struct occonfig_policy occonfig_policy;

/* Makes a policy of the roles and bindings among the objects and in their lists. One with no
 * namespace is in "default", and of two with one name the later counts. OCCONFIG_ETYPE if one has
 * a field of the wrong type. Release `*policy` with occonfig_policy_free(). */
OCCONFIG_API occonfig_code occonfig_policy_new(const occonfig_policy **policy,
                                               const occonfig_objects *objects,
                                               occonfig_error **error);

/* Likewise for all that a reader lists. An archive needs rbac.authorization.k8s.io in its groups.
 */
OCCONFIG_API occonfig_code occonfig_policy_read(const occonfig_policy **policy,
                                                occonfig_reader *reader, occonfig_error **error);
OCCONFIG_API void occonfig_policy_free(const occonfig_policy *policy);

/* Decides as a server's RBAC would, for a user such as "system:serviceaccount:NAMESPACE:NAME". The
 * user is in `groups`, which may be NULL, and in those that authentication adds: a service
 * account's, and system:authenticated. Release `*access` with occonfig_access_free(). */
OCCONFIG_API occonfig_code occonfig_policy_review(const occonfig_access **access,
                                                  const occonfig_policy *policy, const char *user,
                                                  const occonfig_strings *groups,
                                                  const occonfig_need *needs, size_t count,
                                                  occonfig_error **error);

OCCONFIG_END_DECLS

#endif
