/* The certificate authorities to trust, which are read again while a reader is open. */
#ifndef OCC_KUBE_TRUST_H
#define OCC_KUBE_TRUST_H

#include "kube/pem.h"

/* An occ_shared block that never changes. */
typedef struct occ_authorities {
    const char *pem; /* NULL if none were found */
    bool are_all;    /* libcurl's own directory of them is not to be used too */
} occ_authorities;

typedef struct occ_trust {
    /* Set by the owner. With neither, the system's are trusted, found as Go finds them. */
    const char *pem;
    const char *file; /* where `pem` came from, if from a file */

    pthread_mutex_t lock;
    const occ_authorities *current; /* NULL until first needed */
    int64_t reread_at;
} occ_trust;

/* A reference for occ_shared_unref(). Files are read again each minute, and at once if the
 * `refused` ones, which may be NULL, are still current. It is the same block unless they changed.
 */
occonfig_code occ_trust_get(const occ_authorities **authorities, occ_trust *trust,
                            const occ_authorities *refused, occonfig_error **error);
void occ_trust_free(occ_trust *trust);

/* Has a transfer check its server, or its https:// proxy, by them. */
occonfig_code occ_authorities_apply(const occ_authorities *authorities, occ_http *http,
                                    occ_pem_files *files, occ_pem_use use, occonfig_error **error);

#endif
