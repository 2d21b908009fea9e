/* Every request is a stream here. To perform one is to wait for its first reply. */
#include "kube/live.h"

#include <limits.h>
#include <stdlib.h>

#include "base/file.h"
#include "codec/codec.h"
#include "kube/credentials.h"
#include "kube/endpoint.h"
#include "kube/wire.h"

enum {
    MAX_IDLE = 16,
    MAX_DROPS = 3,
    DROP_PAUSE_MS = 200,
};

typedef struct live {
    occ_settings settings;
    occ_endpoint endpoint;
    occ_keyring keyring;

    pthread_mutex_t lock; /* guards the connections that are not in use */
    occ_http *idle[MAX_IDLE];
    size_t idle_count;
} live;

/* One request and its replies. */
typedef struct exchange {
    occ_stream stream;
    live *cluster;
    occ_scope scope;
    occ_http *http;

    occ_buffer body;
    const occ_credentials *credentials;            /* NULL where none may be sent */
    struct curl_slist authorization, content_type; /* put before the endpoint's headers */
    bool renewed;                                  /* the credentials, after a 401 */

    bool accepted; /* a watch's 200 has been passed on */
    occ_lines lines;
} exchange;

/* Connections */

static occ_http *take_idle(live *cluster)
{
    pthread_mutex_lock(&cluster->lock);
    occ_http *http = cluster->idle_count ? cluster->idle[--cluster->idle_count] : NULL;
    pthread_mutex_unlock(&cluster->lock);
    return http;
}

static void drop_idle(live *cluster)
{
    for (occ_http *http; (http = take_idle(cluster));)
        occ_http_free(http);
}

static void give_back(live *cluster, occ_http *http)
{
    /* The idle connections are probably broken too, which only a timeout would show. */
    if (!http->done || http->result != CURLE_OK) {
        occ_http_free(http);
        drop_idle(cluster);
        return;
    }
    occ_http_stop(http);
    pthread_mutex_lock(&cluster->lock);
    bool kept = cluster->idle_count < MAX_IDLE;
    if (kept)
        cluster->idle[cluster->idle_count++] = http;
    pthread_mutex_unlock(&cluster->lock);
    if (!kept)
        occ_http_free(http);
}

/* Sending */

static occonfig_code transmit(exchange *call, occonfig_error **error)
{
    const occ_credentials *credentials = call->credentials;
    struct curl_slist *headers = call->cluster->endpoint.headers;

    if (call->content_type.data) {
        call->content_type.next = headers;
        headers = &call->content_type;
    }
    if (credentials && credentials->header) {
        call->authorization = (struct curl_slist){credentials->header, headers};
        headers = &call->authorization;
    }
    OCC_HTTP_SET(call->http, CURLOPT_HTTPHEADER, headers);
    if (credentials) {
        occ_http_set_pem(call->http, CURLOPT_SSLCERT_BLOB, credentials->certificate);
        occ_http_set_pem(call->http, CURLOPT_SSLKEY_BLOB,
                         credentials->certificate ? credentials->key : NULL);
        OCC_HTTP_SET(call->http, CURLOPT_KEYPASSWD, ""); /* or OpenSSL prompts for one */
    }
    return occ_http_start(call->http, error);
}

static void describe(exchange *call, const occ_request *request)
{
    const occ_settings *settings = &call->cluster->settings;
    long timeout_ms = settings->timeout_ms < INT_MAX ? (long)settings->timeout_ms : INT_MAX;
    occ_http *http = call->http;
    occ_buffer url = {0};

    occ_endpoint_apply(&call->cluster->endpoint, http);
    occ_buffer_puts(&url, call->cluster->endpoint.base_url);
    occ_wire_target(&url, request);
    OCC_HTTP_SET(http, CURLOPT_URL, occ_buffer_text(&url));
    OCC_HTTP_SET(http, CURLOPT_CUSTOMREQUEST, occ_wire_method(request->verb));

    http->by_lines = request->verb == OCC_WATCH;
    OCC_HTTP_SET(http, CURLOPT_CONNECTTIMEOUT_MS, timeout_ms);
    if (request->verb != OCC_WATCH)
        OCC_HTTP_SET(http, CURLOPT_TIMEOUT_MS, timeout_ms);
    if (request->verb != OCC_WATCH && !settings->no_compression)
        curl_easy_setopt(http->easy, CURLOPT_ACCEPT_ENCODING, ""); /* whatever this libcurl has */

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

static occonfig_code begin(exchange *call, const occ_request *request, occonfig_error **error)
{
    live *cluster = call->cluster;

    /* Like kubectl, never send credentials in the clear. */
    if (cluster->endpoint.is_secure)
        OCC_TRY(occ_keyring_get(&call->credentials, &cluster->keyring, NULL, &call->scope, error));
    if (!(call->http = take_idle(cluster)))
        OCC_TRY(occ_http_new(&call->http, error));
    call->stream.fd = call->http->poller.fd;
    describe(call, request);
    return transmit(call, error);
}

/* After a 401: sends the request once more, if the credentials can be renewed. */
static occonfig_code try_new_credentials(exchange *call, occonfig_error **error)
{
    const occ_credentials *refused = call->credentials, *fresh;

    call->renewed = true;
    OCC_TRY(occ_keyring_get(&fresh, &call->cluster->keyring, refused, &call->scope, error));
    bool differ = !occ_credentials_equal(fresh, refused);
    occ_http_stop(call->http);
    occ_shared_unref(refused);
    call->credentials = fresh;
    return differ ? transmit(call, error) : OCCONFIG_OK;
}

/* Receiving */

static const char *secret_of(const exchange *call)
{
    return call->credentials ? call->credentials->token : NULL;
}

static occonfig_code read_event(occ_reply *reply, exchange *call, occonfig_error **error)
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

static occonfig_code read_answer(occ_reply *reply, exchange *call, occonfig_error **error)
{
    occ_http *http = call->http;

    occ_http_pump(http);
    if (http->by_lines && http->status == 200) {
        call->accepted = true;
        return occ_reply_object(reply, NULL);
    }
    if (http->done && http->result == CURLE_OK && http->status == 401 && call->credentials &&
        !call->renewed)
        OCC_TRY(try_new_credentials(call, error));
    if (!http->done)
        return OCCONFIG_OK;

    OCC_TRY(occ_http_result(http, error));
    OCC_TRY(occ_wire_read_answer(reply, http->status, http->body.data, http->body.len,
                                 secret_of(call), error));
    if (http->status == 429 || http->status >= 500)
        reply->retry_after_ms = occ_http_retry_after_ms(http);
    return OCCONFIG_OK;
}

static occonfig_code exchange_read(occ_reply *reply, occ_stream *stream, occonfig_error **error)
{
    exchange *call = (exchange *)stream;
    return call->accepted ? read_event(reply, call, error) : read_answer(reply, call, error);
}

static void exchange_close(occ_stream *stream)
{
    exchange *call = (exchange *)stream;

    if (call->http)
        give_back(call->cluster, call->http);
    if (call->credentials)
        occ_shared_unref(call->credentials);
    occ_buffer_free(&call->body);
    free(call);
}

/* The back end */

static occonfig_code live_open(occ_stream **stream, void *self, const occ_request *request,
                               occonfig_error **error)
{
    exchange *call = malloc(sizeof *call);
    if (!call)
        return occ_fail_nomem(error);

    *call = (exchange){.stream = {.read = exchange_read, .close = exchange_close},
                       .cluster = self,
                       .scope = *request->scope};
    occonfig_code code = begin(call, request, error);
    if (code == OCCONFIG_OK)
        *stream = &call->stream;
    else
        exchange_close(&call->stream);
    return code;
}

static occonfig_code await_answer(occ_reply *reply, occ_stream *stream, const occ_scope *scope,
                                  occonfig_error **error)
{
    while (reply->type == OCC_REPLY_PENDING) {
        OCC_TRY(occ_scope_wait(scope, stream->fd, OCC_NEVER, error));
        OCC_TRY(exchange_read(reply, stream, error));
    }
    return OCCONFIG_OK;
}

/* A read is sent again if its connection is dropped, as a load balancer does when a server goes. */
static occonfig_code live_perform(occ_reply *reply, void *self, const occ_request *request,
                                  occonfig_error **error)
{
    bool only_reads = request->verb == OCC_GET || request->verb == OCC_LIST;

    for (int64_t drops = 0;; drops++) {
        occ_stream *stream;
        OCC_TRY(live_open(&stream, self, request, error));

        occonfig_code code = await_answer(reply, stream, request->scope, error);
        bool again = code == OCCONFIG_ECONNECT && only_reads && drops < MAX_DROPS &&
                     occ_http_was_dropped(((exchange *)stream)->http);
        exchange_close(stream);
        if (!again)
            return code;
        if (error) {
            occonfig_error_free(*error);
            *error = NULL;
        }
        OCC_TRY(occ_scope_wait(request->scope, -1, occ_deadline_in(drops * DROP_PAUSE_MS), error));
    }
}

static void live_close(void *self)
{
    live *cluster = self;

    drop_idle(cluster);
    pthread_mutex_destroy(&cluster->lock);
    occ_keyring_free(&cluster->keyring);
    occ_endpoint_free(&cluster->endpoint);
    occ_arena_free(&cluster->settings.arena);
    free(cluster);
}

static const char *live_server(void *self)
{
    return ((live *)self)->endpoint.name;
}

/* Reports a missing key or token file at once. A plugin first runs for the first request. */
static occonfig_code check_credentials(live *cluster, occonfig_error **error)
{
    const occ_credentials *credentials;

    if (cluster->endpoint.is_secure && !cluster->settings.plugin.command) {
        OCC_TRY(occ_keyring_get(&credentials, &cluster->keyring, NULL, NULL, error));
        occ_shared_unref(credentials);
    }
    return OCCONFIG_OK;
}

occonfig_code occ_live_open(occonfig_reader **reader, occ_settings *settings,
                            occonfig_error **error)
{
    static const occ_backend backend = {live_perform, live_open, live_close, .streams_reads = true,
                                        .server = live_server};

    live *cluster = malloc(sizeof *cluster);
    if (!cluster) {
        occ_arena_free(&settings->arena);
        return occ_fail_nomem(error);
    }
    *cluster = (live){
        .settings = *settings,
        .keyring = {.settings = &cluster->settings, .lock = PTHREAD_MUTEX_INITIALIZER},
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    occonfig_code code = occ_endpoint_init(&cluster->endpoint, &cluster->settings, error);
    if (code == OCCONFIG_OK)
        code = check_credentials(cluster, error);
    if (code != OCCONFIG_OK) {
        live_close(cluster);
        return code;
    }
    return occ_reader_new(reader, &backend, cluster, cluster->settings.namespace_, error);
}
