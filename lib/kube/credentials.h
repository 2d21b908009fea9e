/* The user's credentials, renewed from files or a plugin while a reader is open. */
#ifndef OCC_KUBE_CREDENTIALS_H
#define OCC_KUBE_CREDENTIALS_H

#include <pthread.h>

#include "kube/settings.h"
#include "reader/base/scope.h"

/* An occ_shared block that never changes. Members that do not apply are NULL. */
typedef struct occ_credentials {
    const char *token;
    char *header; /* "Authorization: ..." */
    const char *certificate, *key;
    int64_t renew_at; /* on the monotonic clock */
} occ_credentials;

typedef struct occ_keyring {
    const occ_settings *settings;
    pthread_mutex_t lock;
    const occ_credentials *current; /* NULL until first needed */
    bool renewing;                  /* by one thread, for which the others wait */
} occ_keyring;

/* A reference to credentials that are still good, and are not the `refused` ones if they can be
 * renewed. Release it with occ_shared_unref(). */
occonfig_code occ_keyring_get(const occ_credentials **credentials, occ_keyring *keyring,
                              const occ_credentials *refused, const occ_scope *scope,
                              occonfig_error **error);
void occ_keyring_free(occ_keyring *keyring);

bool occ_credentials_equal(const occ_credentials *a, const occ_credentials *b);

/* exec.c: fills in all but the header from what the settings' plugin prints. */
occonfig_code occ_plugin_run(occ_credentials *credentials, const occ_settings *settings,
                             const occ_scope *scope, occonfig_error **error);

#endif
