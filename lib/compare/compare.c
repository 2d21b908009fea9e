/* Reads each kind from both sides, and pairs the objects. */
#include <occonfig/archive.h>

#include "compare/fields.h"
#include "helper/index.h"
#include "reader/archive/layout.h"
#include "schema/model/schema.h"

typedef struct source {
    occonfig_reader *reader;
    bool is_insights;
} source;

typedef struct comparing {
    occ_task task;
    source from, to;
    occonfig_compare_options options;
    occonfig_comparison_differences *differences;
    occonfig_strings not_compared;
} comparing;

/* One side's objects of a kind, in all its versions. */
typedef struct side {
    occonfig_objects lists, objects;
    occ_index by_name;
    bool is_whole;
} side;

static const char *full_name(occ_task *scratch, const occonfig_object *object)
{
    const char *namespace_ = occonfig_object_namespace(object),
               *name = occonfig_object_name(object);
    return occ_task_format(scratch, "%s/%s", namespace_ ? namespace_ : "", name ? name : "");
}

/* Takes over `list`. A cluster shows an object in each version that it serves. */
static void add_list(side *to, occ_task *scratch, const occonfig_object *list)
{
    size_t len = to->lists.len;

    OCC_APPEND(scratch, &to->lists, list);
    if (to->lists.len == len) {
        occonfig_object_unref(list);
        return;
    }
    for (size_t i = 0; i < occonfig_object_item_count(list); i++) {
        const occonfig_object *object = occonfig_object_item(list, i);
        const char *name = full_name(scratch, object);

        if (occ_index_get(&to->by_name, name))
            continue;
        occ_index_put(scratch, &to->by_name, name, object);
        OCC_APPEND(scratch, &to->objects, object);
    }
}

static side read_side(comparing *self, occ_task *scratch, occonfig_reader *reader,
                      const occonfig_kind *kind)
{
    side read = {0};
    occonfig_error *fault = NULL;
    occonfig_code code = occonfig_archive_check(reader, kind->api_version, kind->plural, &fault);
    bool is_hidden = code != OCCONFIG_OK;

    for (const occonfig_kind *version = kind; version && code == OCCONFIG_OK;
         version = version->next_version) {
        const occonfig_object *list;

        code = occonfig_reader_list(&list, reader, version->api_version, version->plural, NULL,
                                    &fault);
        if (code == OCCONFIG_OK)
            add_list(&read, scratch, list);
        if (code == OCCONFIG_ENOTSERVED) {
            occonfig_error_free(fault);
            code = OCCONFIG_OK;
            fault = NULL;
        }
    }
    read.is_whole = code == OCCONFIG_OK;
    if (occonfig_error_code(fault) == OCCONFIG_ENOMEM) {
        occ_task_nomem(&self->task);
    } else if (is_hidden || code == OCCONFIG_EFORBIDDEN) {
        const char *message = occonfig_error_message(fault);
        OCC_APPEND(&self->task, &self->not_compared,
                   occ_task_format(&self->task, "%s: %.*s", kind->kind, (int)strcspn(message, "\n"),
                                   message));
    } else if (fault && self->task.code == OCCONFIG_OK) {
        self->task.code = occ_error_copy(self->task.error, fault);
    }
    occonfig_error_free(fault);
    return read;
}

static void compare_pair(comparing *self, occ_task *scratch, const occonfig_object *from,
                         const occonfig_object *to)
{
    const occonfig_object *either = from ? from : to;
    const occ_model *model = NULL;

    if (self->task.code == OCCONFIG_OK)
        self->task.code =
            occ_schema_find(&model, self->options.schema, occonfig_object_api_version(either),
                            occonfig_object_kind(either), self->task.error);
    occ_compare_objects(&self->task, scratch, self->differences, model ? model->root : NULL, from,
                        to, self->options.status);
}

static void compare_sides(comparing *self, occ_task *scratch, const side *from, const side *to)
{
    for (size_t i = 0; i < from->objects.len; i++) {
        const occonfig_object *object = from->objects.items[i];
        compare_pair(self, scratch, object,
                     occ_index_get(&to->by_name, full_name(scratch, object)));
    }
    for (size_t i = 0; i < to->objects.len; i++) {
        if (!occ_index_get(&from->by_name, full_name(scratch, to->objects.items[i])))
            compare_pair(self, scratch, NULL, to->objects.items[i]);
    }
}

static void release_side(side *read)
{
    while (read->lists.len)
        occonfig_object_unref(read->lists.items[--read->lists.len]);
}

static source source_of(occ_task *task, occonfig_reader *reader)
{
    const occonfig_object *infrastructure = NULL;

    if (occonfig_archive_describe(reader) &&
        occonfig_reader_get(&infrastructure, reader, "config.openshift.io/v1", "infrastructures",
                            "cluster", NULL, NULL) == OCCONFIG_ENOMEM)
        occ_task_nomem(task);
    source made = {reader, occ_is_from_insights(infrastructure)};
    occonfig_object_unref(infrastructure);
    return made;
}

/* Insights collects only some kinds, so one that it lacks may well be in the cluster. */
static bool may_be_uncollected(const source *origin, const side *read, const side *other)
{
    return origin->is_insights && !read->objects.len && other->objects.len;
}

static void compare_kind(comparing *self, const occonfig_kind *kind)
{
    occ_arena arena = {0};
    occ_task scratch = {.json.arena = &arena}; /* which can only run out of memory */
    side from = read_side(self, &scratch, self->from.reader, kind), to = {0};

    if (from.is_whole)
        to = read_side(self, &scratch, self->to.reader, kind);
    if (to.is_whole &&
        (may_be_uncollected(&self->from, &from, &to) || may_be_uncollected(&self->to, &to, &from)))
        OCC_APPEND(
            &self->task, &self->not_compared,
            occ_task_format(&self->task, "%s: Insights may not collect this kind", kind->kind));
    else if (to.is_whole && scratch.code == OCCONFIG_OK)
        compare_sides(self, &scratch, &from, &to);
    if (scratch.code != OCCONFIG_OK)
        occ_task_nomem(&self->task);
    release_side(&from);
    release_side(&to);
    occ_arena_free(&arena);
}

occonfig_code occonfig_compare(const occonfig_comparison **comparison, occonfig_reader *from,
                               occonfig_reader *to, const occonfig_compare_options *options,
                               occonfig_error **error)
{
    /* That feature set has every field. */
    const occonfig_schema_options widest = {.size = sizeof widest,
                                            .feature_set = "CustomNoUpgrade"};
    const occonfig_schema *builtin = NULL;
    comparing self = {0};
    occ_task *task = &self.task;

    OCC_RESULT(comparison, error);
    OCC_REQUIRE(from, error);
    OCC_REQUIRE(to, error);
    OCC_TRY(occ_options_read(&self.options, sizeof self.options, options, error));
    OCC_TRY(occ_task_begin(task, sizeof **comparison, error));

    occonfig_comparison *result = task->result;
    result->differences = self.differences = occ_task_alloc(task, 1, sizeof *self.differences);
    self.from = source_of(task, from);
    self.to = source_of(task, to);
    if (!self.options.schema && task->code == OCCONFIG_OK) {
        task->code = occonfig_schema_builtin(&builtin, &widest, error);
        self.options.schema = builtin;
    }
    occ_open_list(&task->json, "differences");
    for (size_t i = 0; i < occonfig_kind_count() && task->code == OCCONFIG_OK; i++) {
        if (occonfig_kind_at(i) == occonfig_kind_find(occonfig_kind_at(i)->kind))
            compare_kind(&self, occonfig_kind_at(i));
    }
    occ_close(&task->json);
    result->not_compared = occ_emit_strings(task, "notCompared", &self.not_compared);
    occonfig_schema_unref(builtin);
    return occ_task_finish(comparison, task);
}

void occonfig_comparison_free(const occonfig_comparison *comparison)
{
    occ_shared_unref(comparison);
}
