/* The status.conditions of an object of any kind. `now` is in Unix seconds. */
#ifndef OCCONFIG_CONDITION_H
#define OCCONFIG_CONDITION_H

#include <occonfig/object.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_condition {
    /* {"type", "status", "reason", "message", "lastTransitionTime"} */
    const occonfig_value *raw;
    const char *type;
    const char *status;           /* "True", "False" or "Unknown" */
    const char *reason, *message; /* NULL if empty */
    occonfig_int since;           /* lastTransitionTime, in Unix seconds */
} occonfig_condition;

/* Whether the first condition of that type has that status. One that is absent has no status, so
 * "is not True" and "is False" are different questions. */
OCCONFIG_API occonfig_code occonfig_condition_is(bool *holds, const occonfig_object *object,
                                                 const char *type, const char *status,
                                                 occonfig_error **error);

/* The first condition of that type, or OCCONFIG_EABSENT. Release `*condition` with
 * occonfig_condition_free(). */
OCCONFIG_API occonfig_code occonfig_condition_get(const occonfig_condition **condition,
                                                  const occonfig_object *object, const char *type,
                                                  occonfig_error **error);
OCCONFIG_API void occonfig_condition_free(const occonfig_condition *condition);

/* Makes a copy of the object with that condition, which keeps its place or goes last. Its time
 * becomes `now` only if its status changes. Reason and message are always replaced; NULL removes
 * one. A character that was cut short at the end of the message becomes U+FFFD.
 * OCCONFIG_EARGUMENT for other text that is not UTF-8, and for a status other than the three.
 * Release `*changed` with occonfig_object_unref(). */
OCCONFIG_API occonfig_code occonfig_condition_set(const occonfig_object **changed,
                                                  const occonfig_object *object, const char *type,
                                                  const char *status, const char *reason,
                                                  const char *message, int64_t now,
                                                  occonfig_error **error);

/* Makes a copy of the object with no condition of that type. Release it likewise. */
OCCONFIG_API occonfig_code occonfig_condition_remove(const occonfig_object **changed,
                                                     const occonfig_object *object,
                                                     const char *type, occonfig_error **error);

typedef struct occonfig_roll_up_options {
    size_t size;
    int64_t inertia_ms; /* how long a bad status must last before it counts: by default two minutes
                           for Degraded, and no time for the rest; negative for no time */
} occonfig_roll_up_options;

/* One condition for all whose type ends in `type`, as "Degraded" for "RouterDegraded" and
 * "CertsDegraded". Available and Upgradeable are good when True, and any other when False. With no
 * such conditions it is Unknown. Release `*condition` with occonfig_condition_free(). */
OCCONFIG_API occonfig_code occonfig_condition_roll_up(const occonfig_condition **condition,
                                                      const occonfig_object *object,
                                                      const char *type, int64_t now,
                                                      const occonfig_roll_up_options *options,
                                                      occonfig_error **error);

/* How the conditions changed, for a log: a line for each, or "". Either object may be NULL. Release
 * `*text` with occonfig_text_free(). */
OCCONFIG_API occonfig_code occonfig_condition_diff(char **text, const occonfig_object *before,
                                                   const occonfig_object *after,
                                                   occonfig_error **error);

OCCONFIG_END_DECLS

#endif
