#include "kube/exchange.h"

#include <limits.h>

#include "base/file.h"
#include "codec/codec.h"

enum {
    TICKET_REREADS = 4,
};

/* Sending */

static occonfig_code set_authorities(occ_exchange *call, occonfig_error **error)
{
    occ_pem_files *files = &call->client->pem_files;
    const occ_authorities none = {.are_all = true};
    const occ_authorities *trusted = call->authorities ? call->authorities : &none;

    /* kubectl checks an https:// proxy as it checks the server. */
    if (call->client->endpoint.proxy_is_secure)
        OCC_TRY(
            occ_authorities_apply(trusted, call->http, files, OCC_PEM_PROXY_AUTHORITIES, error));
    return occ_authorities_apply(trusted, call->http, files, OCC_PEM_AUTHORITIES, error);
}

static occonfig_code set_certificate(occ_exchange *call, occonfig_error **error)
{
    const char *certificate = call->credentials->certificate;
    occ_pem_files *files = &call->client->pem_files;

    /* With no password, OpenSSL prompts for one. With one, GnuTLS refuses a plain key. */
    if (call->http->pool->on_openssl)
        OCC_HTTP_SET(call->http, CURLOPT_KEYPASSWD, "");
    OCC_TRY(occ_pem_set(call->http, files, OCC_PEM_CERTIFICATE, certificate, error));
    return occ_pem_set(call->http, files, OCC_PEM_KEY, certificate ? call->credentials->key : NULL,
                       error);
}

static occonfig_code transmit(occ_exchange *call, occonfig_error **error)
{
    const occ_credentials *credentials = call->credentials;
    struct curl_slist *headers = call->client->endpoint.headers;

    if (call->content_type.data) {
        call->content_type.next = headers;
        headers = &call->content_type;
    }
    if (credentials && credentials->header) {
        call->authorization = (struct curl_slist){credentials->header, headers};
        headers = &call->authorization;
    }
    OCC_HTTP_SET(call->http, CURLOPT_HTTPHEADER, headers);
    OCC_TRY(set_authorities(call, error));
    if (credentials)
        OCC_TRY(set_certificate(call, error));
    return occ_http_start(call->http, error);
}

static void describe(occ_exchange *call, const occ_request *request)
{
    const occ_settings *settings = &call->client->settings;
    long timeout_ms = settings->timeout_ms < INT_MAX ? (long)settings->timeout_ms : INT_MAX;
    occ_http *http = call->http;
    occ_buffer url = {0};

    occ_endpoint_apply(&call->client->endpoint, http);
    occ_buffer_puts(&url, call->client->endpoint.base_url);
    occ_wire_target(&url, request);
    OCC_HTTP_SET(http, CURLOPT_URL, occ_buffer_text(&url));
    OCC_HTTP_SET(http, CURLOPT_CUSTOMREQUEST, occ_wire_method(request->verb));

    http->by_lines = request->verb == OCC_WATCH;
    OCC_HTTP_SET(http, CURLOPT_CONNECTTIMEOUT_MS, timeout_ms);
    if (request->verb != OCC_WATCH)
        OCC_HTTP_SET(http, CURLOPT_TIMEOUT_MS, timeout_ms);
    if (request->channel && request->verb != OCC_LIST)
        OCC_HTTP_SET(http, CURLOPT_BUFFERSIZE, (long)OCC_SMALL_BUFFER_BYTES);
    else if (request->verb != OCC_WATCH && !settings->no_compression)
        curl_easy_setopt(http->easy, CURLOPT_ACCEPT_ENCODING, ""); /* whatever this libcurl has */

    /* On GnuTLS, libcurl stops at each session ticket, and overlooks what the proxy's TLS holds. */
    if (call->client->endpoint.proxy_is_secure && !http->pool->on_openssl)
        http->pool->rereads_per_event = TICKET_REREADS;

    if (request->body) {
        occ_encode(&call->body, request->body, OCCONFIG_FORMAT_JSON);
        call->content_type.data = (char *)occ_wire_content_type(request);
        OCC_HTTP_SET(http, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)call->body.len);
        OCC_HTTP_SET(http, CURLOPT_POSTFIELDS, call->body.data);
    }
    if (url.failed || call->body.failed)
        http->result = CURLE_OUT_OF_MEMORY;
    occ_buffer_free(&url);
}

occonfig_code occ_exchange_begin(occ_exchange *call, const occ_request *request,
                                 occonfig_error **error)
{
    occ_client *client = call->client;
    const occ_endpoint *endpoint = &client->endpoint;

    call->scope = *request->scope;
    call->warnings = request->warnings;
    if ((endpoint->is_secure || endpoint->proxy_is_secure) && !client->settings.insecure)
        OCC_TRY(occ_trust_get(&call->authorities, &client->trust, NULL, error));

    /* Like kubectl, never send credentials in the clear. */
    if (endpoint->is_secure)
        OCC_TRY(occ_keyring_get(&call->credentials, &client->keyring, NULL, &call->scope, error));
    describe(call, request);
    return transmit(call, error);
}

void occ_exchange_end(occ_exchange *call)
{
    if (call->credentials)
        occ_shared_unref(call->credentials);
    if (call->authorities)
        occ_shared_unref(call->authorities);
    occ_buffer_free(&call->body);
}

/* Sending again */

static occonfig_code retransmit(occ_exchange *call, const char *what, occonfig_error **error)
{
    occ_log(&call->scope.logger, OCCONFIG_LOG_INFO, "trying %s again with the new %s",
            call->client->endpoint.name, what);
    occ_http_stop(call->http);
    call->http->result = CURLE_OK;
    return transmit(call, error);
}

/* After a 401. */
static occonfig_code try_new_credentials(occ_exchange *call, occonfig_error **error)
{
    const occ_credentials *refused = call->credentials, *fresh;
    occonfig_code code = OCCONFIG_OK;

    call->renewed_credentials = true;
    OCC_TRY(occ_keyring_get(&fresh, &call->client->keyring, refused, &call->scope, error));
    occ_http_stop(call->http);
    call->credentials = fresh;
    if (!occ_credentials_equal(fresh, refused))
        code = retransmit(call, "credentials", error);
    occ_shared_unref(refused);
    return code;
}

/* After the server's certificate was refused, and so before anything was sent. */
static occonfig_code try_new_authorities(occ_exchange *call, occonfig_error **error)
{
    const occ_authorities *refused = call->authorities, *fresh;
    occonfig_code code = OCCONFIG_OK;

    call->renewed_authorities = true;
    OCC_TRY(occ_trust_get(&fresh, &call->client->trust, refused, error));
    call->authorities = fresh;
    if (fresh != refused)
        code = retransmit(call, "certificate authority", error);
    occ_shared_unref(refused);
    return code;
}

/* Receiving */

static const char *secret_of(const occ_exchange *call)
{
    return call->credentials ? call->credentials->token : NULL;
}

static occonfig_code read_event(occ_reply *reply, occ_exchange *call, occonfig_error **error)
{
    occ_http *http = call->http;
    size_t len;

    /* Nothing more is taken in until what is here has been used. */
    const char *line = occ_wire_next_line(&len, &call->lines, &http->body);
    if (!line) {
        occ_http_pump(http);
        line = occ_wire_next_line(&len, &call->lines, &http->body);
    }
    if (line && len > http->max_bytes)
        return occ_fail_size(error, http->peer, http->max_bytes);
    if (line)
        return occ_wire_read_event(reply, line, len, secret_of(call), error);
    if (!http->body.len)
        occ_buffer_free(&http->body); /* a quiet watch does not keep room for its largest event */
    if (!http->done)
        return OCCONFIG_OK;

    OCC_TRY(occ_http_result(http, error));
    if (http->body.len) {
        len = http->body.len;
        http->body.len = call->lines.scanned = 0;
        return occ_wire_read_event(reply, http->body.data, len, secret_of(call), error);
    }
    reply->type = OCC_REPLY_END;
    return OCCONFIG_OK;
}

static void pass_warnings(occ_exchange *call)
{
    if (call->warnings && call->http->warnings.len)
        occ_wire_read_warnings(call->warnings, occ_buffer_text(&call->http->warnings),
                               secret_of(call));
}

static occonfig_code read_answer(occ_reply *reply, occ_exchange *call, occonfig_error **error)
{
    occ_http *http = call->http;

    occ_http_pump(http);
    if (http->by_lines && http->status == 200) {
        call->accepted = true;
        pass_warnings(call);
        return occ_reply_object(reply, NULL);
    }
    if (http->done && http->result == CURLE_OK && http->status == 401 && call->credentials &&
        !call->renewed_credentials)
        OCC_TRY(try_new_credentials(call, error));
    if (http->done && http->result == CURLE_PEER_FAILED_VERIFICATION && call->authorities &&
        !call->renewed_authorities)
        OCC_TRY(try_new_authorities(call, error));
    if (!http->done)
        return OCCONFIG_OK;

    OCC_TRY(occ_http_result(http, error));
    pass_warnings(call);
    OCC_TRY(occ_wire_read_answer(reply, http->status, http->body.data, http->body.len,
                                 secret_of(call), error));
    if (http->status == 429 || http->status >= 500)
        reply->retry_after_ms = occ_http_retry_after_ms(http);
    return OCCONFIG_OK;
}

occonfig_code occ_exchange_read(occ_reply *reply, occ_stream *stream, occonfig_error **error)
{
    occ_exchange *call = (occ_exchange *)stream;
    return call->accepted ? read_event(reply, call, error) : read_answer(reply, call, error);
}
