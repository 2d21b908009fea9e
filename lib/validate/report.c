/* Findings: their fields, positions and wording, and the verdict that lists them. */
#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"
#include "codec/codec.h"
#include "formats/url.h"
#include "validate/run.h"
#include "value/builder.h"

enum {
    SHOWN_BYTES = 80,
};

static const char *or_empty(occ_run *run, char *text)
{
    return occ_run_need(run, text) ? text : "";
}

const char *occ_run_format(occ_run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = occ_vsprintf(run->arena, format, arguments);
    va_end(arguments);
    return or_empty(run, text);
}

const char *occ_run_take_text(occ_run *run)
{
    const char *text = occ_buffer_text(&run->text);
    run->text.len = 0;
    return or_empty(run, run->text.failed ? NULL : occ_strdup(run->arena, text));
}

occ_step occ_step_to_name(occ_step *parent, const char *name, occonfig_value *key)
{
    size_t len = strlen(name);
    const occ_member *member =
        occ_is(parent->value, OCCONFIG_TYPE_MAP) ? occ_map_find(parent->value, name, len) : NULL;
    if (member)
        return occ_step_to_member(parent, member);
    *key = (occonfig_value){.type = OCCONFIG_TYPE_STRING, .string = name, .len = len};
    return (occ_step){.parent = parent, .key = key};
}

static void add_path(occ_run *run, const occ_step *step)
{
    if (!step->parent)
        return;
    add_path(run, step->parent);

    const occ_node *holder = step->parent->node;
    bool brackets =
        !step->key || (run->brackets_keys && holder && holder->element && !holder->properties);
    char number[OCC_NUMBER_SIZE];
    occ_buffer_puts(&run->text, brackets ? "[" : step->parent->parent ? "." : "");
    if (step->key)
        occ_add_printable(&run->text, step->key->string, step->key->len);
    else
        occ_buffer_add(&run->text, number, occ_format_int(number, (int64_t)step->index));
    occ_buffer_puts(&run->text, brackets ? "]" : "");
}

const char *occ_path(occ_run *run, const occ_step *step)
{
    add_path(run, step);
    return occ_run_take_text(run);
}

/* Adds a quoted string, cut short, with the user and password of a URL left out. */
static void add_string(occ_run *run, const occonfig_value *value)
{
    occ_buffer safe = {0};

    occ_add_redacted(&safe, value->string, value->len);
    occonfig_value shown = {.type = OCCONFIG_TYPE_STRING, .string = occ_buffer_text(&safe)};
    size_t len = safe.failed ? 0 : safe.len;
    shown.len = occ_utf8_prefix(shown.string, len < SHOWN_BYTES ? len : SHOWN_BYTES);
    occ_encode(&run->text, &shown, OCCONFIG_FORMAT_JSON);
    occ_buffer_puts(&run->text, shown.len < len ? "..." : "");
    run->text.failed |= safe.failed;
    occ_buffer_free(&safe);
}

const char *occ_show(occ_run *run, const occonfig_value *value)
{
    if (value->type == OCCONFIG_TYPE_LIST || value->type == OCCONFIG_TYPE_MAP)
        return occ_type_phrase(value->type);
    if (value->type == OCCONFIG_TYPE_STRING)
        add_string(run, value);
    else
        occ_encode(&run->text, value, OCCONFIG_FORMAT_JSON);
    return occ_run_take_text(run);
}

/* An update takes some top-level fields from the old object, with that input's positions. */
static bool comes_from_old(const occ_run *run, const occ_step *step)
{
    if (!run->options.old || !run->model || !run->model->has_status || !step->parent)
        return false;
    while (step->parent->parent)
        step = step->parent;
    if (run->options.request == OCCONFIG_REQUEST_UPDATE)
        return occ_key_is(step->key, "status");
    return !occ_key_is(step->key, "status");
}

/* A scalar is found by its value and anything else by its key. What is absent, or was filled in,
 * is found by the nearest thing around it. */
static const occonfig_value *anchor(const occ_run *run, const occ_step *step)
{
    if (comes_from_old(run, step))
        return NULL;
    for (; step; step = step->parent) {
        const occonfig_value *value = step->value;
        bool scalar = !occ_is_nothing(value) && value->type < OCCONFIG_TYPE_LIST;
        if (step->key && step->key->position && !(scalar && value->position))
            return step->key;
        if (value && value->position)
            return value;
    }
    return NULL;
}

/* After one of these the server runs no rule at all. */
static bool stops_rules(const char *reason)
{
    return occ_streq(reason, REASON_NOT_SUPPORTED) || occ_streq(reason, REASON_REQUIRED) ||
           occ_streq(reason, REASON_TOO_LONG) || occ_streq(reason, REASON_TOO_MANY) ||
           occ_streq(reason, REASON_TYPE_INVALID);
}

void occ_report(occ_run *run, occ_buffer *list, const occ_step *step, occonfig_cause cause)
{
    const occonfig_value *place = anchor(run, step);
    cause.line = occonfig_value_line(place);
    cause.column = occonfig_value_column(place);
    if (!cause.field)
        cause.field = occ_path(run, step);
    if (cause.hint)
        cause.message = occ_run_format(run, "%s; %s", cause.message, cause.hint);
    occ_buffer_add(list, &cause, sizeof(cause));

    if (list == &run->causes && stops_rules(cause.reason)) {
        for (; step; step = step->parent)
            occ_buffer_add(&run->unsound, &step->value, sizeof(step->value));
    }
}

void occ_excuse(occ_run *run, size_t mark, const char *reason)
{
    for (size_t at = mark; at < run->causes.len; at += sizeof(occonfig_cause)) {
        occonfig_cause cause = *(const occonfig_cause *)(run->causes.data + at);
        cause.message = occ_run_format(run, "%s (allowed, as %s)", cause.message, reason);
        occ_buffer_add(&run->warnings, &cause, sizeof(cause));
    }
    run->causes.len = mark;
}

static int by_position(const void *left, const void *right)
{
    const occonfig_cause *a = *(const occonfig_cause *const *)left;
    const occonfig_cause *b = *(const occonfig_cause *const *)right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a > b) - (a < b);
}

static const occonfig_causes *sorted(occ_run *run, const occ_buffer *list)
{
    static const occonfig_causes none;
    size_t len = list->len / sizeof(occonfig_cause);
    if (!len)
        return &none;
    const occonfig_cause *causes = occ_run_need(run, occ_memdup(run->arena, list->data, list->len));
    const occonfig_cause **items = occ_run_need(run, occ_calloc(run->arena, len, sizeof(*items)));
    occonfig_causes *result = occ_run_need(run, occ_alloc(run->arena, sizeof(*result)));
    if (!causes || !items || !result)
        return &none;
    for (size_t i = 0; i < len; i++)
        items[i] = &causes[i];
    qsort(items, len, sizeof(*items), by_position);
    *result = (occonfig_causes){len, items};
    return result;
}

static void put_causes(occ_builder *builder, const char *key, const occonfig_causes *causes)
{
    occ_open_list(builder, key);
    for (size_t i = 0; i < causes->len; i++) {
        const occonfig_cause *cause = causes->items[i];
        occ_open_map(builder, NULL);
        occ_put_string(builder, "field", cause->field);
        occ_put_string(builder, "reason", cause->reason);
        occ_put_string(builder, "message", cause->message);
        occ_put_int(builder, "line", (int64_t)cause->line);
        occ_put_int(builder, "column", (int64_t)cause->column);
        occ_put_string(builder, "hint", cause->hint);
        occ_close(builder);
    }
    occ_close(builder);
}

static void put_text(occ_builder *builder, const char *key, const char *text)
{
    occ_put_string(builder, key, text ? text : "");
}

/* A path need not be UTF-8. */
static const char *as_utf8(occ_run *run, const char *text)
{
    if (!text || occ_utf8_valid(text, strlen(text)))
        return text;
    occ_add_printable(&run->text, text, strlen(text));
    return occ_run_take_text(run);
}

void occ_make_verdict(occonfig_verdict *verdict, occ_run *run, const occonfig_object *object)
{
    const char *file = as_utf8(run, occonfig_object_file(object));
    verdict->causes = sorted(run, &run->causes);
    verdict->warnings = sorted(run, &run->warnings);
    verdict->not_checked = sorted(run, &run->not_checked);
    verdict->valid = verdict->causes->len == 0;
    if (run->code != OCCONFIG_OK)
        return;

    occ_builder builder = {.arena = run->arena};
    occ_open_map(&builder, NULL);
    put_text(&builder, "file", file);
    occ_put_string(&builder, "item", run->options.item);
    put_text(&builder, "kind", occonfig_object_kind(object));
    put_text(&builder, "name", occonfig_object_name(object));
    occ_put_bool(&builder, "valid", verdict->valid);
    if (verdict->skipped)
        occ_put_bool(&builder, "skipped", true);
    put_causes(&builder, "causes", verdict->causes);
    put_causes(&builder, "warnings", verdict->warnings);
    put_causes(&builder, "notChecked", verdict->not_checked);
    occ_put_borrowed(&builder, "object", verdict->object);
    occ_close(&builder);
    run->code = occ_builder_finish(&verdict->raw, &builder, NULL);
}
