/* From a caller's arguments to a request. */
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

const char *occ_selected_name(const char *selector)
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
        ready->name = occ_selected_name(ready->field_selector);
    return OCCONFIG_OK;
}

/* A write must never go to another place than the one that was asked for. */
static occonfig_code set_subresource(occ_request *request, const char *given,
                                     occonfig_error **error)
{
    if (given && request->subresource && !occ_streq(given, request->subresource))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "this call writes the subresource \"%s\", but the options name \"%s\"",
                        request->subresource, given);
    if (given && !request->subresource && request->verb == OCC_CREATE)
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "a create takes no subresource: post to \"%s\" instead", given);
    if (given)
        request->subresource = given;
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
    OCC_TRY(set_subresource(request, unless_empty(given.subresource), error));
    if ((unsigned)given.patch_type > OCCONFIG_PATCH_STRATEGIC ||
        (unsigned)given.propagation > OCCONFIG_PROPAGATION_ORPHAN)
        return occ_fail(error, OCCONFIG_EARGUMENT, "there is no such patch_type or propagation");
    if (request->verb != OCC_GET) {
        request->field_manager =
            occ_is_empty(given.field_manager) ? "occonfig" : given.field_manager;
        request->force = given.force && request->verb == OCC_APPLY;
        request->dry_run = given.dry_run;
        request->patch_type = given.patch_type;
        request->field_validation = given.strict ? OCC_FIELDS_STRICT : OCC_FIELDS_WARN;
    }
    return OCCONFIG_OK;
}
