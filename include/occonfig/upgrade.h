/* Asking a cluster to update, after the checks of both `oc adm upgrade` and the version operator.
 *
 * A target is a version, "latest", or a release image by digest; anything else is
 * OCCONFIG_EARGUMENT. Being blocked is not a failure: read `allowed`.
 */
#ifndef OCCONFIG_UPGRADE_H
#define OCCONFIG_UPGRADE_H

#include <occonfig/reader.h>

OCCONFIG_BEGIN_DECLS

/* Each turns some blockers into warnings. */
typedef struct occonfig_upgrade_options {
    size_t size;
    bool allow_not_recommended; /* a conditional update that has risks, or may have */
    bool allow_explicit;        /* an image that the cluster does not offer */
    bool allow_warnings;        /* a cluster that is Invalid, Failing or still Progressing */
    bool force; /* a rollback, a skipped minor version, Upgradeable=False, an image by tag. The
                   cluster then skips its own checks too, that of the signature included. */
} occonfig_upgrade_options;

typedef struct occonfig_upgrade {
    /* {"allowed", "blockers", "warnings", "needed", "version", "image"} */
    const occonfig_value *raw;
    bool allowed;
    const occonfig_strings *blockers, *warnings; /* each is "Reason: explanation" */
    bool needed;                 /* false if there is nowhere to go, or it is going there already */
    const char *version, *image; /* of the target; NULL if unknown */
} occonfig_upgrade;

/* Runs every check against a ClusterVersion. Release `*upgrade` with occonfig_upgrade_free(). */
OCCONFIG_API occonfig_code occonfig_upgrade_check(const occonfig_upgrade **upgrade,
                                                  const occonfig_object *cluster_version,
                                                  const char *target,
                                                  const occonfig_upgrade_options *options,
                                                  occonfig_error **error);

/* Checks the cluster's ClusterVersion, and if the update is allowed and needed, sets its
 * spec.desiredUpdate. Should the object change in between, it checks again. Needs `get` and
 * `patch` on clusterversions/version. Release `*upgrade` likewise. */
OCCONFIG_API occonfig_code occonfig_upgrade_request(const occonfig_upgrade **upgrade,
                                                    occonfig_reader *reader, const char *target,
                                                    const occonfig_upgrade_options *options,
                                                    occonfig_error **error);

OCCONFIG_API void occonfig_upgrade_free(const occonfig_upgrade *upgrade);

OCCONFIG_END_DECLS

#endif
