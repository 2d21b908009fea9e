/* Findings: their fields, positions and wording. */
#include "base/number.h"
#include "base/text.h"
#include "codec/codec.h"
#include "codec/show.h"
#include "validate/run.h"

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

const char *occ_show(occ_run *run, const occonfig_value *value)
{
    if (value->type == OCCONFIG_TYPE_LIST || value->type == OCCONFIG_TYPE_MAP)
        return occ_type_phrase(value->type);
    if (value->type == OCCONFIG_TYPE_STRING)
        occ_add_shown(&run->text, value->string, value->len);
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

static bool is_marked_unsound(const occ_run *run, const occ_step *step)
{
    return step->unsound_at < run->unsound.len &&
           memcmp(run->unsound.data + step->unsound_at, &step->value, sizeof(step->value)) == 0;
}

/* What is above a marked step is marked already. */
static void mark_unsound(occ_run *run, const occ_step *step)
{
    if (step->value)
        occ_buffer_add(&run->unsound, &step->value, sizeof(step->value));
    for (occ_step *above = step->parent; above && !is_marked_unsound(run, above);
         above = above->parent) {
        above->unsound_at = run->unsound.len;
        occ_buffer_add(&run->unsound, &above->value, sizeof(above->value));
    }
}

void occ_add_finding(occ_findings *list, occonfig_cause cause)
{
    if (occ_listed_count(list) < OCC_MAX_FINDINGS)
        occ_buffer_add(&list->listed, &cause, sizeof(cause));
    list->count++;
}

void occ_report(occ_run *run, occ_findings *list, const occ_step *step, occonfig_cause cause)
{
    if (occ_listed_count(list) < OCC_MAX_FINDINGS) {
        const occonfig_value *place = anchor(run, step);
        cause.line = occonfig_value_line(place);
        cause.column = occonfig_value_column(place);
        cause.refused = list == &run->causes;
        if (!cause.field)
            cause.field = occ_path(run, step);
        if (cause.hint)
            cause.message = occ_run_format(run, "%s; %s", cause.message, cause.hint);
    }
    occ_add_finding(list, cause);
    if (list == &run->causes && stops_rules(cause.reason))
        mark_unsound(run, step);
}

void occ_excuse(occ_run *run, size_t mark, occ_findings *to, const char *remark)
{
    size_t listed = occ_listed_count(&run->causes), total = to->count + run->causes.count - mark;
    for (size_t i = mark; i < listed && occ_listed_count(to) < OCC_MAX_FINDINGS; i++) {
        occonfig_cause cause = *occ_listed_at(&run->causes, i);
        cause.refused = false;
        if (remark)
            cause.message = occ_run_format(run, "%s (%s)", cause.message, remark);
        occ_add_finding(to, cause);
    }
    to->count = total;
    run->causes.count = mark;
    if (mark < listed)
        run->causes.listed.len = mark * sizeof(occonfig_cause);
}
