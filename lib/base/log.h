/* Messages for a program's log callback. */
#ifndef OCC_BASE_LOG_H
#define OCC_BASE_LOG_H

#include <occonfig/log.h>

#include "base/common.h"

/* Zeroed logs nothing. */
typedef struct occ_logger {
    occonfig_log_fn callback;
    void *data;
    occonfig_log_level level; /* the most detailed that is wanted */
} occ_logger;

static inline bool occ_logs(const occ_logger *logger, occonfig_log_level level)
{
    return logger->callback && level <= logger->level;
}

/* Passes on one line, with control characters escaped. With no memory for it, it is dropped. Hold
 * no lock: the callback may wait for one of its own. */
OCC_PRIVATE void occ_log(const occ_logger *logger, occonfig_log_level level, const char *format,
                         ...) OCCONFIG_PRINTF(3, 4);

#endif
