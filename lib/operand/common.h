/* How this library uses the core's plumbing.
 *
 * A task holds the memory of one public call. It stores no error itself: it only remembers that
 * memory ran out, after which text and lists come out short. Call occ_check_memory() before what
 * was built is written anywhere. Below the public calls, `error` is never NULL.
 */
#ifndef OCC_OPERAND_COMMON_H
#define OCC_OPERAND_COMMON_H

#include <occonfig/operand.h>

#include "helper/index.h"

/* Returns `code`, unless memory ran out: that is then the real cause of any other failure. */
static inline occonfig_code occ_check_memory(const occ_task *task, occonfig_code code,
                                             occonfig_error **error)
{
    if (task->code == OCCONFIG_OK)
        return code;
    if (code != OCCONFIG_OK)
        occonfig_error_free(*error);
    return occ_fail_nomem(error);
}

/* Turns the failure `expected` into success, and passes on any other code. */
static inline occonfig_code occ_forgive(occonfig_error **error, occonfig_code code,
                                        occonfig_code expected)
{
    if (code != expected)
        return code;
    occonfig_error_free(*error);
    *error = NULL;
    return OCCONFIG_OK;
}

/* Ends a public call whose task has built a result. */
static inline occonfig_code occ_hand_over_result(void *result, occ_task *task, occonfig_code code,
                                                 occonfig_error *failure, occonfig_error **error)
{
    code = occ_check_memory(task, code, &failure);
    task->code = occ_error_hand_over(error, code, failure);
    task->error = error;
    return occ_task_finish(result, task);
}

/* Releases an object, and returns a copy of its tree in the task's memory. */
static inline const occonfig_value *occ_keep(occ_task *task, const occonfig_object *object)
{
    const occonfig_value *copy;

    if (occ_value_copy(&copy, task->json.arena, occonfig_object_value(object), NULL))
        occ_task_nomem(task);
    occonfig_object_unref(object);
    return copy;
}

/* The string at a JSON Pointer; NULL if it is empty, absent or of another type. */
static inline const char *occ_text_at(const occonfig_value *value, const char *pointer)
{
    const char *text = occ_string_at(value, pointer);
    return occ_is_empty(text) ? NULL : text;
}

static inline const char *occ_revision_of(const occonfig_value *object)
{
    const char *text = occ_text_at(object, "/metadata/resourceVersion");
    return text ? text : "";
}

#endif
