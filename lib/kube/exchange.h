/* One request to an API server, and its replies. */
#ifndef OCC_KUBE_EXCHANGE_H
#define OCC_KUBE_EXCHANGE_H

#include "kube/credentials.h"
#include "kube/endpoint.h"
#include "kube/trust.h"
#include "kube/wire.h"

/* What all requests of a reader share. Threads may use it at once. */
typedef struct occ_client {
    occ_settings settings;
    occ_endpoint endpoint;
    occ_keyring keyring;
    occ_trust trust;
    occ_pem_files pem_files;
} occ_client;

typedef struct occ_exchange {
    occ_stream stream;

    /* Set by the owner. */
    occ_client *client;
    occ_http *http;

    occ_scope scope;
    occ_buffer *warnings;
    occ_buffer body;
    const occ_credentials *credentials;            /* NULL where none may be sent */
    const occ_authorities *authorities;            /* NULL where none are needed */
    struct curl_slist authorization, content_type; /* put before the endpoint's headers */
    bool renewed_credentials, renewed_authorities;

    bool accepted; /* a watch's 200 has been passed on */
    occ_lines lines;
} occ_exchange;

occonfig_code occ_exchange_begin(occ_exchange *call, const occ_request *request,
                                 occonfig_error **error);

/* An occ_stream's `read`. */
occonfig_code occ_exchange_read(occ_reply *reply, occ_stream *stream, occonfig_error **error);

/* Call once the transfer is stopped. */
void occ_exchange_end(occ_exchange *call);

#endif
