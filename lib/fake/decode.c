/* Reading what a request sent, and what its unknown and repeated fields lead to. */
#include "fake/write.h"
#include "value/trail.h"

static void complain(occ_graft *graft, occ_buffer *complaints, const char *what, const char *field)
{
    if (occ_has_enough_complaints(complaints))
        return;

    const char *text = occ_graft_format(graft, "%s field \"%s\"", what, field);
    occ_buffer_add(complaints, &text, sizeof text);
    graft->failed |= complaints->failed;
}

static void find_repeats(occ_graft *graft, occ_buffer *complaints, const occonfig_value *value,
                         const occ_trail *trail)
{
    const occonfig_value *repeated = occ_map_duplicates(value);

    OCC_EACH_ITEM (key, repeated) {
        if (occ_has_enough_complaints(complaints))
            return;
        occ_add_trail(&graft->text, &(occ_trail){trail, key->string, key->len});
        complain(graft, complaints, "duplicate", occ_graft_text(graft)->string);
    }
    OCC_EACH_MEMBER (member, value)
        find_repeats(graft, complaints, &member->value,
                     &(occ_trail){trail, member->key.string, member->key.len});
    OCC_EACH_ITEM (item, value)
        find_repeats(graft, complaints, item,
                     &(occ_trail){trail, NULL, (size_t)(item - value->items)});
}

/* To a server, a patch whose result it cannot read is invalid, and an apply its own failure. */
static occonfig_code refuse_body(occ_write *write, const char *kind, const char *cause)
{
    if (write->request->verb == OCC_PATCH) {
        occ_add_cause(write, "FieldValueInvalid", "patch", cause);
        return occ_write_check_causes(write);
    }
    bool is_failure = write->request->verb == OCC_APPLY && !occ_starts_with(cause, "strict");
    return occ_write_refuse(write, is_failure ? 500 : 400, is_failure ? NULL : "BadRequest",
                            "the request cannot be handled as a %s: %s", kind, cause);
}

static occonfig_code heed_complaints(occ_write *write, const char *kind, occ_buffer *complaints)
{
    const occ_request *request = write->request;

    if (request->field_validation == OCC_FIELDS_IGNORE)
        return OCCONFIG_OK;
    find_repeats(&write->graft, complaints, request->body, NULL);

    const char *const *texts = (void *)complaints->data;
    size_t count = complaints->len / sizeof *texts;
    for (size_t i = 0; i < count; i++) {
        if (request->field_validation == OCC_FIELDS_WARN)
            occ_request_warn(request, "%s", texts[i]);
        else
            occ_buffer_printf(&write->graft.text, "%s%s",
                              i ? ", " : "strict decoding error: ", texts[i]);
    }
    if (!count || request->field_validation == OCC_FIELDS_WARN)
        return OCCONFIG_OK;
    return refuse_body(write, kind, occ_graft_text(&write->graft)->string);
}

static occonfig_code decode_as(const occonfig_value **root, occ_write *write, const char *kind,
                               occ_native_type type, occ_buffer *complaints)
{
    occ_decoding decoding = {&write->graft, true, complaints};

    *root = occ_native_decode(&decoding, type, *root);
    if (write->graft.failed)
        return occ_fail_nomem(write->error);
    if (!decoding.fault)
        return OCCONFIG_OK;
    if (!write->seed)
        return refuse_body(write, kind,
                           occ_graft_format(&write->graft, "%s %s",
                                            *decoding.fault_field ? decoding.fault_field : "it",
                                            decoding.fault));
    occ_add_cause_at(write, decoding.fault_value, "FieldValueTypeInvalid", decoding.fault_field,
                     decoding.fault);
    return occ_write_check_causes(write);
}

/* A body may leave out its apiVersion and kind, but may not have others. */
static occonfig_code check_type(const occonfig_value **root, occ_write *write,
                                const char *api_version, const char *kind)
{
    const char *const keys[] = {"apiVersion", "kind"}, *const wanted[] = {api_version, kind};

    for (size_t i = 0; i < OCC_COUNT(keys) && occ_is(*root, OCCONFIG_TYPE_MAP); i++) {
        const occonfig_value *given = occonfig_value_get(*root, keys[i]);

        if (occ_is_nothing(given))
            *root = occ_graft_set(&write->graft, *root, keys[i],
                                  occ_graft_string(&write->graft, wanted[i]));
        else if (wanted[i] && !occ_streq(occonfig_value_string(given), wanted[i]))
            return occ_write_refuse(write, 400, "BadRequest", "the %s in the request must be %s",
                                    keys[i], wanted[i]);
    }
    return OCCONFIG_OK;
}

occonfig_code occ_decode_body(const occonfig_value **root, occ_write *write,
                              const occ_native_kind *kind)
{
    /* These have had the same fields in other versions. */
    bool any_version =
        kind->type == OCC_TYPE_meta_v1_DeleteOptions || kind->type == OCC_TYPE_policy_v1_Eviction;
    occ_buffer complaints = {0};

    OCC_TRY(check_type(root, write, any_version ? NULL : kind->api_version, kind->kind));
    occonfig_code code = decode_as(root, write, kind->kind, kind->type, &complaints);
    if (code == OCCONFIG_OK && write->request->verb != OCC_DELETE)
        code = heed_complaints(write, kind->kind, &complaints);
    occ_buffer_free(&complaints);
    return code;
}

/* Of a custom object's verdict, only the object and its unknown fields count as yet. */
static occonfig_code decode_custom(const occonfig_value **root, occ_write *write,
                                   occ_buffer *complaints)
{
    const occonfig_validate_options options = {.size = sizeof options,
                                               .allow_unknown_fields = true};
    const occonfig_verdict *verdict;

    OCC_TRY(occ_write_validate(&verdict, write, write->shelf->schema, *root, &options));
    for (size_t i = 0; i < verdict->warnings->len; i++)
        if (occ_streq(verdict->warnings->items[i]->reason, "UnknownField"))
            complain(&write->graft, complaints, "unknown", verdict->warnings->items[i]->field);
    *root = verdict->object;
    return OCCONFIG_OK;
}

occonfig_code occ_decode_sent(const occonfig_value **root, occ_write *write)
{
    const occ_shelf *shelf = write->shelf;
    const occonfig_value *managers = occonfig_value_find(*root, "/metadata/managedFields");
    occ_buffer complaints = {0};

    OCC_TRY(check_type(root, write, shelf->api_version, shelf->kind));
    occonfig_code code = decode_as(root, write, shelf->kind, occ_type_of(shelf), &complaints);

    /* A seed and an apply have no use for a decoded object before it is judged. */
    if (code == OCCONFIG_OK && shelf->schema && !write->seed && write->request->verb != OCC_APPLY)
        code = decode_custom(root, write, &complaints);
    if (code == OCCONFIG_OK && !write->seed)
        code = heed_complaints(write, shelf->kind, &complaints);
    occ_buffer_free(&complaints);

    /* Here an empty list is not the same as none: it asks for the record to be dropped. */
    if (occ_is(managers, OCCONFIG_TYPE_LIST) && !managers->len && !write->seed)
        *root = occ_graft_set_in(&write->graft, *root, "metadata", "managedFields", managers);
    return code;
}
