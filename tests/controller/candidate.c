/* A candidate for test_election_live.py, as bench/peers/candidate is with client-go:
 *
 *     candidate LEASE IDENTITY LEASE_MS RENEW_MS RETRY_MS
 *
 * It prints "TERM TIME" for moments at which it leads, in monotonic nanoseconds. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <occonfig/cleanup.h>
#include <occonfig/kube.h>

static occonfig_loop *loop;
static atomic_int term;
static atomic_bool done;

static void on_signal(int number)
{
    (void)number;
    occonfig_loop_stop(loop);
}

/* The time is read between two answers, so it is within the term however slow this thread is. It
 * asks while the loop hangs in a request, too. */
static void *report(void *unused)
{
    for (struct timespec now; !done; nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL)) {
        int number = term;
        if (occonfig_loop_is_leader(loop) && !clock_gettime(CLOCK_MONOTONIC, &now) &&
            occonfig_loop_is_leader(loop) && number == term)
            dprintf(1, "%d %lld\n", number, now.tv_sec * 1000000000LL + now.tv_nsec);
    }
    return unused;
}

static occonfig_code compete(char **argv, occonfig_error **error)
{
    occonfig_election_options options = {.size = sizeof options,
                                         .identity = argv[2],
                                         .lease_ms = strtol(argv[3], NULL, 10),
                                         .renew_ms = strtol(argv[4], NULL, 10),
                                         .retry_ms = strtol(argv[5], NULL, 10)};
    OCCONFIG_AUTO(reader) reader = NULL;
    pthread_t reporter;

    OCCONFIG_TRY(occonfig_kube_open(&reader, NULL, error));
    OCCONFIG_TRY(occonfig_loop_new(&loop, reader, NULL, error));
    OCCONFIG_TRY(occonfig_loop_elect(loop, argv[1], &options, error));
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_signal}, NULL);
    if (pthread_create(&reporter, NULL, report, NULL) != 0)
        return occonfig_error_set(error, OCCONFIG_EIO, "cannot start a thread");

    occonfig_code code;
    while ((code = occonfig_loop_run(loop, NULL)) == OCCONFIG_ECONFLICT)
        term++;
    done = true;
    pthread_join(reporter, NULL);
    return code;
}

int main(int argc, char **argv)
{
    OCCONFIG_AUTO(error) error = NULL;
    occonfig_code code = argc == 6 ? compete(argv, &error) : OCCONFIG_EARGUMENT;

    if (code != OCCONFIG_OK)
        fprintf(stderr, "%s: %s\n", occonfig_code_name(code), occonfig_error_message(error));
    occonfig_loop_free(loop);
    return code != OCCONFIG_OK;
}
