/* From a method, a path and a query to the request that the fake answers. */
#include "base/number.h"
#include "fake/wire/wire.h"

enum {
    MAX_SEGMENTS = 9, /* apis/GROUP/VERSION/namespaces/NS/RESOURCE/NAME/SUBRESOURCE/MORE */
    MAX_MANAGER_LEN = 128,
};

/* Splits the start of a copy of the path. NULL follows the last segment. */
static occonfig_code split_path(char *segments[MAX_SEGMENTS + 1], occ_http *http,
                                occonfig_error **error)
{
    char *rest = occ_strdup(occ_http_arena(http), http->path + 1);

    if (!rest)
        return occ_fail_nomem(error);
    for (size_t i = 0; rest && i < MAX_SEGMENTS; i++)
        segments[i] = strsep(&rest, "/");
    return OCCONFIG_OK;
}

static occonfig_code read_path(occ_http *http, occonfig_error **error)
{
    occ_request *request = &http->request;
    char *segments[MAX_SEGMENTS + 1] = {0}, **rest;

    OCC_TRY(split_path(segments, http, error));
    if (occ_streq(segments[0], "api") && segments[2]) {
        request->group = "";
        request->api_version = request->version = segments[1];
        rest = segments + 2;
    } else if (occ_streq(segments[0], "apis") && segments[3]) {
        request->group = segments[1];
        request->version = segments[2];
        request->api_version = occ_sprintf(occ_http_arena(http), "%s/%s", segments[1], segments[2]);
        rest = segments + 3;
    } else {
        request->path = http->path;
        return OCCONFIG_OK;
    }
    if (occ_streq(rest[0], "namespaces") && rest[1] && rest[2] && !occ_streq(rest[2], "status") &&
        !occ_streq(rest[2], "finalize")) {
        request->namespace_ = rest[1];
        rest += 2;
    }
    request->resource = rest[0];
    request->name = rest[1];
    request->subresource = rest[1] ? rest[2] : NULL;
    if (occ_streq(rest[0], "watch"))
        return occ_refuse(error, 404, "the paths under /watch/ are not modelled: use ?watch=true");
    if (strstr(http->path, "//") ||
        (request->subresource && rest[3] && !occ_streq(request->subresource, "proxy")))
        return occ_refuse(error, 404, OCC_NO_SUCH_PATH);
    return request->api_version ? OCCONFIG_OK : occ_fail_nomem(error);
}

static occonfig_code read_verb(occ_http *http, occonfig_error **error)
{
    occ_request *request = &http->request;
    const char *method = http->given->method;

    if (occ_http_is_get(http))
        request->verb = request->name                    ? OCC_GET
                        : occ_http_switch(http, "watch") ? OCC_WATCH
                                                         : OCC_LIST;
    else if (occ_streq(method, "POST") && (!request->name || request->subresource))
        request->verb = OCC_CREATE;
    else if (occ_streq(method, "PUT") && request->name)
        request->verb = OCC_UPDATE;
    else if (occ_streq(method, "PATCH") && request->name)
        request->verb = OCC_PATCH;
    else if (occ_streq(method, "DELETE"))
        request->verb = OCC_DELETE;
    else
        return occ_refuse(error, 405,
                          "the server does not allow this method on the requested resource");
    return OCCONFIG_OK;
}

static occonfig_code read_number(int64_t *number, const occ_http *http, const char *name,
                                 occonfig_error **error)
{
    const char *text = occ_http_param(http, name);

    *number = 0;
    if (text && (!occ_parse_int(number, text, strlen(text)) || *number < 0))
        return occ_refuse(error, 400, "%s must be a number from 0, and is \"%s\"", name, text);
    return OCCONFIG_OK;
}

static occonfig_code check_version_match(const occ_http *http, occonfig_error **error)
{
    const char *name = "resourceVersionMatch", *match = occ_http_param(http, name);
    bool has_initial_events = occ_http_param(http, "sendInitialEvents");

    if (http->request.verb == OCC_WATCH)
        return (has_initial_events ? occ_streq(match, "NotOlderThan") : !match)
                   ? OCCONFIG_OK
                   : occ_refuse_option(error, name,
                                       "a watch takes NotOlderThan together with "
                                       "sendInitialEvents, and neither alone");
    if (has_initial_events)
        return occ_refuse_option(error, "sendInitialEvents", "only a watch takes it");
    if (match && !occ_streq(match, "Exact") && !occ_streq(match, "NotOlderThan"))
        return occ_refuse_option(error, name, "must be Exact or NotOlderThan");
    if (match && (!occ_http_param(http, "resourceVersion") || occ_http_param(http, "continue")))
        return occ_refuse_option(error, name,
                                 "needs a resourceVersion, and cannot go with continue");
    return OCCONFIG_OK;
}

/* After this refusal a client starts again with no version. */
static occonfig_code check_not_future(occ_http *http, int64_t version, occonfig_error **error)
{
    pthread_mutex_lock(&http->fake->lock);
    unsigned long long current = http->fake->version;
    pthread_mutex_unlock(&http->fake->lock);

    if ((uint64_t)version <= current)
        return OCCONFIG_OK;
    return occ_refuse(error, 504, OCC_FUTURE_VERSION ": %lld, current: %llu", (long long)version,
                      current);
}

static occonfig_code read_reading(occ_http *http, occonfig_error **error)
{
    occ_request *request = &http->request;
    int64_t version, limit, seconds;

    OCC_TRY(read_number(&version, http, "resourceVersion", error));
    if (version)
        OCC_TRY(check_not_future(http, version, error));
    if (request->verb == OCC_GET)
        return OCCONFIG_OK;
    OCC_TRY(read_number(&limit, http, "limit", error));
    OCC_TRY(read_number(&seconds, http, "timeoutSeconds", error));
    OCC_TRY(check_version_match(http, error));
    request->name = occ_selected_name(request->field_selector);

    if (request->verb == OCC_LIST) {
        request->limit = limit < INT32_MAX ? (size_t)limit : INT32_MAX;
        request->continue_token = occ_http_param(http, "continue");
        return OCCONFIG_OK;
    }
    http->deadline = seconds && seconds < INT32_MAX ? occ_deadline_in(seconds * 1000) : OCC_NEVER;
    http->ends_initial_events = occ_http_switch(http, "sendInitialEvents");
    if (!http->ends_initial_events) {
        request->resource_version = version ? occ_http_param(http, "resourceVersion") : NULL;
        request->from_now = occ_http_param(http, "sendInitialEvents");
    }
    return OCCONFIG_OK;
}

/* With no manager named, a server takes the product's name from User-Agent. */
static const char *default_manager(occ_http *http)
{
    const char *agent = occ_http_header(http, "User-Agent", 0);
    size_t len = 0;

    while (agent && agent[len] >= ' ' && agent[len] <= '~' && agent[len] != '/' &&
           len < MAX_MANAGER_LEN)
        len++;
    return len ? occ_strndup(occ_http_arena(http), agent, len) : "unknown";
}

static occonfig_code read_writing(occ_http *http, occonfig_error **error)
{
    occ_request *request = &http->request;
    const char *manager = occ_http_param(http, "fieldManager");
    const char *validation = occ_http_param(http, "fieldValidation");
    const char *dry_run = occ_http_param(http, "dryRun");

    if (manager && strlen(manager) > MAX_MANAGER_LEN)
        return occ_refuse_option(error, "fieldManager", "may not be more than 128 bytes");
    if (dry_run && !occ_streq(dry_run, "All"))
        return occ_refuse_option(error, "dryRun", "must be All");
    if (occ_streq(validation, "Strict"))
        request->field_validation = OCC_FIELDS_STRICT;
    else if (occ_streq(validation, "Ignore"))
        request->field_validation = OCC_FIELDS_IGNORE;
    else if (validation && !occ_streq(validation, "Warn"))
        return occ_refuse_option(error, "fieldValidation", "must be Ignore, Warn or Strict");

    request->dry_run = dry_run;
    request->force = occ_http_switch(http, "force");
    request->field_manager = manager ? manager : default_manager(http);
    return request->field_manager ? OCCONFIG_OK : occ_fail_nomem(error);
}

/* Every client takes JSON, so only the first choice's `as` parameter matters. */
static occonfig_code read_form(occ_http *http, occonfig_error **error)
{
    const char *accept = occ_http_header(http, "Accept", 0);
    const char *as = accept ? memmem(accept, strcspn(accept, ","), "as=", 3) : NULL;
    const char *include = occ_http_param(http, "includeObject");

    http->form = occ_starts_with(as, "as=Table")                   ? OCC_FORM_TABLE
                 : occ_starts_with(as, "as=PartialObjectMetadata") ? OCC_FORM_METADATA
                                                                   : OCC_FORM_PLAIN;
    if (!include || occ_streq(include, "Metadata"))
        http->include = OCC_ROW_WITH_METADATA;
    else if (occ_streq(include, "Object"))
        http->include = OCC_ROW_WITH_OBJECT;
    else if (!occ_streq(include, "None"))
        return occ_refuse(error, 400, "includeObject must be None, Metadata or Object");
    return OCCONFIG_OK;
}

occonfig_code occ_http_read_request(occ_http *http, occonfig_error **error)
{
    occ_request *request = &http->request;

    OCC_TRY(read_path(http, error));
    if (request->path)
        return OCCONFIG_OK;
    OCC_TRY(read_verb(http, error));
    OCC_TRY(read_form(http, error));
    if (!request->name && request->verb != OCC_CREATE) {
        request->label_selector = occ_http_param(http, "labelSelector");
        request->field_selector = occ_http_param(http, "fieldSelector");
    }
    return occ_http_is_get(http) ? read_reading(http, error) : read_writing(http, error);
}
