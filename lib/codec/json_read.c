/* Strict JSON in one pass. Finished values wait on one stack until their container closes and
 * takes them into the arena in a single copy.
 *
 * Each read_ function takes the first byte of its token and returns the byte after it, or NULL
 * with the fault recorded.
 */
#include "base/number.h"
#include "base/text.h"
#include "codec/json.h"
#include "codec/json_marks.h"

typedef struct json_reader {
    const char *end;
    const char *line_start; /* moved forward past extra UTF-8 bytes: columns count characters */
    size_t line;
    occ_marks marks;
    occ_arena *arena;
    occ_buffer stack;
    occ_buffer unescaped;
    occonfig_code code;
    const char *fault, *fault_at;
} json_reader;

static const char *fail(json_reader *reader, const char *at, occonfig_code code, const char *fault)
{
    reader->code = code;
    reader->fault = at == reader->end && code == OCCONFIG_ESYNTAX ? "the JSON is cut short" : fault;
    reader->fault_at = at;
    return NULL;
}

static const char *fail_syntax(json_reader *reader, const char *at, const char *fault)
{
    if (occ_json_is_comment(at, reader->end))
        fault = "JSON has no comments; remove this one";
    return fail(reader, at, OCCONFIG_ESYNTAX, fault);
}

static inline size_t column_at(const json_reader *reader, const char *at)
{
    return (size_t)(at - reader->line_start) + 1;
}

static inline bool next_is(const json_reader *reader, const char *at, char byte)
{
    return at < reader->end && *at == byte;
}

static const char *skip_some_space(json_reader *reader, const char *at)
{
    for (; at < reader->end; at++) {
        if (*at == '\n') {
            reader->line++;
            reader->line_start = at + 1;
            /* Indentation is a third of the bytes that kubectl prints. */
            while (reader->end - at > 4 && memcmp(at + 1, "    ", 4) == 0)
                at += 4;
        } else if (*at != ' ' && *at != '\t' && *at != '\r') {
            break;
        }
    }
    return at;
}

static inline const char *skip_space(json_reader *reader, const char *at)
{
    return at != reader->end && *at > ' ' ? at : skip_some_space(reader, at);
}

static OCC_ALWAYS_INLINE const char *push(json_reader *reader, const char *next,
                                          occonfig_value value)
{
    if (!occ_buffer_reserve(&reader->stack, sizeof value))
        return fail(reader, next, OCCONFIG_ENOMEM, NULL);
    *(occonfig_value *)(reader->stack.data + reader->stack.len) = value;
    reader->stack.len += sizeof value;
    return next;
}

/* The UTF-16 unit of a \uXXXX at `at`, or -1. */
static int32_t unicode_escape_at(const json_reader *reader, const char *at)
{
    int32_t unit = 0;

    if (reader->end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    for (int i = 2; i < 6; i++) {
        if (occ_hex_value(at[i]) < 0)
            return -1;
        unit = unit << 4 | occ_hex_value(at[i]);
    }
    return unit;
}

static const char *read_escape(json_reader *reader, const char *at)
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
        return fail_syntax(reader, at, "unknown escape in a string; write a backslash as \\\\");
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

static const char *read_non_ascii(json_reader *reader, const char *at)
{
    uint32_t character;

    if (at == reader->end || (unsigned char)*at < ' ')
        return fail_syntax(reader, at, "a string has a raw line break or control character in it");
    size_t size = occ_utf8_decode(&character, at, (size_t)(reader->end - at));
    if (!size)
        return fail_syntax(reader, at, OCC_NOT_UTF8);
    occ_buffer_add(&reader->unescaped, at, size);
    reader->line_start += size - 1;
    return at + size;
}

static const char *push_string(json_reader *reader, const char *next, const char *text, size_t len,
                               occonfig_value string)
{
    if (len > OCC_MAX_LEN)
        return fail(reader, next, OCCONFIG_ELIMIT, OCC_TOO_LONG);
    string.len = len;
    string.string = occ_strndup(reader->arena, text, len);
    return string.string ? push(reader, next, string) : fail(reader, next, OCCONFIG_ENOMEM, NULL);
}

static const char *read_any_string(json_reader *reader, const char *at, uint32_t position)
{
    occonfig_value string = {.type = OCCONFIG_TYPE_STRING, .position = position};
    occ_buffer *text = &reader->unescaped;
    const char *stop = occ_marks_next(&reader->marks, ++at);

    if (next_is(reader, stop, '"')) {
        string.flag = true;
        return push_string(reader, stop + 1, at, (size_t)(stop - at), string);
    }
    for (text->len = 0;; stop = occ_marks_next(&reader->marks, at)) {
        occ_buffer_add(text, at, (size_t)(stop - at));
        if (next_is(reader, stop, '"'))
            break;
        at = next_is(reader, stop, '\\') ? read_escape(reader, stop) : read_non_ascii(reader, stop);
        if (!at)
            return NULL;
    }
    if (text->failed)
        return fail(reader, stop, OCCONFIG_ENOMEM, NULL);
    return push_string(reader, stop + 1, text->data, text->len, string);
}

/* Most strings are short and plain. Copying a fixed block and keeping what is needed of it saves
 * them a call to memcpy() and a branch on their length. */
static OCC_ALWAYS_INLINE const char *read_string(json_reader *reader, const char *at,
                                                 uint32_t position)
{
    enum {
        BLOCK = 64
    };
    occ_arena *arena = reader->arena;
    const char *text = at + 1, *stop = occ_marks_next(&reader->marks, text);
    size_t len = (size_t)(stop - text);
    char *copy = arena->bottom;

    if (OCC_UNLIKELY(len >= BLOCK || reader->end - text < BLOCK || arena->top - copy < BLOCK ||
                     *stop != '"'))
        return read_any_string(reader, at, position);

    arena->bottom = copy + len + 1;
    OCC_MARK_USED(copy, BLOCK);
    memcpy(copy, text, BLOCK);
    copy[len] = '\0';
    return push(reader, stop + 1,
                (occonfig_value){.string = copy,
                                 .type = OCCONFIG_TYPE_STRING,
                                 .flag = true,
                                 .len = len,
                                 .position = position});
}

/* Skips digits, of which there must be one. */
static const char *skip_digits(json_reader *reader, const char *at)
{
    if (at == reader->end || !occ_is_digit(*at))
        return fail_syntax(reader, at, "expected a digit");
    while (at < reader->end && occ_is_digit(*at))
        at++;
    return at;
}

static const char *read_number(json_reader *reader, const char *start, uint32_t position)
{
    const char *digits = start + (*start == '-'), *at = skip_digits(reader, digits);

    if (at && *digits == '0' && at > digits + 1)
        return fail_syntax(reader, digits, "a number starts with a needless 0");
    if (at && next_is(reader, at, '.'))
        at = skip_digits(reader, at + 1);
    if (at && (next_is(reader, at, 'e') || next_is(reader, at, 'E')))
        at = skip_digits(reader,
                         at + 1 + (next_is(reader, at + 1, '+') || next_is(reader, at + 1, '-')));
    if (!at)
        return NULL;

    occonfig_value number = {.type = OCCONFIG_TYPE_INT, .position = position};
    if (!occ_parse_int(&number.integer, start, (size_t)(at - start))) {
        number.type = OCCONFIG_TYPE_FLOAT;
        if (!occ_parse_float(&number.real, start, (size_t)(at - start)))
            return fail(reader, start, OCCONFIG_ELIMIT, "size limit: a number overflows a double");
    }
    return push(reader, at, number);
}

static const char *read_scalar(json_reader *reader, const char *at, uint32_t position)
{
    occonfig_value word = {.type = OCCONFIG_TYPE_BOOL, .position = position};
    size_t left = (size_t)(reader->end - at);

    if (left && (*at == '-' || occ_is_digit(*at)))
        return read_number(reader, at, position);
    if (left >= 5 && memcmp(at, "false", 5) == 0)
        return push(reader, at + 5, word);
    if (left >= 4 && memcmp(at, "true", 4) == 0)
        word.boolean = true;
    else if (left >= 4 && memcmp(at, "null", 4) == 0)
        word.type = OCCONFIG_TYPE_NULL;
    else
        return fail_syntax(reader, at, "expected a JSON value");
    return push(reader, at + 4, word);
}

/* Replaces the values above `base` on the stack with a container of them. A simple one is made
 * here, where its node never has to leave the registers. */
static OCC_ALWAYS_INLINE const char *push_container(json_reader *reader, const char *next,
                                                    size_t base, occonfig_type type,
                                                    uint32_t position)
{
    size_t count = (reader->stack.len - base) / sizeof(occonfig_value);
    const occonfig_value *first = (const occonfig_value *)(reader->stack.data + base);

    reader->stack.len = base;
    if (OCC_LIKELY(type == OCCONFIG_TYPE_LIST
                       ? count <= OCC_MAX_LEN
                       : occ_map_is_simple((const occ_member *)first, count / 2))) {
        occonfig_value *copy = occ_alloc(reader->arena, count * sizeof *copy);
        if (!copy)
            return fail(reader, next, OCCONFIG_ENOMEM, NULL);
        for (size_t i = 0; i < count; i++)
            copy[i] = first[i];
        return push(reader, next,
                    (occonfig_value){.items = copy,
                                     .type = type,
                                     .len = type == OCCONFIG_TYPE_MAP ? count / 2 : count,
                                     .position = position});
    }

    occonfig_value container = {.type = type, .position = position};
    occonfig_code code = occ_container_make(&container, reader->arena, first, count);
    return code == OCCONFIG_OK ? push(reader, next, container)
                               : fail(reader, next, code, OCC_TOO_LONG);
}

static inline uint32_t position_at(const json_reader *reader, const char *at)
{
    return occ_position(reader->line, column_at(reader, at));
}

static const char *read_map(json_reader *reader, const char *at, unsigned depth);
static const char *read_list(json_reader *reader, const char *at, unsigned depth);

static OCC_ALWAYS_INLINE const char *read_value(json_reader *reader, const char *at, unsigned depth)
{
    if (next_is(reader, at, '"'))
        return read_string(reader, at, position_at(reader, at));
    if (!next_is(reader, at, '{') && !next_is(reader, at, '['))
        return read_scalar(reader, at, position_at(reader, at));
    if (depth == OCC_MAX_DEPTH)
        return fail(reader, at, OCCONFIG_ELIMIT, OCC_TOO_DEEP);
    return *at == '{' ? read_map(reader, at, depth + 1) : read_list(reader, at, depth + 1);
}

static const char *read_map(json_reader *reader, const char *at, unsigned depth)
{
    uint32_t position = position_at(reader, at);
    size_t base = reader->stack.len;

    at = skip_space(reader, at + 1);
    for (bool more = !next_is(reader, at, '}'); more;) {
        if (!next_is(reader, at, '"'))
            return fail_syntax(reader, at, "expected a key in double quotes");
        if (!(at = read_string(reader, at, position_at(reader, at))))
            return NULL;
        if (!next_is(reader, at = skip_space(reader, at), ':'))
            return fail_syntax(reader, at, "expected : after the key");
        if (!(at = read_value(reader, skip_space(reader, at + 1), depth)))
            return NULL;
        if ((more = next_is(reader, at = skip_space(reader, at), ',')))
            at = skip_space(reader, at + 1);
    }
    if (!next_is(reader, at, '}'))
        return fail_syntax(reader, at, "expected , or } after the value");
    return push_container(reader, at + 1, base, OCCONFIG_TYPE_MAP, position);
}

static const char *read_list(json_reader *reader, const char *at, unsigned depth)
{
    uint32_t position = position_at(reader, at);
    size_t base = reader->stack.len;

    at = skip_space(reader, at + 1);
    for (bool more = !next_is(reader, at, ']'); more;) {
        if (!(at = read_value(reader, at, depth)))
            return NULL;
        if ((more = next_is(reader, at = skip_space(reader, at), ',')))
            at = skip_space(reader, at + 1);
    }
    if (!next_is(reader, at, ']'))
        return fail_syntax(reader, at, "expected , or ] after the value");
    return push_container(reader, at + 1, base, OCCONFIG_TYPE_LIST, position);
}

static const char *read_one(json_reader *reader, const char *at)
{
    at = read_value(reader, skip_space(reader, at), 0);
    if (at && (at = skip_space(reader, at)) < reader->end)
        return fail_syntax(reader, at, "more text follows the JSON value");
    return at;
}

static const char *read_stream(json_reader *reader, const char *at)
{
    while ((at = skip_space(reader, at)) < reader->end) {
        bool is_null = *at == 'n';
        if (!(at = read_value(reader, at, 0)))
            return NULL;
        reader->stack.len -= is_null ? sizeof(occonfig_value) : 0;
    }
    return push_container(reader, at, 0, OCCONFIG_TYPE_LIST, 0);
}

/* One chunk for the whole object saves more than calls: malloc() hands several back to the kernel
 * when they are freed, and the next parse faults them in again. Most marks are the quotes of a
 * string, which needs a node, a share of its container's, and a member in the typed view. */
static size_t likely_size(const occ_marks *marks, size_t len)
{
    const size_t fixed = 768; /* the object and its top structs; fitted to Infrastructures */
    size_t growing = len / 4 * 3 + marks->count * 13, most = len / 2 * 5;

    return fixed + (growing < most ? growing : most);
}

static occonfig_code run(const char *read(json_reader *, const char *),
                         const occonfig_value **value, const char **stop, occ_arena *arena,
                         const char *text, size_t len, const char *file, occonfig_error **error)
{
    enum {
        USUAL_STACK = 4000
    };

    text = len ? text : "";
    json_reader reader = {.end = text + len, .line_start = text, .line = 1, .arena = arena};
    reader.code = OCCONFIG_ENOMEM;
    *value = NULL;
    if (occ_marks_make(&reader.marks, text, len) &&
        occ_arena_expect(arena, likely_size(&reader.marks, len)) &&
        occ_buffer_reserve(&reader.stack, USUAL_STACK) && read(&reader, text))
        *value = occ_memdup(arena, reader.stack.data, sizeof **value);
    *stop = reader.fault_at;
    free(reader.marks.bits);
    occ_buffer_free(&reader.stack);
    occ_buffer_free(&reader.unescaped);

    if (*value)
        return OCCONFIG_OK;
    if (reader.code == OCCONFIG_ENOMEM)
        return occ_fail_nomem(error);
    occ_place place = {file, reader.line, column_at(&reader, reader.fault_at)};
    return occ_fail_at(error, reader.code, &place, "%s", reader.fault);
}

occonfig_code occ_json_read(const occonfig_value **value, occ_arena *arena, const char *text,
                            size_t len, const char *file, occonfig_error **error)
{
    return run(read_one, value, &(const char *){NULL}, arena, text, len, file, error);
}

occonfig_code occ_json_read_stream(const occonfig_value **documents, const char **stop,
                                   occ_arena *arena, const char *text, size_t len, const char *file,
                                   occonfig_error **error)
{
    return run(read_stream, documents, stop, arena, text, len, file, error);
}
