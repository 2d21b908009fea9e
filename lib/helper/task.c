#include "helper/task.h"
#include "base/span.h"

occonfig_code occ_task_begin(occ_task *task, size_t size, occonfig_error **error)
{
    *task = (occ_task){.error = error, .result = occ_shared_new(size)};
    if (!task->result)
        return occ_fail_nomem(error);
    task->json.arena = occ_shared_arena(task->result);
    occ_open_map(&task->json, NULL);
    return OCCONFIG_OK;
}

const occonfig_value *occ_task_build(occ_task *task, occ_builder *builder)
{
    const occonfig_value *root = NULL;

    if (task->code == OCCONFIG_OK)
        task->code = occ_builder_finish(&root, builder, task->error);
    else
        occ_builder_free(builder);
    return root;
}

char *occ_task_hand_out(occ_task *task, const char *text)
{
    char *copy = task->code == OCCONFIG_OK ? strdup(text) : NULL;

    if (!copy)
        occ_task_nomem(task);
    return copy;
}

occonfig_code occ_task_finish(void *result, occ_task *task)
{
    occ_close(&task->json);
    *(const occonfig_value **)task->result = occ_task_build(task, &task->json);

    if (task->code == OCCONFIG_OK)
        memcpy(result, &task->result, sizeof task->result);
    else
        occ_shared_unref(task->result);
    return task->code;
}

void occ_task_nomem(occ_task *task)
{
    if (task->code == OCCONFIG_OK)
        task->code = occ_fail_nomem(task->error);
}

void occ_task_vfail(occ_task *task, occonfig_code code, const occ_place *place, const char *format,
                    va_list arguments)
{
    occ_buffer cause = {0};

    if (task->code != OCCONFIG_OK)
        return;
    occ_buffer_vprintf(&cause, format, arguments);
    if (cause.failed)
        occ_task_nomem(task);
    else
        task->code = occ_fail_at(task->error, code, place, "%s", occ_buffer_text(&cause));
    occ_buffer_free(&cause);
}

void occ_task_fail(occ_task *task, occonfig_code code, const occ_place *place, const char *format,
                   ...)
{
    va_list arguments;

    va_start(arguments, format);
    occ_task_vfail(task, code, place, format, arguments);
    va_end(arguments);
}

void *occ_task_alloc(occ_task *task, size_t count, size_t size)
{
    void *memory = occ_calloc(task->json.arena, count, size);

    if (!memory)
        occ_task_nomem(task);
    return memory;
}

void *occ_task_dup(occ_task *task, const void *original, size_t size)
{
    void *copy = occ_task_alloc(task, 1, size);
    return copy ? memcpy(copy, original, size) : NULL;
}

static const char *checked_text(occ_task *task, const char *text)
{
    if (!text)
        occ_task_nomem(task);
    return text ? text : "";
}

const char *occ_task_format(occ_task *task, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = occ_vsprintf(task->json.arena, format, arguments);
    va_end(arguments);
    return checked_text(task, text);
}

const char *occ_task_copy(occ_task *task, const char *text, size_t len)
{
    return checked_text(task, occ_strndup(task->json.arena, text, len));
}

const char *occ_task_take(occ_task *task, occ_buffer *text)
{
    const char *copy = occ_strdup(task->json.arena, occ_buffer_text(text));
    bool is_whole = !text->failed;

    occ_buffer_free(text);
    return checked_text(task, is_whole ? copy : NULL);
}

const char *occ_task_trim(occ_task *task, const char *text)
{
    occ_span trimmed = occ_span_trim((occ_span){text, strlen(text)});
    return occ_task_copy(task, trimmed.text, trimmed.len);
}

const char *occ_task_join(occ_task *task, const occonfig_strings *list, const char *separator)
{
    size_t size = 1;

    for (size_t i = 0; i < list->len; i++)
        size += strlen(separator) + strlen(list->items[i]);
    char *text = occ_task_alloc(task, size, 1), *end = text;
    for (size_t i = 0; text && i < list->len; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
    return text ? text : "";
}

void occ_task_append(occ_task *task, size_t *len, void *items, const void *item)
{
    const void **array;

    memcpy(&array, items, sizeof array);
    /* The capacity is not stored: the array is full whenever its length is a power of two. */
    if ((*len & (*len - 1)) == 0) {
        const void **larger = occ_task_alloc(task, *len ? 2 * *len : 1, sizeof *larger);
        if (!larger)
            return;
        if (*len)
            memcpy(larger, array, *len * sizeof *array);
        array = larger;
        memcpy(items, &array, sizeof array);
    }
    memcpy(&array[(*len)++], &item, sizeof item);
}

void occ_task_split(occ_task *task, occonfig_strings *list, const char *text, char separator)
{
    while (text && task->code == OCCONFIG_OK) {
        const char *end = strchrnul(text, separator);
        OCC_APPEND(task, list, occ_task_copy(task, text, (size_t)(end - text)));
        text = *end ? end + 1 : NULL;
    }
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void occ_strings_sort(occonfig_strings *list)
{
    const char **items = (const char **)list->items;
    size_t kept = 1;

    if (list->len < 2)
        return;
    qsort(items, list->len, sizeof *items, compare_strings);
    for (size_t i = 1; i < list->len; i++) {
        if (strcmp(items[i], items[kept - 1]) != 0)
            items[kept++] = items[i];
    }
    list->len = kept;
}

bool occ_strings_search(const occonfig_strings *sorted, const char *text)
{
    return text && OCC_SEARCH(sorted, &text, compare_strings);
}

bool occ_strings_contain(const occonfig_strings *list, const char *text)
{
    for (size_t i = 0; list && i < list->len; i++) {
        if (occ_streq(list->items[i], text))
            return true;
    }
    return false;
}

const char *occ_emit_string(occ_task *task, const char *key, const char *text)
{
    if (!text) {
        occ_put_null(&task->json, key);
        return NULL;
    }
    occ_put_string(&task->json, key, text);
    return occ_task_copy(task, text, strlen(text));
}

const occonfig_strings *occ_emit_strings(occ_task *task, const char *key,
                                         const occonfig_strings *list)
{
    static const occonfig_strings none;
    occonfig_strings *copy = occ_task_alloc(task, 1, sizeof *copy);

    occ_open_list(&task->json, key);
    for (size_t i = 0; copy && i < list->len; i++)
        OCC_APPEND(task, copy, occ_emit_string(task, NULL, list->items[i]));
    occ_close(&task->json);
    return copy ? copy : &none;
}

bool occ_emit_bool(occ_task *task, const char *key, bool value)
{
    occ_put_bool(&task->json, key, value);
    return value;
}

int64_t occ_emit_int(occ_task *task, const char *key, int64_t value)
{
    occ_put_int(&task->json, key, value);
    return value;
}
