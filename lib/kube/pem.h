/* Hands certificates and keys to libcurl, with no file on any disk. */
#ifndef OCC_KUBE_PEM_H
#define OCC_KUBE_PEM_H

#include <pthread.h>

#include "kube/http.h"

typedef enum occ_pem_use {
    OCC_PEM_AUTHORITIES,
    OCC_PEM_PROXY_AUTHORITIES,
    OCC_PEM_CERTIFICATE,
    OCC_PEM_KEY,
} occ_pem_use;

/* Files in memory, for a libcurl that takes PEM only by path: one before 7.77, or not on OpenSSL.
 * Threads may share them, and they must outlive the transfers. */
typedef struct occ_pem_files {
    pthread_mutex_t lock;
    struct occ_pem_file {
        char *text; /* NULL while there is no file */
        int fd;
        unsigned version;
    } files[OCC_PEM_KEY + 1];
} occ_pem_files;

#define OCC_PEM_FILES_INIT                \
    {                                     \
        .lock = PTHREAD_MUTEX_INITIALIZER \
    }

void occ_pem_files_free(occ_pem_files *files);

/* `pem` must outlive the transfer. NULL is none: no default is used in its place. */
occonfig_code occ_pem_set(occ_http *http, occ_pem_files *files, occ_pem_use use, const char *pem,
                          occonfig_error **error);

#endif
