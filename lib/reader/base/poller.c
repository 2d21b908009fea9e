#include "reader/base/poller.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/error.h"

occonfig_code occ_poller_open(occ_poller *poller, occonfig_error **error)
{
    poller->owner = getpid();
    poller->fd = epoll_create1(EPOLL_CLOEXEC);
    poller->timer = poller->fd < 0 ? -1 : timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (poller->timer < 0)
        return occ_fail_errno(error, NULL, "cannot make a descriptor to wait on", errno);
    return occ_poller_set(poller, poller->timer, EPOLLIN, error);
}

void occ_poller_close(occ_poller *poller)
{
    if (poller->timer >= 0)
        close(poller->timer);
    if (poller->fd >= 0)
        close(poller->fd);
}

bool occ_poller_is_inherited(const occ_poller *poller)
{
    return poller->owner != getpid();
}

occonfig_code occ_poller_check_owner(const occ_poller *poller, occonfig_error **error)
{
    if (occ_poller_is_inherited(poller))
        return occ_fail(error, OCCONFIG_EUNSUPPORTED,
                        "the watch belongs to the parent process: after fork, open a new one");
    return OCCONFIG_OK;
}

occonfig_code occ_poller_add_scope(occ_poller *poller, const occ_scope *scope,
                                   occonfig_error **error)
{
    for (size_t i = 0; i < scope->depth; i++)
        if (scope->cancels[i]->owner == poller->owner)
            OCC_TRY(occ_poller_set(poller, scope->cancels[i]->fd, EPOLLIN, error));
    return OCCONFIG_OK;
}

occonfig_code occ_poller_set(occ_poller *poller, int fd, uint32_t events, occonfig_error **error)
{
    struct epoll_event event = {.events = events, .data.fd = fd};

    if (fd < 0 || occ_poller_is_inherited(poller))
        return OCCONFIG_OK;
    if (!events)
        epoll_ctl(poller->fd, EPOLL_CTL_DEL, fd, NULL);
    else if (epoll_ctl(poller->fd, EPOLL_CTL_ADD, fd, &event) != 0 &&
             (errno != EEXIST || epoll_ctl(poller->fd, EPOLL_CTL_MOD, fd, &event) != 0))
        return occ_fail_errno(error, NULL, "cannot wait on a descriptor", errno);
    return OCCONFIG_OK;
}

void occ_poller_alarm(occ_poller *poller, int64_t deadline)
{
    struct itimerspec alarm = {0};

    if (occ_poller_is_inherited(poller))
        return;
    if (deadline != OCC_NEVER) {
        int64_t now = occ_monotonic_ms(), left = deadline > now ? deadline - now : 0;
        alarm.it_value.tv_sec = (time_t)(left / 1000);
        alarm.it_value.tv_nsec = (long)(left % 1000) * 1000000 + 1; /* zero would disarm it */
    }
    timerfd_settime(poller->timer, 0, &alarm, NULL);
}
