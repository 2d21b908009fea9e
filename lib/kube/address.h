#ifndef OCC_KUBE_ADDRESS_H
#define OCC_KUBE_ADDRESS_H

#include "base/arena.h"

/* The parts of a URL, in an arena. Any user name and password are left out. */
typedef struct occ_address {
    const char *scheme, *host, *port; /* an IPv6 host has its brackets; the port may be "" */
    const char *path;                 /* with no slash at the end */
    const char *url;                  /* of those four */
    bool is_loopback;
} occ_address;

/* OCCONFIG_EARGUMENT, which does not quote it, if the URL is malformed. */
occonfig_code occ_address_parse(occ_address *address, occ_arena *arena, const char *url,
                                occonfig_error **error);

#endif
