/* Where a cluster can go, by the graph that an update service returns. Read the graph with
 * occonfig_parse() or occonfig_load().
 *
 * Both searches fail with OCCONFIG_EARGUMENT for text that is no version, with OCCONFIG_EABSENT for
 * a version that is not in the graph, and with OCCONFIG_EINVALID or OCCONFIG_ETYPE for a graph that
 * is malformed.
 */
#ifndef OCCONFIG_UPDATES_H
#define OCCONFIG_UPDATES_H

#include <occonfig/object.h>

OCCONFIG_BEGIN_DECLS

typedef enum occonfig_exposure {
    OCCONFIG_EXPOSURE_UNKNOWN = 0, /* the query failed, or did not give one sample of 0 or 1 */
    OCCONFIG_EXPOSURE_CLEAR = 1,   /* it gave 0 */
    OCCONFIG_EXPOSURE_EXPOSED = 2, /* it gave 1 */
} occonfig_exposure;

/* Runs a risk's PromQL query, which is borrowed for the call, against the cluster. */
typedef occonfig_exposure (*occonfig_evaluate_fn)(const char *promql, void *data);

typedef struct occonfig_updates_options {
    size_t size;
    occonfig_evaluate_fn evaluate; /* without it, risks that have a query are unknown */
    void *data;
    const occonfig_strings *accepted_risks; /* names; a risk that is unknown cannot be accepted */
    bool allow_not_recommended;             /* a path may take such updates too */
} occonfig_updates_options;

typedef struct occonfig_risk {
    const char *name, *message, *url; /* any may be NULL */
    occonfig_exposure exposure;
} occonfig_risk;

typedef struct occonfig_risks {
    size_t len;
    const occonfig_risk *const *items;
} occonfig_risks;

typedef struct occonfig_update {
    const char *version;
    const char *image, *url, *architecture; /* any may be NULL */
    const occonfig_strings *channels;       /* sorted */
    const char *recommended;                /* "True", "False" or "Unknown" */
    const char *reason;                     /* NULL unless the update is conditional */
    const occonfig_risks *risks;
#if OCCONFIG_ABI_LEVEL >= 2
    size_t unlisted_risks; /* past a size limit; they count in `recommended` all the same */
#endif
} occonfig_update;

typedef struct occonfig_update_list {
    size_t len;
    const occonfig_update *const *items;
} occonfig_update_list;

typedef struct occonfig_updates {
    /* {"available", "conditional", "updates": [{"version", "image", "url", "architecture",
     * "channels", "recommended", "reason", "risks": [{"name", "message", "url", "exposure"}]}]},
     * and in an update "unlistedRisks" unless it is 0. */
    const occonfig_value *raw;
    /* Versions. A conditional update that is recommended is in both. */
    const occonfig_strings *available, *conditional;
    const occonfig_update_list *updates; /* one for each of those versions */
} occonfig_updates;

/* The updates that are one step away, newest first. Release `*updates` with
 * occonfig_updates_free(). */
OCCONFIG_API occonfig_code occonfig_updates_from(const occonfig_updates **updates,
                                                 const occonfig_object *graph, const char *from,
                                                 const occonfig_updates_options *options,
                                                 occonfig_error **error);

/* The fewest updates that lead to `to`, in the order to take them; of equally short paths, the one
 * that takes the newest versions first. OCCONFIG_EBLOCKED if there is none. Release `*path` with
 * occonfig_updates_free(). */
OCCONFIG_API occonfig_code occonfig_updates_path(const occonfig_updates **path,
                                                 const occonfig_object *graph, const char *from,
                                                 const char *to,
                                                 const occonfig_updates_options *options,
                                                 occonfig_error **error);

#if OCCONFIG_ABI_LEVEL >= 2
/* The updates that a ClusterVersion's status offers, newest first, as the cluster has judged them.
 * OCCONFIG_EKIND for another kind, and OCCONFIG_ETYPE for a field of the wrong type. Release
 * `*updates` with occonfig_updates_free(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_updates_offered(const occonfig_updates **updates,
                                       const occonfig_object *cluster_version,
                                       occonfig_error **error);
#endif

OCCONFIG_API void occonfig_updates_free(const occonfig_updates *updates);

OCCONFIG_END_DECLS

#endif
