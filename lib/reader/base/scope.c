#include "reader/base/scope.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <time.h>

#include "base/error.h"

int64_t occ_deadline_in(int64_t duration_ms)
{
    int64_t now = occ_monotonic_ms();
    return duration_ms < OCC_NEVER - now ? now + duration_ms : OCC_NEVER;
}

occonfig_code occ_scope_check(const occ_scope *scope, occonfig_error **error)
{
    if (!scope)
        return OCCONFIG_OK;
    for (size_t i = 0; i < scope->depth; i++)
        if (atomic_load(&scope->cancels[i]->fired))
            return occ_fail(error, OCCONFIG_ECANCELED, "canceled");
    if (scope->deadline != OCC_NEVER && occ_monotonic_ms() >= scope->deadline)
        return occ_fail(error, OCCONFIG_ETIMEOUT, "the deadline has passed");
    return OCCONFIG_OK;
}

occonfig_code occ_scope_wait(const occ_scope *scope, int fd, int64_t until, occonfig_error **error)
{
    struct pollfd fds[1 + OCC_MAX_SCOPE_DEPTH] = {{.fd = fd, .events = POLLIN}};
    size_t depth = scope ? scope->depth : 0;
    int ready = 0;

    for (size_t i = 0; i < depth; i++)
        fds[1 + i] = (struct pollfd){.fd = scope->cancels[i]->fd, .events = POLLIN};
    if (scope && scope->deadline < until)
        until = scope->deadline;

    for (int64_t now; ready <= 0 && (now = occ_monotonic_ms()) < until;) {
        ready = poll(fds, 1 + depth, until - now < INT_MAX ? (int)(until - now) : INT_MAX);
        if (ready < 0 && errno != EINTR)
            return occ_fail_errno(error, NULL, "cannot wait", errno);
    }
    return occ_scope_check(scope, error);
}

int64_t occ_backoff_ms(unsigned failures, int64_t first_ms, int64_t most_ms)
{
    int64_t pause =
        failures < 20 && first_ms << failures < most_ms ? first_ms << failures : most_ms;
    struct timespec now;

    /* The clock's low digits are random enough to keep clients from retrying in step. */
    clock_gettime(CLOCK_MONOTONIC, &now);
    return pause - now.tv_nsec / 16 % (pause / 2 + 1);
}
