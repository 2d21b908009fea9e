/* What is switched on in a cluster: its feature gates and its capabilities. */
#ifndef OCCONFIG_FEATURE_H
#define OCCONFIG_FEATURE_H

#include <occonfig/reader.h>

OCCONFIG_BEGIN_DECLS

typedef enum occonfig_feature_state {
    OCCONFIG_FEATURE_UNKNOWN = 0, /* the cluster does not know the name */
    OCCONFIG_FEATURE_OFF = 1,
    OCCONFIG_FEATURE_ON = 2,
} occonfig_feature_state;

/* To tell whether anything has changed, compare two `raw` with occonfig_value_equal(). */
typedef struct occonfig_features {
    const occonfig_value *raw;                  /* {"version", "enabled", "disabled"} */
    const char *version;                        /* that they hold for; NULL if unknown */
    const occonfig_strings *enabled, *disabled; /* sorted */
} occonfig_features;

/* The gates that a FeatureGate's status lists for exactly that version. OCCONFIG_EABSENT if it has
 * none for it, as happens early in an update. Release `*gates` with occonfig_features_free(). */
OCCONFIG_API occonfig_code occonfig_feature_gates_of(const occonfig_features **gates,
                                                     const occonfig_object *feature_gate,
                                                     const char *version, occonfig_error **error);

/* Reads the cluster's gates for `version`, or if that is NULL, for the version that the cluster is
 * heading to. While an object or the entry is missing, or the server is away or failing, it
 * looks again each second for up to `wait_ms`, and then fails as the last try did: with
 * OCCONFIG_ENOTFOUND, OCCONFIG_EABSENT or the server's fault. Needs `get` on
 * featuregates/cluster, and with no version, on clusterversions/version. */
OCCONFIG_API occonfig_code occonfig_feature_gates_read(const occonfig_features **gates,
                                                       occonfig_reader *reader, const char *version,
                                                       int64_t wait_ms, occonfig_error **error);

/* The capabilities in a ClusterVersion's status. Release them with occonfig_features_free(). */
OCCONFIG_API occonfig_code occonfig_capabilities_of(const occonfig_features **capabilities,
                                                    const occonfig_object *cluster_version,
                                                    occonfig_error **error);

/* Whether a gate or a capability is on. */
OCCONFIG_API occonfig_feature_state occonfig_features_get(const occonfig_features *features,
                                                          const char *name);

/* "A=true,B=false", sorted, for an operand's --feature-gates: of `names`, or with NULL of all.
 * OCCONFIG_EABSENT for a name that is unknown. Release `*text` with occonfig_text_free(). */
OCCONFIG_API occonfig_code occonfig_features_format(char **text, const occonfig_features *features,
                                                    const occonfig_strings *names,
                                                    occonfig_error **error);

OCCONFIG_API void occonfig_features_free(const occonfig_features *features);

OCCONFIG_END_DECLS

#endif
