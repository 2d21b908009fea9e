/* The hosts that a cluster reaches without its proxy, which the installer works out first and the
 * network operator again later. */
#ifndef OCC_CONFIG_NO_PROXY_H
#define OCC_CONFIG_NO_PROXY_H

#include "base/arena.h"

/* Any member may be NULL. */
typedef struct occ_no_proxy_inputs {
    const char *user;                 /* spec.noProxy */
    bool trim;                        /* the installer trims the user's entries; the operator not */
    const char *internal_host;        /* "api-int.DOMAIN" */
    const occonfig_strings *networks; /* service, cluster and machine CIDRs, taken as they are */
    const char *platform;             /* as an Infrastructure spells it: "AWS" */
    const char *region;               /* AWS */
    const char *cloud_name;           /* Azure */
    const char *arm_endpoint;         /* Azure Stack */
    bool hypershift;
} occ_no_proxy_inputs;

/* The value of a Proxy's status.noProxy, in `arena`. NULL if out of memory. */
const char *occ_no_proxy(occ_arena *arena, const occ_no_proxy_inputs *inputs);

#endif
