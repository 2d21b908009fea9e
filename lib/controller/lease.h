/* One candidate's dealings with a Lease, in the record that client-go keeps there.
 *
 * No two clocks are compared. A Lease has expired when this candidate has itself seen it unchanged
 * for its duration, and every write carries the resourceVersion that was read. */
#ifndef OCC_CONTROLLER_LEASE_H
#define OCC_CONTROLLER_LEASE_H

#include "controller/clock.h"

#define OCC_LEASE_GROUP "coordination.k8s.io"

typedef struct occ_lease {
    /* Set by the owner. */
    const char *namespace_, *name, *identity;
    int64_t seconds;
    const occ_clock *clock;

    const occonfig_object *seen; /* as last read or written, or NULL */
    int64_t seen_since;          /* when its spec was first seen as it is */
    bool may_hold;               /* a write of ours may have been stored, answered or not */
} occ_lease;

/* Takes or renews the Lease. OCCONFIG_EBLOCKED if it is another's. */
occonfig_code occ_lease_claim(occ_lease *lease, occonfig_reader *reader, occonfig_error **error);

/* Lets the next candidate have the Lease at once, if it is ours. */
occonfig_code occ_lease_release(occ_lease *lease, occonfig_reader *reader, occonfig_error **error);

#endif
