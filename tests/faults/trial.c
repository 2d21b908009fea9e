#include "trial.h"

#include <execinfo.h>
#include <inttypes.h>
#include <stdio.h>

#include "allocator.h"
#include "value/value.h"

enum {
    CHAIN_LENGTH = 11,
    MOST_CHAINS = 1 << 14,
};

bool trial_splits_arenas, trial_spares_libraries;

/* NOLINTBEGIN(bugprone-reserved-identifier): a run is short, so a small quarantine holds it all */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "quarantine_size_mb=8:malloc_context_size=6";
}
/* NOLINTEND(bugprone-reserved-identifier) */

static struct {
    test_shortage shortage;
    int64_t nth, to_come;
    const char *failed_in;
    uint64_t expected[256];
    size_t seen;
    bool recording;
} trial;

/* Check's own assertions write to a file even when they pass, which is too slow here. */
#define REQUIRE(condition, format, ...)                                                       \
    do {                                                                                      \
        if (!(condition))                                                                     \
            ck_abort_msg("allocation %" PRId64 "%s, in %s: " format, trial.nth,               \
                         trial.shortage == TEST_ONE_FAILS ? "" : " onwards", trial.failed_in, \
                         __VA_ARGS__);                                                        \
    } while (0)

static bool is_as_before(uint64_t hash)
{
    REQUIRE(trial.seen < OCC_COUNT(trial.expected), "%zu results are too many", trial.seen);
    if (trial.recording)
        trial.expected[trial.seen] = hash;
    return trial.expected[trial.seen++] == hash;
}

static void see_string(const char *text)
{
    REQUIRE(is_as_before(occ_hash_bytes(text, strlen(text))), "another result: %.600s", text);
}

void see_value(const occonfig_value *value)
{
    REQUIRE(is_as_before(occ_value_hash(value)), "another result: %.1200s",
            value ? test_serialize(value, OCCONFIG_FORMAT_JSON) : "none");
}

void see_object(const occonfig_object *object)
{
    see_value(occonfig_object_value(object));
    for (size_t i = 0; i < occonfig_object_mismatch_count(object); i++) {
        see_string(occonfig_object_mismatch(object, i)->field);
        see_string(occonfig_object_mismatch(object, i)->message);
    }
    occonfig_object_unref(object);
}

void see_text(char *text)
{
    see_string(text);
    occonfig_text_free(text);
}

void trial_begin_step(void)
{
    test_fail_allocation(trial.to_come,
                         trial_spares_libraries ? TEST_ONE_OF_OURS_FAILS : trial.shortage);
}

bool trial_end_step(occonfig_code got, occonfig_code want, const char *call)
{
    int64_t to_come = test_stop_failing();
    bool met_failure = to_come == 0;
    bool ran_out = occonfig_error_code(test_error) == OCCONFIG_ENOMEM;

    trial.to_come = to_come > 0 ? to_come : 0;
    trial.failed_in = met_failure ? call : trial.failed_in;
    REQUIRE((got == want || (got == OCCONFIG_ENOMEM && ran_out)) && (met_failure || !ran_out),
            "%s gave %s: %s", call, occonfig_code_name(got), occonfig_error_message(test_error));
    REQUIRE((got == OCCONFIG_OK) == !test_error, "the error of %s belies its code", call);
    if (test_error && !ran_out)
        see_string(occonfig_error_message(test_error));
    occonfig_error_free(test_error);
    test_error = NULL;
    return ran_out;
}

/* Returns how many allocations there were, if fewer than `nth`. */
static int64_t run(void (*calls)(void), int64_t nth, test_shortage shortage)
{
    size_t before = test_bytes_in_use();

    trial.nth = trial.to_come = nth;
    trial.shortage = shortage;
    trial.failed_in = "no call";
    trial.seen = 0;
    trial.recording = nth == 0;
    calls();

    size_t after = test_bytes_in_use();
    REQUIRE(trial.recording || after == before, "%zu bytes leaked", after - before);
    return nth - trial.to_come;
}

static struct {
    uint64_t known[2 * MOST_CHAINS]; /* a hash set, which lasts for the whole test */
    size_t known_count;
    int64_t allocations, firsts[MOST_CHAINS];
    size_t first_count;
} chains;

static void note_chain(void)
{
    void *callers[CHAIN_LENGTH] = {0};

    backtrace(callers, CHAIN_LENGTH);
    uint64_t hash = occ_hash_bytes((const char *)callers, sizeof callers) | 1;
    size_t slot = hash / 2 % OCC_COUNT(chains.known);
    while (chains.known[slot] && chains.known[slot] != hash)
        slot = (slot + 1) % OCC_COUNT(chains.known);

    chains.allocations++;
    if (!chains.known[slot] && chains.known_count++ < MOST_CHAINS) {
        chains.known[slot] = hash;
        chains.firsts[chains.first_count++] = chains.allocations;
    }
}

static size_t fail_blocks(void (*calls)(void))
{
    void *unused;

    backtrace(&unused, 1); /* the first call allocates */
    chains.allocations = 0;
    chains.first_count = 0;
    trial_splits_arenas = true;
    test_on_allocation = note_chain;
    run(calls, INT64_MAX, TEST_ONE_FAILS);
    test_on_allocation = NULL;
    REQUIRE(chains.known_count <= MOST_CHAINS, "%zu chains are too many", chains.known_count);

    for (size_t i = 0; i < chains.first_count; i++)
        run(calls, chains.firsts[i], TEST_ONE_FAILS);
    trial_splits_arenas = false;
    return chains.first_count;
}

void trial_exhaust_new_chains(void (*calls)(void), const char *name)
{
    run(calls, 0, TEST_ONE_FAILS);
    printf("%s: %zu blocks\n", name, fail_blocks(calls));
    fflush(stdout);
}

void trial_exhaust(void (*calls)(void), const char *name)
{
    run(calls, 0, TEST_ONE_FAILS);
    int64_t count = run(calls, INT64_MAX, TEST_ONE_FAILS);

    ck_assert_int_gt(count, 0);
    for (int64_t nth = 1; nth <= count; nth++) {
        run(calls, nth, TEST_ONE_FAILS);
        run(calls, nth, TEST_THE_REST_FAIL);
    }
    printf("%s: %" PRId64 " allocations, %zu blocks\n", name, count, fail_blocks(calls));
    fflush(stdout);
}

const occonfig_object *trial_load(const char *fixture)
{
    const occonfig_object *object;
    ASSERT_OK(occonfig_load(&object, test_fixture(fixture), NULL, &test_error));
    return test_keep(object);
}
