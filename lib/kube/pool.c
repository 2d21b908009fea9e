#include "kube/pool.h"

#include <fcntl.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/error.h"
#include "kube/sigpipe.h"

enum {
    /* libcurl visits every transfer of a connection for each thing that comes over it. */
    STREAMS_PER_CONNECTION = 64,
    EVENTS_PER_PUMP = 32,
    CLOCK_SLACK_MS = 20, /* the kernel counts silence in ticks */
};

/* The library's only global state. It is never undone, since any other thread of the program may
 * be using libcurl. */
static bool start_curl(occ_pool *pool)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool started;

    pthread_mutex_lock(&lock);
    bool ready = started = started || curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    if (ready) {
        const curl_version_info_data *curl = curl_version_info(CURLVERSION_NOW);
        pool->on_openssl = occ_starts_with(curl->ssl_version, "OpenSSL");
        pool->curl_version = curl->version_num;
    }
    pthread_mutex_unlock(&lock);
    return ready;
}

/* Before 7.87, libcurl lets OpenSSL write to a socket with write(). */
static occ_sigpipe hold_sigpipe(const occ_pool *pool)
{
    return occ_sigpipe_hold(pool->curl_version < CURL_VERSION_BITS(7, 87, 0));
}

/* Sockets */

static int *sockets_of(const occ_pool *pool, size_t *count)
{
    *count = pool->sockets.len / sizeof(int);
    return (void *)pool->sockets.data;
}

/* libcurl leaves its sockets open across exec, and so to plugins and the program's children. */
static curl_socket_t open_socket(void *data, curlsocktype purpose, struct curl_sockaddr *address)
{
    occ_pool *pool = data;

    (void)purpose;
    if (!occ_buffer_reserve(&pool->sockets, sizeof(int))) {
        pool->sockets.failed = false;
        pool->failed = true;
        return CURL_SOCKET_BAD;
    }
    int fd = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    if (fd >= 0)
        occ_buffer_add(&pool->sockets, &fd, sizeof fd);
    return fd;
}

static int close_socket(void *data, curl_socket_t fd)
{
    occ_pool *pool = data;
    size_t count;
    int *sockets = sockets_of(pool, &count);

    for (size_t i = 0; i < count; i++) {
        if (sockets[i] == fd) {
            sockets[i] = sockets[count - 1];
            pool->sockets.len -= sizeof fd;
            break;
        }
    }
    occ_poller_set(&pool->poller, fd, 0, NULL);
    return close(fd);
}

static int on_socket(CURL *easy, curl_socket_t fd, int what, void *data, void *socket_data)
{
    occ_pool *pool = data;
    uint32_t events = (what == CURL_POLL_IN || what == CURL_POLL_INOUT ? EPOLLIN : 0U) |
                      (what == CURL_POLL_OUT || what == CURL_POLL_INOUT ? EPOLLOUT : 0U);

    (void)easy;
    (void)socket_data;
    pool->failed |= occ_poller_set(&pool->poller, fd, events, NULL) != OCCONFIG_OK;
    return 0;
}

/* In a child of fork(), libcurl would say goodbye on the parent's connections. This gives it
 * descriptors that lead nowhere instead. */
static void disown_if_inherited(occ_pool *pool)
{
    size_t count;
    const int *sockets = sockets_of(pool, &count);

    if (!occ_poller_is_inherited(&pool->poller))
        return;
    for (size_t i = 0; i < count; i++)
        dup3(pool->poller.fd, sockets[i], O_CLOEXEC);
    pool->sockets.len = 0;
}

void occ_pool_cut_silent(occ_pool *pool, int64_t silence_ms)
{
    size_t count;
    const int *sockets = sockets_of(pool, &count);

    for (size_t i = 0; i < count; i++) {
        struct tcp_info info;
        socklen_t size = sizeof info;

        if (getsockopt(sockets[i], IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
            info.tcpi_last_data_recv >= silence_ms - CLOCK_SLACK_MS)
            shutdown(sockets[i], SHUT_RDWR);
    }
}

/* Opening and closing */

static int queued(int fd, unsigned long direction)
{
    int bytes;
    return ioctl(fd, direction, &bytes) == 0 ? bytes : -1;
}

/* libcurl makes a socket pair for curl_multi_wakeup(), in older versions without close-on-exec, and
 * does not tell its numbers. They are the two lowest that were free, unless another thread was
 * faster: a wakeup shows whether they are the pair. */
static CURLM *new_multi(int any_fd)
{
    int ends[] = {fcntl(any_fd, F_DUPFD_CLOEXEC, 0), fcntl(any_fd, F_DUPFD_CLOEXEC, 0)};

    for (size_t i = 0; i < OCC_COUNT(ends); i++)
        if (ends[i] >= 0)
            close(ends[i]);
    CURLM *multi = curl_multi_init();
    if (multi && queued(ends[0], SIOCINQ) == 0 && queued(ends[1], SIOCOUTQ) == 0 &&
        curl_multi_wakeup(multi) == CURLM_OK && queued(ends[0], SIOCINQ) > 0 &&
        queued(ends[1], SIOCOUTQ) > 0) {
        fcntl(ends[0], F_SETFD, FD_CLOEXEC);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    }
    return multi;
}

occonfig_code occ_pool_open(occ_pool *pool, bool shared, occonfig_error **error)
{
    *pool = (occ_pool){.shared = shared};
    OCC_TRY(occ_poller_open(&pool->poller, error));
    if (!start_curl(pool) || !(pool->multi = new_multi(pool->poller.fd)))
        return occ_fail_nomem(error);

    curl_multi_setopt(pool->multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(pool->multi, CURLMOPT_SOCKETDATA, pool);
    if (shared)
        curl_multi_setopt(pool->multi, CURLMOPT_MAX_CONCURRENT_STREAMS,
                          (long)STREAMS_PER_CONNECTION);
    else
        curl_multi_setopt(pool->multi, CURLMOPT_MAXCONNECTS, 1L);
    return OCCONFIG_OK;
}

void occ_pool_close(occ_pool *pool)
{
    disown_if_inherited(pool);
    occ_sigpipe sigpipe = hold_sigpipe(pool);
    if (pool->multi)
        curl_multi_cleanup(pool->multi);
    occ_sigpipe_release(sigpipe);
    occ_poller_close(&pool->poller);
    occ_buffer_free(&pool->sockets);
    occ_buffer_free(&pool->waiting);
}

/* Transfers */

static void set_alarm(occ_pool *pool)
{
    long timeout_ms = 0;

    if (!pool->rereads)
        curl_multi_timeout(pool->multi, &timeout_ms);
    occ_poller_alarm(&pool->poller, timeout_ms < 0 ? OCC_NEVER : occ_deadline_in(timeout_ms));
}

occonfig_code occ_pool_add(occ_pool *pool, CURL *easy, occonfig_error **error)
{
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, pool);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETFUNCTION, close_socket);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETDATA, pool);
    occ_buffer_add(&pool->waiting, &easy, sizeof easy);
    if (pool->waiting.failed) {
        pool->waiting.failed = false;
        return occ_fail_nomem(error);
    }
    occ_poller_alarm(&pool->poller, 0);
    return OCCONFIG_OK;
}

/* Returns whether it was waiting. */
static bool stop_waiting(occ_pool *pool, const CURL *easy)
{
    CURL **waiting = (void *)pool->waiting.data;
    size_t count = pool->waiting.len / sizeof easy;

    for (size_t i = 0; i < count; i++) {
        if (waiting[i] == easy) {
            memmove(&waiting[i], &waiting[i + 1], (count - i - 1) * sizeof easy);
            pool->waiting.len -= sizeof easy;
            return true;
        }
    }
    return false;
}

void occ_pool_remove(occ_pool *pool, CURL *easy)
{
    if (stop_waiting(pool, easy))
        return;
    disown_if_inherited(pool);
    occ_sigpipe sigpipe = hold_sigpipe(pool);
    curl_multi_remove_handle(pool->multi, easy);
    occ_sigpipe_release(sigpipe);
    if (pool->connecting == easy)
        pool->connecting = NULL;
    if (pool->shared)
        occ_poller_alarm(&pool->poller, 0); /* the others may have work now */
}

static void act(occ_pool *pool, int fd, uint32_t events, occ_done_fn *on_done)
{
    int ready = (events & (EPOLLIN | EPOLLHUP | EPOLLERR) ? CURL_CSELECT_IN : 0) |
                (events & EPOLLOUT ? CURL_CSELECT_OUT : 0);
    int count;

    pool->failed |= curl_multi_socket_action(pool->multi, fd, ready, &count) != CURLM_OK;
    for (const CURLMsg *message; (message = curl_multi_info_read(pool->multi, &count));) {
        if (pool->connecting == message->easy_handle)
            pool->connecting = NULL;
        on_done(message->easy_handle, message->data.result);
    }
}

static bool is_connecting(occ_pool *pool)
{
    curl_off_t connected_after = 0;

    if (pool->connecting)
        curl_easy_getinfo(pool->connecting, CURLINFO_PRETRANSFER_TIME_T, &connected_after);
    if (connected_after)
        pool->connecting = NULL;
    return pool->connecting;
}

/* One at a time: while a connection is being made, libcurl would give each further transfer one of
 * its own, and CURLOPT_PIPEWAIT prevents that only for the first. */
static void start_waiting(occ_pool *pool, occ_done_fn *on_done)
{
    while (!is_connecting(pool) && pool->waiting.len) {
        CURL *easy = *(CURL **)(void *)pool->waiting.data;

        stop_waiting(pool, easy);
        if (curl_multi_add_handle(pool->multi, easy) != CURLM_OK) {
            on_done(easy, CURLE_OUT_OF_MEMORY);
            continue;
        }
        pool->connecting = easy;
        act(pool, CURL_SOCKET_TIMEOUT, 0, on_done);
    }
}

/* Reading can close sockets, so their number is looked up each time. */
static void reread(occ_pool *pool, occ_done_fn *on_done)
{
    pool->rereads--;
    for (size_t i = pool->sockets.len / sizeof(int), count; i-- > 0;) {
        const int *sockets = sockets_of(pool, &count);
        if (i < count)
            act(pool, sockets[i], EPOLLIN, on_done);
    }
}

void occ_pool_pump(occ_pool *pool, occ_done_fn *on_done)
{
    struct epoll_event events[EVENTS_PER_PUMP];
    int count = epoll_wait(pool->poller.fd, events, EVENTS_PER_PUMP, 0);

    if (count <= 0)
        return;
    occ_sigpipe sigpipe = hold_sigpipe(pool);
    if (pool->rereads)
        reread(pool, on_done);
    for (int i = 0; i < count; i++) {
        bool is_timer = events[i].data.fd == pool->poller.timer;
        if (!is_timer && pool->rereads < pool->rereads_per_event)
            pool->rereads = pool->rereads_per_event;
        act(pool, is_timer ? CURL_SOCKET_TIMEOUT : events[i].data.fd, events[i].events, on_done);
    }
    start_waiting(pool, on_done);
    occ_sigpipe_release(sigpipe);
    set_alarm(pool);
}
