/* The public calls: their arguments, the kind to judge by, and the life of a verdict. */
#include <occonfig/kind.h>

#include "codec/codec.h"
#include "object/object.h"
#include "validate/run.h"

/* The stored object shares what did not change with the objects that it came from. */
typedef struct held_verdict {
    occonfig_verdict verdict;
    occonfig_value stored;
    const occonfig_object *object, *old;
} held_verdict;

static bool is_of_our_group(const char *api_version)
{
    return occ_streq(api_version, OCCONFIG_GROUP) ||
           occ_starts_with(api_version, OCCONFIG_GROUP "/");
}

static bool check_type_field(occ_run *run, occ_step *field)
{
    if (occ_is_nothing(field->value))
        occ_refuse(run, field, REASON_REQUIRED, "is required");
    else if (occ_is_empty(occonfig_value_string(field->value)))
        occ_refuse(run, field, REASON_INVALID, "must be a name, not %s",
                   occ_show(run, field->value));
    else
        return true;
    return false;
}

/* Says why the schema has no kind for an object, or returns true if it is not ours to judge. */
static bool judge_unknown_kind(occ_run *run, const occonfig_value *value)
{
    occonfig_value keys[2];
    occ_step root = {.value = value};
    occ_step version = occ_step_to_name(&root, "apiVersion", &keys[0]);
    occ_step kind = occ_step_to_name(&root, "kind", &keys[1]);
    const char *api_version = occonfig_value_string(version.value);
    const char *name = occonfig_value_string(kind.value);

    if (!occ_is_empty(api_version) && !is_of_our_group(api_version)) {
        const char *hint = occ_hint_for_group(run, api_version, name);
        if (hint)
            occ_report(run, &run->warnings, &version,
                       (occonfig_cause){NULL, "Ignored", "is of another API group", hint});
        return true;
    }
    if (value->type != OCCONFIG_TYPE_MAP) {
        occ_refuse(run, &root, REASON_TYPE_INVALID, "an object must be a map, not %s",
                   occ_show(run, value));
        return false;
    }
    bool has_version = check_type_field(run, &version);
    if (check_type_field(run, &kind) && has_version)
        occ_refuse_with_hint(run, occ_schema_has_kind(run->schema, name) ? &version : &kind,
                             REASON_NOT_SUPPORTED, occ_hint_for_kind(run, api_version, name),
                             "there is no kind %s in %s", occ_show(run, kind.value),
                             occ_show(run, version.value));
    return false;
}

/* Releases what the passes used, and reports how they ended. */
static occonfig_code end_run(occ_run *run, const occonfig_object *object, occonfig_error **error)
{
    occ_buffer *buffers[] = {&run->causes.listed,
                             &run->warnings.listed,
                             &run->not_checked.listed,
                             &run->unchanged.listed,
                             &run->unsound,
                             &run->stack,
                             &run->text};
    bool failed = run->code == OCCONFIG_ENOMEM;
    for (size_t i = 0; i < OCC_COUNT(buffers); i++) {
        failed |= buffers[i]->failed;
        occ_buffer_free(buffers[i]);
    }
    if (failed)
        return occ_fail_nomem(error);
    if (run->code == OCCONFIG_OK)
        return OCCONFIG_OK;
    occ_place place = occ_place_of(occonfig_object_file(object), occonfig_object_value(object), 0);
    if (run->defaulted > OCC_MAX_DEFAULTED)
        return occ_fail_at(error, run->code, &place,
                           "size limit: the schema's defaults add more than 8 MiB");
    return occ_fail_at(error, run->code, &place, "the object is nested to the depth limit");
}

static occonfig_code find_model(occ_run *run, const occonfig_object *object, occonfig_error **error)
{
    if (occonfig_object_is_list(object))
        return occ_fail(error, OCCONFIG_EKIND, "a list has no schema: pass each of its items");
    return occ_schema_find(&run->model, run->schema, occonfig_object_api_version(object),
                           occonfig_object_kind(object), error);
}

static occonfig_code check_options(const occonfig_validate_options *options, occonfig_error **error)
{
    bool updates =
        options->request == OCCONFIG_REQUEST_UPDATE || options->request == OCCONFIG_REQUEST_STATUS;
    if ((unsigned)options->request > OCCONFIG_REQUEST_NESTED ||
        (unsigned)options->depth > OCCONFIG_DEPTH_OPERATOR ||
        (unsigned)options->part > OCCONFIG_PART_STATUS)
        return occ_fail(error, OCCONFIG_EARGUMENT, "there is no such request, depth or part");
    if (updates != (options->old != NULL) && options->request != OCCONFIG_REQUEST_APPLY)
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "an update or status request needs an old object, an apply may have one, "
                        "and no other takes one");
    if (options->request > OCCONFIG_REQUEST_STATUS && options->part != OCCONFIG_PART_ALL)
        return occ_fail(error, OCCONFIG_EARGUMENT, "that request cannot be limited to a part");
    if (options->request == OCCONFIG_REQUEST_STATUS && options->part == OCCONFIG_PART_SPEC)
        return occ_fail(error, OCCONFIG_EARGUMENT, "a status request ignores the spec");
    return OCCONFIG_OK;
}

static occonfig_code check_request(const occ_run *run, const occonfig_object *object,
                                   occonfig_error **error)
{
    const occonfig_object *old = run->options.old;
    occ_place place = occ_place_of(occonfig_object_file(object), occonfig_object_value(object), 0);
    if (!run->model || !old)
        return OCCONFIG_OK;
    if (!occ_streq(occonfig_object_kind(old), run->model->kind) ||
        !occ_streq(occonfig_object_api_version(old), occonfig_object_api_version(object)))
        return occ_fail_at(error, OCCONFIG_EKIND, &place, "the old object is no %s of %s",
                           run->model->kind, occonfig_object_api_version(object));
    if (run->options.request == OCCONFIG_REQUEST_STATUS && !run->model->has_status)
        return occ_fail_at(error, OCCONFIG_ENOTSERVED, &place, "%s has no status subresource",
                           run->model->kind);
    return OCCONFIG_OK;
}

static void warn_of_quirks(occ_run *run, const occonfig_object *object)
{
    for (const occ_quirk *quirk = object->quirks; quirk && quirk->message; quirk++)
        occ_add_finding(&run->warnings, (occonfig_cause){"", "Unportable", quirk->message, NULL,
                                                         quirk->line, quirk->column});
}

occonfig_code occ_validate(const occonfig_verdict **verdict, const occonfig_schema *schema,
                           const occonfig_object *object, const occonfig_validate_options *options,
                           occ_cluster_view cluster, occonfig_error **error)
{
    occ_run run = {.schema = schema, .options = *options, .cluster = cluster};
    OCC_TRY(check_options(&run.options, error));
    OCC_TRY(find_model(&run, object, error));
    OCC_TRY(check_request(&run, object, error));

    held_verdict *held = occ_shared_new(sizeof(*held));
    if (!held)
        return occ_fail_nomem(error);
    held->object = occonfig_object_ref(object);
    held->old = run.options.old ? occonfig_object_ref(run.options.old) : NULL;
    held->verdict.object = &held->stored;
    run.arena = occ_shared_arena(held);
    occ_choose_gaps(&run);

    const occonfig_value *value = occonfig_object_value(object);
    if (run.model) {
        warn_of_quirks(&run, object);
        held->stored = occ_judge_request(&run, value);
    } else {
        held->stored = occ_reshape(&run, &(occ_step){.value = value}, 0);
        held->verdict.skipped = judge_unknown_kind(&run, value);
    }
    occ_make_verdict(&held->verdict, &run, object);
    occonfig_code code = end_run(&run, object, error);
    if (code == OCCONFIG_OK)
        *verdict = &held->verdict;
    else
        occonfig_verdict_free(&held->verdict);
    return code;
}

occonfig_code occonfig_validate(const occonfig_verdict **verdict, const occonfig_schema *schema,
                                const occonfig_object *object,
                                const occonfig_validate_options *options, occonfig_error **error)
{
    OCC_RESULT(verdict, error);
    OCC_REQUIRE(schema, error);
    OCC_REQUIRE(object, error);
    occonfig_validate_options chosen;
    OCC_TRY(occ_options_read(&chosen, sizeof(chosen), options, error));
    return occ_validate(verdict, schema, object, &chosen, (occ_cluster_view){0}, error);
}

void occonfig_verdict_free(const occonfig_verdict *verdict)
{
    const held_verdict *held = (const held_verdict *)verdict;
    if (!held)
        return;
    occonfig_object_unref(held->object);
    occonfig_object_unref(held->old);
    occ_shared_unref(held);
}

static occonfig_code reshape_object(const occonfig_object **result, const occonfig_schema *schema,
                                    const occonfig_object *object, unsigned work,
                                    occonfig_error **error)
{
    occ_arena scratch = {0};
    occ_run run = {.schema = schema, .arena = &scratch};
    OCC_TRY(find_model(&run, object, error));
    if (!run.model) {
        const char *kind = occonfig_object_kind(object);
        const char *api_version = occonfig_object_api_version(object);
        return occ_fail(error, OCCONFIG_ENOTSERVED, "the schema has no kind \"%s\" in \"%s\"",
                        kind ? kind : "", api_version ? api_version : "");
    }
    occ_step root = {.node = run.model->root, .value = occonfig_object_value(object)};
    occonfig_value shaped = occ_reshape(&run, &root, work);
    occonfig_code code = end_run(&run, object, error);
    if (code == OCCONFIG_OK)
        code = occonfig_object_from_value(result, &shaped, error);
    occ_arena_free(&scratch);
    return code;
}

occonfig_code occonfig_prune(const occonfig_object **result, const occonfig_schema *schema,
                             const occonfig_object *object, occonfig_error **error)
{
    OCC_RESULT(result, error);
    OCC_REQUIRE(schema, error);
    OCC_REQUIRE(object, error);
    return reshape_object(result, schema, object, OCC_PRUNE, error);
}

occonfig_code occonfig_apply_defaults(const occonfig_object **result, const occonfig_schema *schema,
                                      const occonfig_object *object, occonfig_error **error)
{
    OCC_RESULT(result, error);
    OCC_REQUIRE(schema, error);
    OCC_REQUIRE(object, error);
    return reshape_object(result, schema, object, OCC_DEFAULT, error);
}
