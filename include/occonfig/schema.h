/* What one cluster accepts: its kinds with their fields, defaults and rules.
 *
 * A schema is reference counted, and any number of threads may use it at once. Making one is
 * cheap: a kind is read, and a pattern or rule compiled, when it is first needed, and then kept.
 * A fault deep in a CRD is therefore reported by the first call that needs its kind.
 *
 * Release each `*schema` with occonfig_schema_unref().
 */
#ifndef OCCONFIG_SCHEMA_H
#define OCCONFIG_SCHEMA_H

#include <occonfig/parse.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_schema occonfig_schema;
struct occonfig_reader;

/* Which cluster is meant. A name that does not exist is OCCONFIG_EARGUMENT. */
typedef struct occonfig_schema_options {
    size_t size;
    const char *release;     /* "4.18" or "4.18.2"; the newest by default. Built-in schemas only */
    const char *feature_set; /* "Default" by default, "TechPreviewNoUpgrade" and so on */
    const char *profile;     /* "SelfManagedHA" by default, or "Hypershift" */
} occonfig_schema_options;

/* The schema of a release that the library knows. */
OCCONFIG_API occonfig_code occonfig_schema_builtin(const occonfig_schema **schema,
                                                   const occonfig_schema_options *options,
                                                   occonfig_error **error);

/* The schema that CustomResourceDefinitions give, of any group. A CRD with OpenShift's feature set
 * or profile annotations counts only if they match the options; other objects are passed over, and
 * lists are searched. OCCONFIG_EABSENT if no CRD counts, OCCONFIG_EINVALID for a malformed one. */
OCCONFIG_API occonfig_code occonfig_schema_from_crds(const occonfig_schema **schema,
                                                     const occonfig_objects *crds,
                                                     const occonfig_schema_options *options,
                                                     occonfig_error **error);

/* Likewise for one file, or the .yaml, .yml and .json files under a directory, which are not read
 * again after the call. Also fails as occonfig_load_all() does. */
OCCONFIG_API occonfig_code occonfig_schema_load(const occonfig_schema **schema, const char *path,
                                                const occonfig_schema_options *options,
                                                occonfig_error **error);

/* The schema that a server publishes at /openapi/v3/apis/GROUP/VERSION, from one document for each
 * version. OCCONFIG_EABSENT if they describe no resource. */
OCCONFIG_API occonfig_code occonfig_schema_from_openapi(const occonfig_schema **schema,
                                                        const occonfig_objects *documents,
                                                        occonfig_error **error);

/* The same, fetched for every version of config.openshift.io, which any user who is logged in may
 * do. Fails as occonfig_reader_get_path() does, and with OCCONFIG_ENOTSERVED if the cluster does
 * not have the group. */
OCCONFIG_API occonfig_code occonfig_schema_from_reader(const occonfig_schema **schema,
                                                       struct occonfig_reader *reader,
                                                       occonfig_error **error);

#if OCCONFIG_ABI_LEVEL >= 2
/* Fills in the names that `*options` leaves NULL, with static strings, from a cluster's or an
 * archive's ClusterVersion, FeatureGate and Infrastructure. A name stays NULL if its object is not
 * there. OCCONFIG_EUNSUPPORTED for a release or a feature set that is not built in; otherwise fails
 * as occonfig_reader_get() does. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_schema_options_detect(occonfig_schema_options *options,
                                             struct occonfig_reader *reader,
                                             occonfig_error **error);
#endif

/* Takes another reference, which the caller releases, and returns `schema`. */
OCCONFIG_API const occonfig_schema *occonfig_schema_ref(const occonfig_schema *schema);

/* Releases a reference. */
OCCONFIG_API void occonfig_schema_unref(const occonfig_schema *schema);

/* A `List` of CRDs that install the schema in an API server: one for each resource, in its most
 * stable version. Release `*list` with occonfig_object_unref(). */
OCCONFIG_API occonfig_code occonfig_schema_crds(const occonfig_object **list,
                                                const occonfig_schema *schema,
                                                occonfig_error **error);

OCCONFIG_END_DECLS

#endif
