/* Every request is a stream here. To perform one is to wait for its first reply. */
#include "kube/live.h"

#include <stdlib.h>

#include <occonfig/kube.h>

#include "kube/exchange.h"

enum {
    MAX_IDLE = 16,
    MAX_DROPS = 3,
    DROP_PAUSE_MS = 200,
};

typedef struct live {
    occ_client client; /* first, so that an exchange leads back here */

    pthread_mutex_t lock; /* guards the connections that are not in use */
    occ_http *idle[MAX_IDLE];
    size_t idle_count;
} live;

typedef struct live_channel {
    occ_channel base;
    occ_pool pool;
} live_channel;

/* Connections that carry one request at a time */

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

/* A child of fork() makes connections of its own. */
static occonfig_code take_connection(occ_http **http, live *cluster, occonfig_error **error)
{
    while ((*http = take_idle(cluster)) && occ_poller_is_inherited(&(*http)->pool->poller))
        occ_http_free(*http);
    return *http ? OCCONFIG_OK : occ_http_new(http, NULL, error);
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

/* Connections that many watches share */

static void channel_pump(occ_channel *channel)
{
    occ_http_pump_all(&((live_channel *)channel)->pool);
}

static void channel_close(occ_channel *channel)
{
    occ_pool_close(&((live_channel *)channel)->pool);
    free(channel);
}

static occonfig_code live_open_channel(occ_channel **channel, void *self, occonfig_error **error)
{
    live_channel *made = malloc(sizeof *made);

    (void)self;
    if (!made)
        return occ_fail_nomem(error);
    occonfig_code code = occ_pool_open(&made->pool, true, error);
    made->base = (occ_channel){made->pool.poller.fd, channel_pump, channel_close};
    if (code == OCCONFIG_OK)
        *channel = &made->base;
    else
        channel_close(&made->base);
    return code;
}

/* A shared connection outlives a transfer that gives up, and if it is dead, would take the next. */
static void leave_channel(live *cluster, occ_exchange *call)
{
    occ_http *http = call->http;

    if (call->stream.silent || http->result == CURLE_OPERATION_TIMEDOUT) {
        occ_pool_cut_silent(http->pool, occ_monotonic_ms() - http->heard_at);
        drop_idle(cluster);
    }
    occ_http_free(http);
}

/* Requests */

static void close_stream(occ_stream *stream)
{
    occ_exchange *call = (occ_exchange *)stream;
    live *cluster = (live *)call->client;

    if (call->http && call->http->pool->shared)
        leave_channel(cluster, call);
    else if (call->http)
        give_back(cluster, call->http);
    occ_exchange_end(call);
    free(call);
}

static occonfig_code begin(occ_exchange *call, live *cluster, const occ_request *request,
                           occonfig_error **error)
{
    if (request->channel) {
        OCC_TRY(occ_http_new(&call->http, &((live_channel *)request->channel)->pool, error));
        call->http->ready = &call->stream.ready;
    } else {
        OCC_TRY(take_connection(&call->http, cluster, error));
        call->stream.fd = call->http->pool->poller.fd;
    }
    return occ_exchange_begin(call, request, error);
}

static occonfig_code live_open(occ_stream **stream, void *self, const occ_request *request,
                               occonfig_error **error)
{
    occ_exchange *call = malloc(sizeof *call);
    if (!call)
        return occ_fail_nomem(error);

    *call = (occ_exchange){.stream = {.fd = -1, .read = occ_exchange_read, .close = close_stream},
                           .client = self};
    occonfig_code code = begin(call, self, request, error);
    if (code == OCCONFIG_OK)
        *stream = &call->stream;
    else
        close_stream(&call->stream);
    return code;
}

static occonfig_code await_answer(occ_reply *reply, occ_stream *stream, const occ_scope *scope,
                                  occonfig_error **error)
{
    while (reply->type == OCC_REPLY_PENDING) {
        OCC_TRY(occ_scope_wait(scope, stream->fd, OCC_NEVER, error));
        OCC_TRY(occ_exchange_read(reply, stream, error));
    }
    return OCCONFIG_OK;
}

/* A read is sent again if its connection is dropped, as a load balancer does when a server goes. */
static occonfig_code live_perform(occ_reply *reply, void *self, const occ_request *request,
                                  occonfig_error **error)
{
    bool only_reads = request->verb == OCC_GET || request->verb == OCC_LIST;

    for (int64_t drops = 0;; drops++) {
        occonfig_error *failure = NULL;
        occ_stream *stream;
        OCC_TRY(live_open(&stream, self, request, error));

        occonfig_code code = await_answer(reply, stream, request->scope, &failure);
        bool again = code == OCCONFIG_ECONNECT && only_reads && drops < MAX_DROPS &&
                     occ_http_was_dropped(((occ_exchange *)stream)->http);
        close_stream(stream);
        if (!again)
            return occ_error_hand_over(error, code, failure);

        occ_log(&request->scope->logger, OCCONFIG_LOG_INFO, "trying again: %s",
                occonfig_error_message(failure));
        occonfig_error_free(failure);
        OCC_TRY(occ_scope_wait(request->scope, -1, occ_deadline_in(drops * DROP_PAUSE_MS), error));
    }
}

/* The back end */

static void live_close(void *self)
{
    live *cluster = self;
    occ_client *client = &cluster->client;

    drop_idle(cluster);
    pthread_mutex_destroy(&cluster->lock);
    occ_pem_files_free(&client->pem_files);
    occ_trust_free(&client->trust);
    occ_keyring_free(&client->keyring);
    occ_endpoint_free(&client->endpoint);
    occ_arena_free(&client->settings.arena);
    free(cluster);
}

static const char *live_server(void *self)
{
    return ((live *)self)->client.endpoint.name;
}

static const occ_backend live_backend = {
    .perform = live_perform,
    .open = live_open,
    .close = live_close,
    .streams_reads = true,
    .open_channel = live_open_channel,
    .server = live_server,
};

bool occonfig_kube_is_in_pod(const occonfig_reader *reader)
{
    const live *cluster = occ_reader_self(reader, &live_backend);
    return cluster && cluster->client.settings.in_pod;
}

/* Reports a missing key or token file at once. A plugin first runs for the first request. */
static occonfig_code check_credentials(occ_client *client, occonfig_error **error)
{
    const occ_credentials *credentials;

    if (client->endpoint.is_secure && !client->settings.plugin.command) {
        OCC_TRY(occ_keyring_get(&credentials, &client->keyring, NULL, NULL, error));
        occ_shared_unref(credentials);
    }
    return OCCONFIG_OK;
}

occonfig_code occ_live_open(occonfig_reader **reader, occ_settings *settings,
                            occonfig_error **error)
{
    live *cluster = malloc(sizeof *cluster);
    if (!cluster) {
        occ_arena_free(&settings->arena);
        return occ_fail_nomem(error);
    }
    occ_client *client = &cluster->client;
    *cluster = (live){
        .client.settings = *settings,
        .client.keyring = {.settings = &client->settings, .lock = PTHREAD_MUTEX_INITIALIZER},
        .client.trust = {settings->ca, settings->ca_file, .lock = PTHREAD_MUTEX_INITIALIZER},
        .client.pem_files = OCC_PEM_FILES_INIT,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    occonfig_code code = occ_endpoint_init(&client->endpoint, &client->settings, error);
    if (code == OCCONFIG_OK)
        code = check_credentials(client, error);
    if (code != OCCONFIG_OK) {
        live_close(cluster);
        return code;
    }
    return occ_reader_new(reader, &live_backend, cluster, client->settings.namespace_, error);
}
