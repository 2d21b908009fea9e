/* The proxy that the environment names for a host. */
#ifndef OCC_KUBE_PROXY_H
#define OCC_KUBE_PROXY_H

#include "kube/address.h"

/* By kubectl's rules; NULL for none. libcurl's would prefer the lower case, and use ALL_PROXY. */
const char *occ_proxy_for_cluster(const occ_address *server);

/* "" for none, or NULL to leave the choice to libcurl, as downloads do where it finds one. */
const char *occ_proxy_for_download(const occ_address *server);

#endif
