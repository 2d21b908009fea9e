/* What a reader tells its program: see occonfig_reader_set_log(). */
#ifndef OCCONFIG_LOG_H
#define OCCONFIG_LOG_H

#include <occonfig/base.h>

OCCONFIG_BEGIN_DECLS

#if OCCONFIG_ABI_LEVEL >= 2

/* From the most to the least important. */
typedef enum occonfig_log_level {
    OCCONFIG_LOG_WARNING = 1, /* a server's, such as `unknown field "spec.x"`, or a loop's */
    OCCONFIG_LOG_INFO = 2,    /* a retry, renewed credentials, a watch that fails or recovers */
    OCCONFIG_LOG_DEBUG = 3,   /* each request, with its status */
} occonfig_log_level;

/* `message` is borrowed for the call: one line of UTF-8, with no control character and no
 * credential. It runs in the thread of the call that it is about, so in several at once if the
 * reader is shared, and may not use the reader or its watches. */
typedef void (*occonfig_log_fn)(occonfig_log_level level, const char *message, void *data);

#endif

OCCONFIG_END_DECLS

#endif
