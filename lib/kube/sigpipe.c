#include "kube/sigpipe.h"

#include <signal.h>
#include <time.h>

static sigset_t only_sigpipe(void)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    return set;
}

occ_sigpipe occ_sigpipe_hold(bool needed)
{
    sigset_t set = only_sigpipe(), old;

    return (occ_sigpipe){needed && pthread_sigmask(SIG_BLOCK, &set, &old) == 0 &&
                         !sigismember(&old, SIGPIPE)};
}

void occ_sigpipe_release(occ_sigpipe sigpipe)
{
    sigset_t set = only_sigpipe();

    if (!sigpipe.is_held)
        return;
    sigtimedwait(&set, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}
