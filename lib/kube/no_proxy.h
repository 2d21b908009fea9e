/* NO_PROXY as kubectl reads it. libcurl knows no ports or "*.", and older ones no networks. */
#ifndef OCC_KUBE_NO_PROXY_H
#define OCC_KUBE_NO_PROXY_H

#include "kube/address.h"

/* Whether an entry of `list`, which may be NULL, names the server. */
bool occ_no_proxy_covers(const char *list, const occ_address *server);

#endif
