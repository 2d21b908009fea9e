/* Events, which `oc describe` shows with the object that they are about. */
#ifndef OCCONFIG_EVENT_H
#define OCCONFIG_EVENT_H

#include <occonfig/loop.h>

#if OCCONFIG_ABI_LEVEL >= 2

OCCONFIG_BEGIN_DECLS

typedef enum occonfig_event_type {
    OCCONFIG_EVENT_NORMAL = 0,
    OCCONFIG_EVENT_WARNING = 1,
} occonfig_event_type;

/* Records an event for the loop to send, in the namespace of `object` or else in "default".
 * `reason` is a word such as "Drained". Any thread may call this. It neither waits nor fails: an
 * event that cannot be made or sent is logged and dropped. Needs OCCONFIG_NEEDS_EVENTS().
 *
 * As in client-go, a repeat raises the count of the first event, and from the tenth message for one
 * reason, with no gap of ten minutes, they are combined. Each object may have 25 events of each
 * type at once, and then one in five minutes. */
OCCONFIG_API_SINCE(2)
void occonfig_loop_event(occonfig_loop *loop, const occonfig_object *object,
                         occonfig_event_type type, const char *reason, const char *format, ...)
    OCCONFIG_PRINTF(5, 6);

OCCONFIG_END_DECLS

#endif

#endif
