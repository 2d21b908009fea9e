/* One request, as it arrives: its head, then the parts of its body, then its end. */
#include <stdlib.h>

#include "fake/wire/wire.h"
#include "serve/server.h"

enum {
    MAX_HEADER_BYTES = 24 << 10,
    MAX_DROPPED_BYTES = 64 << 20, /* of a body that cannot be refused before its end */
};

/* In an occ_shared block, whose arena holds the text. */
typedef struct exchange {
    occonfig_http_request request;
    occ_buffer headers, body;
    size_t header_bytes, body_bytes;
    bool has_begun, left_body_unread;
    occonfig_error *refusal;
} exchange;

void *occ_served_begin(void *data, const char *target, struct MHD_Connection *connection)
{
    const occonfig_server *server = data;
    exchange *self = occ_shared_new(sizeof *self);

    (void)connection;
    if (self)
        self->request = (occonfig_http_request){
            .size = sizeof self->request,
            .target = occ_strdup(occ_shared_arena(self), target ? target : ""),
            .read_only = server->read_only,
        };
    return self;
}

void occ_served_end(void *server, struct MHD_Connection *connection, void **state,
                    enum MHD_RequestTerminationCode reason)
{
    exchange *self = *state;

    (void)server;
    if (!self)
        return;
    if (self->left_body_unread && reason == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        occ_linger(connection);
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT,
                              (unsigned)OCC_IDLE_SECONDS);
    occonfig_error_free(self->refusal);
    occ_buffer_free(&self->headers);
    occ_buffer_free(&self->body);
    occ_shared_unref(self);
    *state = NULL;
}

static enum MHD_Result keep_header(void *data, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    exchange *self = data;
    const char *line = occ_sprintf(occ_shared_arena(self), "%s: %s", name, value ? value : "");

    (void)kind;
    if (!line) {
        self->headers.failed = true;
        return MHD_NO;
    }
    self->header_bytes += strlen(line);
    occ_buffer_add(&self->headers, &line, sizeof line);
    return MHD_YES;
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static unsigned long long declared_len(struct MHD_Connection *connection)
{
    const char *text = header(connection, "Content-Length");
    return text ? strtoull(text, NULL, 10) : 0;
}

/* All that can be refused without the body. */
static occonfig_code check_head(exchange *self, occonfig_server *server,
                                struct MHD_Connection *connection, occonfig_error **error)
{
    occonfig_http_request *request = &self->request;

    if (occ_is_past_limit(connection))
        return occ_refuse(error, 429, "connection limit: more than %d are open",
                          OCC_MAX_CONNECTIONS);
    MHD_get_connection_values(connection, MHD_HEADER_KIND, keep_header, self);
    if (!request->target || self->headers.failed)
        return occ_fail_nomem(error);
    if (self->header_bytes > MAX_HEADER_BYTES)
        return occ_refuse(error, 431, "size limit: the headers are longer than 24 KiB");
    if (occ_is_health_path(request->target))
        request->user = "system:anonymous";
    else
        OCC_TRY(occ_authenticate(request, occ_shared_arena(self), server,
                                 header(connection, "Authorization"), error));
    if (declared_len(connection) > OCCONFIG_HTTP_MAX_BODY)
        return occ_refuse(error, 413, OCC_BODY_TOO_LONG);
    return OCCONFIG_OK;
}

static enum MHD_Result refuse(exchange *self, struct MHD_Connection *connection)
{
    occonfig_error *refusal = self->refusal;

    self->refusal = NULL;
    return occ_send_refusal(connection, refusal);
}

/* An answer at this point closes the connection, which is worth it only to be spared a body. */
static enum MHD_Result take_head(exchange *self, occonfig_server *server,
                                 struct MHD_Connection *connection)
{
    self->has_begun = true;
    if (check_head(self, server, connection, &self->refusal) == OCCONFIG_OK)
        return MHD_YES;
    self->left_body_unread = declared_len(connection) || header(connection, "Transfer-Encoding");
    return self->left_body_unread ? refuse(self, connection) : MHD_YES;
}

static enum MHD_Result take_part(exchange *self, const char *part, size_t *len)
{
    self->body_bytes += *len;
    if (self->body_bytes <= OCCONFIG_HTTP_MAX_BODY)
        occ_buffer_add(&self->body, part, *len);
    *len = 0;
    return self->body_bytes <= MAX_DROPPED_BYTES ? MHD_YES : MHD_NO;
}

static occonfig_code respond(occonfig_http_response **response, exchange *self,
                             occonfig_server *server, const char *method, occonfig_error **error)
{
    const occonfig_strings headers = {self->headers.len / sizeof(char *),
                                      (void *)self->headers.data};
    occonfig_http_request request = self->request;

    if (self->body_bytes > OCCONFIG_HTTP_MAX_BODY)
        return occ_refuse(error, 413, OCC_BODY_TOO_LONG);
    if (self->body.failed)
        return occ_fail_nomem(error);
    request.method = method;
    request.headers = &headers;
    request.body = self->body.data;
    request.body_len = self->body.len;
    return occonfig_fake_respond(response, server->fake, &request, error);
}

enum MHD_Result occ_served_advance(void *server, struct MHD_Connection *connection,
                                   const char *path, const char *method, const char *version,
                                   const char *part, size_t *part_len, void **state)
{
    exchange *self = *state;
    occonfig_http_response *response;

    (void)path;
    (void)version;
    if (!self)
        return MHD_NO;
    if (!self->has_begun)
        return take_head(self, server, connection);
    if (*part_len)
        return take_part(self, part, part_len);
    if (self->refusal || respond(&response, self, server, method, &self->refusal) != OCCONFIG_OK)
        return refuse(self, connection);
    return occ_send_response(connection, response);
}
