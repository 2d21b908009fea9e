/* The reader of a live cluster. Link libocconfig-kube (pkg-config: occonfig-kube). */
#ifndef OCCONFIG_KUBE_H
#define OCCONFIG_KUBE_H

#include <occonfig/reader.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_kube_options {
    size_t size;
    const char *kubeconfig; /* the path of one file */
    const char *context;    /* in place of the kubeconfig's current one */

    /* Holds a pod's token, ca.crt and namespace. By default $OCCONFIG_SERVICE_ACCOUNT_DIR, or
     * else the directory where Kubernetes mounts them. */
    const char *service_account_dir;

    const char *as_user; /* to impersonate, in place of any that the kubeconfig names */
    const occonfig_strings *as_groups;
    const char *user_agent;
    int64_t timeout_ms; /* of each request, 30 s by default, and of an exec plugin, 10 minutes */
    size_t max_bytes;   /* the size limit of a reply or an event; 64 MiB by default */
    bool interactive;   /* an exec plugin may use standard input, if that is a terminal */

#if OCCONFIG_ABI_LEVEL >= 2
    const char *kubeconfig_text; /* in place of a file; its paths start at the working directory */

    /* Each of these replaces what the kubeconfig or the pod says. With a server and a token, no
     * default cluster is looked for. An empty one is OCCONFIG_EARGUMENT. */
    const char *server;             /* "https://localhost:6443" */
    const char *tls_server_name;    /* that its certificate must have, in place of its host */
    const char *token, *token_file; /* one of them, as the only credential */
    const char *ca, *ca_file;       /* one of them: the authorities to trust, as PEM */
#endif
} occonfig_kube_options;

/* Opens the first of: `options->kubeconfig`, the files in $KUBECONFIG, the credentials of the pod
 * that the program runs in, and ~/.kube/config. Sends nothing yet. OCCONFIG_ECONFIG if there is
 * none or it cannot be used. Release `*reader` with occonfig_reader_close(). */
OCCONFIG_API occonfig_code occonfig_kube_open(occonfig_reader **reader,
                                              const occonfig_kube_options *options,
                                              occonfig_error **error);

#if OCCONFIG_ABI_LEVEL >= 2
/* Whether the reader has the credentials of the pod that the program runs in. */
OCCONFIG_API_SINCE(2) bool occonfig_kube_is_in_pod(const occonfig_reader *reader);
#endif

typedef struct occonfig_fetch_options {
    size_t size;
    const char *accept;     /* the media type to ask for */
    const char *ca_file;    /* the authorities to trust, in place of the system's */
    int64_t timeout_ms;     /* 60 s by default */
    size_t max_bytes;       /* the size limit; 64 MiB by default */
    occonfig_reader *scope; /* only its cancellation and its deadline are used */
} occonfig_fetch_options;

/* Downloads an https:// or http:// URL with no cluster's credentials. Follows redirects, but never
 * from https to http. Fails with OCCONFIG_ENOTFOUND for a 404, OCCONFIG_ESERVER for any other
 * refusal, OCCONFIG_ECONNECT, OCCONFIG_ETLS, OCCONFIG_ETIMEOUT, OCCONFIG_ECANCELED or
 * OCCONFIG_ELIMIT. `*text` is `*len` bytes and a terminator, for occonfig_text_free(). */
OCCONFIG_API occonfig_code occonfig_fetch(char **text, size_t *len, const char *url,
                                          const occonfig_fetch_options *options,
                                          occonfig_error **error);

OCCONFIG_END_DECLS

#endif
