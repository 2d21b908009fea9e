/* One call of a helper: the result that it builds, and its first failure.
 *
 *     occ_task task;
 *     OCC_TRY(occ_task_begin(&task, sizeof(occonfig_thing), error));
 *     occonfig_thing *thing = task.result;
 *     thing->name = occ_emit_string(&task, "name", name);
 *     return occ_task_finish(result, &task);
 *
 * The first failure sticks and later steps are harmless, so only the finish needs checking.
 */
#ifndef OCC_HELPER_TASK_H
#define OCC_HELPER_TASK_H

#include <stdlib.h>

#include "value/builder.h"

/* A task that builds no result is just `{.error = error}`, with a scratch `.json.arena` if it needs
 * memory, and ends by returning its `code`. */
typedef struct occ_task {
    occonfig_error **error;
    occonfig_code code;
    void *result;     /* a zeroed struct whose first member is `raw` */
    occ_builder json; /* of `raw`, with its outer map open; its arena is the result's */
} occ_task;

OCC_PRIVATE occonfig_code occ_task_begin(occ_task *task, size_t size, occonfig_error **error);

/* Stores the struct in `*result`, or releases it and returns the first failure. */
OCC_PRIVATE occonfig_code occ_task_finish(void *result, occ_task *task);

/* Records a failure, unless there has been one. `place` may be NULL. */
void occ_task_fail(occ_task *task, occonfig_code code, const occ_place *place, const char *format,
                   ...) OCCONFIG_PRINTF(4, 5);
void occ_task_vfail(occ_task *task, occonfig_code code, const occ_place *place, const char *format,
                    va_list arguments) OCCONFIG_PRINTF(4, 0);
OCC_PRIVATE void occ_task_nomem(occ_task *task);

/* Ends a builder and returns its tree; NULL if the task has failed, or fails by it. */
OCC_PRIVATE const occonfig_value *occ_task_build(occ_task *task, occ_builder *builder);

/* A copy for occonfig_text_free(), or likewise NULL. */
char *occ_task_hand_out(occ_task *task, const char *text);

/* Zeroed memory, or a copy, that lives as long as the result; NULL when out of memory. */
OCC_PRIVATE void *occ_task_alloc(occ_task *task, size_t count, size_t size);
OCC_PRIVATE void *occ_task_dup(occ_task *task, const void *original, size_t size);

/* Text that lives as long as the result; "" when out of memory. */
OCC_PRIVATE const char *occ_task_format(occ_task *task, const char *format, ...)
    OCCONFIG_PRINTF(2, 3);
OCC_PRIVATE const char *occ_task_copy(occ_task *task, const char *text, size_t len);
OCC_PRIVATE const char *occ_task_take(occ_task *task,
                                      occ_buffer *text); /* and releases the buffer */
const char *occ_task_trim(occ_task *task, const char *text);
OCC_PRIVATE const char *occ_task_join(occ_task *task, const occonfig_strings *list,
                                      const char *separator);

/* Appends a pointer to any `{len, items}` list that started zeroed and has only grown this way. */
#define OCC_APPEND(task, list, item) \
    occ_task_append(task, &(list)->len, &(list)->items, 1 ? (item) : *(list)->items)
OCC_PRIVATE void occ_task_append(occ_task *task, size_t *len, void *items, const void *item);

/* Sort such a list, and find the address of the item that equals the one at `key`, or NULL.
 * `compare` is given the addresses of two items. */
#define OCC_SEARCH(list, key, compare) \
    ((list)->len ? bsearch(key, (list)->items, (list)->len, sizeof(void *), compare) : NULL)
#define OCC_SORT(list, compare) \
    ((list)->len > 1 ? qsort((void *)(list)->items, (list)->len, sizeof(void *), compare) : (void)0)

/* Appends the pieces between separators, empty ones too. NULL has none. */
OCC_PRIVATE void occ_task_split(occ_task *task, occonfig_strings *list, const char *text,
                                char separator);

/* For lists made by OCC_APPEND(): sorts by bytes and drops repeats. */
OCC_PRIVATE void occ_strings_sort(occonfig_strings *list);
OCC_PRIVATE bool occ_strings_search(const occonfig_strings *sorted, const char *text);

/* For any list, or NULL. */
bool occ_strings_contain(const occonfig_strings *list, const char *text);

/* Each puts a member in `raw` and returns what the struct is to hold: a copy that the result owns.
 * A NULL string is null in `raw`. A list is never NULL. */
OCC_PRIVATE const char *occ_emit_string(occ_task *task, const char *key, const char *text);
const occonfig_strings *occ_emit_strings(occ_task *task, const char *key,
                                         const occonfig_strings *list);
OCC_PRIVATE bool occ_emit_bool(occ_task *task, const char *key, bool value);
int64_t occ_emit_int(occ_task *task, const char *key, int64_t value);

#endif
