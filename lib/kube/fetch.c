/* Downloads from hosts that are not the cluster, and share nothing with it. */
#include <occonfig/kube.h>

#include <limits.h>

#include "kube/address.h"
#include "kube/http.h"
#include "kube/settings.h"
#include "reader/base/backend.h"

enum {
    DEFAULT_TIMEOUT_MS = 60000,
    MAX_REDIRECTS = 10,
};

typedef struct download {
    occonfig_fetch_options options;
    occ_arena arena;
    occ_address address;
    struct curl_slist *headers;
    occ_http *http;
} download;

static void allow_redirects(occ_http *http, bool secure)
{
    OCC_HTTP_SET(http, CURLOPT_FOLLOWLOCATION, 1L);
    OCC_HTTP_SET(http, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    OCC_HTTP_SET(http, CURLOPT_REDIR_PROTOCOLS_STR, secure ? "https" : "http,https");
#else
    OCC_HTTP_SET(http, CURLOPT_REDIR_PROTOCOLS,
                 (long)CURLPROTO_HTTPS | (secure ? 0 : CURLPROTO_HTTP));
#endif
}

static occonfig_code start(download *job, const char *url, occonfig_error **error)
{
    const occonfig_fetch_options *options = &job->options;
    int64_t timeout_ms = options->timeout_ms > 0 ? options->timeout_ms : DEFAULT_TIMEOUT_MS;
    const char *ca = NULL, *agent = occ_sprintf(&job->arena, "occonfig/%s", occonfig_version());

    if (!agent)
        return occ_fail_nomem(error);
    OCC_TRY(occ_address_parse(&job->address, &job->arena, url, error));
    bool secure = occ_streq(job->address.scheme, "https");
    if (!secure && !occ_streq(job->address.scheme, "http"))
        return occ_fail(error, OCCONFIG_EARGUMENT, "the URL must be https:// or http://");
    if (!occ_is_empty(options->ca_file))
        OCC_TRY(
            occ_read_setting(&ca, &job->arena, "certificate authority", options->ca_file, error));
    if (!occ_is_empty(options->accept))
        OCC_TRY(occ_headers_add(&job->headers, "Accept", options->accept, error));
    OCC_TRY(occ_http_new(&job->http, error));

    occ_http *http = job->http;
    occ_http_reset(http, job->address.url, options->max_bytes ? options->max_bytes : OCC_MAX_BYTES);
    OCC_HTTP_SET(http, CURLOPT_URL, url);
    OCC_HTTP_SET(http, CURLOPT_USERAGENT, agent);
    OCC_HTTP_SET(http, CURLOPT_HTTPHEADER, job->headers);
    OCC_HTTP_SET(http, CURLOPT_TIMEOUT_MS, timeout_ms < INT_MAX ? (long)timeout_ms : INT_MAX);
    if (job->address.is_loopback)
        OCC_HTTP_SET(http, CURLOPT_NOPROXY, "localhost,127.0.0.1,127.0.0.0/8,::1");
    if (ca)
        occ_http_trust(http, ca);
    allow_redirects(http, secure);
    return occ_http_start(http, error);
}

static occonfig_code finish(char **text, size_t *len, download *job, occonfig_error **error)
{
    occ_http *http = job->http;

    while (!http->done) {
        OCC_TRY(occ_scope_wait(occ_reader_scope(job->options.scope), http->poller.fd, OCC_NEVER,
                               error));
        occ_http_pump(http);
    }
    if (http->result == CURLE_UNSUPPORTED_PROTOCOL && http->status / 100 == 3)
        return occ_fail(error, OCCONFIG_ESERVER, "%s redirects to a less secure kind of URL",
                        http->peer);
    OCC_TRY(occ_http_result(http, error));
    if (http->status != 200) {
        occonfig_code code = http->status == 404 ? OCCONFIG_ENOTFOUND : OCCONFIG_ESERVER;
        return occ_fail_at(error, code, &(occ_place){.http_status = http->status},
                           "cannot fetch %s: the server answered %d", http->peer, http->status);
    }
    size_t received = http->body.len;
    if (!(*text = occ_buffer_take(&http->body)))
        return occ_fail_nomem(error);
    if (len)
        *len = received;
    return OCCONFIG_OK;
}

occonfig_code occonfig_fetch(char **text, size_t *len, const char *url,
                             const occonfig_fetch_options *options, occonfig_error **error)
{
    if (len)
        *len = 0;
    OCC_RESULT(text, error);
    OCC_REQUIRE(url, error);

    download job = {0};
    OCC_TRY(occ_options_read(&job.options, sizeof job.options, options, error));

    occonfig_code code = start(&job, url, error);
    if (code == OCCONFIG_OK)
        code = finish(text, len, &job, error);
    occ_http_free(job.http);
    curl_slist_free_all(job.headers);
    occ_arena_free(&job.arena);
    return code;
}
