#include "kube/wire.h"

#include <inttypes.h>

#include "base/text.h"
#include "codec/codec.h"
#include "object/object.h"

enum {
    SHORTEST_SECRET = 6, /* anything shorter would occur in messages by chance */
};

/* Requests */

void occ_add_url_escaped(occ_buffer *out, const char *text)
{
    for (; *text; text++) {
        if (occ_is_letter(*text) || occ_is_digit(*text) || strchr("-._~", *text))
            occ_buffer_putc(out, *text);
        else
            occ_buffer_printf(out, "%%%02X", (unsigned char)*text);
    }
}

static void add_segment(occ_buffer *out, const char *text)
{
    if (!occ_is_empty(text)) {
        occ_buffer_putc(out, '/');
        occ_add_url_escaped(out, text);
    }
}

typedef struct query {
    occ_buffer *out;
    char separator;
} query;

static void add_text(query *parameters, const char *key, const char *value)
{
    if (value) {
        occ_buffer_printf(parameters->out, "%c%s=", parameters->separator, key);
        occ_add_url_escaped(parameters->out, value);
        parameters->separator = '&';
    }
}

static void add_number(query *parameters, const char *key, uint64_t value)
{
    if (value) {
        add_text(parameters, key, "");
        occ_buffer_printf(parameters->out, "%" PRIu64, value);
    }
}

static void add_query(occ_buffer *out, const occ_request *request)
{
    query parameters = {out, '?'};

    if (request->verb == OCC_WATCH) {
        add_text(&parameters, "watch", "true");
        add_text(&parameters, "allowWatchBookmarks", "true");
        add_number(&parameters, "timeoutSeconds", (uint64_t)request->watch_seconds);
    }
    if (request->from_now) {
        add_text(&parameters, "sendInitialEvents", "false");
        add_text(&parameters, "resourceVersionMatch", "NotOlderThan");
    }
    add_text(&parameters, "labelSelector", request->label_selector);
    add_text(&parameters, "fieldSelector", request->field_selector);
    add_text(&parameters, "resourceVersion", request->resource_version);
    add_number(&parameters, "limit", request->limit < INT32_MAX ? request->limit : INT32_MAX);
    add_text(&parameters, "continue", request->continue_token);

    if (request->verb != OCC_DELETE) {
        add_text(&parameters, "fieldManager", request->field_manager);
        if (request->field_validation != OCC_FIELDS_WARN)
            add_text(&parameters, "fieldValidation",
                     request->field_validation == OCC_FIELDS_STRICT ? "Strict" : "Ignore");
    } else if (!request->body) {
        add_text(&parameters, "propagationPolicy", "Background");
    }
    add_text(&parameters, "force", request->force ? "true" : NULL);
    add_text(&parameters, "dryRun", request->dry_run ? "All" : NULL);
}

void occ_wire_target(occ_buffer *out, const occ_request *request)
{
    if (request->path) {
        occ_buffer_puts(out, request->path);
        return;
    }
    add_segment(out, *request->group ? "apis" : "api");
    add_segment(out, request->group);
    add_segment(out, request->version);
    add_segment(out, request->namespace_ ? "namespaces" : NULL);
    add_segment(out, request->namespace_);
    add_segment(out, request->resource);
    if (request->verb != OCC_LIST && request->verb != OCC_WATCH) {
        add_segment(out, request->name);
        add_segment(out, request->subresource);
    }
    add_query(out, request);
}

const char *occ_wire_method(occ_verb verb)
{
    static const char methods[][8] = {
        [OCC_GET] = "GET",    [OCC_LIST] = "GET",    [OCC_WATCH] = "GET",   [OCC_CREATE] = "POST",
        [OCC_UPDATE] = "PUT", [OCC_PATCH] = "PATCH", [OCC_APPLY] = "PATCH", [OCC_DELETE] = "DELETE",
    };
    return methods[verb];
}

const char *occ_wire_content_type(const occ_request *request)
{
    static const char patches[][56] = {
        [OCCONFIG_PATCH_MERGE] = "Content-Type: application/merge-patch+json",
        [OCCONFIG_PATCH_JSON] = "Content-Type: application/json-patch+json",
        [OCCONFIG_PATCH_STRATEGIC] = "Content-Type: application/strategic-merge-patch+json",
    };
    if (request->verb == OCC_PATCH)
        return patches[request->patch_type];
    if (request->verb == OCC_APPLY)
        return "Content-Type: application/apply-patch+yaml";
    return "Content-Type: application/json";
}

/* Replies */

const char *occ_wire_next_line(size_t *len, occ_lines *lines, occ_buffer *body)
{
    while (lines->scanned < body->len) {
        const char *line = body->data + lines->taken;
        const char *end = memchr(body->data + lines->scanned, '\n', body->len - lines->scanned);
        if (!end)
            break;
        *len = (size_t)(end - line);
        lines->scanned = lines->taken += *len + 1;
        if (*len > (*line == '\r'))
            return line;
    }
    if (lines->taken)
        memmove(body->data, body->data + lines->taken, body->len - lines->taken);
    lines->scanned = body->len -= lines->taken;
    lines->taken = 0;
    return NULL;
}

static void hide_in_text(char *message, const char *secret)
{
    size_t len = secret ? strlen(secret) : 0;

    if (len < SHORTEST_SECRET)
        return;
    while (message && (message = strstr(message, secret)))
        message = (char *)memset(message, '*', len) + len;
}

/* Nobody else has the tree yet, so it may still be written. */
static void hide_secret(const occonfig_value *status, const char *secret)
{
    hide_in_text((char *)occ_string_at(status, "/message"), secret);
    hide_in_text((char *)occ_string_at(status, "/details/causes/0/message"), secret);
}

/* Adds the quoted string at `text` to `out`, and returns what follows; NULL if it does not end. */
static const char *unquote(occ_buffer *out, const char *text)
{
    for (text++; *text != '"'; text++) {
        text += *text == '\\';
        if (!*text || *text == '\n')
            return NULL;
        occ_buffer_putc(out, *text);
    }
    return text + 1;
}

/* Reads `299 agent "text"` and a quoted date that may follow. Returns NULL if that is not there. */
static const char *read_warning(occ_buffer *warnings, const char *text, const char *secret)
{
    const char *agent = text + strspn(text, "0123456789");
    const char *quoted = *agent == ' ' ? agent + 1 + strcspn(agent + 1, " \n") : agent;
    occ_buffer message = {0};

    const char *rest = occ_starts_with(quoted, " \"") ? unquote(&message, quoted + 1) : NULL;
    if (rest && occ_starts_with(text, "299 ") && *occ_buffer_text(&message)) {
        hide_in_text(message.data, secret);
        occ_buffer_add(warnings, message.data, message.len + 1);
    }
    if (occ_starts_with(rest, " \""))
        rest = unquote(&message, rest + 1);
    occ_buffer_free(&message);
    return rest;
}

void occ_wire_read_warnings(occ_buffer *warnings, const char *headers, const char *secret)
{
    while (*(headers += strspn(headers, " ,\t\r\n"))) {
        const char *rest = read_warning(warnings, headers, secret);
        headers = rest ? rest : headers + strcspn(headers, "\n");
    }
}

static bool is_success(int status)
{
    return status >= 200 && status < 300;
}

static occonfig_code read_json(const occonfig_value **root, void *owner, const char *text,
                               size_t len, occonfig_error **error)
{
    occonfig_code code = occ_json_read(root, occ_shared_arena(owner), text, len, NULL, error);
    return occ_error_wrap(error, code, code == OCCONFIG_ELIMIT ? code : OCCONFIG_ESERVER,
                          "the server's answer is not JSON that can be read");
}

occonfig_code occ_wire_read_answer(occ_reply *reply, int status, const char *body, size_t len,
                                   const char *secret, occonfig_error **error)
{
    const occonfig_value *root;

    *reply = (occ_reply){.type = OCC_REPLY_ANSWER, .status = status};
    if (!len)
        return OCCONFIG_OK;
    void *owner = occ_shared_new(0);
    if (!owner)
        return occ_fail_nomem(error);

    /* A proxy or load balancer refuses in plain text or HTML. */
    occonfig_code code = read_json(&root, owner, body, len, is_success(status) ? error : NULL);
    if (code == OCCONFIG_OK) {
        hide_secret(root, is_success(status) ? NULL : secret);
        code = occ_object_wrap(&reply->object, owner, root, NULL, error);
    } else if (!is_success(status)) {
        code = code == OCCONFIG_ENOMEM ? occ_fail_nomem(error) : OCCONFIG_OK;
    }
    if (!reply->object)
        occ_shared_unref(owner);
    return code;
}

static occ_reply_type event_type(const char *name)
{
    static const char names[][9] = {
        [OCC_REPLY_ANSWER] = "ERROR",      [OCC_REPLY_ADDED] = "ADDED",
        [OCC_REPLY_MODIFIED] = "MODIFIED", [OCC_REPLY_DELETED] = "DELETED",
        [OCC_REPLY_BOOKMARK] = "BOOKMARK",
    };
    for (size_t type = OCC_REPLY_ANSWER; type < OCC_COUNT(names); type++)
        if (occ_streq(name, names[type]))
            return (occ_reply_type)type;
    return OCC_REPLY_PENDING;
}

static occonfig_code read_event(occ_reply *reply, void *owner, const occonfig_value *event,
                                const char *secret, occonfig_error **error)
{
    const occonfig_value *object = occonfig_value_get(event, "object");

    reply->type = event_type(occ_string_at(event, "/type"));
    if (reply->type == OCC_REPLY_PENDING || !occ_is(object, OCCONFIG_TYPE_MAP))
        return occ_fail(error, OCCONFIG_ESERVER, "the server sent a line that is no watch event");

    if (reply->type == OCC_REPLY_ANSWER) {
        int64_t status = occonfig_value_int(occonfig_value_get(object, "code")).value;
        int64_t seconds =
            occonfig_value_int(occonfig_value_find(object, "/details/retryAfterSeconds")).value;
        reply->status = status >= 400 && status < 600 ? (int)status : 500;
        reply->retry_after_ms = seconds > 0 && seconds < INT32_MAX ? seconds * 1000 : 0;
        hide_secret(object, secret);
    }
    return occ_object_wrap(&reply->object, owner, object, NULL, error);
}

occonfig_code occ_wire_read_event(occ_reply *reply, const char *line, size_t len,
                                  const char *secret, occonfig_error **error)
{
    const occonfig_value *event;
    void *owner = occ_shared_new(0);
    if (!owner)
        return occ_fail_nomem(error);

    occonfig_code code = read_json(&event, owner, line, len, error);
    if (code == OCCONFIG_OK)
        code = read_event(reply, owner, event, secret, error);
    if (code != OCCONFIG_OK)
        occ_shared_unref(owner);
    return code;
}
