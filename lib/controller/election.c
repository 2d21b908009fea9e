/* When a loop tries for its Lease, and for how long it then leads. */
#include <occonfig/election.h>

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include <occonfig/topology.h>

#include "controller/lease.h"
#include "controller/loop.h"
#include "formats/checks.h"

#define NO_TERM INT64_MIN

enum {
    /* client-go compares records to the second, so it may overlook a renewal that follows another
     * by less, and count from the earlier. */
    LEAST_MARGIN_MS = 1000,
    TRIES_PER_PERIOD = 4, /* of a leader whose renewal has failed */
    FIRST_TIMEOUT_MS = 30000,
};

typedef struct occ_election {
    occ_lease lease;
    int64_t renew_ms, retry_ms; /* 0 until the topology is read */
    int64_t next_try;
    _Atomic int64_t term_end; /* NO_TERM until it leads, and once it knows that it does not */
    occonfig_error *fault;    /* of the last try */
    bool is_waiting;          /* for another holder, and the log has been told */
} occ_election;

static void set_times(occ_election *election, int64_t lease_ms, int64_t renew_ms, int64_t retry_ms)
{
    election->lease.seconds = (lease_ms + 999) / 1000;
    election->renew_ms = renew_ms;
    election->retry_ms = retry_ms;
}

/* Setting up */

static occonfig_code check_times(const occonfig_election_options *given, occonfig_error **error)
{
    if (!given->lease_ms && !given->renew_ms && !given->retry_ms)
        return OCCONFIG_OK;
    if (given->lease_ms <= 0 || given->renew_ms <= 0 || given->retry_ms <= 0)
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "give all of lease_ms, renew_ms and retry_ms, or none");
    if (given->lease_ms / 1000 >= INT32_MAX)
        return occ_fail(error, OCCONFIG_EARGUMENT, "lease_ms is more than a Lease can hold");
    if (given->renew_ms > given->lease_ms - LEAST_MARGIN_MS)
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "renew_ms must be at least a second less than lease_ms");
    if (given->retry_ms >= given->renew_ms)
        return occ_fail(error, OCCONFIG_EARGUMENT, "retry_ms must be less than renew_ms");
    return OCCONFIG_OK;
}

/* A server would refuse every try, and the loop would go on trying. */
static occonfig_code check_name(const char *what, const char *name, occ_format_check *check,
                                occonfig_error **error)
{
    const char *fault = check(name, strlen(name));

    if (fault)
        return occ_fail(error, OCCONFIG_EARGUMENT, "the lease's %s \"%s\" %s", what, name, fault);
    return OCCONFIG_OK;
}

static occonfig_code make_identity(const char **identity, occ_arena *arena, occonfig_error **error)
{
    char host[HOST_NAME_MAX + 1] = "";
    unsigned long long random;

    if (gethostname(host, sizeof host) != 0 || getentropy(&random, sizeof random) != 0)
        return occ_fail_errno(error, NULL, "cannot make an identity", errno);
    *identity = occ_sprintf(arena, "%s_%016llx", host, random);
    return *identity ? OCCONFIG_OK : occ_fail_nomem(error);
}

static occonfig_code name_lease(occ_lease *lease, occonfig_loop *loop, occonfig_error **error)
{
    if (occ_is_empty(lease->namespace_))
        lease->namespace_ = loop->given ? occonfig_reader_namespace(loop->given) : "default";
    OCC_TRY(check_name("name", lease->name, occ_check_dns1123_subdomain, error));
    OCC_TRY(check_name("namespace", lease->namespace_, occ_check_dns1123_label, error));
    if (occ_is_empty(lease->identity))
        OCC_TRY(make_identity(&lease->identity, &loop->arena, error));
    if (!occ_keep_text(&lease->namespace_, &loop->arena) ||
        !occ_keep_text(&lease->name, &loop->arena) ||
        !occ_keep_text(&lease->identity, &loop->arena))
        return occ_fail_nomem(error);

    occonfig_need need = {.verbs = "get,create,update",
                          .resource = "leases",
                          .name = lease->name,
                          .group = OCC_LEASE_GROUP,
                          .namespace_ = lease->namespace_};
    return occ_loop_need(loop, need, error);
}

occonfig_code occonfig_loop_elect(occonfig_loop *loop, const char *name,
                                  const occonfig_election_options *options, occonfig_error **error)
{
    occonfig_election_options given;

    OCC_REQUIRE(loop, error);
    OCC_REQUIRE(name, error);
    OCC_TRY(occ_options_read(&given, sizeof given, options, error));
    OCC_TRY(check_times(&given, error));
    if (loop->election)
        return occ_fail(error, OCCONFIG_EEXISTS, "the loop is a candidate already");

    occ_election *election = occ_alloc(&loop->arena, sizeof *election);
    if (!election)
        return occ_fail_nomem(error);
    *election = (occ_election){
        .lease = {given.namespace_, name, given.identity, .clock = &loop->clock},
        .next_try = INT64_MIN,
        .term_end = NO_TERM,
    };
    set_times(election, given.lease_ms, given.renew_ms, given.retry_ms);
    OCC_TRY(name_lease(&election->lease, loop, error));
    if (!given.lease_ms)
        OCC_TRY(occ_loop_need(loop, (occonfig_need){"get", "infrastructures", "cluster"}, error));
    loop->election = election;
    occ_loop_ring(loop);
    return OCCONFIG_OK;
}

static occonfig_code read_times(occ_election *election, occonfig_reader *reader,
                                occonfig_error **error)
{
    const occonfig_object *infrastructure;
    const occonfig_topology *topology;
    occonfig_error *failure = NULL;
    occonfig_code code = occonfig_reader_get(&infrastructure, reader, OCC_CONFIG_V1,
                                             "infrastructures", "cluster", NULL, &failure);

    /* An outage is waited out, so that it does not give a single node the wrong times for good. */
    if (code != OCCONFIG_OK && code != OCCONFIG_ENOTFOUND && code != OCCONFIG_ENOTSERVED &&
        code != OCCONFIG_EFORBIDDEN)
        return occ_error_hand_over(error, code, failure);
    occonfig_error_free(failure);

    code = occonfig_topology_of(&topology, infrastructure, NULL, error);
    if (code == OCCONFIG_OK)
        set_times(election, topology->lease_ms, topology->renew_ms, topology->retry_ms);
    occonfig_topology_free(topology);
    occonfig_object_unref(infrastructure);
    return code;
}

/* Trying */

/* A try has half of a term, so that one dead connection leaves time for another. */
static occonfig_code try_once(occonfig_loop *loop, int64_t now, occonfig_error **error)
{
    occ_election *election = loop->election;
    int64_t term_end = atomic_load(&election->term_end);
    int64_t timeout = election->renew_ms ? election->renew_ms / 2 : FIRST_TIMEOUT_MS;
    occonfig_reader *reader;

    if (term_end != NO_TERM)
        timeout = occ_earliest(timeout, term_end - now);
    OCC_TRY(occonfig_reader_derive(&reader, loop->reader, timeout, error));
    occonfig_code code = election->renew_ms ? OCCONFIG_OK : read_times(election, reader, error);
    if (code == OCCONFIG_OK)
        code = occ_lease_claim(&election->lease, reader, error);
    occonfig_reader_close(reader);
    return code;
}

/* Takes over `fault`. */
static void set_fault(occonfig_loop *loop, occonfig_error *fault)
{
    pthread_mutex_lock(&loop->lock);
    occonfig_error_free(loop->election->fault);
    loop->election->fault = fault;
    pthread_mutex_unlock(&loop->lock);
}

static occonfig_code end_term(occonfig_loop *loop, const occonfig_error *cause,
                              occonfig_error **error)
{
    const occ_lease *lease = &loop->election->lease;

    atomic_store(&loop->election->term_end, NO_TERM);
    occ_sources_mute(loop);
    return occ_fail(error, OCCONFIG_ECONFLICT, "lost the lease %s/%s: %s", lease->namespace_,
                    lease->name,
                    cause ? occonfig_error_message(cause) : "it was not renewed in time");
}

static void on_claimed(occonfig_loop *loop, int64_t sent)
{
    occ_election *election = loop->election;

    if (atomic_exchange(&election->term_end, sent + election->renew_ms) == NO_TERM)
        occ_reader_log(loop->reader, OCCONFIG_LOG_INFO, "leading as %s", election->lease.identity);
    election->next_try = sent + election->retry_ms;
    election->is_waiting = false;
    set_fault(loop, NULL);
}

/* Takes over `failure`. */
static occonfig_code on_refused(occonfig_loop *loop, occonfig_code code, occonfig_error *failure,
                                occonfig_error **error)
{
    occ_election *election = loop->election;
    bool leads = atomic_load(&election->term_end) != NO_TERM;
    bool is_rivalry =
        code == OCCONFIG_EBLOCKED || code == OCCONFIG_ECONFLICT || code == OCCONFIG_EEXISTS;
    int64_t period = election->retry_ms ? election->retry_ms : LEAST_MARGIN_MS;
    int64_t pause = leads ? period / TRIES_PER_PERIOD : occ_backoff_ms(0, period, period);

    election->next_try = occ_clock_now(&loop->clock) + occ_latest(pause, 1);
    if (!is_rivalry && code != OCCONFIG_ECANCELED)
        occ_reader_log(loop->reader, OCCONFIG_LOG_WARNING, "cannot %s the lease %s: %s",
                       leads ? "renew" : "try for", election->lease.name,
                       occonfig_error_message(failure));
    if (code == OCCONFIG_EBLOCKED && !leads && !election->is_waiting) {
        occ_reader_log(loop->reader, OCCONFIG_LOG_INFO, "waiting for the lease %s/%s: %s",
                       election->lease.namespace_, election->lease.name,
                       occonfig_error_message(failure));
        election->is_waiting = true;
    }
    code = leads && code == OCCONFIG_EBLOCKED ? end_term(loop, failure, error) : OCCONFIG_OK;
    if (is_rivalry)
        occonfig_error_free(failure);
    set_fault(loop, is_rivalry ? NULL : failure);
    return code;
}

static occonfig_code end_term_if_over(occonfig_loop *loop, occonfig_error **error)
{
    int64_t term_end = atomic_load(&loop->election->term_end);

    if (term_end == NO_TERM || occ_clock_now(&loop->clock) < term_end)
        return OCCONFIG_OK;
    return end_term(loop, loop->election->fault, error);
}

occonfig_code occ_election_advance(occonfig_loop *loop, occonfig_error **error)
{
    occonfig_error *failure = NULL;

    if (!loop->election)
        return OCCONFIG_OK;
    int64_t now = occ_clock_now(&loop->clock);
    OCC_TRY(end_term_if_over(loop, error));
    if (now < loop->election->next_try)
        return OCCONFIG_OK;

    occonfig_code code = try_once(loop, now, &failure);
    if (code == OCCONFIG_ENOMEM)
        return occ_error_hand_over(error, code, failure);
    if (code == OCCONFIG_OK)
        on_claimed(loop, now);
    else
        OCC_TRY(on_refused(loop, code, failure, error));
    return end_term_if_over(loop, error);
}

int64_t occ_election_term_end(const occonfig_loop *loop)
{
    return loop->election ? atomic_load(&loop->election->term_end) : OCC_NEVER;
}

int64_t occ_election_due(const occonfig_loop *loop)
{
    if (!loop->election)
        return OCC_NEVER;
    int64_t term_end = occ_election_term_end(loop);
    return occ_earliest(loop->election->next_try, term_end == NO_TERM ? OCC_NEVER : term_end);
}

bool occonfig_loop_is_leader(const occonfig_loop *loop)
{
    if (!loop)
        return false;
    int64_t term_end = occ_election_term_end(loop);
    return occ_clock_now(&loop->clock) < term_end;
}

occonfig_code occ_election_check(occonfig_loop *loop, occonfig_error **error)
{
    if (!loop->election)
        return OCCONFIG_OK;
    int64_t term_end = occ_election_term_end(loop);
    if (term_end != NO_TERM && occ_clock_now(&loop->clock) >= term_end)
        return occ_fail(error, OCCONFIG_ETIMEOUT, "the loop is busy, and its term has run out");

    pthread_mutex_lock(&loop->lock);
    const occonfig_error *fault = loop->election->fault;
    occonfig_code code = fault ? occ_error_copy(error, fault) : OCCONFIG_OK;
    pthread_mutex_unlock(&loop->lock);
    return code;
}

/* Leaving */

void occ_election_resign(occonfig_loop *loop)
{
    occ_election *election = loop->election;
    occonfig_error *failure = NULL;
    occonfig_reader *reader;

    if (!election || !election->lease.may_hold)
        return;
    atomic_store(&election->term_end, NO_TERM);
    int64_t timeout = occ_earliest(election->renew_ms, OCC_PARTING_TIMEOUT_MS);
    if (occonfig_reader_derive(&reader, loop->given, timeout, &failure) != OCCONFIG_OK ||
        occ_lease_release(&election->lease, reader, &failure) != OCCONFIG_OK)
        occ_reader_log(loop->given, OCCONFIG_LOG_WARNING, "cannot release the lease %s: %s",
                       election->lease.name, occonfig_error_message(failure));
    election->lease.may_hold = false;
    occonfig_error_free(failure);
    occonfig_reader_close(reader);
}

void occ_election_free(occonfig_loop *loop)
{
    if (loop->election) {
        occonfig_object_unref(loop->election->lease.seen);
        occonfig_error_free(loop->election->fault);
    }
}
