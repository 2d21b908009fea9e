/* A server's lifetime. */
#include "serve/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fake/fake.h"

enum {
    SPARE_CONNECTIONS = 100,     /* past the limit, which are told so */
    CONNECTION_BYTES = 64 << 10, /* for a request's head and the response's */
};

static occonfig_code listen_on(int *listener, occonfig_server *server, int port,
                               occonfig_error **error)
{
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
    socklen_t len = sizeof address;
    const int on = 1;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
        bind(fd, (struct sockaddr *)&address, len) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, (struct sockaddr *)&address, &len) == 0) {
        snprintf(server->url, sizeof server->url, "https://127.0.0.1:%u", ntohs(address.sin_port));
        *listener = fd;
        return OCCONFIG_OK;
    }

    int fault = errno;
    char what[48];
    if (fd >= 0)
        close(fd);
    snprintf(what, sizeof what, "cannot listen on 127.0.0.1:%d", port);
    return occ_fail_errno(error, NULL, what, fault);
}

/* Takes over the listener. Its threads inherit the blocked signals. */
static struct MHD_Daemon *start_daemon(occonfig_server *server, int listener)
{
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    /* clang-format off */
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_TLS | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
        0, NULL, NULL, occ_served_advance, server,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_HTTPS_MEM_CERT, server->tls.certificate,
        MHD_OPTION_HTTPS_MEM_KEY, server->tls.key,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)(OCC_MAX_CONNECTIONS + SPARE_CONNECTIONS),
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)OCC_IDLE_SECONDS,
        MHD_OPTION_NOTIFY_CONNECTION, occ_count_connection, server,
        MHD_OPTION_URI_LOG_CALLBACK, occ_served_begin, server,
        MHD_OPTION_NOTIFY_COMPLETED, occ_served_end, server,
        MHD_OPTION_END);
    /* clang-format on */
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return daemon;
}

static occonfig_code start(occonfig_server *server, int port, occonfig_error **error)
{
    int listener;

    if (MHD_is_feature_supported(MHD_FEATURE_TLS) != MHD_YES)
        return occ_fail(error, OCCONFIG_EUNSUPPORTED, "libmicrohttpd was built without TLS");
    OCC_TRY(occ_certificate_make(&server->tls, error));
    OCC_TRY(listen_on(&listener, server, port, error));
    if (!(server->daemon = start_daemon(server, listener)))
        return occ_fail_errno(error, NULL, "cannot start the server", errno);
    return OCCONFIG_OK;
}

occonfig_code occonfig_server_open(occonfig_server **server, occonfig_fake *fake,
                                   const occonfig_server_options *given, occonfig_error **error)
{
    occonfig_server_options options;

    OCC_RESULT(server, error);
    OCC_REQUIRE(fake, error);
    OCC_TRY(occ_options_read(&options, sizeof options, given, error));
    if (options.port < 0 || options.port > UINT16_MAX)
        return occ_fail(error, OCCONFIG_EARGUMENT, "%d is not a port from 0 to 65535",
                        options.port);

    occonfig_server *made = calloc(1, sizeof *made);
    if (!made)
        return occ_fail_nomem(error);
    made->fake = occ_fake_ref(fake);
    made->read_only = options.read_only;
    pthread_mutex_init(&made->lock, NULL);

    occonfig_code code = start(made, options.port, error);
    if (code == OCCONFIG_OK)
        *server = made;
    else
        occonfig_server_close(made);
    return code;
}

void occonfig_server_close(occonfig_server *server)
{
    if (!server)
        return;
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    occ_certificate_free(&server->tls);
    occ_arena_free(&server->login_text);
    pthread_mutex_destroy(&server->lock);
    occonfig_fake_free(server->fake);
    free(server);
}

const char *occonfig_server_url(const occonfig_server *server)
{
    return server ? server->url : NULL;
}
