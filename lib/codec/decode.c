/* From the bytes that people save to a tree: the encoding first, then JSON or YAML. */
#include <errno.h>
#include <iconv.h>

#include "base/text.h"
#include "codec/json.h"
#include "codec/yaml_codec.h"

/* A build can leave all YAML to libyaml, to show that the two readers agree. */
#ifndef OCC_FAST_YAML
#define OCC_FAST_YAML true
#endif

typedef struct input {
    const char *text, *file;
    size_t len;
    occ_buffer owned; /* the text, once it has had to be rewritten */
    occ_buffer *quirks;
} input;

static bool has_prefix(const input *in, const char *prefix, size_t len)
{
    return in->len >= len && memcmp(in->text, prefix, len) == 0;
}

static occonfig_code refuse(const input *in, const char *fault, occonfig_error **error)
{
    occ_place start = {in->file, 1, 1};
    return occ_fail_at(error, OCCONFIG_ESYNTAX, &start, "%s", fault);
}

static occonfig_code replace_text(input *in, occ_buffer rewritten, occonfig_error **error)
{
    occ_buffer_free(&in->owned);
    in->owned = rewritten;
    in->text = occ_buffer_text(&in->owned);
    in->len = in->owned.len;
    return in->owned.failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

static occ_place place_after(const char *file, const char *text, size_t len)
{
    occ_place place = {file, 1};
    const char *line = text;

    for (const char *next; (next = memchr(line, '\n', len - (size_t)(line - text)));
         line = next + 1)
        place.line++;
    place.column = occ_utf8_count(line, len - (size_t)(line - text)) + 1;
    return place;
}

static occonfig_code convert_utf16(input *in, occonfig_error **error)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return errno == ENOMEM
                   ? occ_fail_nomem(error)
                   : occ_fail_errno(error, in->file, "cannot convert from UTF-16", errno);

    size_t unread = in->len, room = in->len / 2 * 3;
    occ_buffer out = {0};
    if (occ_buffer_reserve(&out, room)) {
        char *from = (char *)in->text, *to = out.data;
        iconv(converter, &from, &unread, &to, &room);
        out.len = (size_t)(to - out.data);
    }
    iconv_close(converter);
    OCC_TRY(replace_text(in, out, error));
    if (!unread)
        return OCCONFIG_OK;
    occ_place place = place_after(in->file, in->text, in->len);
    return occ_fail_at(error, OCCONFIG_ESYNTAX, &place,
                       "the text is not valid UTF-16; save it as UTF-8");
}

/* Files that were joined have a mark at the start of each part, where it would become part of a
 * key. */
static occonfig_code drop_inner_marks(input *in, occonfig_error **error)
{
    const char *at = in->text, *end = at + in->len, *mark;
    occ_buffer out = {0};

    if (!memchr(at, OCC_BYTE_ORDER_MARK[0], in->len))
        return OCCONFIG_OK;
    for (; (mark = memmem(at, (size_t)(end - at), "\n" OCC_BYTE_ORDER_MARK, 4)); at = mark + 4)
        occ_buffer_add(&out, at, (size_t)(mark + 1 - at));
    if (at == in->text)
        return OCCONFIG_OK;
    occ_buffer_add(&out, at, (size_t)(end - at));
    return replace_text(in, out, error);
}

/* kubectl does, so a file that ends inside a block gives it a final line break. */
static occonfig_code end_last_line(input *in, occonfig_error **error)
{
    occ_buffer out = {0};

    if (in->len && in->text[in->len - 1] == '\n')
        return OCCONFIG_OK;
    occ_buffer_reserve(&out, in->len + 1);
    occ_buffer_add(&out, in->text, in->len);
    occ_buffer_putc(&out, '\n');
    return replace_text(in, out, error);
}

static occonfig_code make_utf8(input *in, occonfig_error **error)
{
    if (has_prefix(in, "\xFF\xFE", 2) || has_prefix(in, "\xFE\xFF", 2))
        OCC_TRY(convert_utf16(in, error));
    if (has_prefix(in, OCC_BYTE_ORDER_MARK, 3)) {
        in->text += 3;
        in->len -= 3;
    }
    if (has_prefix(in, "\x1F\x8B", 2) || has_prefix(in, "PK\x03\x04", 4))
        return refuse(in, "the file is compressed; unpack it first", error);
    if (in->len >= 2 && (!in->text[0] || !in->text[1]))
        return refuse(in, "the file is binary, or UTF-16 with no byte order mark; save it as UTF-8",
                      error);
    return OCCONFIG_OK;
}

static bool looks_like_json(const input *in)
{
    const char *at = in->text, *end = at + in->len;
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    return at < end && (*at == '{' || *at == '[') &&
           !(end - at > 1 && at[0] == '{' && at[1] == '{');
}

static occonfig_code read_yaml(const occonfig_value **documents, occ_arena *arena, input *in,
                               occonfig_error **error)
{
    OCC_TRY(drop_inner_marks(in, error));
    size_t given_len = in->len;
    OCC_TRY(end_last_line(in, error));

    occonfig_code code = OCC_FAST_YAML ? occ_yaml_read_block(documents, arena, in->text, in->len)
                                       : OCCONFIG_EUNSUPPORTED;
    if (code == OCCONFIG_EUNSUPPORTED && given_len < in->len)
        code = occ_yaml_read(documents, in->quirks, arena, in->text, in->len, NULL, NULL);
    if (code == OCCONFIG_OK || code == OCCONFIG_ENOMEM)
        return code == OCCONFIG_OK ? code : occ_fail_nomem(error);
    /* An error must not point past the text as it was given. */
    return occ_yaml_read(documents, in->quirks, arena, in->text, given_len, in->file, error);
}

/* Text that is not JSON may be YAML in flow style. If it is neither, the JSON reader's complaint
 * stands unless the YAML reader got past that line. YAML would make a key or a value of a comment
 * in JSON, so there it is not asked. */
static occonfig_code read_json_or_yaml(const occonfig_value **documents, occ_arena *arena,
                                       input *in, occonfig_error **error)
{
    occonfig_error *as_json = NULL, *as_yaml = NULL;
    const char *stop;
    occonfig_code code =
        occ_json_read_stream(documents, &stop, arena, in->text, in->len, in->file, &as_json);

    if (code == OCCONFIG_ESYNTAX && !occ_json_is_comment(stop, in->text + in->len))
        code = read_yaml(documents, arena, in, &as_yaml);
    if (occonfig_error_code(as_json) == OCCONFIG_ENOMEM ||
        occonfig_error_code(as_yaml) == OCCONFIG_ENOMEM) {
        code = occ_fail_nomem(error);
    } else if (code != OCCONFIG_OK) {
        bool got_further =
            code != OCCONFIG_ESYNTAX || occonfig_error_line(as_yaml) > occonfig_error_line(as_json);
        occ_error_copy(error, as_yaml && got_further ? as_yaml : as_json);
    }
    occonfig_error_free(as_json);
    occonfig_error_free(as_yaml);
    return code;
}

occonfig_code occ_decode_with_quirks(const occonfig_value **documents, occ_buffer *quirks,
                                     occ_arena *arena, const char *text, size_t len,
                                     const char *file, occonfig_error **error)
{
    input in = {.text = len ? text : "", .len = len, .file = file, .quirks = quirks};
    occonfig_code code = make_utf8(&in, error);

    *documents = NULL;
    if (code == OCCONFIG_OK)
        code = (looks_like_json(&in) ? read_json_or_yaml : read_yaml)(documents, arena, &in, error);
    occ_buffer_free(&in.owned);
    return code;
}

occonfig_code occ_decode(const occonfig_value **documents, occ_arena *arena, const char *text,
                         size_t len, const char *file, occonfig_error **error)
{
    return occ_decode_with_quirks(documents, NULL, arena, text, len, file, error);
}
