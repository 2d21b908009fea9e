/* Connections, and the transfers that run on them, driven without blocking: call occ_pool_pump()
 * whenever `poller.fd` is readable. One thread at a time may use a pool. */
#ifndef OCC_KUBE_POOL_H
#define OCC_KUBE_POOL_H

#include <curl/curl.h>

#include "base/buffer.h"
#include "reader/base/poller.h"

typedef struct occ_pool {
    CURLM *multi;
    occ_poller poller;
    occ_buffer sockets; /* of int: all that libcurl has open */
    occ_buffer waiting; /* of CURL *: the transfers that libcurl has yet to be given */
    CURL *connecting;   /* the last that it was given, until that has a connection */

    /* libcurl can hold input that it has read, and yet wait for the socket. So it is told to read
     * again: that many more times, and that many after each event. */
    unsigned rereads, rereads_per_event;

    bool shared, on_openssl;
    unsigned curl_version; /* of the libcurl that runs */
    bool failed;           /* for lack of memory, which ends the transfer that is next looked at */
} occ_pool;

enum {
    /* libcurl keeps a buffer for each transfer, of 16 KiB by default. */
    OCC_SMALL_BUFFER_BYTES = 4096,
};

/* Is told of a transfer that has ended. */
typedef void occ_done_fn(CURL *easy, CURLcode result);

/* With `shared`, many transfers run at once, and else one. Close the pool even if this fails. */
occonfig_code occ_pool_open(occ_pool *pool, bool shared, occonfig_error **error);
void occ_pool_close(occ_pool *pool);

occonfig_code occ_pool_add(occ_pool *pool, CURL *easy, occonfig_error **error);
void occ_pool_remove(occ_pool *pool, CURL *easy);
void occ_pool_pump(occ_pool *pool, occ_done_fn *on_done);

/* Breaks the connections that have received nothing for that long, and so their transfers. */
void occ_pool_cut_silent(occ_pool *pool, int64_t silence_ms);

#endif
