/* A cluster's version and health, from its ClusterVersion and its list of ClusterOperators. */
#ifndef OCCONFIG_STATUS_H
#define OCCONFIG_STATUS_H

#include <occonfig/reader.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_problem {
    /* Of the ClusterVersion: "Failing", "UpdateRefused", "Invalid", "FailingUnknown",
     * "UpdatePending" or "NotUpgradeable". Of an operator: "Unavailable", "Degraded",
     * "NotUpgradeable", "Progressing" or "Behind". Later releases may add more. */
    const char *state;
    const char *name;                     /* of the operator; NULL for the ClusterVersion */
    const char *reason, *message, *since; /* of the condition that says so; any may be NULL */
} occonfig_problem;

typedef struct occonfig_problems {
    size_t len;
    const occonfig_problem *const *items;
} occonfig_problems;

/* A string is NULL where the objects do not tell. */
typedef struct occonfig_status {
    /* {"version", "desired", "updating", "progress", "installed", "channel", "operators": {"total",
     * "unavailable", "degraded", "notUpgradeable", "progressing", "behind"}, "healthy", "problems":
     * [{"state", "name", "reason", "message", "since"}], "missing"} */
    const occonfig_value *raw;
    const char *version;   /* the newest that was completed */
    const char *desired;   /* that the cluster is heading to, or has reached */
    bool updating;         /* an update is under way, or with no `version` the installation */
    const char *progress;  /* in the version operator's words */
    const char *installed; /* the version that the cluster began with, as far as history goes */
    const char *channel;

    /* The version is not Failing or Invalid and has refused no update, and no operator is
     * unavailable or degraded. */
    bool healthy;

    size_t total;                            /* operators; the lists have their names, sorted */
    const occonfig_strings *unavailable;     /* Available is not True */
    const occonfig_strings *degraded;        /* Degraded is True, or if available, is not False */
    const occonfig_strings *not_upgradeable; /* Upgradeable is False */
    const occonfig_strings *behind;          /* not at the desired version */

    const occonfig_problems *problems; /* worst first */
    const occonfig_strings *missing;   /* "ClusterVersion" and "ClusterOperators", if not there */
#if OCCONFIG_ABI_LEVEL >= 2
    const occonfig_strings *progressing; /* operators whose Progressing is True */
#endif
} occonfig_status;

/* Either object may be NULL. Release `*status` with occonfig_status_free(). */
OCCONFIG_API occonfig_code occonfig_status_of(const occonfig_status **status,
                                              const occonfig_object *cluster_version,
                                              const occonfig_object *operators,
                                              occonfig_error **error);

/* The same from a reader; OCCONFIG_ENOTFOUND only if both halves are missing. Needs `get` on
 * clusterversions/version and `list` on clusteroperators. */
OCCONFIG_API occonfig_code occonfig_status_read(const occonfig_status **status,
                                                occonfig_reader *reader, occonfig_error **error);
OCCONFIG_API void occonfig_status_free(const occonfig_status *status);

/* When the wait for the operator of that name began, in Unix seconds. */
typedef int64_t (*occonfig_waiting_since_fn)(const char *name, void *data);

/* What the version operator knows and the objects do not say. */
typedef struct occonfig_fold_options {
    size_t size;
    /* The release whose rules hold; by default that of the desired version, or else the newest. */
    const char *release;
    /* A list of the ClusterOperator manifests that have been applied so far, with the versions that
     * each is to reach. By default, every operator is to reach the desired version. */
    const occonfig_object *expected;
    /* By default, when the operator's Degraded or Progressing turned True, but not before the
     * update started. */
    occonfig_waiting_since_fn waiting_since;
    void *data;
    const occonfig_strings *admin_gates; /* that the administrator has yet to acknowledge */
    bool deleting;                       /* resources of an earlier release are still going */
} occonfig_fold_options;

/* Makes a copy of the ClusterVersion with the Failing, Progressing and Upgradeable conditions that
 * the version operator would give it at `now`, in Unix seconds. Upgradeable is absent when nothing
 * blocks an update. Release `*changed` with occonfig_object_unref(). */
OCCONFIG_API occonfig_code occonfig_status_fold(const occonfig_object **changed,
                                                const occonfig_object *cluster_version,
                                                const occonfig_object *operators, int64_t now,
                                                const occonfig_fold_options *options,
                                                occonfig_error **error);

OCCONFIG_END_DECLS

#endif
