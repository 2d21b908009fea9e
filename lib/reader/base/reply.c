/* Refusals: as a server words them, and as the errors that callers get. */
#include "base/text.h"
#include "object/object.h"
#include "reader/base/reader.h"

/* Ends and releases `message`. `name` is the object that the refusal is about, or NULL. */
static occonfig_code refuse(occ_reply *reply, int status, const char *reason, occ_buffer *message,
                            const char *name, occonfig_error **error)
{
    occ_buffer printable = {0};
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);

    occ_add_printable(&printable, occ_buffer_text(message), message->failed ? 0 : message->len);
    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", "v1");
    occ_put_string(builder, "kind", "Status");
    occ_put_string(builder, "status", "Failure");
    occ_put_string(builder, "message", occ_buffer_text(&printable));
    occ_put_string(builder, "reason", reason);
    occ_open_map(builder, "details");
    if (name)
        occ_put_string(builder, "name", occ_utf8_valid(name, strlen(name)) ? name : "?");
    occ_close(builder);
    occ_put_int(builder, "code", status);
    occ_close(builder);

    bool failed = message->failed || printable.failed;
    occ_buffer_free(message);
    occ_buffer_free(&printable);
    if (failed) {
        occ_draft_discard(&draft);
        return occ_fail_nomem(error);
    }
    *reply = (occ_reply){.type = OCC_REPLY_ANSWER, .status = status};
    return occ_draft_finish(&reply->object, &draft, error);
}

occonfig_code occ_reply_refuse(occ_reply *reply, int status, const char *reason,
                               occonfig_error **error, const char *format, ...)
{
    occ_buffer message = {0};
    va_list arguments;

    va_start(arguments, format);
    occ_buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    return refuse(reply, status, reason, &message, NULL, error);
}

static void add_qualified_resource(occ_buffer *out, const occ_request *request)
{
    occ_buffer_printf(out, "%s%s%s", request->resource, *request->group ? "." : "", request->group);
}

static void add_subresource(occ_buffer *out, const occ_request *request)
{
    if (request->subresource)
        occ_buffer_printf(out, "/%s", request->subresource);
}

static void add_name(occ_buffer *out, const occ_request *request)
{
    if (request->name)
        occ_buffer_printf(out, " \"%s\"", request->name);
}

occonfig_code occ_reply_forbidden(occ_reply *reply, const occ_request *request, const char *user,
                                  occonfig_error **error)
{
    occ_buffer message = {0};

    if (request->path) {
        occ_buffer_printf(&message, "forbidden: User \"%s\" cannot get path \"%s\"", user,
                          request->path);
        return refuse(reply, 403, "Forbidden", &message, NULL, error);
    }
    add_qualified_resource(&message, request);
    add_name(&message, request);
    occ_buffer_printf(&message, " is forbidden: User \"%s\" cannot %s resource \"%s", user,
                      occ_verb_name(request->verb), request->resource);
    add_subresource(&message, request);
    occ_buffer_printf(&message, "\" in API group \"%s\" ", request->group);
    if (request->namespace_)
        occ_buffer_printf(&message, "in the namespace \"%s\"", request->namespace_);
    else
        occ_buffer_puts(&message, "at the cluster scope");
    return refuse(reply, 403, "Forbidden", &message, request->name, error);
}

occonfig_code occ_reply_not_found(occ_reply *reply, const occ_request *request,
                                  occonfig_error **error)
{
    occ_buffer message = {0};

    add_qualified_resource(&message, request);
    add_name(&message, request);
    occ_buffer_puts(&message, " not found");
    return refuse(reply, 404, "NotFound", &message, request->name, error);
}

occonfig_code occ_reply_not_served(occ_reply *reply, occonfig_error **error)
{
    return occ_reply_refuse(reply, 404, "NotFound", error,
                            "the server could not find the requested resource");
}

/* From here on: a refusal as an error. */

static const char *status_text(const occ_reply *reply, const char *pointer)
{
    const char *text = occ_string_at(occonfig_object_value(reply->object), pointer);
    return occ_is_empty(text) ? NULL : text;
}

/* A 404 for a missing object names it. One for a missing resource cannot. */
static bool names_an_object(const occ_reply *reply)
{
    return status_text(reply, "/details/name") ||
           occ_ends_with(status_text(reply, "/message"), "\" not found");
}

bool occ_reply_is_blocked(const occ_reply *reply)
{
    return reply->status == 429 &&
           occ_streq(status_text(reply, "/details/causes/0/reason"), "DisruptionBudget");
}

/* The server calls these a bad request, or in a patch an invalid one, or for an apply its own
 * fault. */
static bool is_strict_refusal(const occ_reply *reply, const occ_request *request)
{
    const char *said = status_text(reply, "/message");

    return request->field_validation == OCC_FIELDS_STRICT && said &&
           (strstr(said, "strict decoding error: ") ||
            strstr(said, "field not declared in schema"));
}

static occonfig_code refusal_code(const occ_reply *reply, const occ_request *request)
{
    if (occ_reply_is_blocked(reply))
        return OCCONFIG_EBLOCKED;
    if (is_strict_refusal(reply, request))
        return OCCONFIG_EINVALID;
    switch (reply->status) {
    case 401:
        return OCCONFIG_EUNAUTHORIZED;
    case 403:
        return OCCONFIG_EFORBIDDEN;
    case 404:
        return names_an_object(reply) ? OCCONFIG_ENOTFOUND : OCCONFIG_ENOTSERVED;
    case 409:
        return occ_streq(status_text(reply, "/reason"), "AlreadyExists") ? OCCONFIG_EEXISTS
                                                                         : OCCONFIG_ECONFLICT;
    case 422:
        return OCCONFIG_EINVALID;
    default:
        return OCCONFIG_ESERVER;
    }
}

void occ_request_describe(occ_buffer *out, const occ_request *request)
{
    occ_buffer_printf(out, "%s ",
                      request->verb == OCC_APPLY ? "apply" : occ_verb_name(request->verb));
    if (request->path) {
        occ_buffer_puts(out, request->path);
        return;
    }
    add_qualified_resource(out, request);
    add_subresource(out, request);
    add_name(out, request);
    if (request->namespace_)
        occ_buffer_printf(out, " in namespace \"%s\"", request->namespace_);
}

static void add_attempt(occ_buffer *out, const occ_request *request)
{
    occ_buffer_puts(out, "cannot ");
    occ_request_describe(out, request);
}

/* A line of a YAML rule, whose one item is `text` and, if there is one, "/" and `more`. */
static void add_rule_line(occ_buffer *out, const char *key, const char *text, const char *more)
{
    occ_buffer_printf(out, "\n%s: [\"", key);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            occ_buffer_putc(out, '\\');
        occ_buffer_putc(out, *text);
    }
    occ_buffer_printf(out, "%s%s\"]", more ? "/" : "", more ? more : "");
}

static void add_rule(occ_buffer *out, const occ_request *request)
{
    if (request->namespace_)
        occ_buffer_printf(out, "\nThis rule, in a Role bound in namespace \"%s\", would allow it:",
                          request->namespace_);
    else
        occ_buffer_puts(out, "\nThis rule, in a ClusterRole bound to the user, would allow it:");

    if (request->path) {
        add_rule_line(out, "- nonResourceURLs", request->path, NULL);
    } else {
        add_rule_line(out, "- apiGroups", request->group, NULL);
        add_rule_line(out, "  resources", request->resource, request->subresource);
        if (request->name)
            add_rule_line(out, "  resourceNames", request->name, NULL);
    }
    add_rule_line(out, "  verbs", occ_verb_name(request->verb), NULL);
}

/* Admission, quotas and impersonation refuse with 403 too, and no rule for this request helps. */
static bool is_beyond_rbac(const char *said)
{
    if (strstr(said, "User \""))
        return strstr(said, "\" cannot impersonate ");
    return strstr(said, " is forbidden: ") || strstr(said, "admission webhook");
}

static void add_forbidden(occ_buffer *out, const occ_request *request, const char *said)
{
    const char *user = strstr(said, "User \"");

    if (user && !is_beyond_rbac(said)) {
        occ_buffer_puts(out, said);
    } else {
        add_attempt(out, request);
        occ_buffer_printf(out, ": %s", said);
    }
    if (is_beyond_rbac(said))
        return;

    /* An apply of a new object is refused as a create. The server checks that one by name, but a
     * rule with no name is right for every create. */
    occ_request needed = *request;
    if (user && !request->subresource && strstr(user, "\" cannot create ")) {
        needed.verb = OCC_CREATE;
        needed.name = NULL;
    }
    add_rule(out, &needed);
}

static void add_refusal(occ_buffer *out, occonfig_code code, const occ_reply *reply,
                        const occ_request *request)
{
    const char *said = status_text(reply, "/message");

    if (code == OCCONFIG_EFORBIDDEN) {
        add_forbidden(out, request, said ? said : "forbidden");
        return;
    }
    if (code == OCCONFIG_EBLOCKED) {
        const char *cause = status_text(reply, "/details/causes/0/message");
        add_attempt(out, request);
        occ_buffer_printf(out, ": %s", cause ? cause : "a disruption budget forbids it");
        return;
    }
    /* These name the object already. */
    if (said && code != OCCONFIG_ESERVER && code != OCCONFIG_EUNAUTHORIZED &&
        code != OCCONFIG_ENOTSERVED &&
        !(code == OCCONFIG_ECONFLICT && request->verb == OCC_APPLY)) {
        occ_buffer_puts(out, said);
        return;
    }
    add_attempt(out, request);
    if (code == OCCONFIG_EUNAUTHORIZED)
        occ_buffer_puts(out, ": Unauthorized: the server does not accept the credentials, which "
                             "may have expired");
    else if (code == OCCONFIG_ENOTSERVED && request->path)
        occ_buffer_puts(out, ": that path is not served");
    else if (code == OCCONFIG_ENOTSERVED)
        occ_buffer_printf(out, ": that resource is not served in %s%s", request->api_version,
                          request->namespace_ ? ", or is not namespaced" : "");
    else if (reply->status >= 300 && reply->status < 400)
        occ_buffer_printf(out, ": the server answered with a redirect (%d), which is not followed",
                          reply->status);
    else
        occ_buffer_printf(out, ": the server answered %d%s%s", reply->status, said ? ": " : "",
                          said ? said : "");
}

/* A proxy or a wrong address can answer 200 with anything. */
static occonfig_code check_success(const occ_reply *reply, const occ_request *request,
                                   occonfig_error **error)
{
    const occonfig_value *value = occonfig_object_value(reply->object);
    bool fits = request->verb == OCC_WATCH || request->verb == OCC_DELETE ||
                (request->verb == OCC_LIST ? occonfig_object_is_list(reply->object)
                 : request->path           ? value != NULL
                                           : occonfig_object_kind(reply->object) != NULL);
    if (fits)
        return OCCONFIG_OK;
    return occ_fail_at(error, OCCONFIG_ESERVER, &(occ_place){.http_status = reply->status},
                       "the answer to a %s of %s is not a Kubernetes %s",
                       occ_verb_name(request->verb),
                       request->path ? request->path : request->resource,
                       request->verb == OCC_LIST ? "list" : "object");
}

occonfig_code occ_reply_check(const occ_reply *reply, const occ_request *request,
                              occonfig_error **error)
{
    if (reply->status >= 200 && reply->status < 300)
        return check_success(reply, request, error);

    occonfig_code code = refusal_code(reply, request);
    occ_place place = {.http_status = reply->status};
    occ_buffer message = {0};

    if (!error)
        return code;
    if (code == OCCONFIG_EINVALID)
        place.field = status_text(reply, "/details/causes/0/field");
    add_refusal(&message, code, reply, request);
    code = message.failed ? occ_fail_nomem(error)
                          : occ_fail_at(error, code, &place, "%s", occ_buffer_text(&message));
    occ_buffer_free(&message);
    return code;
}
