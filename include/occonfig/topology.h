/* The shape of a cluster, and what follows from it for a controller. */
#ifndef OCCONFIG_TOPOLOGY_H
#define OCCONFIG_TOPOLOGY_H

#include <occonfig/object.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_topology {
    /* {"controlPlane", "infrastructure", "leaseMs", "renewMs", "retryMs", "replicas"} */
    const occonfig_value *raw;
    const char *control_plane, *infrastructure; /* "HighlyAvailable" if not set */
    int64_t lease_ms, renew_ms, retry_ms;       /* for leader election */
    int64_t replicas;                           /* for a Deployment that should survive a node */
} occonfig_topology;

/* Either object may be NULL: a controller that cannot read its Infrastructure does well to carry on
 * with the defaults. Replicas go by the infrastructure nodes, or by the control plane if the
 * Ingress places its routers there. Release `*topology` with occonfig_topology_free(). */
OCCONFIG_API occonfig_code occonfig_topology_of(const occonfig_topology **topology,
                                                const occonfig_object *infrastructure,
                                                const occonfig_object *ingress,
                                                occonfig_error **error);
OCCONFIG_API void occonfig_topology_free(const occonfig_topology *topology);

typedef enum occonfig_ip_families {
    OCCONFIG_IP_UNKNOWN = 0, /* after a failure */
    OCCONFIG_IP_V4 = 1,
    OCCONFIG_IP_V6 = 2,
    OCCONFIG_IP_V4_V6 = 3, /* dual stack, with the primary family first */
    OCCONFIG_IP_V6_V4 = 4,
} occonfig_ip_families;

/* The families of a Network's service networks: those of its status, or else of its spec.
 * OCCONFIG_EABSENT if there are none, OCCONFIG_ESYNTAX if one is not a CIDR. */
OCCONFIG_API occonfig_code occonfig_ip_families_of(occonfig_ip_families *families,
                                                   const occonfig_object *network,
                                                   occonfig_error **error);

OCCONFIG_END_DECLS

#endif
