/* From a caller's arguments to a request, and from a request to its result. */
#include "base/error.h"
#include "reader/base/reader.h"

const char *occ_verb_name(occ_verb verb)
{
    static const char names[][8] = {
        [OCC_GET] = "get",       [OCC_LIST] = "list",     [OCC_WATCH] = "watch",
        [OCC_CREATE] = "create", [OCC_UPDATE] = "update", [OCC_PATCH] = "patch",
        [OCC_APPLY] = "patch",   [OCC_DELETE] = "delete",
    };
    return names[verb];
}

static const char *unless_empty(const char *text)
{
    return occ_is_empty(text) ? NULL : text;
}

static bool is_collection(occ_verb verb)
{
    return verb == OCC_LIST || verb == OCC_WATCH;
}

/* The server unescapes a path before it splits it, so escaping alone cannot keep these in place. */
static occonfig_code check_segment(const char *what, const char *text, occonfig_error **error)
{
    if (text && !*text)
        return occ_fail(error, OCCONFIG_EARGUMENT, "the %s is empty", what);
    if (text && (strpbrk(text, "/%") || occ_streq(text, ".") || occ_streq(text, "..")))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "\"%s\" is no %s: it may not hold / or %%, or be . or ..", text, what);
    return OCCONFIG_OK;
}

static occonfig_code split_api_version(occ_prepared *prepared, occonfig_error **error)
{
    occ_request *request = &prepared->request;
    const char *slash = strchr(request->api_version, '/');
    size_t len = slash ? (size_t)(slash - request->api_version) : 0;

    if (len >= sizeof prepared->group)
        return occ_fail(error, OCCONFIG_EARGUMENT, "the API group is too long");
    memcpy(prepared->group, request->api_version, len);
    prepared->group[len] = '\0';
    request->group = prepared->group;
    request->version = slash ? slash + 1 : request->api_version;

    OCC_TRY(check_segment("API group", slash ? request->group : NULL, error));
    return check_segment("API version", request->version, error);
}

/* The name in a selector that is just "metadata.name=NAME", which RBAC treats as the name. */
static const char *selected_name(const char *selector)
{
    static const char field[] = "metadata.name=";

    if (!occ_starts_with(selector, field) || strpbrk(selector, ",\\"))
        return NULL;
    const char *name = selector + sizeof field - 1;
    return unless_empty(*name == '=' ? name + 1 : name);
}

occonfig_code occ_request_prepare(occ_prepared *prepared, const occ_request *request,
                                  occonfig_error **error)
{
    occ_request *ready = &prepared->request;

    *ready = *request;
    ready->group = ready->version = "";
    ready->namespace_ = unless_empty(request->namespace_);
    ready->subresource = unless_empty(request->subresource);
    ready->label_selector = unless_empty(request->label_selector);
    ready->field_selector = unless_empty(request->field_selector);
    if (request->api_version)
        OCC_TRY(split_api_version(prepared, error));

    OCC_TRY(check_segment("resource", ready->resource, error));
    OCC_TRY(check_segment("subresource", ready->subresource, error));
    OCC_TRY(check_segment("namespace", ready->namespace_, error));
    OCC_TRY(check_segment("name", ready->name, error));
    if (is_collection(ready->verb) && !ready->name)
        ready->name = selected_name(ready->field_selector);
    return OCCONFIG_OK;
}

occonfig_code occ_request_set_options(occ_request *request, const occonfig_request_options *options,
                                      occonfig_error **error)
{
    occonfig_request_options given;
    OCC_TRY(occ_options_read(&given, sizeof given, options, error));

    request->namespace_ = unless_empty(given.namespace_);
    if (is_collection(request->verb)) {
        request->label_selector = given.label_selector;
        request->field_selector = given.field_selector;
        request->limit = given.page_size ? given.page_size : OCC_PAGE_SIZE;
        return OCCONFIG_OK;
    }
    if (!request->subresource && request->verb != OCC_CREATE)
        request->subresource = given.subresource;
    if (request->verb != OCC_GET) {
        request->field_manager =
            occ_is_empty(given.field_manager) ? "occonfig" : given.field_manager;
        request->force = given.force && request->verb == OCC_APPLY;
        request->dry_run = given.dry_run;
    }
    return OCCONFIG_OK;
}

occonfig_code occ_request_send(occ_reply *reply, occonfig_reader *reader,
                               const occ_request *request, occonfig_error **error)
{
    const occ_scope *scope = request->scope ? request->scope : &reader->scope;
    int64_t patience = OCC_MAX_RETRY_WAIT_MS;

    for (int retries = 0;; retries++) {
        OCC_TRY(occ_reader_perform(reply, reader, request, error));
        int64_t pause = reply->retry_after_ms;
        if (pause <= 0 || pause > patience || retries == OCC_MAX_RETRIES)
            return OCCONFIG_OK;

        patience -= pause;
        occonfig_object_unref(reply->object);
        *reply = (occ_reply){0};
        OCC_TRY(occ_scope_wait(scope, -1, occ_deadline_in(pause), error));
    }
}

occonfig_code occ_reader_call(const occonfig_object **object, occonfig_reader *reader,
                              const occ_request *request, occonfig_error **error)
{
    occ_prepared prepared;
    occ_reply reply;

    if (object)
        *object = NULL;
    OCC_TRY(occ_request_prepare(&prepared, request, error));
    OCC_TRY(
        occ_reader_served_name(&prepared.request.resource, reader, prepared.request.group, error));
    OCC_TRY(occ_request_send(&reply, reader, &prepared.request, error));

    occonfig_code code = occ_reply_check(&reply, &prepared.request, error);
    if (code == OCCONFIG_OK && object)
        *object = reply.object;
    else
        occonfig_object_unref(reply.object);
    return code;
}
