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

/* Fills in the members of `request` that the options set and its verb takes. */
occonfig_code occ_request_set_options(occ_request *request, const occonfig_request_options *options,
                                      occonfig_error **error);

/* Performs a prepared request, and again for as long as the server asks for that, within bounds. */
occonfig_code occ_request_send(occ_reply *reply, occonfig_reader *reader,
                               const occ_request *request, occonfig_error **error);

#endif
