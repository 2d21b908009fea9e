/* Downloads from hosts that are not the cluster, and share nothing with it. */
#include <occonfig/kube.h>

#include <limits.h>

#include "kube/proxy.h"
#include "kube/settings.h"
#include "kube/trust.h"
#include "reader/base/backend.h"

enum {
    DEFAULT_TIMEOUT_MS = 60000,
    MAX_REDIRECTS = 10,
};

typedef struct download {
    occonfig_fetch_options options;
    int64_t deadline;
    occ_arena arena;
    const char *agent;
    struct curl_slist *headers;
    occ_trust trust;
    const occ_authorities *authorities;
    occ_pem_files pem_files;
    occ_http *http;
    occ_address address; /* of the request under way */
} download;

static occonfig_code prepare(download *job, const char *url, occonfig_error **error)
{
    const occonfig_fetch_options *options = &job->options;

    job->deadline =
        occ_deadline_in(options->timeout_ms > 0 ? options->timeout_ms : DEFAULT_TIMEOUT_MS);
    if (!(job->agent = occ_sprintf(&job->arena, "occonfig/%s", occonfig_version())))
        return occ_fail_nomem(error);
    OCC_TRY(occ_address_parse(&job->address, &job->arena, url, error));
    if (!occ_streq(job->address.scheme, "https") && !occ_streq(job->address.scheme, "http"))
        return occ_fail(error, OCCONFIG_EARGUMENT, "the URL must be https:// or http://");
    if (!occ_is_empty(options->ca_file))
        OCC_TRY(occ_read_setting(&job->trust.pem, &job->arena, "certificate authority",
                                 options->ca_file, error));
    if (!occ_is_empty(options->accept))
        OCC_TRY(occ_headers_add(&job->headers, "Accept", options->accept, error));
    OCC_TRY(occ_trust_get(&job->authorities, &job->trust, NULL, error));
    return occ_http_new(&job->http, NULL, error);
}

static occonfig_code request(download *job, const char *url, occonfig_error **error)
{
    const occ_scope *scope = occ_reader_scope(job->options.scope);
    size_t max_bytes = job->options.max_bytes ? job->options.max_bytes : OCC_MAX_BYTES;
    int64_t left_ms = job->deadline - occ_monotonic_ms();
    occ_http *http = job->http;

    occ_http_reset(http, job->address.url, max_bytes);
    OCC_HTTP_SET(http, CURLOPT_URL, url);
    OCC_HTTP_SET(http, CURLOPT_USERAGENT, job->agent);
    OCC_HTTP_SET(http, CURLOPT_HTTPHEADER, job->headers);
    OCC_HTTP_SET(http, CURLOPT_TIMEOUT_MS,
                 (long)(left_ms < 1         ? 1
                        : left_ms < INT_MAX ? left_ms
                                            : INT_MAX));
    OCC_HTTP_SET(http, CURLOPT_PROXY, occ_proxy_for_download(&job->address));
    OCC_TRY(
        occ_authorities_apply(job->authorities, http, &job->pem_files, OCC_PEM_AUTHORITIES, error));
    if (!job->trust.pem)
        OCC_TRY(occ_authorities_apply(job->authorities, http, &job->pem_files,
                                      OCC_PEM_PROXY_AUTHORITIES, error));
    OCC_TRY(occ_http_start(http, error));

    while (!http->done) {
        OCC_TRY(occ_scope_wait(scope, http->pool->poller.fd, OCC_NEVER, error));
        occ_http_pump(http);
    }
    return occ_http_result(http, error);
}

/* Each redirect may need another proxy, so libcurl does not follow them. `*url` is NULL if there
 * is none. */
static occonfig_code next_url(const char **url, download *job, occonfig_error **error)
{
    const occ_address from = job->address;
    char *location = NULL;

    *url = NULL;
    curl_easy_getinfo(job->http->easy, CURLINFO_REDIRECT_URL, &location);
    if (!location)
        return OCCONFIG_OK;
    if (!(*url = occ_strdup(&job->arena, location)))
        return occ_fail_nomem(error);

    occonfig_code code = occ_address_parse(&job->address, &job->arena, *url, error);
    if (code != OCCONFIG_OK)
        return occ_error_wrap(error, code, OCCONFIG_ESERVER, "%s redirects", from.url);
    if (!occ_streq(job->address.scheme, "https") && !occ_streq(job->address.scheme, from.scheme))
        return occ_fail(error, OCCONFIG_ESERVER, "%s redirects to a less secure kind of URL",
                        from.url);
    return OCCONFIG_OK;
}

static occonfig_code follow(download *job, const char *url, occonfig_error **error)
{
    OCC_TRY(prepare(job, url, error));
    for (int redirects = 0; url; redirects++) {
        if (redirects > MAX_REDIRECTS)
            return occ_fail(error, OCCONFIG_ESERVER, "more than %d redirects lead to %s",
                            MAX_REDIRECTS, job->address.url);
        OCC_TRY(request(job, url, error));
        OCC_TRY(next_url(&url, job, error));
    }
    int status = job->http->status;
    occonfig_code code = status == 404 ? OCCONFIG_ENOTFOUND : OCCONFIG_ESERVER;
    if (status != 200)
        return occ_fail_at(error, code, &(occ_place){.http_status = status},
                           "cannot fetch %s: the server answered %d", job->address.url, status);
    return OCCONFIG_OK;
}

static occonfig_code take_body(char **text, size_t *len, occ_buffer *body, occonfig_error **error)
{
    size_t received = body->len;

    if (!(*text = occ_buffer_take(body)))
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

    download job = {.trust.lock = PTHREAD_MUTEX_INITIALIZER, .pem_files = OCC_PEM_FILES_INIT};
    OCC_TRY(occ_options_read(&job.options, sizeof job.options, options, error));

    occonfig_code code = follow(&job, url, error);
    if (code == OCCONFIG_OK)
        code = take_body(text, len, &job.http->body, error);
    occ_http_free(job.http);
    if (job.authorities)
        occ_shared_unref(job.authorities);
    occ_trust_free(&job.trust);
    occ_pem_files_free(&job.pem_files);
    curl_slist_free_all(job.headers);
    occ_arena_free(&job.arena);
    return code;
}
