/* A loop that loses its lease, and one whose cache is never filled. */
#include <occonfig/occonfig.h>

#include "base/error.h"
#include "trial.h"

static const occonfig_object *rivals_lease;
static occonfig_fake *fake;
static occonfig_reader *reader;
static occonfig_loop *loop;
static int64_t now;

static int64_t read_clock(void *data)
{
    (void)data;
    return now;
}

static occonfig_code reconcile(const occonfig_work *work, void *data, occonfig_error **error)
{
    (void)work, (void)data, (void)error;
    return OCCONFIG_OK;
}

static void open_loop(void)
{
    const occonfig_fake_options fixed = {sizeof fixed, .now = 1};
    const occonfig_loop_options options = {
        .size = sizeof options, .reconcile = reconcile, .clock = read_clock};

    now = 1800000000000;
    ASSERT_OK(occonfig_fake_new(&fake, &fixed, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
    ASSERT_OK(occonfig_loop_new(&loop, reader, &options, &test_error));
}

static void close_loop(void)
{
    occonfig_loop_free(loop);
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
}

static void lead(void)
{
    const occonfig_election_options times = {sizeof times, .identity = "a", .lease_ms = 9000,
                                             .renew_ms = 6000, .retry_ms = 2000};

    open_loop();
    ASSERT_OK(occonfig_loop_elect(loop, "lock", &times, &test_error));
    ASSERT_OK(occonfig_loop_dispatch(loop, &test_error));
    ck_assert(occonfig_loop_is_leader(loop));
}

static occonfig_code ran_out(void)
{
    occonfig_error_free(test_error);
    test_error = NULL;
    return occ_fail_nomem(&test_error);
}

/* A loss or a timeout is told as such even if its cause could not be put into words. */
static occonfig_code dispatch(void)
{
    occonfig_code code = occonfig_loop_dispatch(loop, &test_error);

    if (code != OCCONFIG_OK && strstr(occonfig_error_message(test_error), "out of memory"))
        return ran_out();
    return code;
}

/* The end of a term is told once, so each attempt has a loop of its own. */
static void lose_to_a_rival(void)
{
    for (bool again = true; again;) {
        lead();
        ASSERT_OK(occonfig_fake_put(fake, rivals_lease, &test_error));
        now += 2000;
        trial_begin_step();
        occonfig_code code = dispatch();
        again = trial_end_step(code, OCCONFIG_ECONFLICT, "a dispatch");
        ck_assert(code == OCCONFIG_ENOMEM || !occonfig_loop_is_leader(loop));
        close_loop();
    }
}

static occonfig_code fail_to_renew(void)
{
    now += 2000;
    OCC_TRY(occonfig_loop_dispatch(loop, &test_error));
    occonfig_code code = occonfig_loop_check(loop, &test_error);
    if (occonfig_error_code(test_error) == OCCONFIG_ENOMEM)
        return OCCONFIG_ENOMEM;
    if (code != OCCONFIG_ESERVER)
        return code;
    occonfig_error_free(test_error);
    test_error = NULL;
    now += 4000;
    return dispatch();
}

static void lose_in_an_outage(void)
{
    const occonfig_inject_options outage = {sizeof outage, .resource = "leases", .times = SIZE_MAX};

    for (bool again = true; again;) {
        lead();
        ASSERT_OK(occonfig_fake_inject(fake, OCCONFIG_ESERVER, &outage, &test_error));
        trial_begin_step();
        again = trial_end_step(fail_to_renew(), OCCONFIG_ECONFLICT, "renewing");
        close_loop();
    }
}

TEST(a_lost_lease)
{
    rivals_lease = test_parse("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name:"
                              " lock}, spec: {holderIdentity: b, leaseDurationSeconds: 9}}");
    EXHAUST_NEW_CHAINS(lose_to_a_rival);
    EXHAUST_NEW_CHAINS(lose_in_an_outage);
}

static occonfig_code wait_in_vain(void)
{
    OCC_TRY(occonfig_loop_dispatch(loop, &test_error));
    occonfig_loop_check(loop, NULL);
    now += 10;
    return dispatch();
}

static void never_fill(void)
{
    const occonfig_inject_options always = {sizeof always, .times = SIZE_MAX};
    const occonfig_loop_watch_options brief = {.size = sizeof brief, .fill_timeout_ms = 10};

    for (bool again = true; again; close_loop()) {
        open_loop();
        ASSERT_OK(occonfig_fake_inject(fake, OCCONFIG_EFORBIDDEN, &always, &test_error));
        ASSERT_OK(occonfig_loop_watch(NULL, loop, "v1", "secrets", "a", &brief, &test_error));
        trial_begin_step();
        again = trial_end_step(wait_in_vain(), OCCONFIG_ETIMEOUT, "filling");
    }
}

TEST(a_cache_that_is_never_filled)
{
    EXHAUST_NEW_CHAINS(never_fill);
}
