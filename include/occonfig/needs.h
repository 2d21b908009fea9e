/* The rights that the library's calls need, as entries for an array of occonfig_need:
 *
 *     static const occonfig_need needs[] = {
 *         OCCONFIG_NEEDS_OPERATOR_REPORT("shop"),
 *         OCCONFIG_NEEDS_EVENTS("default"),
 *         {.verbs = "patch", .resource = "nodes", .group = ""},
 *     };
 *
 * A NULL namespace is every namespace. A loop adds the needs of its watches and its election: see
 * occonfig_loop_needs().
 */
#ifndef OCCONFIG_NEEDS_H
#define OCCONFIG_NEEDS_H

#include <occonfig/rbac.h>

/* clang-format off */

/* For occonfig_operator_report() on the ClusterOperator with that name. */
#define OCCONFIG_NEEDS_OPERATOR_REPORT(name)                    \
    {"get,create", "clusteroperators", name, NULL, NULL, NULL}, \
    {"update", "clusteroperators", name, "status", NULL, NULL}

/* For events about the objects of a namespace. Those about objects with none go to "default". */
#define OCCONFIG_NEEDS_EVENTS(namespace_) {"create,patch", "events", NULL, NULL, "", namespace_}

/* For occonfig_pod_evict(), and to ask for a service account's token. */
#define OCCONFIG_NEEDS_EVICTION(namespace_) {"create", "pods", NULL, "eviction", "", namespace_}
#define OCCONFIG_NEEDS_TOKEN(namespace_, name) \
    {"create", "serviceaccounts", name, "token", "", namespace_}

/* For the calls of <occonfig/reference.h>. `verbs` is "get", or to follow at once "get,watch". The
 * first two are for what OpenShift makes for clients. */
#define OCCONFIG_NEEDS_TRUSTED_CA(verbs) \
    OCCONFIG_NEEDS_CONFIG_MAP(verbs, "openshift-config-managed", "trusted-ca-bundle")
#define OCCONFIG_NEEDS_CLOUD_CONFIG(verbs) \
    OCCONFIG_NEEDS_CONFIG_MAP(verbs, "openshift-config-managed", "kube-cloud-config")
#define OCCONFIG_NEEDS_CONFIG_MAP(verbs, namespace_, name) \
    {verbs, "configmaps", name, NULL, "", namespace_}
#define OCCONFIG_NEEDS_SECRET(verbs, namespace_, name) {verbs, "secrets", name, NULL, "", namespace_}

/* For occonfig_feature_gates_read(). */
#define OCCONFIG_NEEDS_FEATURE_GATES()                    \
    {"get", "featuregates", "cluster", NULL, NULL, NULL}, \
    {"get", "clusterversions", "version", NULL, NULL, NULL}

/* For occonfig_mirrors_read(). */
#define OCCONFIG_NEEDS_MIRRORS()                                                       \
    {"list", "imagedigestmirrorsets", NULL, NULL, NULL, NULL},                         \
    {"list", "imagetagmirrorsets", NULL, NULL, NULL, NULL},                            \
    {"list", "imagecontentsourcepolicies", NULL, NULL, "operator.openshift.io", NULL}, \
    {"get", "images", "cluster", NULL, NULL, NULL},                                    \
    {"get", "clusterversions", "version", NULL, NULL, NULL}

/* clang-format on */

#endif
