/* What the cluster's config refers to, and keeps in ConfigMaps and Secrets.
 *
 * Each call reads one key of one object, and needs only `get` on that name. `*data` is `*len`
 * bytes, already decoded, and a terminator; `len` may be NULL. Release it with
 * occonfig_text_free(). They fail as occonfig_reader_get() does, with OCCONFIG_EABSENT if the
 * reference is not set or the object lacks the key, and with OCCONFIG_ESYNTAX for bad base64.
 */
#ifndef OCCONFIG_REFERENCE_H
#define OCCONFIG_REFERENCE_H

#include <occonfig/loop.h>

#if OCCONFIG_ABI_LEVEL >= 2

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_reference_options {
    size_t size;
    /* The reconcile that is reading. Its key comes again when the object changes, appears or goes,
     * until a reconcile of that key succeeds without reading it. Later reads are from a cache. With
     * `watch` on the name a change is seen at once, and without it in 30 s. */
    const occonfig_work *follow;
} occonfig_reference_options;

/* The authorities to trust when going through the proxy, as PEM. With a NULL `proxy`, the bundle
 * that OpenShift makes for clients, which includes the system's: trusted-ca-bundle in
 * openshift-config-managed. With a Proxy, only those that its spec.trustedCA names in
 * openshift-config. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_trusted_ca_read(char **data, size_t *len, occonfig_reader *reader,
                                       const occonfig_object *proxy,
                                       const occonfig_reference_options *options,
                                       occonfig_error **error);

/* The cloud provider's config. With a NULL `infrastructure`, the one that OpenShift makes for
 * clients: kube-cloud-config in openshift-config-managed. With an Infrastructure, the
 * administrator's, which its spec.cloudConfig names in openshift-config. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_cloud_config_read(char **data, size_t *len, occonfig_reader *reader,
                                         const occonfig_object *infrastructure,
                                         const occonfig_reference_options *options,
                                         occonfig_error **error);

/* A key of a Secret. A NULL `namespace_` is the reader's. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_secret_read(char **data, size_t *len, occonfig_reader *reader,
                                   const char *namespace_, const char *name, const char *key,
                                   const occonfig_reference_options *options,
                                   occonfig_error **error);

OCCONFIG_END_DECLS

#endif

#endif
