/* One loop with COUNT watches, each of a ConfigMap named watched-N, for controllers.py:
 *
 *     watches COUNT
 *
 * It prints the key of each that it finds, and of each change. */
#include <stdio.h>
#include <stdlib.h>

#include <occonfig/kube.h>
#include <occonfig/loop.h>

#include "measure.h"

static occonfig_code print_key(const occonfig_work *work, void *data, occonfig_error **error)
{
    (void)data, (void)error;
    puts(work->key);
    fflush(stdout);
    return OCCONFIG_OK;
}

int main(int argc, char **argv)
{
    occonfig_loop_options options = {.size = sizeof options, .reconcile = print_key};
    occonfig_loop_watch_options where = {.size = sizeof where, .namespace_ = "default"};
    occonfig_reader *reader;
    occonfig_loop *loop;

    bench_require(argc == 2, "usage: watches COUNT");
    bench_require_ok(occonfig_kube_open(&reader, NULL, &bench_error));
    bench_require_ok(occonfig_loop_new(&loop, reader, &options, &bench_error));
    for (long i = 0; i < strtol(argv[1], NULL, 10); i++) {
        char name[40];
        snprintf(name, sizeof name, "watched-%ld", i);
        bench_require_ok(
            occonfig_loop_watch(NULL, loop, "v1", "configmaps", name, &where, &bench_error));
    }
    bench_require_ok(occonfig_loop_run(loop, &bench_error));
    return 0;
}
