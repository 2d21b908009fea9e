/* The verdict: a run's findings in the order of the input, as structs and as JSON. */
#include <stdlib.h>

#include "base/text.h"
#include "validate/run.h"
#include "value/builder.h"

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

static const occonfig_causes *sorted(occ_run *run, const occ_findings *findings)
{
    const occ_buffer *list = &findings->listed;
    static const occonfig_causes none;
    size_t len = occ_listed_count(findings);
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
    static const char depths[][10] = {"schema", "admission", "operator"};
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
        occ_put_string(builder, "depth", depths[cause->depth]);
        if (cause->refused && occ_streq(key, "warnings"))
            occ_put_bool(builder, "refused", true);
        occ_close(builder);
    }
    occ_close(builder);
}

static void put_unlisted(occ_builder *builder, const occonfig_verdict *verdict)
{
    if (!verdict->unlisted_causes && !verdict->unlisted_warnings && !verdict->unlisted_not_checked)
        return;
    occ_open_map(builder, "unlisted");
    occ_put_int(builder, "causes", (int64_t)verdict->unlisted_causes);
    occ_put_int(builder, "warnings", (int64_t)verdict->unlisted_warnings);
    occ_put_int(builder, "notChecked", (int64_t)verdict->unlisted_not_checked);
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
    verdict->unlisted_causes = run->causes.count - verdict->causes->len;
    verdict->unlisted_warnings = run->warnings.count - verdict->warnings->len;
    verdict->unlisted_not_checked = run->not_checked.count - verdict->not_checked->len;
    verdict->valid = run->causes.count == 0;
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
    put_unlisted(&builder, verdict);
    occ_put_borrowed(&builder, "object", verdict->object);
    occ_close(&builder);
    run->code = occ_builder_finish(&verdict->raw, &builder, NULL);
}
