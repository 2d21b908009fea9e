/* A fake's HTTP face: the Kubernetes API as a function, which opens no socket. <occonfig/serve.h>
 * puts a server around it, and a binding can make a transport of it.
 *
 * From its first such request on, a fake needs a namespace to exist before anything is created in
 * it, as a cluster does. It makes "default", those of its seeds and, unless the request is
 * read-only, Kubernetes' own.
 */
#ifndef OCCONFIG_HTTP_H
#define OCCONFIG_HTTP_H

#include <occonfig/fake.h>

OCCONFIG_BEGIN_DECLS

#if OCCONFIG_ABI_LEVEL >= 2

/* The longest body of a request, as on a server. A longer one is refused with 413. */
#define OCCONFIG_HTTP_MAX_BODY (3 << 20)

/* Follows the rules of an options struct, but may not be NULL. */
typedef struct occonfig_http_request {
    size_t size;
    const char *method;              /* "GET" */
    const char *target;              /* the path and the query, still escaped */
    const occonfig_strings *headers; /* each "Name: value" */
    const char *body;
    size_t body_len;

    /* Who asks, as for occonfig_fake_open(). No header is taken for a credential. */
    const char *user;
    const occonfig_strings *groups;
    bool read_only; /* every change is refused with 405 */
} occonfig_http_request;

typedef struct occonfig_http_response {
    int status;
    const occonfig_strings *headers; /* each "Name: value"; without the body's length */
    const char *body;                /* terminated; empty for a watch */
    size_t body_len;
    bool is_watch; /* the body comes from occonfig_http_response_next() */
} occonfig_http_response;

/* Answers one request, without waiting. A request that is malformed or refused is not a failure:
 * its response holds a Status. Release `*response` with occonfig_http_response_free(); it may
 * outlive the fake. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_fake_respond(occonfig_http_response **response, occonfig_fake *fake,
                                    const occonfig_http_request *request, occonfig_error **error);

/* Waits for the next events of a watch, each a line of JSON. They are borrowed until the next call
 * on this response, which one thread at a time may make. `*len` is 0 once the watch has ended.
 * OCCONFIG_ECANCELED if there is no event and `cancel_fd`, unless -1, is readable or hung up. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_http_response_next(const char **events, size_t *len,
                                          occonfig_http_response *response, int cancel_fd,
                                          occonfig_error **error);

/* Releases a response, and ends its watch. */
OCCONFIG_API_SINCE(2) void occonfig_http_response_free(occonfig_http_response *response);

#endif

OCCONFIG_END_DECLS

#endif
