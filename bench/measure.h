/* What the benchmark's C programs share. They stop at the first thing that goes wrong. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <occonfig/parse.h>

typedef struct bench_input {
    char *text;
    size_t len;
} bench_input;

bench_input bench_read(const char *path);

void bench_require(bool condition, const char *what);

/* Pass `&bench_error` to the call. */
extern occonfig_error *bench_error;
void bench_require_ok(occonfig_code code);

/* Parses the input and asks for its typed view. */
const occonfig_object *bench_decode(const bench_input *input);

double bench_seconds(void);

/* The mean time of `work(data)` over a fixed stretch, after a warm-up. */
double bench_nanoseconds(void (*work)(void *), void *data);

#endif
