/* The cluster-wide proxy, as the variables that programs expect. */
#ifndef OCCONFIG_PROXY_H
#define OCCONFIG_PROXY_H

#include <occonfig/object.h>

OCCONFIG_BEGIN_DECLS

/* The URLs may hold a password: keep them out of logs. */
typedef struct occonfig_proxy {
    const occonfig_value *raw; /* {"httpProxy", "httpsProxy", "noProxy", "environment"} */
    const char *http_proxy, *https_proxy, *no_proxy; /* NULL if not set */
    const occonfig_strings *environment;             /* "HTTP_PROXY=...", of those that are set */
} occonfig_proxy;

/* The settings in force, which are those of a Proxy's status; none if `object` is NULL. Release
 * `*proxy` with occonfig_proxy_free(). */
OCCONFIG_API occonfig_code occonfig_proxy_of(const occonfig_proxy **proxy,
                                             const occonfig_object *object, occonfig_error **error);

typedef struct occonfig_proxy_options {
    size_t size;
    bool hypershift;         /* the control plane is hosted */
    bool proxy_internal_api; /* the internal API host goes through the proxy too */
} occonfig_proxy_options;

/* The settings that the network operator will make of a Proxy's spec: `no_proxy` gains the
 * cluster's own hosts and networks. `cluster_config` is the ConfigMap
 * kube-system/cluster-config-v1. OCCONFIG_EABSENT if the internal API URL, the networks or the
 * install-config are missing, and OCCONFIG_ESYNTAX if one is malformed. Release `*proxy` with
 * occonfig_proxy_free(). */
OCCONFIG_API occonfig_code occonfig_proxy_compute(const occonfig_proxy **proxy,
                                                  const occonfig_object *object,
                                                  const occonfig_object *infrastructure,
                                                  const occonfig_object *network,
                                                  const occonfig_object *cluster_config,
                                                  const occonfig_proxy_options *options,
                                                  occonfig_error **error);

OCCONFIG_API void occonfig_proxy_free(const occonfig_proxy *proxy);

#if OCCONFIG_ABI_LEVEL >= 2

/* The proxy that a request for `url` goes through, borrowed from `proxy`, or NULL if it goes
 * direct. The rules are Go's: only http and https have a proxy, localhost and loopback addresses
 * never do, and `no_proxy` has "*", networks, and addresses and domains with or without a port.
 * OCCONFIG_ESYNTAX unless the URL has a scheme and a host. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_proxy_for(const char **through, const occonfig_proxy *proxy, const char *url,
                                 occonfig_error **error);

#endif

OCCONFIG_END_DECLS

#endif
