/* A fake cluster, a clock that tests move, and loops that note what they reconcile and log. */
#ifndef TEST_HARNESS_H
#define TEST_HARNESS_H

#include <occonfig/cleanup.h>

#include "objects.h"

#define V1 "config.openshift.io/v1"
#define USER "system:serviceaccount:default:shop"
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define WITH(name, ...) \
    (&(occonfig_##name##_options){.size = sizeof(occonfig_##name##_options), __VA_ARGS__})

extern occonfig_fake *fake;
extern occonfig_reader *admin;
extern int64_t now_ms;

/* What every loop does for a key, after noting it. NULL succeeds. */
extern occonfig_reconcile_fn on_key;

void start(void);

/* Loops of the administrator and of USER, with the test's clock. `options` may be NULL. */
occonfig_loop *new_loop(const occonfig_loop_options *options);
occonfig_loop *new_loop_of_user(const occonfig_loop_options *options);

/* Gives USER just what the loop says that it needs. */
void grant_needs(occonfig_loop *loop);

occonfig_watch *watch_maps(occonfig_loop *loop, const occonfig_loop_watch_options *options);

/* Moves the clock, dispatches, and gives the keys that were reconciled, separated by spaces. */
const char *after(int64_t ms, occonfig_loop *loop);

/* What the loops that are made next log; start() makes it warnings. */
extern occonfig_log_level log_level;

/* The lines that were logged since the last call. */
const char *logged(void);

void put(const char *format, ...) OCCONFIG_PRINTF(1, 2);
void put_map(const char *name, const char *value);
void delete_map(const char *name);
const occonfig_object *stored(const char *api_version, const char *resource, const char *name);
void inject(occonfig_code code, const char *verb, const char *resource, size_t times);

/* How many such requests the fake has had. */
size_t requests(const char *verb, const char *resource);

#endif
