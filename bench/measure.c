#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <occonfig/typed.h>

occonfig_error *bench_error;

void bench_require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "benchmark: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

void bench_require_ok(occonfig_code code)
{
    if (code != OCCONFIG_OK)
        bench_require(false, occonfig_error_message(bench_error));
}

bench_input bench_read(const char *path)
{
    bench_input input = {0};
    FILE *file = fopen(path, "rb");
    ssize_t len = file ? getdelim(&input.text, &input.len, '\0', file) : -1;

    bench_require(len > 0 && fclose(file) == 0, "cannot read the input");
    input.len = (size_t)len;
    return input;
}

const occonfig_object *bench_decode(const bench_input *input)
{
    const occonfig_object *object;
    const void *view;

    bench_require_ok(occonfig_parse(&object, input->text, input->len, NULL, &bench_error));
    bench_require_ok(
        occonfig_typed_adopt(&view, OCCONFIG_OK, object, occonfig_object_api_version(object),
                             occonfig_object_kind(object), OCCONFIG_ABI_LEVEL, &bench_error));
    return object;
}

double bench_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Batches double, so that reading the clock costs nothing beside short work. */
static double run_for(double seconds, void (*work)(void *), void *data)
{
    double start = bench_seconds(), elapsed = 0;
    size_t runs = 0;

    for (size_t batch = 1; elapsed < seconds; batch += runs / 4) {
        for (size_t i = 0; i < batch; i++)
            work(data);
        runs += batch;
        elapsed = bench_seconds() - start;
    }
    return elapsed * 1e9 / (double)runs;
}

double bench_nanoseconds(void (*work)(void *), void *data)
{
    run_for(0.03, work, data);
    return run_for(0.12, work, data);
}
