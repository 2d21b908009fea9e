/* The command that `serve` runs, and the signals that end serving. */
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "commands.h"

/* As a shell has them. */
enum {
    NOT_RUNNABLE = 126,
    NOT_FOUND = 127,
    KILLED_BY = 128,
};

static sigset_t held_signals(void)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    sigaddset(&set, SIGHUP);
    sigaddset(&set, SIGCHLD);
    return set;
}

void cli_hold_signals(void)
{
    sigset_t held = held_signals();
    struct sigaction hangup;

    /* Under nohup it is ignored, which blocking it would undo. */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN)
        sigdelset(&held, SIGHUP);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &held, NULL);
}

/* Returns an errno. The child gets back the signals that this program blocks or ignores. */
static int spawn(pid_t *child, char *const *words)
{
    posix_spawnattr_t attributes;
    sigset_t set;
    int fault = posix_spawnattr_init(&attributes);

    if (fault)
        return fault;
    sigemptyset(&set);
    posix_spawnattr_setsigmask(&attributes, &set);
    sigaddset(&set, SIGPIPE);
    sigaddset(&set, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &set);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    fault = posix_spawnp(child, words[0], NULL, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    return fault;
}

int cli_start_child(pid_t *child, const cli_args *args, const char *kubeconfig)
{
    size_t count = cli_operand_count(args);
    const char **words = calloc(count + 1, sizeof *words);
    char *absolute = realpath(kubeconfig, NULL); /* the command may change its directory */

    for (size_t i = 0; words && i < count; i++)
        words[i] = cli_operand(args, i);
    int fault = words && words[0] && absolute && setenv("KUBECONFIG", absolute, 1) == 0
                    ? spawn(child, (char *const *)words)
                    : errno;
    free(absolute);
    free((void *)words);
    if (!fault)
        return 0;
    cli_error("cannot run %s: %s", cli_operand(args, 0), strerror(fault));
    return fault == ENOENT ? NOT_FOUND : NOT_RUNNABLE;
}

int cli_wait(pid_t child)
{
    sigset_t held = held_signals();
    siginfo_t about;
    int number = sigtimedwait(&held, &about, &(struct timespec){.tv_sec = 1}), status;
    bool asks_to_stop = number > 0 && number != SIGCHLD;

    if (!child)
        return asks_to_stop ? 0 : -1;

    /* What a terminal sends has reached the child already. */
    if (asks_to_stop && about.si_code != SI_KERNEL)
        kill(child, number);
    if (waitpid(child, &status, WNOHANG) != child)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED_BY + WTERMSIG(status);
}
