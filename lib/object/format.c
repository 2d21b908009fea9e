/* Each conversion is replaced by a mark, the text is parsed, and the tree is copied with the
 * arguments in place of the marks. So the parser never sees an argument. */
#include <occonfig/format.h>

#include <math.h>
#include <sys/types.h>

#include <occonfig/parse.h>

#include "base/text.h"
#include "codec/codec.h"
#include "object/object.h"

/* A mark is one character of the last plane, which is for private use: this plus its number. */
enum {
    FIRST_MARK = 0x100000,
    MAX_MARKS = 0xFFFD,
};

typedef struct argument {
    occonfig_value value; /* a string is borrowed, and not yet known to be UTF-8 */
    const occonfig_value *tree;
    bool is_quoted;
} argument;

typedef struct filling {
    occ_buffer text;      /* the format, with marks */
    occ_buffer arguments; /* of argument */
    const char *fault;    /* the first */
} filling;

static void fail(filling *job, const char *fault)
{
    if (!job->fault)
        job->fault = fault;
}

/* Reading the arguments */

static bool skip(const char **format, const char *conversion)
{
    bool found = occ_starts_with(*format, conversion);

    *format += found ? strlen(conversion) : 0;
    return found;
}

static occonfig_value string_of(filling *job, const char *text, int most)
{
    size_t len = !text ? 0 : most < 0 ? strlen(text) : strnlen(text, (size_t)most);

    if (len > OCC_MAX_LEN)
        fail(job, "an argument is too long");
    if (!text || len > OCC_MAX_LEN)
        return (occonfig_value){.type = OCCONFIG_TYPE_NULL};
    return (occonfig_value){.type = OCCONFIG_TYPE_STRING, .string = text, .len = (uint32_t)len};
}

/* NOLINTBEGIN(bugprone-branch-clone): the types differ, if not on every machine */
static bool read_integer(int64_t *value, filling *job, const char **format, va_list *list)
{
    unsigned long long natural;

    if (skip(format, "d") || skip(format, "i"))
        return *value = va_arg(*list, int), true;
    if (skip(format, "ld") || skip(format, "li"))
        return *value = va_arg(*list, long), true;
    if (skip(format, "lld") || skip(format, "lli"))
        return *value = va_arg(*list, long long), true;
    if (skip(format, "zd") || skip(format, "zi"))
        return *value = va_arg(*list, ssize_t), true;

    if (skip(format, "u"))
        natural = va_arg(*list, unsigned);
    else if (skip(format, "lu"))
        natural = va_arg(*list, unsigned long);
    else if (skip(format, "llu"))
        natural = va_arg(*list, unsigned long long);
    else if (skip(format, "zu"))
        natural = va_arg(*list, size_t);
    else
        return false;
    if (natural > INT64_MAX)
        fail(job, "an integer has more than 63 bits");
    *value = (int64_t)natural;
    return true;
}
/* NOLINTEND(bugprone-branch-clone) */

static argument read_argument(filling *job, const char **format, va_list *list)
{
    argument made = {.value.type = OCCONFIG_TYPE_NULL};

    if (skip(format, "s")) {
        made.value = string_of(job, va_arg(*list, const char *), -1);
    } else if (skip(format, ".*s")) {
        int most = va_arg(*list, int);
        made.value = string_of(job, va_arg(*list, const char *), most);
    } else if (skip(format, "hhu")) {
        made.value = (occonfig_value){.type = OCCONFIG_TYPE_BOOL, .boolean = va_arg(*list, int)};
    } else if (skip(format, "g")) {
        made.value = (occonfig_value){.type = OCCONFIG_TYPE_FLOAT, .real = va_arg(*list, double)};
        if (!isfinite(made.value.real))
            fail(job, "a number is not finite");
    } else if (skip(format, "p")) {
        made.tree = va_arg(*list, const void *);
    } else if (read_integer(&made.value.integer, job, format, list)) {
        made.value.type = OCCONFIG_TYPE_INT;
    } else {
        fail(job, "the conversions are %s, %.*s, %d, %i, %u, %g, %hhu and %p, with no flags");
    }
    return made;
}

static void mark_conversions(filling *job, const char *format, va_list *list)
{
    for (const char *at = format; *at && !job->fault;) {
        size_t count = job->arguments.len / sizeof(argument);
        int before = at == format ? 0 : (unsigned char)at[-1];
        char mark[4];

        if (*at != '%' || at[1] == '%') {
            occ_buffer_putc(&job->text, *at);
            at += *at == '%' ? 2 : 1;
            continue;
        }
        at++;
        argument made = read_argument(job, &at, list);
        made.is_quoted = (before == '"' || before == '\'') && *at == before;
        occ_buffer_add(&job->arguments, &made, sizeof made);
        occ_buffer_add(&job->text, mark, occ_utf8_encode(mark, FIRST_MARK + (uint32_t)count));
        if (count == MAX_MARKS)
            fail(job, "the format has too many conversions");
    }
}

/* Putting them in */

/* The argument whose mark starts the text, or NULL. `*size` is that of the first character. */
static const argument *argument_at(size_t *size, const filling *job, const char *text, size_t len)
{
    uint32_t character;

    *size = occ_utf8_decode(&character, text, len);
    if (character < FIRST_MARK || character - FIRST_MARK >= job->arguments.len / sizeof(argument))
        return NULL;
    return (const argument *)(const void *)job->arguments.data + (character - FIRST_MARK);
}

static void add_as_text(occ_buffer *out, filling *job, const argument *given)
{
    if (given->value.type == OCCONFIG_TYPE_NULL)
        fail(job, "NULL and %p can only be a whole value, with no quotes");
    else if (given->value.type == OCCONFIG_TYPE_STRING)
        occ_buffer_add(out, given->value.string, given->value.len);
    else
        occ_encode(out, &given->value, OCCONFIG_FORMAT_JSON);
}

static void put_text(occ_builder *builder, filling *job, const occonfig_value *string)
{
    occ_buffer out = {0};

    for (size_t i = 0, size; i < string->len; i += size) {
        const argument *given = argument_at(&size, job, string->string + i, string->len - i);
        if (given)
            add_as_text(&out, job, given);
        else
            occ_buffer_add(&out, string->string + i, size);
    }
    const char *text = occ_buffer_text(&out);
    if (out.failed && builder->code == OCCONFIG_OK)
        builder->code = OCCONFIG_ENOMEM;
    occ_put_bytes(builder, NULL, text, out.len);
    occ_buffer_free(&out);
}

static void put_string(occ_builder *builder, filling *job, const occonfig_value *string)
{
    size_t size = 0;
    const argument *given =
        string->len ? argument_at(&size, job, string->string, string->len) : NULL;

    if (!given || size != string->len || given->is_quoted ||
        given->value.type == OCCONFIG_TYPE_STRING)
        put_text(builder, job, string);
    else
        occ_put_value(builder, NULL, given->tree ? given->tree : &given->value);
}

static void put_filled(occ_builder *builder, filling *job, const occonfig_value *value)
{
    if (value->type == OCCONFIG_TYPE_STRING) {
        put_string(builder, job, value);
    } else if (value->type == OCCONFIG_TYPE_LIST) {
        occ_open_list(builder, NULL);
        OCC_EACH_ITEM (item, value)
            put_filled(builder, job, item);
        occ_close(builder);
    } else if (value->type == OCCONFIG_TYPE_MAP) {
        occ_open_map(builder, NULL);
        OCC_EACH_MEMBER (member, value) {
            put_text(builder, job, &member->key);
            put_filled(builder, job, &member->value);
        }
        occ_close(builder);
    } else {
        occ_put_value(builder, NULL, value);
    }
}

static occonfig_code fill(const occonfig_object **object, filling *job, occonfig_error **error)
{
    occonfig_parse_options options = {.size = sizeof options, .file = "format"};
    const char *text = occ_buffer_text(&job->text);
    const occonfig_object *marked;
    occ_draft draft;

    if (job->text.failed || job->arguments.failed)
        return occ_fail_nomem(error);
    OCC_TRY(occonfig_parse(&marked, text, job->text.len, &options, error));
    put_filled(occ_draft_begin(&draft), job, marked->root);
    occonfig_object_unref(marked);
    if (!job->fault)
        return occ_draft_finish(object, &draft, error);
    occ_draft_discard(&draft);
    return OCCONFIG_OK;
}

occonfig_code occonfig_object_format(const occonfig_object **object, occonfig_error **error,
                                     const char *format, ...)
{
    filling job = {0};
    va_list list;

    OCC_RESULT(object, error);
    OCC_REQUIRE(format, error);
    if (strchr(format, '\xF4'))
        fail(&job, "the format has a character from U+100000 on: pass it as an argument");
    va_start(list, format);
    mark_conversions(&job, format, &list);
    va_end(list);

    occonfig_code code = job.fault ? OCCONFIG_OK : fill(object, &job, error);
    occ_buffer_free(&job.text);
    occ_buffer_free(&job.arguments);
    return job.fault ? occ_fail(error, OCCONFIG_EARGUMENT, "%s", job.fault) : code;
}
