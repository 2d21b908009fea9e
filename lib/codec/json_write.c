#include "base/number.h"
#include "base/scan.h"
#include "base/text.h"
#include "codec/json.h"

static inline bool is_container(const occonfig_value *value)
{
    return value->type == OCCONFIG_TYPE_LIST || value->type == OCCONFIG_TYPE_MAP;
}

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

static void write_string(occ_buffer *out, const occonfig_value *string)
{
    occ_buffer_putc(out, '"');
    for (const char *at = string->string, *end = at + string->len; at < end;) {
        const char *stop = occ_skip_plain(at, end);
        occ_buffer_add(out, at, (size_t)(stop - at));
        at = stop < end ? stop + write_special(out, stop, end) : end;
    }
    occ_buffer_putc(out, '"');
}

static void write_scalar(occ_buffer *out, const occonfig_value *value)
{
    char number[OCC_NUMBER_SIZE];

    switch (value->type) {
    case OCCONFIG_TYPE_STRING:
        write_string(out, value);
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

/* For most strings, two moves that overlap are quicker than a call to memcpy(). */
static OCC_ALWAYS_INLINE void copy_text(char *to, const char *from, size_t len)
{
    if (len > 32 || len < 4) {
        memcpy(to, from, len);
    } else if (len >= 16) {
        memcpy(to, from, 16);
        memcpy(to + len - 16, from + len - 16, 16);
    } else if (len >= 8) {
        memcpy(to, from, 8);
        memcpy(to + len - 8, from + len - 8, 8);
    } else {
        memcpy(to, from, 4);
        memcpy(to + len - 4, from + len - 4, 4);
    }
}

static void write_compact(occ_buffer *out, const occonfig_value *container);

/* Each value brings the punctuation that follows it, so a plain string takes one check for room. */
static OCC_ALWAYS_INLINE void write_followed(occ_buffer *out, const occonfig_value *value,
                                             char next)
{
    size_t len = value->len;

    if (value->type == OCCONFIG_TYPE_STRING && value->flag && occ_buffer_reserve(out, len + 3)) {
        char *at = out->data + out->len;
        out->len += len + 3;
        copy_text(at + 1, value->string, len);
        at[0] = at[len + 1] = '"';
        at[len + 2] = next;
        return;
    }
    (is_container(value) ? write_compact : write_scalar)(out, value);
    occ_buffer_putc(out, next);
}

static void write_compact(occ_buffer *out, const occonfig_value *container)
{
    bool is_map = container->type == OCCONFIG_TYPE_MAP;
    size_t len = container->len;

    occ_buffer_putc(out, is_map ? '{' : '[');
    for (size_t i = 0; is_map && i < len; i++) {
        write_followed(out, &container->members[i].key, ':');
        write_followed(out, &container->members[i].value, i + 1 < len ? ',' : '}');
    }
    for (size_t i = 0; !is_map && i < len; i++)
        write_followed(out, &container->items[i], i + 1 < len ? ',' : ']');
    if (!len)
        occ_buffer_putc(out, is_map ? '}' : ']');
}

static void break_line(occ_buffer *out, size_t level)
{
    occ_buffer_putc(out, '\n');
    if (occ_buffer_reserve(out, 4 * level)) {
        memset(out->data + out->len, ' ', 4 * level);
        out->len += 4 * level;
    }
}

static void write_indented(occ_buffer *out, const occonfig_value *value, size_t level)
{
    bool is_map = value->type == OCCONFIG_TYPE_MAP;

    if (!is_container(value)) {
        write_scalar(out, value);
        return;
    }
    occ_buffer_putc(out, is_map ? '{' : '[');
    for (size_t i = 0; i < value->len && !out->failed; i++) {
        if (i)
            occ_buffer_putc(out, ',');
        break_line(out, level + 1);
        if (is_map) {
            write_string(out, &value->members[i].key);
            occ_buffer_puts(out, ": ");
        }
        write_indented(out, is_map ? &value->members[i].value : &value->items[i], level + 1);
    }
    if (value->len)
        break_line(out, level);
    occ_buffer_putc(out, is_map ? '}' : ']');
}

void occ_json_write(occ_buffer *out, const occonfig_value *value, bool indented)
{
    if (indented) {
        write_indented(out, value, 0);
        occ_buffer_putc(out, '\n');
    } else {
        (is_container(value) ? write_compact : write_scalar)(out, value);
    }
}
