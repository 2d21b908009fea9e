/* Keeps a write to a closed socket from ending the program, with no change to its handlers. */
#ifndef OCC_KUBE_SIGPIPE_H
#define OCC_KUBE_SIGPIPE_H

#include <stdbool.h>

typedef struct occ_sigpipe {
    bool is_held; /* by this call, and not by the program */
} occ_sigpipe;

/* Blocks SIGPIPE in this thread, if that is `needed`. */
occ_sigpipe occ_sigpipe_hold(bool needed);

/* Discards one that came meanwhile, and unblocks it. */
void occ_sigpipe_release(occ_sigpipe sigpipe);

#endif
