/* A tree to libyaml's events, in the block style that kubectl prints. Each function is false if
 * memory ran out. */
#include <yaml.h>

#include "base/number.h"
#include "base/scan.h"
#include "base/text.h"
#include "codec/yaml_codec.h"

static bool emit_scalar(yaml_emitter_t *emitter, const char *text, size_t len,
                        yaml_scalar_style_t style)
{
    yaml_event_t event;
    return yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)text, (int)len, true,
                                        true, style) &&
           yaml_emitter_emit(emitter, &event);
}

/* The first character that only an escape makes safe, or `end`: YAML 1.1 and 1.2 differ on what
 * is a line break, and a terminal obeys marks of direction. */
static const char *find_unsafe(const char *at, const char *end, uint32_t *character)
{
    for (size_t size; (at = occ_skip_plain(at, end)) < end; at += size) {
        size = occ_utf8_decode(character, at, (size_t)(end - at));
        if (*character > 0x7F && occ_is_control(*character))
            break;
    }
    return at;
}

/* libyaml cannot be told which characters to escape. These are all in double quotes by now. */
static int append(void *out, unsigned char *bytes, size_t len)
{
    const char *at = (const char *)bytes, *end = at + len, *unsafe;

    for (uint32_t character = 0; (unsafe = find_unsafe(at, end, &character)) < end;) {
        occ_buffer_add(out, at, (size_t)(unsafe - at));
        occ_buffer_printf(out, "\\u%04X", character);
        at = unsafe + occ_utf8_decode(&character, unsafe, (size_t)(end - unsafe));
    }
    occ_buffer_add(out, at, (size_t)(end - at));
    return !((occ_buffer *)out)->failed;
}

/* A wish: libyaml falls back on quotes where the syntax needs them. */
static yaml_scalar_style_t style_for(const occonfig_value *string)
{
    const char *text = string->string, *end = text + string->len;

    if (occ_yaml_needs_quotes(text, string->len) ||
        (!string->flag && find_unsafe(text, end, &(uint32_t){0}) < end))
        return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    if (string->flag || !memchr(text, '\n', string->len))
        return YAML_PLAIN_SCALAR_STYLE;
    /* A block that keeps trailing blank lines would need an end-of-document mark after it. */
    bool ends_blank =
        text[string->len - 1] == '\n' && (string->len == 1 || text[string->len - 2] == '\n');
    return ends_blank ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_LITERAL_SCALAR_STYLE;
}

/* YAML 1.1 wants a point in a float: "1e+21" is a string to PyYAML. */
static void format_float(char text[OCC_NUMBER_SIZE], double real)
{
    occ_format_float(text, real);
    char *exponent = strchr(text, 'e');

    if (!exponent || strchr(text, '.'))
        return;
    memmove(exponent + 2, exponent, strlen(exponent) + 1);
    exponent[0] = '.';
    exponent[1] = '0';
}

static bool emit_value(yaml_emitter_t *emitter, const occonfig_value *value);

static bool emit_list(yaml_emitter_t *emitter, const occonfig_value *list)
{
    yaml_event_t event;

    if (!yaml_sequence_start_event_initialize(&event, NULL, NULL, true,
                                              YAML_BLOCK_SEQUENCE_STYLE) ||
        !yaml_emitter_emit(emitter, &event))
        return false;
    OCC_EACH_ITEM (item, list) {
        if (!emit_value(emitter, item))
            return false;
    }
    return yaml_sequence_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
}

static bool emit_map(yaml_emitter_t *emitter, const occonfig_value *map)
{
    yaml_event_t event;

    if (!yaml_mapping_start_event_initialize(&event, NULL, NULL, true, YAML_BLOCK_MAPPING_STYLE) ||
        !yaml_emitter_emit(emitter, &event))
        return false;
    OCC_EACH_MEMBER (member, map) {
        if (!emit_value(emitter, &member->key) || !emit_value(emitter, &member->value))
            return false;
    }
    return yaml_mapping_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
}

static bool emit_value(yaml_emitter_t *emitter, const occonfig_value *value)
{
    char number[OCC_NUMBER_SIZE];
    const char *word = number;

    switch (value->type) {
    case OCCONFIG_TYPE_STRING:
        return emit_scalar(emitter, value->string, value->len, style_for(value));
    case OCCONFIG_TYPE_LIST:
        return emit_list(emitter, value);
    case OCCONFIG_TYPE_MAP:
        return emit_map(emitter, value);
    case OCCONFIG_TYPE_INT:
        occ_format_int(number, value->integer);
        break;
    case OCCONFIG_TYPE_FLOAT:
        format_float(number, value->real);
        break;
    case OCCONFIG_TYPE_BOOL:
        word = value->boolean ? "true" : "false";
        break;
    default:
        word = "null";
    }
    return emit_scalar(emitter, word, strlen(word), YAML_PLAIN_SCALAR_STYLE);
}

/* A document that is one unquoted string would be refused as prose. */
static bool emit_root(yaml_emitter_t *emitter, const occonfig_value *root)
{
    if (root->type == OCCONFIG_TYPE_STRING)
        return emit_scalar(emitter, root->string, root->len, YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    return emit_value(emitter, root);
}

static bool emit_document(yaml_emitter_t *emitter, const occonfig_value *root)
{
    yaml_event_t event;

    return yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
           yaml_emitter_emit(emitter, &event) &&
           yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true) &&
           yaml_emitter_emit(emitter, &event) && emit_root(emitter, root) &&
           yaml_document_end_event_initialize(&event, true) && yaml_emitter_emit(emitter, &event) &&
           yaml_emitter_flush(emitter);
}

void occ_yaml_write(occ_buffer *out, const occonfig_value *value)
{
    yaml_emitter_t emitter;

    if (!yaml_emitter_initialize(&emitter)) {
        out->failed = true;
        return;
    }
    yaml_emitter_set_output(&emitter, append, out);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);
    if (!emit_document(&emitter, value))
        out->failed = true;
    yaml_emitter_delete(&emitter);
}
