/* One HTTP transfer at a time, driven without blocking:
 *
 *     occ_http_reset(), OCC_HTTP_SET()..., occ_http_start(),
 *     occ_http_pump() whenever the pool is readable, until `done`, then occ_http_result().
 */
#ifndef OCC_KUBE_HTTP_H
#define OCC_KUBE_HTTP_H

#include "kube/pool.h"

typedef struct occ_http {
    CURL *easy;
    occ_pool *pool; /* `own`, or one that is shared */
    occ_pool own;
    bool running;
    bool *ready; /* if not NULL, is set when something has come */

    const char *peer; /* for messages: a URL with no secret in it */
    size_t max_bytes; /* of the body, or with `by_lines` of a line of a successful one */
    bool by_lines;

    int status; /* 0 until all headers are in */
    bool has_retry_after;
    int64_t heard_at;    /* when something last came, or the transfer started */
    occ_buffer warnings; /* the values of the Warning headers, a line each */
    occ_buffer body;     /* the user may take from it as it fills */
    size_t counted;      /* against `max_bytes` */
    bool done;
    CURLcode result; /* of the transfer, or of the first option that could not be set */
    char detail[CURL_ERROR_SIZE];
} occ_http;

/* Runs on the `shared` pool, by HTTP/2 if it can. With NULL, it keeps a connection of its own. */
occonfig_code occ_http_new(occ_http **result, occ_pool *shared, occonfig_error **error);
void occ_http_free(occ_http *http);

/* Sets the options that every transfer has, and forgets the others. */
void occ_http_reset(occ_http *http, const char *peer, size_t max_bytes);

/* A failure is reported by occ_http_start(). */
#define OCC_HTTP_SET(http, option, value) \
    occ_http_note(http, curl_easy_setopt((http)->easy, option, value))
void occ_http_note(occ_http *http, CURLcode result);

/* Starts the transfer, or starts it again. */
occonfig_code occ_http_start(occ_http *http, occonfig_error **error);
occonfig_code occ_http_result(const occ_http *http, occonfig_error **error);

/* Takes in what has come. A shared pool is left to the second, which serves all its transfers. */
void occ_http_pump(occ_http *http);
void occ_http_pump_all(occ_pool *pool);

/* Ends the transfer, done or not, and drops the body. */
void occ_http_stop(occ_http *http);

/* Whether the peer took the connection and then dropped it, with no answer. */
bool occ_http_was_dropped(const occ_http *http);

/* What Retry-After asked for, at least 1; 0 if it was not sent. */
int64_t occ_http_retry_after_ms(const occ_http *http);

/* Whether the text can stand in a header without ending it. */
bool occ_is_header_value(const char *text);

/* Adds "name: value" to a list for curl_slist_free_all(). */
occonfig_code occ_headers_add(struct curl_slist **headers, const char *name, const char *value,
                              occonfig_error **error);

#endif
