/* Reading the fields that a helper needs, so that a wrong type cannot pass for an absent value.
 *
 * Absent and null read as nothing. A wrong type, at the field or on the way to it, reads as nothing
 * too but fails the task with OCCONFIG_ETYPE and the field's place. Fields that are not read cannot
 * fail a helper. A `path` is keys joined by dots; "" is the cursor itself.
 */
#ifndef OCC_HELPER_CURSOR_H
#define OCC_HELPER_CURSOR_H

#include <occonfig/kind.h>
#include <occonfig/object.h>

#include "helper/task.h"

#define OCC_CONFIG_V1 OCCONFIG_GROUP "/v1"

typedef struct occ_cursor {
    occ_task *task;
    const occonfig_object *object;
    const occonfig_value *value; /* NULL for nothing */
} occ_cursor;

/* The root of an object, which may be NULL. The first two fail with OCCONFIG_EKIND unless it is a
 * `kind` of config.openshift.io/v1, or of `api_version`. */
occ_cursor occ_read(occ_task *task, const occonfig_object *object, const char *kind);
occ_cursor occ_read_foreign(occ_task *task, const occonfig_object *object, const char *api_version,
                            const char *kind);
occ_cursor occ_read_any(occ_task *task, const occonfig_object *object);

occ_cursor occ_at(occ_cursor from, const char *path);

/* For a key that may have dots in it. */
occ_cursor occ_at_key(occ_cursor from, const char *key);

/* A borrowed string. NULL if it is empty too, which is how Go writes one that is not set. */
const char *occ_text(occ_cursor from, const char *path);
const char *occ_text_or(occ_cursor from, const char *path, const char *fallback);
bool occ_text_is(occ_cursor from, const char *path, const char *text);

/* A list of borrowed strings, which may be appended to. The task must have a result. */
occonfig_strings occ_texts(occ_cursor from, const char *path);

bool occ_flag(occ_cursor from, const char *path);
occonfig_int occ_integer(occ_cursor from, const char *path);

/* An RFC 3339 time in Unix seconds. One that is malformed fails with OCCONFIG_ESYNTAX. */
occonfig_int occ_seconds(occ_cursor from, const char *path);

/* The length of a list, and its item; nothing past the end. A null item is a wrong type. */
size_t occ_count(occ_cursor list);
occ_cursor occ_item(occ_cursor list, size_t index);

/* The first item whose member `key` is `text`, or nothing. */
occ_cursor occ_item_with(occ_cursor list, const char *key, const char *text);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define OCC_EACH_AT(item, from, path)                                                              \
    for (occ_cursor item##_list = occ_at(from, path), item = occ_item(item##_list, 0); item.value; \
         item = occ_item(item##_list, (size_t)(item.value - item##_list.value->items) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Fails the task at a field, which may be absent. */
void occ_reject(occ_cursor from, const char *path, occonfig_code code, const char *format, ...)
    OCCONFIG_PRINTF(4, 5);

#endif
