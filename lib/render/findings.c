#include "render/findings.h"

#include <stdlib.h>

#include "base/text.h"

enum {
    MAX_FINDINGS = 100, /* of faults, and of notes */
};

typedef struct finding {
    occ_severity severity;
    occ_place place;
    const char *cause;
    size_t order;
} finding;

static size_t count(const occ_buffer *list)
{
    return list->len / sizeof(finding);
}

static finding *at(const occ_buffer *list, size_t index)
{
    return (finding *)(void *)list->data + index;
}

static bool has(const occ_buffer *list, const finding *wanted)
{
    for (size_t i = 0; i < count(list); i++) {
        const finding *other = at(list, i);
        if (occ_streq(other->cause, wanted->cause) &&
            occ_streq(other->place.field, wanted->place.field))
            return true;
    }
    return false;
}

void occ_findings_add(occ_findings *findings, occ_severity severity, occ_place place,
                      const char *format, va_list arguments)
{
    bool is_fault = severity < findings->tolerated;
    occ_buffer *list = is_fault ? &findings->faults : &findings->notes;

    if (count(list) >= MAX_FINDINGS) {
        ++*(is_fault ? &findings->faults_left_out : &findings->notes_left_out);
        return;
    }
    finding found = {severity, place, occ_vsprintf(findings->arena, format, arguments),
                     count(&findings->faults) + count(&findings->notes)};
    if (!found.cause)
        list->failed = true;
    else if (!has(list, &found))
        occ_buffer_add(list, &found, sizeof found);
}

bool occ_findings_blame(const occ_findings *findings, size_t line)
{
    for (size_t i = 0; i < count(&findings->faults); i++) {
        if (at(&findings->faults, i)->place.line == line)
            return true;
    }
    return false;
}

/* What has no line goes last. */
static int by_line(const void *left, const void *right)
{
    const finding *a = left, *b = right;

    if (a->place.line != b->place.line)
        return a->place.line - 1 < b->place.line - 1 ? -1 : 1;
    if (a->place.column != b->place.column)
        return a->place.column < b->place.column ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static void sort(occ_buffer *list)
{
    if (list->len)
        qsort(list->data, count(list), sizeof(finding), by_line);
}

/* Errors know how to word a place, and how to make text fit for a terminal. */
static void describe(occ_buffer *out, const finding *found)
{
    occonfig_error *error;

    occ_error_store(&error, OCCONFIG_EINVALID, &found->place, "%s", found->cause);
    out->failed |= occonfig_error_code(error) == OCCONFIG_ENOMEM;
    occ_buffer_puts(out, occonfig_error_message(error));
    occonfig_error_free(error);
}

static occonfig_code fail_with_faults(const occ_findings *findings, occonfig_error **error)
{
    const finding *first = at(&findings->faults, 0);
    occ_buffer text = {0};

    occ_buffer_puts(&text, first->cause);
    for (size_t i = 1; i < count(&findings->faults); i++) {
        occ_buffer_putc(&text, '\n');
        describe(&text, at(&findings->faults, i));
    }
    for (size_t i = 0; i < count(&findings->notes); i++) {
        if (at(&findings->notes, i)->severity == OCC_LIKELY_SLIP) {
            occ_buffer_putc(&text, '\n');
            describe(&text, at(&findings->notes, i));
        }
    }
    if (findings->faults_left_out)
        occ_buffer_puts(&text, "\nand more");

    const char *message = occ_buffer_text(&text);
    occonfig_code code = text.failed
                             ? occ_fail_nomem(error)
                             : occ_fail_at(error, OCCONFIG_EINVALID, &first->place, "%s", message);
    occ_buffer_free(&text);
    return code;
}

occonfig_code occ_findings_check(occ_findings *findings, occonfig_error **error)
{
    if (findings->faults.failed || findings->notes.failed)
        return occ_fail_nomem(error);
    sort(&findings->faults);
    return findings->faults.len ? fail_with_faults(findings, error) : OCCONFIG_OK;
}

const occonfig_strings *occ_findings_emit_notes(occ_task *task, occ_findings *findings)
{
    occonfig_strings notes = {0};
    occ_buffer text = {0};

    sort(&findings->notes);
    for (size_t i = 0; i < count(&findings->notes); i++) {
        text.len = 0;
        describe(&text, at(&findings->notes, i));
        OCC_APPEND(task, &notes, occ_task_format(task, "%s", occ_buffer_text(&text)));
    }
    if (findings->notes_left_out)
        OCC_APPEND(task, &notes, "and more");
    if (text.failed || findings->notes.failed)
        occ_task_nomem(task);
    occ_buffer_free(&text);
    return occ_emit_strings(task, "notes", &notes);
}

void occ_findings_free(occ_findings *findings)
{
    occ_buffer_free(&findings->faults);
    occ_buffer_free(&findings->notes);
}
