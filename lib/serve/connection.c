/* Connections: how many there are, and sending responses on them. */
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "fake/wire/wire.h"
#include "serve/server.h"

enum {
    CHUNK_BYTES = 16 << 10, /* one TLS record */
    LINGER_QUIET_MS = 250,
    LINGER_MS = 5000,
};

void occ_count_connection(void *data, struct MHD_Connection *connection, void **mark,
                          enum MHD_ConnectionNotificationCode event)
{
    occonfig_server *server = data;

    if (event == MHD_CONNECTION_NOTIFY_CLOSED)
        atomic_fetch_sub(&server->connections, 1);
    else if (atomic_fetch_add(&server->connections, 1) >= OCC_MAX_CONNECTIONS)
        *mark = connection;
}

bool occ_is_past_limit(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static int socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

void occ_linger(struct MHD_Connection *connection)
{
    struct pollfd client = {socket_of(connection), POLLIN};
    int64_t deadline = occ_deadline_in(LINGER_MS);
    char dropped[CHUNK_BYTES];

    while (occ_monotonic_ms() < deadline && poll(&client, 1, LINGER_QUIET_MS) > 0 &&
           recv(client.fd, dropped, sizeof dropped, 0) > 0)
        continue;
}

/* A watch that is being sent. */
typedef struct sending {
    occonfig_http_response *response;
    int socket;
    const char *rest; /* of its latest events */
    size_t rest_len;
} sending;

/* A client says nothing while it watches, so a socket that is readable means that it has gone, or
 * that the server is closing. */
static ssize_t read_events(void *data, uint64_t offset, char *out, size_t capacity)
{
    sending *self = data;

    (void)offset;
    if (!self->rest_len && occonfig_http_response_next(&self->rest, &self->rest_len, self->response,
                                                       self->socket, NULL) != OCCONFIG_OK)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    if (!self->rest_len)
        return MHD_CONTENT_READER_END_OF_STREAM;

    size_t len = self->rest_len < capacity ? self->rest_len : capacity;
    memcpy(out, self->rest, len);
    self->rest += len;
    self->rest_len -= len;
    return (ssize_t)len;
}

static void end_watch(void *data)
{
    sending *self = data;

    occonfig_http_response_free(self->response);
    free(self);
}

/* Takes over `response` if it succeeds. */
static struct MHD_Response *begin_watch(struct MHD_Connection *connection,
                                        occonfig_http_response *response)
{
    sending *self = malloc(sizeof *self);

    if (!self)
        return NULL;
    *self = (sending){response, socket_of(connection)};
    struct MHD_Response *made = MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, CHUNK_BYTES,
                                                                  read_events, self, end_watch);
    if (made)
        MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    else
        free(self);
    return made;
}

static bool add_header(struct MHD_Response *made, const char *line)
{
    char name[32] = "";
    size_t len = strcspn(line, ":");

    memcpy(name, line, len < sizeof name ? len : sizeof name - 1);
    return MHD_add_response_header(made, name, line + len + strlen(": ")) == MHD_YES;
}

static enum MHD_Result queue(struct MHD_Connection *connection, struct MHD_Response *made,
                             int status, const occonfig_strings *headers)
{
    bool is_whole = made != NULL;

    for (size_t i = 0; is_whole && i < headers->len; i++)
        is_whole = add_header(made, headers->items[i]);
    return is_whole ? MHD_queue_response(connection, (unsigned)status, made) : MHD_NO;
}

enum MHD_Result occ_send_response(struct MHD_Connection *connection,
                                  occonfig_http_response *response)
{
    bool is_watch = response->is_watch;
    struct MHD_Response *made =
        is_watch ? begin_watch(connection, response)
                 : MHD_create_response_from_buffer(response->body_len, (void *)response->body,
                                                   MHD_RESPMEM_MUST_COPY);
    enum MHD_Result result = queue(connection, made, response->status, response->headers);

    if (!is_watch || !made)
        occonfig_http_response_free(response);
    if (made)
        MHD_destroy_response(made);
    return result;
}

enum MHD_Result occ_send_refusal(struct MHD_Connection *connection, occonfig_error *cause)
{
    static const char *const lines[] = {"Content-Type: " OCC_JSON_TYPE, "Retry-After: 1",
                                        "Connection: close"};
    occ_buffer body = {0};
    int status = occ_add_status(&body, cause);
    const occonfig_strings headers = {status == MHD_HTTP_TOO_MANY_REQUESTS ? OCC_COUNT(lines) : 1,
                                      lines};
    struct MHD_Response *made =
        body.failed ? NULL
                    : MHD_create_response_from_buffer(body.len, body.data, MHD_RESPMEM_MUST_COPY);
    enum MHD_Result result = queue(connection, made, status, &headers);

    if (made)
        MHD_destroy_response(made);
    occ_buffer_free(&body);
    occonfig_error_free(cause);
    return result;
}
