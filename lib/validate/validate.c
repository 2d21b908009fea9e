/* The server's pipeline: decode, put the request together with what is stored, then check. */
#include <occonfig/kind.h>

#include "formats/checks.h"
#include "validate/run.h"

/* The stored object shares what did not change with the objects that it came from. */
typedef struct held_verdict {
    occonfig_verdict verdict;
    occonfig_value stored;
    const occonfig_object *object, *old;
} held_verdict;

static const occ_member *member_named(const occonfig_value *map, const char *name)
{
    return occ_is(map, OCCONFIG_TYPE_MAP) ? occ_map_find(map, name, strlen(name)) : NULL;
}

static void note(occ_run *run, occ_buffer *list, const occ_step *step, const char *message)
{
    if (step->value)
        occ_report(run, list, step, (occonfig_cause){.reason = "Ignored", .message = message});
}

static occonfig_value with_metadata(occ_run *run, const occonfig_value *root, const char *name,
                                    const occ_member *member)
{
    const occ_member *present = member_named(root, "metadata");
    if (!present) /* memory ran out while the root was made */
        return *root;
    occ_member metadata = *present;
    metadata.value = occ_with_member(run, &metadata.value, name, member);
    return occ_with_member(run, root, "metadata", &metadata);
}

static occonfig_value string_value(const char *text)
{
    return (occonfig_value){.type = OCCONFIG_TYPE_STRING, .string = text, .len = strlen(text)};
}

static occonfig_value decode(occ_run *run, const occonfig_value *value, unsigned work)
{
    occ_step root = {.node = run->model->root, .value = value};
    occonfig_value decoded = occ_reshape(run, &root, OCC_PRUNE | OCC_DEFAULT | work);
    if (run->model->namespaced || !member_named(occonfig_value_get(value, "metadata"), "namespace"))
        return decoded;

    occonfig_value keys[2];
    occ_step metadata = occ_step_to_name(&root, "metadata", &keys[0]);
    occ_step field = occ_step_to_name(&metadata, "namespace", &keys[1]);
    if (!occ_is(field.value, OCCONFIG_TYPE_STRING))
        return decoded;
    if (work & OCC_REPORT_KEYS && field.value->len)
        note(run, &run->warnings, &field, "is dropped, since this kind has no namespaces");
    return with_metadata(run, &decoded, "namespace", NULL);
}

/* For the checks, a name such as the server would make of generateName. */
static occonfig_value with_generated_name(occ_run *run, const occonfig_value *root)
{
    const occonfig_value *metadata = occonfig_value_get(root, "metadata");
    const occonfig_value *name = occonfig_value_get(metadata, "name");
    const char *prefix = occ_string_at(metadata, "/generateName");
    if (occ_is_empty(prefix) || (name && !occ_streq(occonfig_value_string(name), "")))
        return *root;
    occ_member made = {string_value("name"), string_value("")};
    if (!occ_check_dns1123_subdomain_prefix(prefix, strlen(prefix)))
        made.value = string_value(occ_run_format(run, "%.58sxxxxx", prefix));
    return with_metadata(run, root, "name", &made);
}

/* Where status is a subresource, each request changes only its own side of the object. */
static occonfig_value combine(occ_run *run, occ_step *sent)
{
    occonfig_value key;
    occ_step status = occ_step_to_name(sent, "status", &key);
    occonfig_request request = run->options.request;
    if (request == OCCONFIG_REQUEST_STORED || !run->model->has_status)
        return *sent->value;
    if (request == OCCONFIG_REQUEST_STATUS)
        return occ_with_member(run, sent->old, "status", member_named(sent->value, "status"));
    if (occonfig_value_len(status.value) && !occ_is_identical(status.value, status.old))
        note(run, &run->not_checked, &status, "is ignored by this request");
    return occ_with_member(run, sent->value, "status", member_named(sent->old, "status"));
}

/* All repeats are allowed if the old object had any. */
static void check_unique_lists(occ_run *run, occ_step *step)
{
    size_t mark = run->causes.len;
    occ_check_unique_lists(run, step);
    if (run->causes.len == mark || !step->old)
        return;

    size_t faults = run->fault_count;
    run->trials++;
    occ_check_unique_lists(run, &(occ_step){.node = step->node, .value = step->old});
    run->trials--;
    if (run->fault_count != faults)
        occ_excuse(run, mark, "the old object has repeats");
}

static void check(occ_run *run, occ_step *root)
{
    occonfig_part part = run->options.part;
    bool of_status = run->options.request == OCCONFIG_REQUEST_STATUS;
    const char *name = part == OCCONFIG_PART_SPEC ? "spec" : "status";
    occonfig_value key;
    occ_step field = occ_step_to_name(root, name, &key);
    occ_step *scope = part == OCCONFIG_PART_ALL ? root : &field;

    occ_check_values(run, of_status ? &field : scope);
    run->brackets_keys = true;
    if (!of_status)
        occ_check_embedded_resources(run, scope);
    check_unique_lists(run, scope);
    occ_check_rules(run, scope);
}

/* Keys are reported only in the part that is checked. */
static occonfig_value decode_part(occ_run *run, const occonfig_value *value)
{
    occonfig_value key;
    occ_step root = {.node = run->model->root, .value = value};
    occ_step part =
        occ_step_to_name(&root, run->options.part == OCCONFIG_PART_SPEC ? "spec" : "status", &key);
    if (!part.value)
        occ_refuse(run, &part, REASON_REQUIRED, "is absent, so there is nothing to check");
    else if (!part.node)
        occ_refuse(run, &part, REASON_FORBIDDEN, "is no field of %s", run->model->kind);
    else
        occ_reshape(run, &part, OCC_PRUNE | OCC_REPORT_KEYS);
    return decode(run, value, 0);
}

static occonfig_value judge(occ_run *run, const occonfig_value *value)
{
    bool whole = run->options.part == OCCONFIG_PART_ALL;
    bool creates = run->options.request == OCCONFIG_REQUEST_CREATE;
    occonfig_value sent = whole ? decode(run, value, OCC_REPORT_KEYS) : decode_part(run, value);
    occonfig_value old = {0};
    occ_step root = {.node = run->model->root, .value = &sent};
    if (run->options.old) {
        old = decode(run, occonfig_object_value(run->options.old), 0);
        root.old = &old;
    }
    if (run->code != OCCONFIG_OK)
        return sent;

    occonfig_value stored = combine(run, &root);
    stored.position = sent.position;
    occonfig_value checked = run->options.old ? stored : with_generated_name(run, &stored);
    if (run->options.request != OCCONFIG_REQUEST_STATUS)
        root.value = &checked;
    if (whole)
        occ_check_metadata(run, &root);
    root.value = &checked;
    check(run, &root);

    /* What was stored is decoded once more for the reply, which brings a default status back. */
    root = (occ_step){.node = run->model->root, .value = &stored};
    return creates && root.node->has_defaults ? occ_reshape(run, &root, OCC_DEFAULT) : stored;
}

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
    occ_buffer *buffers[] = {&run->causes,  &run->warnings, &run->not_checked,
                             &run->unsound, &run->stack,    &run->text};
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
    if ((unsigned)options->request > OCCONFIG_REQUEST_STATUS ||
        (unsigned)options->part > OCCONFIG_PART_STATUS)
        return occ_fail(error, OCCONFIG_EARGUMENT, "there is no such request or part");
    if (updates != (options->old != NULL))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "an update or status request needs an old object, and no other takes one");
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

occonfig_code occonfig_validate(const occonfig_verdict **verdict, const occonfig_schema *schema,
                                const occonfig_object *object,
                                const occonfig_validate_options *options, occonfig_error **error)
{
    OCC_RESULT(verdict, error);
    OCC_REQUIRE(schema, error);
    OCC_REQUIRE(object, error);
    occ_run run = {.schema = schema};
    OCC_TRY(occ_options_read(&run.options, sizeof(run.options), options, error));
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

    const occonfig_value *value = occonfig_object_value(object);
    if (run.model) {
        held->stored = judge(&run, value);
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
