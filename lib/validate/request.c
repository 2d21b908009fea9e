/* The server's pipeline: decode, put the request together with what is stored, then check. */
#include "formats/checks.h"
#include "validate/run.h"

static const occ_member *member_named(const occonfig_value *map, const char *name)
{
    return occ_is(map, OCCONFIG_TYPE_MAP) ? occ_map_find(map, name, strlen(name)) : NULL;
}

static void note(occ_run *run, occ_findings *list, const occ_step *step, const char *message)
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

occonfig_value occ_decode_object(occ_run *run, const occonfig_value *value, unsigned work)
{
    occ_step root = {.node = run->model->root, .value = value};
    occonfig_value decoded = occ_reshape(run, &root, OCC_PRUNE | OCC_DEFAULT | work);
    run->key_causes = run->causes.count;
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
    if (request == OCCONFIG_REQUEST_STORED || request == OCCONFIG_REQUEST_NESTED ||
        !run->model->has_status)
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
    size_t mark = run->causes.count;
    occ_check_unique_lists(run, step);
    if (run->causes.count == mark || !step->old)
        return;

    size_t faults = run->fault_count;
    run->trials++;
    occ_check_unique_lists(run, &(occ_step){.node = step->node, .value = step->old});
    run->trials--;
    if (run->fault_count != faults)
        occ_excuse(run, mark, &run->warnings, "allowed, as the old object has repeats");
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
    return occ_decode_object(run, value, 0);
}

occonfig_value occ_judge_write(occ_run *run, const occonfig_value *sent, const occonfig_value *old)
{
    occ_step root = {.node = run->model->root, .value = sent, .old = old};
    if (run->code != OCCONFIG_OK)
        return *sent;

    occonfig_value stored = combine(run, &root);
    stored.position = sent->position;
    occonfig_value checked = old ? stored : with_generated_name(run, &stored);
    if (run->options.request != OCCONFIG_REQUEST_STATUS)
        root.value = &checked;
    if (run->options.part == OCCONFIG_PART_ALL)
        occ_check_metadata(run, &root);
    root.value = &checked;
    check(run, &root);
    occ_check_deeper(run, &checked, old);

    /* What was stored is decoded once more for the reply, which brings a default status back. */
    bool creates = run->options.request == OCCONFIG_REQUEST_CREATE;
    root = (occ_step){.node = run->model->root, .value = &stored};
    return creates && root.node->has_defaults ? occ_reshape(run, &root, OCC_DEFAULT) : stored;
}

static void check_presence(occ_run *run, const occonfig_value *value)
{
    occonfig_value keys[2];
    occ_step root = {.value = value};
    occ_step metadata = occ_step_to_name(&root, "metadata", &keys[0]);
    occ_step name = occ_step_to_name(&metadata, "name", &keys[1]);
    bool deletes = run->options.request == OCCONFIG_REQUEST_DELETE;

    if (deletes && occ_is_empty(occonfig_value_string(name.value)))
        occ_refuse(run, &name, REASON_REQUIRED, "is required");
    else if (deletes && run->cluster.is_absent)
        occ_refuse(run, &name, "NotFound", "the cluster has no %s of that name", run->model->kind);
    else if (run->options.request == OCCONFIG_REQUEST_CREATE && run->cluster.exists)
        occ_refuse(run, &name, "AlreadyExists", "the cluster has this %s already",
                   run->model->kind);
}

occonfig_value occ_judge_request(occ_run *run, const occonfig_value *value)
{
    check_presence(run, value);
    if (run->options.request == OCCONFIG_REQUEST_APPLY)
        return occ_judge_apply(run, value);
    if (run->options.request == OCCONFIG_REQUEST_DELETE) {
        occ_check_deeper(run, value, NULL);
        return occ_reshape(run, &(occ_step){.value = value}, 0);
    }

    occonfig_value sent = run->options.part == OCCONFIG_PART_ALL
                              ? occ_decode_object(run, value, OCC_REPORT_KEYS)
                              : decode_part(run, value);
    if (!run->options.old)
        return occ_judge_write(run, &sent, NULL);
    occonfig_value old = occ_decode_object(run, occonfig_object_value(run->options.old), 0);
    return occ_judge_write(run, &sent, &old);
}
