#include "kube/http.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/file.h"
#include "formats/url.h"

enum {
    MAX_WARNING_BYTES = 1 << 18, /* of one reply; an API server sends at most 4,096 characters */
};

/* libcurl's callbacks */

static void note_news(occ_http *http)
{
    http->heard_at = occ_monotonic_ms();
    if (http->ready)
        *http->ready = true;
}

/* What follows a full buffer, or a transfer that is given up, can be left in HTTP/2's own. */
static void reread_if_shared(occ_http *http)
{
    if (http->pool->shared && !http->pool->rereads)
        http->pool->rereads = 1;
}

static bool is_header(const char *line, size_t len, const char *name)
{
    return len > strlen(name) && curl_strnequal(line, name, strlen(name));
}

static size_t on_header(char *line, size_t size, size_t len, void *data)
{
    static const char warning[] = "warning:";
    occ_http *http = data;
    long status = 0;

    (void)size;
    note_news(http);
    if (is_header(line, len, "retry-after:"))
        http->has_retry_after = true;
    if (is_header(line, len, warning) && http->warnings.len < MAX_WARNING_BYTES)
        occ_buffer_add(&http->warnings, line + strlen(warning), len - strlen(warning));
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
    note_news(http);
    if (len >= OCC_SMALL_BUFFER_BYTES)
        reread_if_shared(http);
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

static void on_done(CURL *easy, CURLcode result)
{
    char *data = NULL;

    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &data);
    occ_http *http = (void *)data;
    occ_http_note(http, result);
    http->done = true;
    if (http->ready)
        *http->ready = true;
}

/* Setting up */

occonfig_code occ_http_new(occ_http **result, occ_pool *shared, occonfig_error **error)
{
    occ_http *http = calloc(1, sizeof *http);

    *result = NULL;
    if (!http)
        return occ_fail_nomem(error);

    http->pool = shared ? shared : &http->own;
    occonfig_code code = shared ? OCCONFIG_OK : occ_pool_open(&http->own, false, error);
    if (code == OCCONFIG_OK && !(http->easy = curl_easy_init()))
        code = occ_fail_nomem(error);
    if (code == OCCONFIG_OK)
        *result = http;
    else
        occ_http_free(http);
    return code;
}

void occ_http_free(occ_http *http)
{
    if (!http)
        return;
    occ_http_stop(http);
    curl_easy_cleanup(http->easy);
    if (!http->pool->shared)
        occ_pool_close(&http->own);
    free(http);
}

void occ_http_note(occ_http *http, CURLcode result)
{
    if (http->result == CURLE_OK)
        http->result = result;
}

void occ_http_reset(occ_http *http, const char *peer, size_t max_bytes)
{
    occ_http_stop(http);
    curl_easy_reset(http->easy);
    http->result = CURLE_OK;
    http->peer = peer;
    http->max_bytes = max_bytes;
    http->by_lines = false;

    OCC_HTTP_SET(http, CURLOPT_NOSIGNAL, 1L);
    OCC_HTTP_SET(http, CURLOPT_ERRORBUFFER, http->detail);
    OCC_HTTP_SET(http, CURLOPT_PRIVATE, http);
    OCC_HTTP_SET(http, CURLOPT_HEADERFUNCTION, on_header);
    OCC_HTTP_SET(http, CURLOPT_HEADERDATA, http);
    OCC_HTTP_SET(http, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    OCC_HTTP_SET(http, CURLOPT_WRITEFUNCTION, on_body);
    OCC_HTTP_SET(http, CURLOPT_WRITEDATA, http);
    OCC_HTTP_SET(http, CURLOPT_TCP_KEEPALIVE, 1L);
    OCC_HTTP_SET(http, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);

    /* HTTP/2 has nothing to offer a connection that carries one transfer at a time. A libcurl
     * without it refuses the option, and gives each transfer a connection. */
    curl_easy_setopt(http->easy, CURLOPT_HTTP_VERSION,
                     (long)(http->pool->shared ? CURL_HTTP_VERSION_2TLS : CURL_HTTP_VERSION_1_1));
}

/* Running */

void occ_http_stop(occ_http *http)
{
    if (http->running && !http->done)
        reread_if_shared(http);
    if (http->running)
        occ_pool_remove(http->pool, http->easy);
    http->running = false;
    occ_buffer_free(&http->body);
    occ_buffer_free(&http->warnings);
}

occonfig_code occ_http_start(occ_http *http, occonfig_error **error)
{
    occ_http_stop(http);
    http->heard_at = occ_monotonic_ms();
    http->status = 0;
    http->counted = 0;
    http->has_retry_after = http->done = false;
    http->detail[0] = '\0';

    OCC_TRY(occ_http_result(http, error));
    OCC_TRY(occ_pool_add(http->pool, http->easy, error));
    http->running = true;
    return OCCONFIG_OK;
}

void occ_http_pump_all(occ_pool *pool)
{
    occ_pool_pump(pool, on_done);
}

void occ_http_pump(occ_http *http)
{
    if (!http->done && !http->pool->shared)
        occ_http_pump_all(http->pool);
    if (http->pool->failed) {
        http->pool->failed = false;
        http->result = CURLE_OUT_OF_MEMORY;
    }
    http->done |= http->result != CURLE_OK;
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
