/* A verdict on a change, with the old object and the state read from a cluster or an archive. */
#include <occonfig/archive.h>

#include "admission/admission.h"
#include "schema/model/schema.h"
#include "validate/cluster_view.h"

typedef struct inquiry {
    occonfig_reader *reader;
    occonfig_validate_options options;
    occ_cluster_view view;
    occ_buffer held; /* references to the objects that were read */
    occonfig_objects state;
} inquiry;

static occonfig_code hold(inquiry *asked, const occonfig_object *object, occonfig_error **error)
{
    if (!occ_buffer_reserve(&asked->held, sizeof object))
        return occ_fail_nomem(error);
    occonfig_object_ref(object);
    occ_buffer_add(&asked->held, &object, sizeof object);
    return OCCONFIG_OK;
}

/* What is missing or forbidden is left out, and the check that needs it says so. */
static occonfig_code read_need(inquiry *asked, const occ_state_need *need, occonfig_error **error)
{
    occonfig_request_options where = {.size = sizeof where, .namespace_ = need->namespace_name};
    const occonfig_object *found;
    occonfig_error *fault = NULL;
    occonfig_code code = need->name ? occonfig_reader_get(&found, asked->reader, need->api_version,
                                                          need->plural, need->name, &where, &fault)
                                    : occonfig_reader_list(&found, asked->reader, need->api_version,
                                                           need->plural, &where, &fault);
    bool is_missed =
        code == OCCONFIG_ENOTFOUND || code == OCCONFIG_ENOTSERVED || code == OCCONFIG_EFORBIDDEN;
    code = occ_error_hand_over(error, is_missed ? OCCONFIG_OK : code, fault);

    if (found && need->name)
        code = hold(asked, found, error);
    for (size_t i = 0; code == OCCONFIG_OK && i < occonfig_object_item_count(found); i++)
        code = hold(asked, occonfig_object_item(found, i), error);
    occonfig_object_unref(found);
    return code;
}

static occonfig_code read_state(inquiry *asked, const occonfig_object *object,
                                occonfig_error **error)
{
    occonfig_depth depth =
        asked->options.warn_deeper ? OCCONFIG_DEPTH_OPERATOR : asked->options.depth;
    occ_state_need need;
    if (asked->options.state || asked->options.request == OCCONFIG_REQUEST_DELETE)
        return OCCONFIG_OK;
    /* An apply keeps what it does not mention. */
    if (asked->options.request == OCCONFIG_REQUEST_APPLY && asked->options.old &&
        !occ_review_needs(&need, occonfig_object_value(object), 0))
        object = asked->options.old;
    for (size_t i = 0; occ_review_needs(&need, occonfig_object_value(object), i); i++) {
        if (depth >= (need.judge == OCC_JUDGE_ADMISSION ? OCCONFIG_DEPTH_ADMISSION
                                                        : OCCONFIG_DEPTH_OPERATOR))
            OCC_TRY(read_need(asked, &need, error));
    }
    asked->state = (occonfig_objects){asked->held.len / sizeof object, (void *)asked->held.data};
    asked->options.state = &asked->state;
    return OCCONFIG_OK;
}

/* `*old` stays NULL if the cluster has no such object. */
static occonfig_code read_old(const occonfig_object **old, inquiry *asked, const occ_model *model,
                              const occonfig_object *object, occonfig_error **error)
{
    occonfig_request_options where = {.size = sizeof where};
    const char *name = occonfig_object_name(object);
    bool is_archive = occonfig_archive_describe(asked->reader) != NULL;
    occonfig_error *fault = NULL;

    if (model->namespaced)
        where.namespace_ = occonfig_object_namespace(object)
                               ? occonfig_object_namespace(object)
                               : occonfig_reader_namespace(asked->reader);
    occonfig_code code =
        occ_is_empty(name)
            ? OCCONFIG_EARGUMENT
            : occonfig_reader_get(old, asked->reader, occonfig_object_api_version(object),
                                  model->plural, name, &where, &fault);
    /* A name that no object can have is for the verdict to report. */
    bool missed = code == OCCONFIG_ENOTFOUND || code == OCCONFIG_EARGUMENT ||
                  (code == OCCONFIG_ENOTSERVED && is_archive);
    bool can_go_on = missed && (asked->options.request != OCCONFIG_REQUEST_STATUS || !fault);
    code = occ_error_hand_over(error, can_go_on ? OCCONFIG_OK : code, fault);

    /* An archive may lack a singleton, though its cluster has it. */
    const occonfig_kind *kind = occonfig_kind_get(occonfig_object_api_version(object), model->kind);
    asked->view = (occ_cluster_view){
        .exists = *old != NULL,
        .is_absent = missed && !(is_archive && kind && occ_streq(kind->singleton, name)),
        .may_be_masked = is_archive && *old,
    };
    return code;
}

static void choose_request(occonfig_validate_options *options, const occonfig_object *old)
{
    bool updates =
        options->request == OCCONFIG_REQUEST_UPDATE || options->request == OCCONFIG_REQUEST_STATUS;
    if (old && (updates || options->request == OCCONFIG_REQUEST_APPLY))
        options->old = old;
    if (updates && !options->old)
        options->request = OCCONFIG_REQUEST_CREATE;
}

occonfig_code occonfig_validate_against(const occonfig_verdict **verdict,
                                        const occonfig_schema *schema,
                                        const occonfig_object *object, occonfig_reader *reader,
                                        const occonfig_validate_options *options,
                                        occonfig_error **error)
{
    OCC_RESULT(verdict, error);
    OCC_REQUIRE(schema, error);
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(reader, error);
    inquiry asked = {.reader = reader};
    const occ_model *model;
    OCC_TRY(occ_options_read(&asked.options, sizeof asked.options, options, error));
    OCC_TRY(occ_schema_find(&model, schema, occonfig_object_api_version(object),
                            occonfig_object_kind(object), error));

    const occonfig_object *old = NULL;
    occonfig_request request = asked.options.request;
    occonfig_code code = OCCONFIG_OK;
    if (model && !asked.options.old && request != OCCONFIG_REQUEST_STORED &&
        request != OCCONFIG_REQUEST_NESTED)
        code = read_old(&old, &asked, model, object, error);
    choose_request(&asked.options, old);
    if (code == OCCONFIG_OK && model)
        code = read_state(&asked, object, error);
    if (code == OCCONFIG_OK)
        code = occ_validate(verdict, schema, object, &asked.options, asked.view, error);

    for (size_t at = 0; at < asked.held.len; at += sizeof object)
        occonfig_object_unref(*(const occonfig_object **)(void *)(asked.held.data + at));
    occ_buffer_free(&asked.held);
    occonfig_object_unref(old);
    return code;
}
