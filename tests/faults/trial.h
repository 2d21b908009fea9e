/* Runs a series of calls again and again, with each of their allocations failing in turn.
 *
 * A call that meets the failure must return OCCONFIG_ENOMEM or its usual result. It is then made
 * again, so that any state it left is put to use. Every run must see the same results and release
 * all its memory. */
#ifndef TEST_TRIAL_H
#define TEST_TRIAL_H

#include "test.h"

/* Fails each allocation alone, and with all the later ones. An arena seldom allocates, which would
 * hide an unchecked block, so then every block becomes an allocation. Of those there are too many
 * to fail them all: the first from each chain of callers is failed. */
extern bool trial_splits_arenas;
void trial_exhaust(void (*calls)(void), const char *name);
#define EXHAUST(calls) trial_exhaust(calls, #calls)

/* The second part alone, for calls that differ little from those before them in the test. */
void trial_exhaust_new_chains(void (*calls)(void), const char *name);
#define EXHAUST_NEW_CHAINS(calls) trial_exhaust_new_chains(calls, #calls)

/* For calls that use libcurl: only our own allocations fail. */
extern bool trial_spares_libraries;

/* Only the allocations inside a step fail. Pass `&test_error` to the call. */
#define STEP_FAILS(call, code) \
    do                         \
        trial_begin_step();    \
    while (trial_end_step(call, code, #call))
#define STEP(call) STEP_FAILS(call, OCCONFIG_OK)

void trial_begin_step(void);
bool trial_end_step(occonfig_code got, occonfig_code want, const char *call); /* true to repeat */

/* These compare a result with that of the undisturbed run, and but for the first, release it. */
void see_value(const occonfig_value *value);
void see_object(const occonfig_object *object);
void see_text(char *text);
#define SEE(result, release) (see_value((result)->raw), release(result))

/* An object from a file under tests/fixtures, for as long as the test runs. */
const occonfig_object *trial_load(const char *fixture);

#endif
