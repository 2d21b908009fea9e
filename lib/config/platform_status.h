/* The union in an Infrastructure's status.platformStatus. */
#ifndef OCC_CONFIG_PLATFORM_STATUS_H
#define OCC_CONFIG_PLATFORM_STATUS_H

#include "helper/cursor.h"

/* The platform's type, from the deprecated field if need be, or NULL. */
const char *occ_platform_type(occ_cursor infrastructure);

/* The member of the union for that type. A type is no proof that it is there. */
occ_cursor occ_platform_member(occ_cursor infrastructure, const char *type);

#endif
