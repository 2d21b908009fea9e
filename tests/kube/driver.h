#ifndef DRIVER_H
#define DRIVER_H

#include <occonfig/kube.h>
#include <occonfig/watch.h>

/* stress.c. Eight threads use readers of their own, a shared one, and one watch's cache. */
occonfig_code stress(occonfig_reader *shared, const char *kubeconfig, occonfig_error **error);

/* Watches the names w0, w1 and so on in one group, in place of an earlier one. */
occonfig_code group_open(occonfig_reader *reader, const char *api_version, const char *resource,
                         size_t wanted, const occonfig_watch_options *options,
                         occonfig_error **error);
void group_close(void);

typedef struct group_state {
    int64_t turns;   /* of this call */
    int64_t changes; /* so far */
    int64_t current; /* watches */
} group_state;

/* Dispatches until the descriptor stays quiet for `timeout_ms`, or a hundred times. */
occonfig_code group_dispatch(group_state *state, int timeout_ms, occonfig_error **error);

#endif
