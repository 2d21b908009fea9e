/* The inside of a server. Each connection has a thread of its own, so a watch simply waits. */
#ifndef OCC_SERVE_SERVER_H
#define OCC_SERVE_SERVER_H

#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>

#include <occonfig/http.h>
#include <occonfig/serve.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"

enum {
    OCC_MAX_CONNECTIONS = 1000,
    OCC_IDLE_SECONDS = 600,
};

/* PEM text, for free(). */
typedef struct occ_certificate {
    char *authority, *certificate, *key;
} occ_certificate;

struct occonfig_server {
    occonfig_fake *fake;
    bool read_only;
    char url[32];
    occ_certificate tls;
    struct MHD_Daemon *daemon;
    atomic_size_t connections;

    pthread_mutex_t lock; /* guards the logins */
    occ_arena login_text;
    const struct occ_login *logins;
};

/* certificate.c: one for 127.0.0.1, from an authority whose key is then thrown away. */
occonfig_code occ_certificate_make(occ_certificate *made, occonfig_error **error);
void occ_certificate_free(occ_certificate *certificate);

/* logins.c: sets the request's user and groups from an Authorization header, which may be NULL.
 * What they point to lives in `arena` or in the server. OCCONFIG_EUNAUTHORIZED if it names nobody.
 */
occonfig_code occ_authenticate(occonfig_http_request *request, occ_arena *arena,
                               occonfig_server *server, const char *authorization,
                               occonfig_error **error);

/* exchange.c: libmicrohttpd's callbacks for the start, the parts and the end of a request. */
void *occ_served_begin(void *data, const char *target, struct MHD_Connection *connection);
enum MHD_Result occ_served_advance(void *server, struct MHD_Connection *connection,
                                   const char *path, const char *method, const char *version,
                                   const char *part, size_t *part_len, void **state);
void occ_served_end(void *server, struct MHD_Connection *connection, void **state,
                    enum MHD_RequestTerminationCode reason);

/* connection.c */

/* libmicrohttpd's callback for a connection that opens or closes. */
void occ_count_connection(void *data, struct MHD_Connection *connection, void **mark,
                          enum MHD_ConnectionNotificationCode event);
bool occ_is_past_limit(struct MHD_Connection *connection);

/* Sends a response, and releases it once that is done. */
enum MHD_Result occ_send_response(struct MHD_Connection *connection,
                                  occonfig_http_response *response);

/* Sends the Status for an error, and releases the error. */
enum MHD_Result occ_send_refusal(struct MHD_Connection *connection, occonfig_error *cause);

/* Reads and drops, for a moment, what a client that was refused is still sending. Closing on
 * unread data would reset the connection, and the client would never see the refusal. */
void occ_linger(struct MHD_Connection *connection);

#endif
