/* Leader election on a Lease, so that one replica of a program reconciles at a time. The other
 * candidates may be client-go's. */
#ifndef OCCONFIG_ELECTION_H
#define OCCONFIG_ELECTION_H

#include <occonfig/loop.h>

#if OCCONFIG_ABI_LEVEL >= 2

OCCONFIG_BEGIN_DECLS

/* Give all three times or none. With none, they are those of the cluster's topology (see
 * <occonfig/topology.h>), or of a highly available cluster if it may not be read. */
typedef struct occonfig_election_options {
    size_t size;
    const char *namespace_; /* of the Lease; the reader's by default */
    const char *identity;   /* which no other candidate may have; by default host_RANDOM */
    int64_t lease_ms;       /* how long others wait for a silent leader; rounded up to seconds */
    int64_t renew_ms;       /* how long a renewal lasts; at least a second less than that */
    int64_t retry_ms;       /* between renewals, and between tries; less than `renew_ms` */
} occonfig_election_options;

/* Makes the loop a candidate for the Lease with that name, before its first dispatch. It gives the
 * Lease up when it is stopped or released.
 *
 * The Lease is renewed between reconciles, so one that takes longer than `renew_ms` less `retry_ms`
 * can cost the loop its term. OCCONFIG_EARGUMENT for times that break the rules above and for a
 * name that no Lease can have, and OCCONFIG_EEXISTS if the loop is a candidate already. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_loop_elect(occonfig_loop *loop, const char *name,
                                  const occonfig_election_options *options, occonfig_error **error);

/* Whether the loop leads at this moment; with no election it does. A term ends `renew_ms` after the
 * last renewal was sent, by the clock alone, so before any other candidate may start its own. Any
 * thread may call this: do so before each change to something outside the cluster. */
OCCONFIG_API_SINCE(2) bool occonfig_loop_is_leader(const occonfig_loop *loop);

OCCONFIG_END_DECLS

#endif

#endif
