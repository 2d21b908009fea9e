/* The TLS settings that a cluster asks of its servers. */
#ifndef OCCONFIG_TLS_H
#define OCCONFIG_TLS_H

#include <occonfig/object.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_tls {
    /* {"profile", "minVersion", "minProtocol", "ciphers", "ianaCiphers", "cipherList",
     * "cipherSuites", "groups", "allGroups", "strict"} */
    const occonfig_value *raw;
    const char *profile;                  /* "Old", "Intermediate", "Modern" or "Custom" */
    const char *min_version;              /* "VersionTLS12" */
    int64_t min_protocol;                 /* 0x0303, for SSL_CTX_set_min_proto_version() */
    const occonfig_strings *ciphers;      /* by OpenSSL's names, in order of preference */
    const occonfig_strings *iana_ciphers; /* by IANA's names, of those that Go implements */
    const char *cipher_list;              /* up to TLS 1.2, for SSL_CTX_set_cipher_list(); or "" */
    const char *cipher_suites;            /* TLS 1.3, for SSL_CTX_set_ciphersuites() */
    const occonfig_strings *groups;       /* those of `all_groups` that OpenSSL 3.0 knows */
    bool strict;                          /* spec.tlsAdherence binds every component */
#if OCCONFIG_ABI_LEVEL >= 2
    const occonfig_strings *all_groups; /* for key exchange; empty leaves them to you */
#endif
} occonfig_tls;

typedef struct occonfig_tls_options {
    size_t size;
    const char *release; /* whose profiles to use, such as "4.18" or "4.18.3": the nearest that is
                            built in, and by default the newest */
    bool only_if_strict; /* ignore the cluster's profile unless spec.tlsAdherence binds every
                            component, as those do that once had settings of their own */
} occonfig_tls_options;

/* The profile of an APIServer. It is Intermediate if `api_server` is NULL, or has no profile, an
 * unknown one, or a Custom one with no body. OCCONFIG_EINVALID for an unknown TLS version. Release
 * `*tls` with occonfig_tls_free(). */
OCCONFIG_API occonfig_code occonfig_tls_of(const occonfig_tls **tls,
                                           const occonfig_object *api_server,
                                           const occonfig_tls_options *options,
                                           occonfig_error **error);
OCCONFIG_API void occonfig_tls_free(const occonfig_tls *tls);

OCCONFIG_END_DECLS

#endif
