/* JSON's strings, numbers and words, and the faults of its reader. */
#include "base/number.h"
#include "base/text.h"
#include "codec/json_reader.h"

const char *occ_json_fail(occ_json_reader *reader, const char *at, occonfig_code code,
                          const char *fault)
{
    reader->code = code;
    reader->fault = at == reader->end && code == OCCONFIG_ESYNTAX ? "the JSON is cut short" : fault;
    reader->fault_at = at;
    return NULL;
}

const char *occ_json_fail_syntax(occ_json_reader *reader, const char *at, const char *fault)
{
    if (occ_json_is_comment(at, reader->end))
        fault = "JSON has no comments; remove this one";
    return occ_json_fail(reader, at, OCCONFIG_ESYNTAX, fault);
}

/* The UTF-16 unit of a \uXXXX at `at`, or -1. */
static int32_t unicode_escape_at(const occ_json_reader *reader, const char *at)
{
    int32_t unit = 0;

    if (reader->end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    for (int i = 2; i < 6; i++) {
        int digit = occ_hex_value(at[i]);
        if (digit < 0)
            return -1;
        unit = unit << 4 | digit;
    }
    return unit;
}

static const char *read_escape(occ_json_reader *reader, const char *at)
{
    static const char meaning[128] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                      ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    unsigned char letter = at + 1 < reader->end ? (unsigned char)at[1] : 0;

    if (letter < sizeof meaning && meaning[letter]) {
        occ_buffer_putc(&reader->unescaped, meaning[letter]);
        return at + 2;
    }

    int32_t unit = unicode_escape_at(reader, at);
    if (unit < 0)
        return occ_json_fail_syntax(reader, at,
                                    "unknown escape in a string; write a backslash as \\\\");
    at += 6;

    uint32_t character = (uint32_t)unit;
    if (occ_is_surrogate(character)) {
        character = occ_join_surrogates(character, (uint32_t)unicode_escape_at(reader, at));
        at += character ? 6 : 0;
        character = character ? character : OCC_REPLACEMENT_CHARACTER; /* as Go does */
    }
    char bytes[4];
    occ_buffer_add(&reader->unescaped, bytes, occ_utf8_encode(bytes, character));
    return at;
}

static const char *read_non_ascii(occ_json_reader *reader, const char *at)
{
    uint32_t character;

    if (at == reader->end || (unsigned char)*at < ' ')
        return occ_json_fail_syntax(reader, at,
                                    "a string has a raw line break or control character in it");
    size_t size = occ_utf8_decode(&character, at, (size_t)(reader->end - at));
    if (!size)
        return occ_json_fail_syntax(reader, at, OCC_NOT_UTF8);
    occ_buffer_add(&reader->unescaped, at, size);
    reader->line_start += size - 1;
    reader->stretch_end = at;
    return at + size;
}

static const char *keep_string(occonfig_value *node, occ_json_reader *reader, const char *next,
                               const char *text, size_t len)
{
    if (len > OCC_MAX_LEN)
        return occ_json_fail(reader, next, OCCONFIG_ELIMIT, OCC_TOO_LONG);
    node->len = len;
    node->string = occ_strndup(reader->arena, text, len);
    return node->string ? next : occ_json_fail(reader, next, OCCONFIG_ENOMEM, NULL);
}

const char *occ_json_read_string(occonfig_value *node, occ_json_reader *reader, const char *at)
{
    occ_buffer *text = &reader->unescaped;
    const char *stop = occ_marks_next(&reader->marks, ++at);

    node->type = OCCONFIG_TYPE_STRING;
    if (occ_json_next_is(reader, stop, '"')) {
        node->flag = true;
        return keep_string(node, reader, stop + 1, at, (size_t)(stop - at));
    }
    for (text->len = 0;; stop = occ_marks_next(&reader->marks, at)) {
        occ_buffer_add(text, at, (size_t)(stop - at));
        if (occ_json_next_is(reader, stop, '"'))
            break;
        at = occ_json_next_is(reader, stop, '\\') ? read_escape(reader, stop)
                                                  : read_non_ascii(reader, stop);
        if (!at)
            return NULL;
    }
    if (text->failed)
        return occ_json_fail(reader, stop, OCCONFIG_ENOMEM, NULL);
    return keep_string(node, reader, stop + 1, text->data, text->len);
}

/* Skips digits, of which there must be one. */
static const char *skip_digits(occ_json_reader *reader, const char *at)
{
    if (at == reader->end || !occ_is_digit(*at))
        return occ_json_fail_syntax(reader, at, "expected a digit");
    while (at < reader->end && occ_is_digit(*at))
        at++;
    return at;
}

static const char *read_number(occonfig_value *node, occ_json_reader *reader, const char *start)
{
    const char *digits = start + (*start == '-'), *at = skip_digits(reader, digits);

    if (at && *digits == '0' && at > digits + 1)
        return occ_json_fail_syntax(reader, digits, "a number starts with a needless 0");
    if (at && occ_json_next_is(reader, at, '.'))
        at = skip_digits(reader, at + 1);
    if (at && (occ_json_next_is(reader, at, 'e') || occ_json_next_is(reader, at, 'E')))
        at = skip_digits(reader, at + 1 +
                                     (occ_json_next_is(reader, at + 1, '+') ||
                                      occ_json_next_is(reader, at + 1, '-')));
    if (!at)
        return NULL;

    node->type = OCCONFIG_TYPE_INT;
    if (!occ_parse_int(&node->integer, start, (size_t)(at - start))) {
        node->type = OCCONFIG_TYPE_FLOAT;
        if (!occ_parse_float(&node->real, start, (size_t)(at - start)))
            return occ_json_fail(reader, start, OCCONFIG_ELIMIT,
                                 "size limit: a number overflows a double");
    }
    return at;
}

const char *occ_json_read_scalar(occonfig_value *node, occ_json_reader *reader, const char *at)
{
    size_t left = (size_t)(reader->end - at);

    if (left && (*at == '-' || occ_is_digit(*at)))
        return read_number(node, reader, at);
    node->type = OCCONFIG_TYPE_BOOL;
    if (left >= 5 && memcmp(at, "false", 5) == 0)
        return at + 5;
    if (left >= 4 && memcmp(at, "true", 4) == 0)
        node->boolean = true;
    else if (left >= 4 && memcmp(at, "null", 4) == 0)
        node->type = OCCONFIG_TYPE_NULL;
    else
        return occ_json_fail_syntax(reader, at, "expected a JSON value");
    return at + 4;
}
