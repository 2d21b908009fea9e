#include "kube/http.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/file.h"
#include "formats/url.h"

/* The library's only global state. It is never undone, since any other thread of the program may
 * be using libcurl. */
static bool start_curl(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool started;

    pthread_mutex_lock(&lock);
    bool ready = started = started || curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    pthread_mutex_unlock(&lock);
    return ready;
}

/* libcurl's callbacks */

static int on_socket(CURL *easy, curl_socket_t fd, int what, void *data, void *socket_data)
{
    occ_http *http = data;
    uint32_t events = (what == CURL_POLL_IN || what == CURL_POLL_INOUT ? EPOLLIN : 0U) |
                      (what == CURL_POLL_OUT || what == CURL_POLL_INOUT ? EPOLLOUT : 0U);

    (void)easy;
    (void)socket_data;
    if (occ_poller_set(&http->poller, fd, events, NULL) != OCCONFIG_OK)
        occ_http_note(http, CURLE_OUT_OF_MEMORY);
    return 0;
}

/* libcurl leaves its sockets open across exec, and so to plugins and the program's children. */
static curl_socket_t open_socket(void *data, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)data;
    (void)purpose;
    return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

static size_t on_header(char *line, size_t size, size_t len, void *data)
{
    static const char name[] = "retry-after:";
    occ_http *http = data;
    long status = 0;

    (void)size;
    if (len >= sizeof name && curl_strnequal(line, name, sizeof name - 1))
        http->has_retry_after = true;
    if (len && (*line == '\r' || *line == '\n') &&
        curl_easy_getinfo(http->easy, CURLINFO_RESPONSE_CODE, &status) == CURLE_OK && status >= 200)
        http->status = (int)status;
    return len;
}

static size_t on_body(char *bytes, size_t size, size_t len, void *data)
{
    occ_http *http = data;
    const char *line_end = http->by_lines && http->status == 200 ? memrchr(bytes, '\n', len) : NULL;

    (void)size;
    http->counted = line_end ? (size_t)(bytes + len - line_end - 1) : http->counted + len;
    if (http->counted > http->max_bytes) {
        occ_http_note(http, CURLE_FILESIZE_EXCEEDED);
        return 0;
    }
    occ_buffer_add(&http->body, bytes, len);
    if (http->body.failed) {
        occ_http_note(http, CURLE_OUT_OF_MEMORY);
        return 0;
    }
    return len;
}

/* Setting up */

occonfig_code occ_http_new(occ_http **result, occonfig_error **error)
{
    occ_http *http = start_curl() ? calloc(1, sizeof *http) : NULL;

    *result = NULL;
    if (!http)
        return occ_fail_nomem(error);

    occonfig_code code = occ_poller_open(&http->poller, error);
    if (code == OCCONFIG_OK) {
        http->multi = curl_multi_init();
        http->easy = curl_easy_init();
        if (!http->multi || !http->easy)
            code = occ_fail_nomem(error);
    }
    if (code != OCCONFIG_OK) {
        occ_http_free(http);
        return code;
    }
    curl_multi_setopt(http->multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(http->multi, CURLMOPT_SOCKETDATA, http);
    curl_multi_setopt(http->multi, CURLMOPT_MAXCONNECTS, 1L);
    *result = http;
    return OCCONFIG_OK;
}

void occ_http_free(occ_http *http)
{
    if (!http)
        return;
    occ_http_stop(http);
    curl_easy_cleanup(http->easy);
    if (http->multi)
        curl_multi_cleanup(http->multi);
    occ_poller_close(&http->poller);
    free(http);
}

void occ_http_note(occ_http *http, CURLcode result)
{
    if (http->result == CURLE_OK)
        http->result = result;
}

void occ_http_reset(occ_http *http, const char *peer, size_t max_bytes)
{
    curl_easy_reset(http->easy);
    http->result = CURLE_OK;
    http->peer = peer;
    http->max_bytes = max_bytes;
    http->by_lines = false;

    OCC_HTTP_SET(http, CURLOPT_NOSIGNAL, 1L);
    OCC_HTTP_SET(http, CURLOPT_ERRORBUFFER, http->detail);
    OCC_HTTP_SET(http, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    OCC_HTTP_SET(http, CURLOPT_HEADERFUNCTION, on_header);
    OCC_HTTP_SET(http, CURLOPT_HEADERDATA, http);
    OCC_HTTP_SET(http, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    OCC_HTTP_SET(http, CURLOPT_WRITEFUNCTION, on_body);
    OCC_HTTP_SET(http, CURLOPT_WRITEDATA, http);
    OCC_HTTP_SET(http, CURLOPT_TCP_KEEPALIVE, 1L);
    OCC_HTTP_SET(http, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);

    /* A connection carries one transfer at a time, so HTTP/2 has nothing to offer. */
    OCC_HTTP_SET(http, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
}

void occ_http_set_pem(occ_http *http, CURLoption option, const char *pem)
{
    struct curl_blob blob = {(char *)pem, pem ? strlen(pem) : 0, CURL_BLOB_COPY};
    OCC_HTTP_SET(http, option, pem ? &blob : NULL);
}

void occ_http_trust(occ_http *http, const char *pem)
{
    OCC_HTTP_SET(http, CURLOPT_CAINFO, NULL);
    curl_easy_setopt(http->easy, CURLOPT_CAPATH, NULL); /* which some TLS libraries lack */
    occ_http_set_pem(http, CURLOPT_CAINFO_BLOB, pem);
}

/* Running */

void occ_http_stop(occ_http *http)
{
    if (http->running)
        curl_multi_remove_handle(http->multi, http->easy);
    http->running = false;
    occ_buffer_free(&http->body);
}

occonfig_code occ_http_start(occ_http *http, occonfig_error **error)
{
    occ_http_stop(http);
    http->body = (occ_buffer){0};
    http->status = 0;
    http->counted = 0;
    http->has_retry_after = http->done = false;
    http->detail[0] = '\0';

    OCC_TRY(occ_http_result(http, error));
    if (curl_multi_add_handle(http->multi, http->easy) != CURLM_OK)
        return occ_fail_nomem(error);
    http->running = true;
    occ_poller_alarm(&http->poller, 0);
    return OCCONFIG_OK;
}

static void act(occ_http *http, const struct epoll_event *event)
{
    int fd = event->data.fd == http->poller.timer ? CURL_SOCKET_TIMEOUT : event->data.fd;
    int ready = (event->events & (EPOLLIN | EPOLLHUP | EPOLLERR) ? CURL_CSELECT_IN : 0) |
                (event->events & EPOLLOUT ? CURL_CSELECT_OUT : 0);
    int running;

    if (curl_multi_socket_action(http->multi, fd, ready, &running) != CURLM_OK)
        occ_http_note(http, CURLE_OUT_OF_MEMORY);
}

void occ_http_pump(occ_http *http)
{
    struct epoll_event events[4];
    int count = http->done ? 0 : epoll_wait(http->poller.fd, events, OCC_COUNT(events), 0), left;
    long timeout_ms = -1;

    if (count <= 0)
        return;
    for (int i = 0; i < count; i++)
        act(http, &events[i]);

    const CURLMsg *message = curl_multi_info_read(http->multi, &left);
    if (message)
        occ_http_note(http, message->data.result);
    http->done = message || http->result != CURLE_OK;
    if (!http->done) {
        curl_multi_timeout(http->multi, &timeout_ms);
        occ_poller_alarm(&http->poller, timeout_ms < 0 ? OCC_NEVER : occ_deadline_in(timeout_ms));
    }
}

static occonfig_code code_of(CURLcode result, const char *detail)
{
    switch (result) {
    case CURLE_OPERATION_TIMEDOUT:
        return OCCONFIG_ETIMEOUT;
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SSL_CIPHER:
    case CURLE_PEER_FAILED_VERIFICATION:
        return OCCONFIG_ETLS;
    case CURLE_RECV_ERROR: /* in TLS 1.3, where a client's certificate is refused */
        return strstr(detail, " alert ") ? OCCONFIG_ETLS : OCCONFIG_ECONNECT;
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_BAD_FUNCTION_ARGUMENT:
    case CURLE_URL_MALFORMAT:
        return OCCONFIG_ECONFIG;
    case CURLE_NOT_BUILT_IN:
    case CURLE_UNKNOWN_OPTION:
        return OCCONFIG_EUNSUPPORTED;
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
    case CURLE_BAD_CONTENT_ENCODING:
    case CURLE_TOO_MANY_REDIRECTS:
        return OCCONFIG_ESERVER;
    default:
        return OCCONFIG_ECONNECT;
    }
}

occonfig_code occ_http_result(const occ_http *http, occonfig_error **error)
{
    if (http->result == CURLE_OK)
        return OCCONFIG_OK;
    if (http->result == CURLE_OUT_OF_MEMORY)
        return occ_fail_nomem(error);
    if (http->result == CURLE_FILESIZE_EXCEEDED)
        return occ_fail_size(error, http->peer, http->max_bytes);

    const char *detail = *http->detail ? http->detail : curl_easy_strerror(http->result);
    occonfig_code code = code_of(http->result, detail);
    const char *what = code == OCCONFIG_ETLS      ? "no secure connection to"
                       : code == OCCONFIG_ECONFIG ? "cannot use the certificates or settings for"
                       : http->status             ? "lost the connection to"
                                                  : "no answer from";
    occ_buffer safe = {0};

    /* libcurl quotes the URL of a proxy that it cannot use, with its password. */
    occ_add_redacted(&safe, detail, strlen(detail));
    occ_error_store(error, code, NULL, "%s %s: %s", what, http->peer, occ_buffer_text(&safe));
    occ_buffer_free(&safe);
    return code;
}

bool occ_http_was_dropped(const occ_http *http)
{
    bool cut = http->result == CURLE_GOT_NOTHING || http->result == CURLE_RECV_ERROR ||
               http->result == CURLE_SEND_ERROR;
    return cut && !http->status && code_of(http->result, http->detail) == OCCONFIG_ECONNECT;
}

int64_t occ_http_retry_after_ms(const occ_http *http)
{
    curl_off_t seconds = 0;

    if (!http->has_retry_after)
        return 0;
    curl_easy_getinfo(http->easy, CURLINFO_RETRY_AFTER, &seconds);
    return seconds <= 0 ? 1 : (seconds < INT32_MAX ? seconds : INT32_MAX) * 1000;
}

/* Headers */

bool occ_is_header_value(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7F)
            return false;
    return true;
}

occonfig_code occ_headers_add(struct curl_slist **headers, const char *name, const char *value,
                              occonfig_error **error)
{
    occ_buffer line = {0};

    if (!occ_is_header_value(value))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "the value for %s holds a line break or another control character", name);
    occ_buffer_printf(&line, "%s: %s", name, value);
    struct curl_slist *longer =
        line.failed ? NULL : curl_slist_append(*headers, occ_buffer_text(&line));
    occ_buffer_free(&line);
    if (!longer)
        return occ_fail_nomem(error);
    *headers = longer;
    return OCCONFIG_OK;
}
