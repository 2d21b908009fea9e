/* What all transfers to one API server have in common, worked out once from the settings. */
#ifndef OCC_KUBE_ENDPOINT_H
#define OCC_KUBE_ENDPOINT_H

#include "kube/http.h"
#include "kube/settings.h"

typedef struct occ_endpoint {
    const occ_settings *settings;
    const char *name;     /* for messages */
    const char *base_url; /* with the host that the certificate must name */
    const char *proxy;    /* "" for none */
    long proxy_port;      /* for a URL with none, where libcurl would take 1080; else 0 */
    bool is_secure, proxy_is_secure;
    struct curl_slist *connect_to, *headers;
} occ_endpoint;

/* Uses the settings' arena. Free the endpoint even on failure. */
occonfig_code occ_endpoint_init(occ_endpoint *endpoint, occ_settings *settings,
                                occonfig_error **error);
void occ_endpoint_free(occ_endpoint *endpoint);

/* Resets `http` for a transfer to this server. Its URL, headers, authorities and credentials
 * are left to set. */
void occ_endpoint_apply(const occ_endpoint *endpoint, occ_http *http);

#endif
