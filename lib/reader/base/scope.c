#include "reader/base/scope.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"

enum {
    INHERITED_CHECK_MS = 100, /* how often a child of fork() looks whether it was canceled */
};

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
    int64_t longest_ms = INT_MAX;
    nfds_t count = 1;
    pid_t self = getpid();
    int ready = 0;

    for (size_t i = 0; scope && i < scope->depth; i++) {
        if (scope->cancels[i]->owner == self)
            fds[count++] = (struct pollfd){.fd = scope->cancels[i]->fd, .events = POLLIN};
        else
            longest_ms = INHERITED_CHECK_MS;
    }
    if (scope && scope->deadline < until)
        until = scope->deadline;

    for (int64_t now; ready <= 0 && (now = occ_monotonic_ms()) < until;) {
        OCC_TRY(occ_scope_check(scope, error));
        ready = poll(fds, count, (int)(until - now < longest_ms ? until - now : longest_ms));
        if (ready < 0 && errno != EINTR)
            return occ_fail_errno(error, NULL, "cannot wait", errno);
    }
    return occ_scope_check(scope, error);
}

int64_t occ_jitter(int64_t most)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t scrambled = (uint64_t)now.tv_nsec * 0x9E3779B97F4A7C15U >> 32;
    return (int64_t)(scrambled % ((uint64_t)most + 1));
}

int64_t occ_backoff_ms(unsigned failures, int64_t first_ms, int64_t most_ms)
{
    int64_t pause =
        failures < 20 && first_ms << failures < most_ms ? first_ms << failures : most_ms;
    return pause - occ_jitter(pause / 2);
}
