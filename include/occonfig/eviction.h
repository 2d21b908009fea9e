/* Taking pods off a node, as a drain does. */
#ifndef OCCONFIG_EVICTION_H
#define OCCONFIG_EVICTION_H

#include <occonfig/reader.h>

#if OCCONFIG_ABI_LEVEL >= 2

OCCONFIG_BEGIN_DECLS

/* Whether a drain leaves the pod where it is: the mirror of a static pod, or a DaemonSet's pod that
 * has not finished. */
OCCONFIG_API_SINCE(2) bool occonfig_pod_belongs_to_node(const occonfig_object *pod);

/* Asks for the pod to be deleted, but not for a later one of its name, which is OCCONFIG_ECONFLICT.
 * It stays listed until it has ended; one that is gone already is a success. OCCONFIG_EBLOCKED if a
 * disruption budget forbids it for now, and OCCONFIG_EKIND if it is not a Pod. Needs
 * OCCONFIG_NEEDS_EVICTION(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_pod_evict(occonfig_reader *reader, const occonfig_object *pod,
                                 occonfig_error **error);

OCCONFIG_END_DECLS

#endif

#endif
