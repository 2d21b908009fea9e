/* One descriptor that stands for many and for a timer, to hand to an event loop. */
#ifndef OCC_READER_POLLER_H
#define OCC_READER_POLLER_H

#include <sys/epoll.h>

#include "reader/base/scope.h"

typedef struct occ_poller {
    int fd;      /* an epoll set */
    int timer;   /* a member of it */
    pid_t owner; /* a child of fork() shares both, so there the calls below change nothing */
} occ_poller;

/* Close the poller even if opening it failed. */
OCC_PRIVATE occonfig_code occ_poller_open(occ_poller *poller, occonfig_error **error);
OCC_PRIVATE void occ_poller_close(occ_poller *poller);

/* Whether this process is a child of the one that opened it, and the same as an error. */
OCC_PRIVATE bool occ_poller_is_inherited(const occ_poller *poller);
occonfig_code occ_poller_check_owner(const occ_poller *poller, occonfig_error **error);

/* Makes the poller readable once the scope is canceled. */
occonfig_code occ_poller_add_scope(occ_poller *poller, const occ_scope *scope,
                                   occonfig_error **error);

/* Sets the epoll events that `fd` is waited for; with none, removes it. -1 is ignored. */
OCC_PRIVATE occonfig_code occ_poller_set(occ_poller *poller, int fd, uint32_t events,
                                         occonfig_error **error);

/* Makes the poller readable from `deadline` on, in place of any earlier alarm. */
OCC_PRIVATE void occ_poller_alarm(occ_poller *poller, int64_t deadline);

#endif
