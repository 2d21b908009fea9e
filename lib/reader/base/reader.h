/* The inside of a reader, for this folder alone. */
#ifndef OCC_READER_READER_H
#define OCC_READER_READER_H

#include <pthread.h>

#include "base/buffer.h"
#include "reader/base/backend.h"

enum {
    OCC_PAGE_SIZE = 500,
    OCC_MAX_RETRIES = 5,           /* of one request, at the server's asking */
    OCC_MAX_RETRY_WAIT_MS = 30000, /* for all of them together */
};

/* What a reader shares with those derived from it. */
typedef struct occ_cluster {
    const occ_backend *backend;
    void *self;
    pthread_mutex_t lock;  /* guards `discovered` */
    occ_buffer discovered; /* of const occonfig_resource * */
    char namespace_[];
} occ_cluster;

struct occonfig_reader {
    atomic_size_t references;
    occonfig_reader *parent; /* NULL for the reader that owns `cluster` */
    occ_cluster *cluster;
    occ_cancel cancel;
    occ_scope scope;
};

/* A request, with room for the part of it that is no caller's string. Not to be copied. */
typedef struct occ_prepared {
    occ_request request;
    char group[254];
} occ_prepared;

/* Checks a request, makes its empty text NULL, and splits its apiVersion. */
occonfig_code occ_request_prepare(occ_prepared *prepared, const occ_request *request,
                                  occonfig_error **error);

/* Fills in the members of `request` that the options set and its verb takes, but not a delete's
 * body. */
occonfig_code occ_request_set_options(occ_request *request, const occonfig_request_options *options,
                                      occonfig_error **error);

/* Gives a prepared request for a name the reader's namespace, if it has none and needs one. Unless
 * it `may_ask` discovery, that takes a resource which is built in or was discovered before. */
occonfig_code occ_request_default_namespace(occ_request *request, occonfig_reader *reader,
                                            bool may_ask, occonfig_error **error);

/* occ_reader_served_name() for a prepared request, within its scope. */
occonfig_code occ_request_served_name(occ_request *subject, occonfig_reader *reader,
                                      occonfig_error **error);

/* Adds `get deployments.apps "web" in namespace "shop"`. */
void occ_request_describe(occ_buffer *out, const occ_request *request);

/* Logs an answer, and its warnings, which it empties. */
void occ_request_log(const occ_logger *logger, const occ_request *request, const occ_reply *reply);

/* Whether a disruption budget refuses an eviction. */
bool occ_reply_is_blocked(const occ_reply *reply);

/* A resource by its kind, or else by its name. */
typedef struct occ_wanted {
    const char *api_version, *kind, *resource;
} occ_wanted;

/* A new reference to an earlier answer of discovery, or NULL. */
const occonfig_resource *occ_recall(const occonfig_reader *reader, const occ_wanted *wanted);

/* Asks discovery, and remembers the answer. `scope` may be NULL. */
occonfig_code occ_discover(const occonfig_resource **resource, occonfig_reader *reader,
                           const occ_wanted *wanted, const occ_scope *scope,
                           occonfig_error **error);

/* Performs a prepared request, and again for as long as the server asks for that, within bounds. */
occonfig_code occ_request_send(occ_reply *reply, occonfig_reader *reader,
                               const occ_request *request, occonfig_error **error);

#endif
