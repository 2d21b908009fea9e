/* Reading conditions, and a series of changes to an object. */
#ifndef OCC_CONFIG_CONDITIONS_H
#define OCC_CONFIG_CONDITIONS_H

#include "helper/cursor.h"

/* The object's first condition of that type, or nothing. */
static inline occ_cursor occ_condition(occ_cursor object, const char *type)
{
    return occ_item_with(occ_at(object, "status.conditions"), "type", type);
}

static inline bool occ_condition_is(occ_cursor object, const char *type, const char *status)
{
    return occ_text_is(occ_condition(object, type), "status", status);
}

/* Whether a condition may have this as its reason. */
bool occ_is_reason(const char *text);

/* Each change replaces `object`, a reference that the revision holds. Cursors into an earlier state
 * last only while the caller has a reference of its own. */
typedef struct occ_revision {
    occ_task *task;
    const occonfig_object *object;
} occ_revision;

occ_revision occ_revision_begin(occ_task *task, const occonfig_object *object);

/* Sets the value at a JSON Pointer, or with NULL removes any. */
void occ_revise(occ_revision *revision, const char *pointer, const occonfig_value *value);

/* As occonfig_condition_set(), except that a NULL status removes the condition, and that any
 * malformed bytes of the message become U+FFFD. */
void occ_revise_condition(occ_revision *revision, const char *type, const char *status,
                          const char *reason, const char *message, int64_t now);

/* Stores the object in `*changed`, or releases it and returns the task's failure. */
occonfig_code occ_revision_finish(const occonfig_object **changed, occ_revision *revision);

#endif
