#include "codec/json.h"
#include "core/number.h"
#include "core/scan.h"
#include "core/text.h"

/* Writes the character at `at`, which is not plain, and returns its length. Control characters of
 * the C1 range are escaped too, so that output is safe on a terminal. */
static size_t write_special(occ_buffer *out, const char *at, const char *end)
{
    static const char letter[128] = {
        ['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    uint32_t character;
    size_t size = occ_utf8_decode(&character, at, (size_t)(end - at));

    if (character < sizeof letter && letter[character])
        occ_buffer_add(out, (char[]){'\\', letter[character]}, 2);
    else if (occ_is_control(character))
        occ_buffer_printf(out, "\\u%04x", character);
    else
        occ_buffer_add(out, at, size);
    return size ? size : 1;
}

static void write_any_string(occ_buffer *out, const occonfig_value *string)
{
    occ_buffer_putc(out, '"');
    for (const char *at = string->string, *end = at + string->len; at < end;) {
        const char *stop = occ_skip_plain(at, end);
        occ_buffer_add(out, at, (size_t)(stop - at));
        at = stop < end ? stop + write_special(out, stop, end) : end;
    }
    occ_buffer_putc(out, '"');
}

static inline void write_string(occ_buffer *out, const occonfig_value *string)
{
    size_t len = string->len;

    if (!string->flag) {
        write_any_string(out, string);
    } else if (occ_buffer_reserve(out, len + 2)) {
        char *at = out->data + out->len;
        out->len += len + 2;
        at[0] = at[len + 1] = '"';
        memcpy(at + 1, string->string, len);
    }
}

/* A `level` of COMPACT stays so at any depth; others count the levels of indentation. */
enum {
    COMPACT = -1,
};

static inline void break_line(occ_buffer *out, int level)
{
    if (level != COMPACT && occ_buffer_reserve(out, 1 + 4 * (size_t)level)) {
        out->data[out->len] = '\n';
        memset(out->data + out->len + 1, ' ', 4 * (size_t)level);
        out->len += 1 + 4 * (size_t)level;
    }
}

static void write_value(occ_buffer *out, const occonfig_value *value, int level);

static void write_container(occ_buffer *out, const occonfig_value *container, int level)
{
    bool is_map = container->type == OCCONFIG_TYPE_MAP;
    int inner = level == COMPACT ? COMPACT : level + 1;

    occ_buffer_putc(out, is_map ? '{' : '[');
    for (size_t i = 0; i < container->len; i++) {
        if (i)
            occ_buffer_putc(out, ',');
        break_line(out, inner);
        if (is_map) {
            write_string(out, &container->members[i].key);
            occ_buffer_putc(out, ':');
            if (level != COMPACT)
                occ_buffer_putc(out, ' ');
        }
        write_value(out, is_map ? &container->members[i].value : &container->items[i], inner);
    }
    if (container->len)
        break_line(out, level);
    occ_buffer_putc(out, is_map ? '}' : ']');
}

static void write_value(occ_buffer *out, const occonfig_value *value, int level)
{
    char number[OCC_NUMBER_SIZE];

    switch (value->type) {
    case OCCONFIG_TYPE_STRING:
        write_string(out, value);
        break;
    case OCCONFIG_TYPE_LIST:
    case OCCONFIG_TYPE_MAP:
        write_container(out, value, level);
        break;
    case OCCONFIG_TYPE_INT:
        occ_buffer_add(out, number, occ_format_int(number, value->integer));
        break;
    case OCCONFIG_TYPE_FLOAT:
        occ_buffer_add(out, number, occ_format_float(number, value->real));
        break;
    case OCCONFIG_TYPE_BOOL:
        occ_buffer_puts(out, value->boolean ? "true" : "false");
        break;
    default:
        occ_buffer_puts(out, "null");
    }
}

void occ_json_write(occ_buffer *out, const occonfig_value *value, bool indented)
{
    write_value(out, value, indented ? 0 : COMPACT);
    if (indented)
        occ_buffer_putc(out, '\n');
}
