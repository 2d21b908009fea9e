/* Installing any version of an operand, from manifests that the program was not built with. Link
 * libocconfig-operand (pkg-config: occonfig-operand).
 *
 * The input is a resource of any kind with these fields, all optional:
 *
 *     spec.version              "1.2.3", or to pick from the catalogue "1.2", "latest" or ""
 *     spec.manifests            [{url, checksum}], in place of the catalogue's
 *     spec.additionalManifests  [{url, checksum}], on top of either
 *
 * What is installed is recorded in a ConfigMap in the resource's namespace. Besides the failures
 * named here, each call has those of its reader. Any number of threads may share a plan.
 */
#ifndef OCCONFIG_OPERAND_H
#define OCCONFIG_OPERAND_H

#include <occonfig/reader.h>

OCCONFIG_BEGIN_DECLS

/* The parts of results. They live as long as the plan or status, and no list is NULL. */

typedef struct occonfig_operand_manifest {
    const char *url;      /* expanded, and without any user or password */
    const char *checksum; /* of the bytes that were read: "sha256:HEX" */
} occonfig_operand_manifest;

typedef struct occonfig_operand_manifests {
    size_t len;
    const occonfig_operand_manifest *const *items;
} occonfig_operand_manifests;

typedef struct occonfig_operand_resource {
    const char *api_version;
    const char *kind;
    const char *namespace_; /* NULL at the cluster scope */
    const char *name;
} occonfig_operand_resource;

typedef struct occonfig_operand_resources {
    size_t len;
    const occonfig_operand_resource *const *items;
} occonfig_operand_resources;

typedef struct occonfig_operand_step {
    const char *version;
    const occonfig_operand_manifests *manifests;
    const occonfig_operand_resources *apply;
    const occonfig_operand_resources *delete_;

    /* Obsolete, but not deleted: CRDs, namespaces, and what is adopted or another operand uses. */
    const occonfig_operand_resources *keep;
#if OCCONFIG_ABI_LEVEL >= 2
    /* Those of `apply` that were there before any operand, and so will never be deleted. One that
     * the reader may not `get` is missing here, though it is treated the same. */
    const occonfig_operand_resources *adopt;
#endif
} occonfig_operand_step;

typedef struct occonfig_operand_steps {
    size_t len;
    const occonfig_operand_step *const *items;
} occonfig_operand_steps;

/* Planning */

typedef struct occonfig_operand_plan_options {
    size_t size;
    const char *catalog; /* a directory with a directory of manifests for each version */
    const char *ca_file; /* the authorities to trust for manifests, in place of the system's */

    /* Refuses a spec that names a local file. Set it if those who write the resource may not read
     * the program's files. */
    bool remote_only;
} occonfig_operand_plan_options;

typedef struct occonfig_operand_plan {
    /* {"from", "to", "steps": [{"version", "manifests", "apply", "adopt", "delete", "keep"}]} */
    const occonfig_value *raw;
    const char *from; /* the last version that was installed in full, or NULL */
    const char *to;
    const occonfig_operand_steps *steps; /* one per minor version */
} occonfig_operand_plan;

/* Fetches and verifies everything needed to reach the resource's version, and writes nothing.
 * Fails as occonfig_operand_status_read(), occonfig_fetch() and occonfig_load_all() do, and with:
 *
 *     OCCONFIG_EINVALID, OCCONFIG_ETYPE  the spec, a manifest or a SHA256SUMS is malformed
 *     OCCONFIG_EABSENT                   the version, or a step on the way, is not in the catalogue
 *     OCCONFIG_EMISMATCH                 a checksum or a version label is wrong
 *     OCCONFIG_ENOTSERVED                neither the cluster nor the manifests define a kind
 *     OCCONFIG_ELIMIT                    the record would not fit in a ConfigMap
 *
 * Release `*plan` with occonfig_operand_plan_free(). */
OCCONFIG_API occonfig_code occonfig_operand_plan_new(const occonfig_operand_plan **plan,
                                                     occonfig_reader *reader,
                                                     const occonfig_object *resource,
                                                     const occonfig_operand_plan_options *options,
                                                     occonfig_error **error);

#if OCCONFIG_ABI_LEVEL >= 2
/* Plans to drop all that the resource's record lists, and then the record. It reads no spec or
 * manifest, and writes nothing. `to` is "", and there is one step, which has the installed version
 * and applies nothing, or no step if there is no record. Otherwise fails as
 * occonfig_operand_status_read() does. Release `*plan` with occonfig_operand_plan_free(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_operand_plan_uninstall(const occonfig_operand_plan **plan,
                                              occonfig_reader *reader,
                                              const occonfig_object *resource,
                                              occonfig_error **error);
#endif

OCCONFIG_API void occonfig_operand_plan_free(const occonfig_operand_plan *plan);

/* Applying */

/* Later releases add events: ignore those that you do not know. */
typedef enum occonfig_operand_event {
    OCCONFIG_OPERAND_STEP_STARTED = 0,
    OCCONFIG_OPERAND_STEP_FINISHED = 1,
    OCCONFIG_OPERAND_APPLIED = 2,
    OCCONFIG_OPERAND_WAITING = 3,
    OCCONFIG_OPERAND_DELETED = 4,
    OCCONFIG_OPERAND_KEPT = 5,
} occonfig_operand_event;

typedef struct occonfig_operand_progress {
    occonfig_operand_event event;
    size_t step;                               /* an index into the plan's steps */
    const occonfig_operand_resource *resource; /* NULL when a step starts or finishes */
    const char *reason;                        /* why it is waited for or kept; otherwise NULL */
} occonfig_operand_progress;

/* `progress` is borrowed for the call. To stop the run, cancel its reader. */
typedef void (*occonfig_operand_progress_fn)(const occonfig_operand_progress *progress, void *data);

typedef struct occonfig_operand_apply_options {
    size_t size;
    int64_t timeout_ms; /* of each wait: for CRDs, Deployments and so on; 5 minutes by default */
    bool no_wait;       /* does not wait for Deployments, webhooks or finalizers */
    occonfig_operand_progress_fn progress;
    void *data;
} occonfig_operand_apply_options;

/* Carries out a plan. After any failure, or a crash, a new plan resumes from what was done,
 * whatever its target. Applying what is installed already only undoes changes made by others.
 *
 *     OCCONFIG_EFORBIDDEN  rights are missing: all are listed, before anything is written
 *     OCCONFIG_ETIMEOUT    a wait ran out: the message says what was not ready, and why
 *     OCCONFIG_ECONFLICT   another run took over since the plan was made
 */
OCCONFIG_API occonfig_code occonfig_operand_apply(occonfig_reader *reader,
                                                  const occonfig_operand_plan *plan,
                                                  const occonfig_operand_apply_options *options,
                                                  occonfig_error **error);

/* The record */

typedef struct occonfig_operand_status {
    /* {"version", "manifests", "pending", "uninstalling", "resources"} */
    const occonfig_value *raw;
    const char *version;                         /* the last that was installed in full, or NULL */
    const occonfig_operand_manifests *manifests; /* of that version */
    const char *pending;                         /* the version of an unfinished step, or NULL */
    const occonfig_operand_resources *resources; /* all that these two may have applied */
#if OCCONFIG_ABI_LEVEL >= 2
    bool uninstalling; /* the unfinished step is an uninstall of `pending` */
#endif
} occonfig_operand_status;

/* Reads a resource's record. OCCONFIG_ENOTFOUND if there is none, OCCONFIG_EUNSUPPORTED if its
 * format is newer than this library, and OCCONFIG_EINVALID if it is damaged or another resource's.
 * Release `*status` with occonfig_operand_status_free(). */
OCCONFIG_API occonfig_code occonfig_operand_status_read(const occonfig_operand_status **status,
                                                        occonfig_reader *reader,
                                                        const occonfig_object *resource,
                                                        occonfig_error **error);
OCCONFIG_API void occonfig_operand_status_free(const occonfig_operand_status *status);

OCCONFIG_END_DECLS

#endif
