/* A request's body, in any of the types that a server takes. */
#include "base/number.h"
#include "base/span.h"
#include "codec/codec.h"
#include "fake/wire/protobuf.h"
#include "fake/wire/wire.h"

typedef enum syntax {
    JSON,
    YAML,
    PROTOBUF,
} syntax;

typedef struct media_type {
    char name[40];
    syntax language;
    bool is_patch, is_apply;
    occonfig_patch_type patch_type;
} media_type;

static const media_type media_types[] = {
    {OCC_JSON_TYPE, JSON},
    {"application/yaml", YAML},
    {"application/vnd.kubernetes.protobuf", PROTOBUF},
    {"application/json-patch+json", JSON, true, .patch_type = OCCONFIG_PATCH_JSON},
    {"application/merge-patch+json", JSON, true, .patch_type = OCCONFIG_PATCH_MERGE},
    {"application/strategic-merge-patch+json", JSON, true, .patch_type = OCCONFIG_PATCH_STRATEGIC},
    {"application/apply-patch+yaml", YAML, true, .is_apply = true},
};

static occonfig_code find_type(const media_type **type, const occ_http *http,
                               occonfig_error **error)
{
    const char *header = occ_http_header(http, "Content-Type", 0);
    const char *given = occ_is_empty(header) ? OCC_JSON_TYPE : header;
    occ_span name = {given, strcspn(given, "; ")};
    bool is_patch = http->request.verb == OCC_PATCH;

    for (*type = media_types; *type < media_types + OCC_COUNT(media_types); ++*type)
        if ((*type)->is_patch == is_patch && occ_span_is(name, (*type)->name))
            return OCCONFIG_OK;
    return occ_refuse(error, 415, "the body's type \"%.*s\" is not one of %s", (int)name.len,
                      name.text,
                      is_patch ? "application/json-patch+json, application/merge-patch+json, "
                                 "application/strategic-merge-patch+json and "
                                 "application/apply-patch+yaml"
                               : "application/json, application/yaml and "
                                 "application/vnd.kubernetes.protobuf");
}

static occonfig_code decode(occ_http *http, syntax language, occonfig_error **error)
{
    const occonfig_value **body = &http->request.body, *documents;
    occ_arena *arena = occ_http_arena(http);
    const char *text = http->given->body;
    size_t len = http->given->body_len;

    if (!len)
        return occ_refuse(error, 400, "the request has no body");
    if (language == PROTOBUF)
        return occ_protobuf_read(body, arena, text, len, error);
    if (language == JSON)
        return occ_json_read(body, arena, text, len, "the body", error);
    OCC_TRY(occ_decode(&documents, arena, text, len, "the body", error));
    *body = occonfig_value_at(documents, 0);
    if (documents->len != 1)
        return occ_refuse(error, 400, "the body has %zu documents, and must have one",
                          (size_t)documents->len);
    return OCCONFIG_OK;
}

/* A delete with no body has its options in the query. */
static occonfig_code read_options_from_query(occ_http *http, occonfig_error **error)
{
    const char *grace = occ_http_param(http, "gracePeriodSeconds");
    occ_builder builder = {.arena = occ_http_arena(http)};
    int64_t seconds;

    if (grace && !occ_parse_int(&seconds, grace, strlen(grace)))
        return occ_refuse(error, 400, "gracePeriodSeconds must be a number, and is \"%s\"", grace);
    occ_open_map(&builder, NULL);
    occ_put_string(&builder, "propagationPolicy", occ_http_param(http, "propagationPolicy"));
    if (grace)
        occ_put_int(&builder, "gracePeriodSeconds", seconds);
    if (occ_http_param(http, "orphanDependents"))
        occ_put_bool(&builder, "orphanDependents", occ_http_switch(http, "orphanDependents"));
    occ_close(&builder);
    return occ_builder_finish(&http->request.body, &builder, error);
}

static occonfig_code check_agrees(const occonfig_value *body, const char *pointer,
                                  const char *in_url, occonfig_error **error)
{
    const char *own = occ_string_at(body, pointer);

    if (occ_is_empty(own) || !in_url || occ_streq(own, in_url))
        return OCCONFIG_OK;
    return occ_refuse(error, 400, "the object's %s (%s) does not match that of the URL (%s)",
                      strrchr(pointer, '/') + 1, own, in_url);
}

/* The URL says what an object is, so one of Kubernetes' own kinds need not. */
static occonfig_code check_object(occ_http *http, occonfig_error **error)
{
    occ_request *request = &http->request;
    const occ_shelf *shelf = http->shelf;

    OCC_TRY(check_agrees(request->body, "/metadata/namespace", request->namespace_, error));
    OCC_TRY(check_agrees(request->body, "/metadata/name", request->name, error));
    if (!shelf || (request->subresource && !occ_streq(request->subresource, "status")))
        return OCCONFIG_OK;
    if (shelf->native && request->verb != OCC_APPLY &&
        !(request->body =
              occ_with_type(occ_http_arena(http), request->body, shelf->api_version, shelf->kind)))
        return occ_fail_nomem(error);
    if (occ_is_empty(occ_string_at(request->body, "/apiVersion")) ||
        occ_is_empty(occ_string_at(request->body, "/kind")))
        return occ_refuse(error, 400, "the object needs an apiVersion and a kind");
    OCC_TRY(check_agrees(request->body, "/apiVersion", shelf->api_version, error));
    return check_agrees(request->body, "/kind", shelf->kind, error);
}

occonfig_code occ_http_read_body(occ_http *http, occonfig_error **error)
{
    occ_request *request = &http->request;
    const media_type *type;

    if (request->verb == OCC_DELETE && !http->given->body_len)
        return read_options_from_query(http, error);
    OCC_TRY(find_type(&type, http, error));
    request->patch_type = type->patch_type;
    if (type->is_apply && !occ_http_param(http, "fieldManager"))
        return occ_refuse_option(error, "fieldManager", "Required value: an apply needs one");
    if (type->is_patch && !type->is_apply && occ_http_param(http, "force"))
        return occ_refuse_option(error, "force", "Forbidden: only an apply takes it");
    if (type->is_apply)
        request->verb = OCC_APPLY;

    OCC_TRY(decode(http, type->language, error));
    occonfig_type wanted =
        type->patch_type == OCCONFIG_PATCH_JSON ? OCCONFIG_TYPE_LIST : OCCONFIG_TYPE_MAP;
    if (!occ_is(request->body, wanted))
        return occ_refuse(error, 400, "the body must be %s", occ_type_phrase(wanted));
    const occonfig_value *stages =
        request->verb == OCC_DELETE ? occonfig_value_get(request->body, "dryRun") : NULL;
    OCC_EACH_ITEM (stage, stages) {
        if (!occ_streq(occonfig_value_string(stage), "All"))
            return occ_refuse_option(error, "dryRun", "must be All");
        request->dry_run = true;
    }
    return request->verb == OCC_DELETE || request->verb == OCC_PATCH ? OCCONFIG_OK
                                                                     : check_object(http, error);
}
