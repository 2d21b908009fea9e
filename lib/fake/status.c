/* The Status objects that writes are answered with. Clients act on their reasons and causes. */
#include "base/text.h"
#include "fake/write.h"

enum {
    MAX_CAUSES = 10, /* in one message */
};

static size_t cause_count(const occ_write *write)
{
    return write->causes.len / sizeof(occonfig_cause);
}

static const occonfig_cause *cause_at(const occ_write *write, size_t index)
{
    return (const occonfig_cause *)(const void *)write->causes.data + index;
}

void occ_add_causes(occ_write *write, const occonfig_causes *causes)
{
    for (size_t i = 0; i < causes->len; i++)
        occ_buffer_add(&write->causes, causes->items[i], sizeof(occonfig_cause));
    write->graft.failed |= write->causes.failed;
}

void occ_add_cause_at(occ_write *write, const occonfig_value *at, const char *reason,
                      const char *field, const char *message)
{
    const occ_place place = occ_place_of(NULL, at, NULL);
    const occonfig_cause *cause =
        &(occonfig_cause){field, reason, message, NULL, place.line, place.column};

    occ_add_causes(write, &(occonfig_causes){1, &cause});
}

/* The name in a request may be any bytes. */
static const occonfig_value *printable(occ_graft *graft, const char *text)
{
    if (occ_is_empty(text))
        return NULL;
    occ_add_printable(&graft->text, text, strlen(text));
    return occ_graft_text(graft);
}

static const char *group_of(occ_write *write)
{
    const char *api_version = write->shelf->api_version, *slash = strchr(api_version, '/');
    return occ_graft_format(&write->graft, "%.*s", slash ? (int)(slash - api_version) : 0,
                            api_version);
}

static const char *qualified(occ_write *write, const char *noun)
{
    const char *group = group_of(write);
    return occ_graft_format(&write->graft, "%s%s%s \"%s\"", noun, *group ? "." : "", group,
                            write->name ? write->name : "");
}

const char *occ_write_subject(occ_write *write)
{
    return qualified(write, write->shelf->resource);
}

/* A cause's message, after the words that a server starts it with. */
static const char *message_of(occ_graft *graft, const occonfig_cause *cause)
{
    static const struct {
        char reason[24], words[20];
    } starts[] = {
        {"FieldValueDuplicate", "Duplicate value"}, {"FieldValueForbidden", "Forbidden"},
        {"FieldValueInvalid", "Invalid value"},     {"FieldValueNotSupported", "Unsupported value"},
        {"FieldValueRequired", "Required value"},   {"FieldValueTooLong", "Too long"},
        {"FieldValueTooMany", "Too many"},          {"FieldValueTypeInvalid", "Invalid value"},
    };

    for (size_t i = 0; i < OCC_COUNT(starts); i++)
        if (occ_streq(cause->reason, starts[i].reason))
            return occ_graft_format(graft, "%s: %s", starts[i].words, cause->message);
    return cause->message;
}

static const occonfig_value *list_causes(occ_write *write)
{
    occ_graft *graft = &write->graft;
    size_t list = occ_graft_mark(graft);

    for (size_t i = 0; i < cause_count(write); i++) {
        size_t mark = occ_graft_mark(graft);

        occ_push_named(graft, "reason", occ_graft_string(graft, cause_at(write, i)->reason));
        occ_push_named(graft, "message", printable(graft, message_of(graft, cause_at(write, i))));
        occ_push_named(graft, "field", printable(graft, cause_at(write, i)->field));
        occ_push_item(graft, occ_pop_map(graft, mark, NULL));
    }
    return cause_count(write) ? occ_pop_list(graft, list, NULL) : NULL;
}

/* A server gives the kind of an invalid object, and the resource of any other. */
static const occonfig_value *details_of(occ_write *write, int status)
{
    occ_graft *graft = &write->graft;
    size_t mark = occ_graft_mark(graft);

    occ_push_named(graft, "name", printable(graft, write->name));
    occ_push_named(graft, "group", printable(graft, group_of(write)));
    occ_push_named(graft, "kind",
                   printable(graft, status == 422 ? write->shelf->kind : write->shelf->resource));
    occ_push_named(graft, "uid", status < 300 ? occ_old_at(write, "/metadata/uid") : NULL);
    occ_push_named(graft, "causes", list_causes(write));
    return occ_pop_map(graft, mark, NULL);
}

static occonfig_code answer(occ_write *write, int status, const char *reason, const char *message)
{
    occ_graft *graft = &write->graft;
    size_t mark = occ_graft_mark(graft);

    occ_push_named(graft, "apiVersion", occ_graft_string(graft, "v1"));
    occ_push_named(graft, "kind", occ_graft_string(graft, "Status"));
    occ_push_named(graft, "metadata", &occ_empty_map);
    occ_push_named(graft, "status", occ_graft_string(graft, status < 300 ? "Success" : "Failure"));
    occ_push_named(graft, "message", printable(graft, message));
    occ_push_named(graft, "reason", occ_graft_string(graft, reason));
    if (status != 400 && status != 500)
        occ_push_named(graft, "details", details_of(write, status));
    if (status != 200)
        occ_push_named(graft, "code", occ_graft_int(graft, status));
    return occ_write_answer(write, status, occ_pop_map(graft, mark, NULL));
}

occonfig_code occ_write_succeed(occ_write *write, int status)
{
    return answer(write, status, NULL, NULL);
}

occonfig_code occ_write_refuse(occ_write *write, int status, const char *reason, const char *format,
                               ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *message = occ_vsprintf(write->graft.arena, format, arguments);
    va_end(arguments);
    if (!message)
        return occ_fail_nomem(write->error);
    OCC_TRY(answer(write, status, reason, message));
    return OCC_REFUSED;
}

static occonfig_code fail_seed(occ_write *write)
{
    const occonfig_cause *first = cause_at(write, 0);
    const occ_place place = {write->seed->file, first->line, first->column,
                             *first->field ? first->field : NULL};

    for (size_t i = 1; i < cause_count(write) && i < MAX_CAUSES; i++)
        occ_buffer_printf(&write->graft.text, "\n%s: %s", cause_at(write, i)->field,
                          cause_at(write, i)->message);
    return occ_fail_at(write->error, OCCONFIG_EINVALID, &place, "%s (%s \"%s\" is invalid)%s",
                       first->message, write->shelf->kind, write->name ? write->name : "",
                       occ_graft_text(&write->graft)->string);
}

occonfig_code occ_write_check_causes(occ_write *write)
{
    size_t count = cause_count(write);

    if (!count)
        return OCCONFIG_OK;
    if (write->seed)
        return fail_seed(write);
    for (size_t i = 0; i < count && i < MAX_CAUSES; i++)
        occ_buffer_printf(&write->graft.text, "%s%s: %s", i ? ", " : "", cause_at(write, i)->field,
                          message_of(&write->graft, cause_at(write, i)));

    const char *all = occ_graft_text(&write->graft)->string;
    return occ_write_refuse(write, 422, "Invalid", "%s is invalid: %s%s%s",
                            qualified(write, write->shelf->kind), count > 1 ? "[" : "", all,
                            count > 1 ? "]" : "");
}
