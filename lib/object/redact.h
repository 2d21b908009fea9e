/* Copies that are safe to show. */
#ifndef OCC_OBJECT_REDACT_H
#define OCC_OBJECT_REDACT_H

#include "value/builder.h"

/* As occ_put_value(), with the user and password of each URL replaced by stars. A Proxy's URLs need
 * no scheme, so with `is_proxy` any string is taken for one. */
void occ_put_redacted(occ_builder *out, const char *key, const occonfig_value *value,
                      bool is_proxy);

#endif
