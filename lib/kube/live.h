/* The back end that sends requests to an API server. */
#ifndef OCC_KUBE_LIVE_H
#define OCC_KUBE_LIVE_H

#include <occonfig/reader.h>

#include "kube/settings.h"

/* Takes over the settings' arena, even on failure. */
occonfig_code occ_live_open(occonfig_reader **reader, occ_settings *settings,
                            occonfig_error **error);

#endif
