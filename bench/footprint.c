/* footprint memory|cache FILE: prints the heap that one object holds, or what reading it from a
 * watch's cache costs in allocations, system calls and time. Needs glibc and Linux. */
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <occonfig/archive.h>
#include <occonfig/watch.h>

#include "measure.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name):
 * this is how glibc's allocator is wrapped */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

static atomic_long allocations, held_blocks, held_bytes;

static void *tally(void *block, long sign)
{
    if (block) {
        allocations += sign > 0;
        held_blocks += sign;
        held_bytes += sign * (long)malloc_usable_size(block);
    }
    return block;
}

void *malloc(size_t size)
{
    return tally(__libc_malloc(size), 1);
}

void *calloc(size_t count, size_t size)
{
    return tally(__libc_calloc(count, size), 1);
}

void *realloc(void *block, size_t size)
{
    return tally(__libc_realloc(tally(block, -1), size), 1);
}

void free(void *block)
{
    __libc_free(tally(block, -1));
}
/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */

static void print_memory(const bench_input *input)
{
    long blocks = held_blocks, bytes = held_bytes, made = allocations;
    const occonfig_object *object = bench_decode(input);

    blocks = held_blocks - blocks;
    bytes = held_bytes - bytes;
    made = allocations - made;
    printf("{\"bytes\": %ld, \"blocks\": %ld, \"allocations\": %ld}\n", bytes, blocks, made);
    occonfig_object_unref(object);
}

typedef struct consumer {
    occonfig_watch *watch;
    const occonfig_object *held;
    double nanoseconds;
} consumer;

static void read_cache(void *data)
{
    consumer *self = data;

    occonfig_watch_refresh(&self->held, self->watch);
    bench_require(occonfig_object_kind(self->held) != NULL, "the cache is empty");
}

static void *time_reads(void *data)
{
    consumer own = *(consumer *)data; /* on this thread's stack, away from the other's */

    ((consumer *)data)->nanoseconds = bench_nanoseconds(read_cache, &own);
    occonfig_object_unref(own.held);
    return NULL;
}

/* Counts the system calls of a child that reads the cache `reads` times and exits. */
static long count_system_calls(occonfig_watch *watch, int reads)
{
    pid_t child = fork();
    long stops = 0;
    int status;

    bench_require(child >= 0, "cannot fork");
    if (child == 0) {
        consumer self = {.watch = watch};
        bench_require(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0, "cannot trace");
        raise(SIGSTOP);
        while (reads--)
            read_cache(&self);
        _exit(0);
    }
    for (; waitpid(child, &status, 0) == child && WIFSTOPPED(status); stops++)
        ptrace(PTRACE_SYSCALL, child, NULL, NULL);
    bench_require(WIFEXITED(status) && WEXITSTATUS(status) == 0, "the traced child failed");
    return stops / 2; /* one stop on the way in, and one on the way out */
}

static void print_cache(occonfig_watch *watch)
{
    consumer alone = {.watch = watch}, first = alone, second = alone;
    long system_calls = count_system_calls(watch, 100000) - count_system_calls(watch, 0);
    long made = allocations;
    pthread_t thread;

    time_reads(&alone);
    made = allocations - made;
    bench_require(pthread_create(&thread, NULL, time_reads, &second) == 0, "cannot start a thread");
    time_reads(&first);
    pthread_join(thread, NULL);
    printf("{\"ns\": %.2f, \"allocations\": %ld, \"systemCalls\": %ld, \"twoThreads\": %.3f}\n",
           alone.nanoseconds, made, system_calls,
           alone.nanoseconds / first.nanoseconds + alone.nanoseconds / second.nanoseconds);
}

static void watch_and_print(const char *path)
{
    occonfig_reader *reader;
    occonfig_watch *watch;

    bench_require_ok(occonfig_archive_open(&reader, path, NULL, &bench_error));
    bench_require_ok(occonfig_watch_open(&watch, reader, "config.openshift.io/v1",
                                         "infrastructures", "cluster", NULL, &bench_error));
    print_cache(watch);
    occonfig_watch_close(watch);
    occonfig_reader_close(reader);
}

int main(int argc, char **argv)
{
    bench_require(argc == 3, "usage: footprint memory|cache FILE");
    if (strcmp(argv[1], "cache") == 0) {
        watch_and_print(argv[2]);
    } else {
        bench_input input = bench_read(argv[2]);
        print_memory(&input);
        free(input.text);
    }
    return 0;
}
