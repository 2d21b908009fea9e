/* A fake behind HTTPS, for kubectl, oc and any Kubernetes client. This is libocconfig-serve.
 *
 * It is a test double, not a cluster: it listens on 127.0.0.1 only, wants a random token for every
 * path but /healthz, /livez and /readyz, and keeps its key in memory. Every call on the fake works
 * while it is served. Any number of threads may use one server at once.
 */
#ifndef OCCONFIG_SERVE_H
#define OCCONFIG_SERVE_H

#include <occonfig/fake.h>

OCCONFIG_BEGIN_DECLS

#if OCCONFIG_ABI_LEVEL >= 2

typedef struct occonfig_server occonfig_server;

typedef struct occonfig_server_options {
    size_t size;
    int port;       /* a free one by default */
    bool read_only; /* every change over HTTP is refused */
} occonfig_server_options;

/* Starts to serve, in threads that take no signals, and returns once a client can connect. The
 * server keeps the fake alive. OCCONFIG_EIO if the port is taken. Release `*server` with
 * occonfig_server_close(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_server_open(occonfig_server **server, occonfig_fake *fake,
                                   const occonfig_server_options *options, occonfig_error **error);

/* Ends every connection and watch, and releases the server. No call may be using it. */
OCCONFIG_API_SINCE(2) void occonfig_server_close(occonfig_server *server);

/* Such as "https://127.0.0.1:40123". It lives as long as the server. */
OCCONFIG_API_SINCE(2) const char *occonfig_server_url(const occonfig_server *server);

/* Writes a kubeconfig with the server's certificate authority and a new token, whole or not at
 * all, and with mode 0600. `user` and `options` are as for occonfig_fake_open(). OCCONFIG_EIO if
 * the file cannot be written, and OCCONFIG_EEXISTS if it may hold credentials that this call did
 * not write. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_server_write_kubeconfig(occonfig_server *server, const char *path,
                                               const char *user,
                                               const occonfig_fake_open_options *options,
                                               occonfig_error **error);

#endif

OCCONFIG_END_DECLS

#endif
