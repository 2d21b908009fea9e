/* The order of versions, by Semantic Versioning 2.0. */
#ifndef OCCONFIG_SEMVER_H
#define OCCONFIG_SEMVER_H

#include <occonfig/error.h>

OCCONFIG_BEGIN_DECLS

/* Sets `*order` to -1, 0 or 1 as `a` comes before, with or after `b`: 4.18.0-ec.3, 4.18.0-rc.1,
 * 4.18.0, 4.18.10. Build metadata does not count. OCCONFIG_ESYNTAX if either is no such version. */
OCCONFIG_API occonfig_code occonfig_semver_compare(int *order, const char *a, const char *b,
                                                   occonfig_error **error);

OCCONFIG_END_DECLS

#endif
