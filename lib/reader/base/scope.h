/* What a call takes from its reader: the cancellation of the reader or its ancestors, a deadline,
 * and where to log. */
#ifndef OCC_READER_SCOPE_H
#define OCC_READER_SCOPE_H

#include <stdatomic.h>
#include <sys/types.h>

#include "base/log.h"
#include "formats/time.h"

#define OCC_NEVER INT64_MAX

enum {
    OCC_MAX_SCOPE_DEPTH = 8,
};

typedef struct occ_cancel {
    atomic_bool fired;
    int fd;      /* stays readable once fired */
    pid_t owner; /* a child of fork() shares `fd`, so it neither writes it nor waits for it */
} occ_cancel;

typedef struct occ_scope {
    int64_t deadline; /* on the monotonic clock, in milliseconds */
    size_t depth;
    const occ_cancel *cancels[OCC_MAX_SCOPE_DEPTH];
    occ_logger logger;
} occ_scope;

/* The deadline that is `duration_ms` from now. */
OCC_PRIVATE int64_t occ_deadline_in(int64_t duration_ms);

/* OCCONFIG_ECANCELED or OCCONFIG_ETIMEOUT if the scope has ended. NULL never ends. */
occonfig_code occ_scope_check(const occ_scope *scope, occonfig_error **error);

/* Waits until `fd`, which may be -1, is readable or `until` has come. Fails if the scope ends. */
OCC_PRIVATE occonfig_code occ_scope_wait(const occ_scope *scope, int fd, int64_t until,
                                         occonfig_error **error);

/* From 0 to `most`: random enough to keep clients from acting in step. */
int64_t occ_jitter(int64_t most);

/* A pause before another try: random, and doubling with `failures` from `first_ms` to `most_ms`. */
int64_t occ_backoff_ms(unsigned failures, int64_t first_ms, int64_t most_ms);

#endif
