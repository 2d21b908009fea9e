/* NO_PROXY as Go reads it. libcurl knows no ports or "*.", and older ones no networks. */
#ifndef OCC_FORMATS_PROXY_BYPASS_H
#define OCC_FORMATS_PROXY_BYPASS_H

#include "base/common.h"

/* Whether an entry of `list`, which may be NULL, names the server. Go's only separator is the
 * comma. An IPv6 host may have its brackets, and an empty port is the scheme's usual one. */
OCC_PRIVATE bool occ_no_proxy_covers(const char *list, const char *separators, const char *scheme,
                                     const char *host, const char *port);

/* Whether Go reaches the host with no proxy, whatever the list says. */
bool occ_is_never_proxied(const char *host);

#endif
