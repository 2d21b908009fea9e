/* libyaml's events to a tree. An alias shares its anchor's nodes, so it costs no memory, but it is
 * counted as if expanded because whatever walks the tree pays that price. */
#include <math.h>
#include <yaml.h>

#include "base/number.h"
#include "base/text.h"
#include "codec/yaml_anchors.h"
#include "codec/yaml_codec.h"
#include "codec/yaml_colons.h"
#include "codec/yaml_quirks.h"
#include "formats/base64.h"

typedef struct yaml_reader {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text, *file;
    size_t len;
    occ_arena *arena;
    occ_buffer stack; /* finished values that wait for their container to end */
    occ_anchors anchors;
    occ_extent aliased; /* all that aliases have added */
    occ_quirk_finder quirks;
    size_t documents;
    bool colons_hidden;
    occonfig_error **error;
} yaml_reader;

typedef struct node {
    occonfig_value value;
    occ_extent extent;
} node;

static occonfig_code fail_at(yaml_reader *reader, yaml_mark_t mark, occonfig_code code,
                             const char *fault)
{
    occ_place place = {reader->file, mark.line + 1, mark.column + 1};
    const char *hint =
        code == OCCONFIG_ESYNTAX ? occ_yaml_hint(reader->text, reader->len, place.line) : "";
    return occ_fail_at(reader->error, code, &place, "%s%s", fault, hint);
}

static occonfig_code fail_on(yaml_reader *reader, const occonfig_value *value, const char *fault)
{
    size_t column = occonfig_value_column(value);
    yaml_mark_t mark = {.line = occonfig_value_line(value) - 1, .column = column ? column - 1 : 0};
    return fail_at(reader, mark, OCCONFIG_ESYNTAX, fault);
}

static yaml_mark_t mark_at_offset(const yaml_reader *reader, size_t offset)
{
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < offset && i < reader->len; i++) {
        mark.line += reader->text[i] == '\n';
        mark.column =
            reader->text[i] == '\n' ? 0 : mark.column + ((reader->text[i] & 0xC0) != 0x80);
    }
    return mark;
}

static occonfig_code fail_as_libyaml_did(yaml_reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    char fault[256];

    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return occ_fail_nomem(reader->error);
    if (parser->error == YAML_READER_ERROR)
        return fail_at(reader, mark_at_offset(reader, parser->problem_offset), OCCONFIG_ESYNTAX,
                       strstr(parser->problem, "control") ? parser->problem : OCC_NOT_UTF8);

    /* A key without its colon is noticed only on the next line. */
    if (occ_streq(parser->context, "while scanning a simple key"))
        return fail_at(reader, parser->context_mark, OCCONFIG_ESYNTAX, "expected : after the key");
    if (occ_starts_with(parser->problem, "mapping values are not allowed"))
        snprintf(fault, sizeof fault,
                 "unexpected colon; check the indentation, or quote the value");
    else if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        snprintf(fault, sizeof fault, "%s %s that starts on line %zu", parser->problem,
                 parser->context, parser->context_mark.line + 1);
    else
        snprintf(fault, sizeof fault, "%s", parser->problem);
    return fail_at(reader, parser->problem_mark, OCCONFIG_ESYNTAX, fault);
}

static occonfig_code advance(yaml_reader *reader)
{
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event))
        return fail_as_libyaml_did(reader);
    if (reader->colons_hidden && reader->event.type == YAML_SCALAR_EVENT)
        occ_yaml_show_colons((char *)reader->event.data.scalar.value,
                             &reader->event.data.scalar.length);
    if (reader->quirks.found)
        occ_quirks_look_at(&reader->quirks, &reader->event, reader->documents);
    return OCCONFIG_OK;
}

static uint32_t position_of(const yaml_event_t *event)
{
    return occ_position(event->start_mark.line + 1, event->start_mark.column + 1);
}

static occonfig_code make_string(occonfig_value *value, yaml_reader *reader, const char *text,
                                 size_t len)
{
    if (len > OCC_MAX_LEN)
        return fail_at(reader, reader->event.start_mark, OCCONFIG_ELIMIT, OCC_TOO_LONG);
    return occ_string_make(value, reader->arena, text, len) ? OCCONFIG_OK
                                                            : occ_fail_nomem(reader->error);
}

static occonfig_code read_binary(occonfig_value *value, yaml_reader *reader, const char *text,
                                 size_t len)
{
    occ_buffer bytes = {0};
    bool decoded = occ_base64_decode(&bytes, text, len);
    occonfig_code code;

    if (bytes.failed)
        code = occ_fail_nomem(reader->error);
    else if (decoded && occ_utf8_valid(bytes.data, bytes.len))
        code = make_string(value, reader, bytes.data, bytes.len);
    else
        code = fail_at(reader, reader->event.start_mark, OCCONFIG_ESYNTAX,
                       "a !!binary value must be UTF-8 text in base64");
    occ_buffer_free(&bytes);
    return code;
}

/* Tags that kubectl does not know leave the text as it is. */
static occonfig_type type_of_tag(const char *tag)
{
    return occ_streq(tag, YAML_NULL_TAG)    ? OCCONFIG_TYPE_NULL
           : occ_streq(tag, YAML_BOOL_TAG)  ? OCCONFIG_TYPE_BOOL
           : occ_streq(tag, YAML_INT_TAG)   ? OCCONFIG_TYPE_INT
           : occ_streq(tag, YAML_FLOAT_TAG) ? OCCONFIG_TYPE_FLOAT
                                            : OCCONFIG_TYPE_STRING;
}

static occonfig_code read_scalar(occonfig_value *value, yaml_reader *reader)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    const char *tag = (const char *)reader->event.data.scalar.tag;
    size_t len = reader->event.data.scalar.length;

    *value = (occonfig_value){.type = OCCONFIG_TYPE_STRING};
    if (!tag) {
        if (reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
            *value = occ_yaml_resolve(text, len);
    } else if (occ_streq(tag, "tag:yaml.org,2002:binary")) {
        return read_binary(value, reader, text, len);
    } else if (type_of_tag(tag) != OCCONFIG_TYPE_STRING) {
        *value = occ_yaml_resolve(text, len);
        if (value->type == OCCONFIG_TYPE_INT && type_of_tag(tag) == OCCONFIG_TYPE_FLOAT)
            *value = (occonfig_value){.real = (double)value->integer, .type = OCCONFIG_TYPE_FLOAT};
        if (value->type != type_of_tag(tag))
            return fail_at(reader, reader->event.start_mark, OCCONFIG_ESYNTAX,
                           "the value is not of the type that its tag names");
    }
    return value->type == OCCONFIG_TYPE_STRING ? make_string(value, reader, text, len)
                                               : OCCONFIG_OK;
}

static occonfig_code read_alias(node *result, yaml_reader *reader, unsigned depth)
{
    yaml_mark_t mark = reader->event.start_mark;
    const occ_anchor *anchor =
        occ_anchors_find(&reader->anchors, (const char *)reader->event.data.alias.anchor);

    if (!anchor)
        return fail_at(reader, mark, OCCONFIG_ESYNTAX, "the alias names no earlier anchor");
    if (anchor->value.type == OCCONFIG_TYPE_ABSENT)
        return fail_at(reader, mark, OCCONFIG_ESYNTAX, "the alias is inside its own anchor");

    reader->aliased.nodes += anchor->extent.nodes;
    reader->aliased.bytes += anchor->extent.bytes;
    if (reader->aliased.nodes > OCC_MAX_ALIAS_NODES || reader->aliased.bytes > OCC_MAX_BYTES)
        return fail_at(reader, mark, OCCONFIG_ELIMIT,
                       "alias limit: aliases expand to more than a million nodes or 64 MiB");
    if (depth + anchor->extent.height > OCC_MAX_DEPTH)
        return fail_at(reader, mark, OCCONFIG_ELIMIT, OCC_TOO_DEEP);
    *result = (node){anchor->value, anchor->extent};
    return OCCONFIG_OK;
}

static occonfig_code push(yaml_reader *reader, occonfig_value value)
{
    occ_buffer_add(&reader->stack, &value, sizeof value);
    return reader->stack.failed ? occ_fail_nomem(reader->error) : OCCONFIG_OK;
}

static occonfig_code push_value(yaml_reader *reader, occonfig_value value)
{
    if (!occ_yaml_fit_json(&value))
        return fail_on(reader, &value, "JSON cannot hold NaN or infinity; quote the value");
    return push(reader, value);
}

/* The string that kubectl makes of a key that is a number or a boolean. */
static const char *spell_key(char space[OCC_NUMBER_SIZE], const occonfig_value *key)
{
    if (key->type == OCCONFIG_TYPE_BOOL)
        return key->boolean ? "true" : "false";
    if (key->type == OCCONFIG_TYPE_INT)
        occ_format_int(space, key->integer);
    else if (isfinite((float)key->real))
        occ_format_float32(space, (float)key->real);
    else
        return isnan(key->real) ? ".nan" : key->real < 0 ? "-.inf" : ".inf";
    return space;
}

static occonfig_code push_key(yaml_reader *reader, occonfig_value key)
{
    char space[OCC_NUMBER_SIZE];

    if (key.type == OCCONFIG_TYPE_NULL || key.type == OCCONFIG_TYPE_LIST ||
        key.type == OCCONFIG_TYPE_MAP)
        return fail_on(reader, &key, "a key must be a string, not null, a list or an object");
    if (key.type != OCCONFIG_TYPE_STRING) {
        uint32_t position = key.position;
        const char *text = spell_key(space, &key);
        OCC_TRY(make_string(&key, reader, text, strlen(text)));
        key.position = position;
    }
    return push(reader, key);
}

/* As in kubectl, merged members replace those before the `<<` and yield to those after it, and
 * of a list of maps the first wins. */
static occonfig_code push_merged(yaml_reader *reader, const occonfig_value *source)
{
    bool several = source->type == OCCONFIG_TYPE_LIST;

    for (size_t i = several ? source->len : 1; i-- > 0;) {
        const occonfig_value *map = several ? &source->items[i] : source;
        if (map->type != OCCONFIG_TYPE_MAP)
            return fail_on(reader, map, "<< takes an object or a list of objects");
        OCC_EACH_MEMBER (member, map) {
            occonfig_value key = member->key;
            key.position = 0; /* overriding it is no duplicate */
            OCC_TRY(push(reader, key));
            OCC_TRY(push(reader, member->value));
        }
    }
    return OCCONFIG_OK;
}

static bool at_merge_key(const yaml_event_t *event)
{
    return event->type == YAML_SCALAR_EVENT && event->data.scalar.length == 2 &&
           memcmp(event->data.scalar.value, "<<", 2) == 0 &&
           (event->data.scalar.plain_implicit ||
            occ_streq((const char *)event->data.scalar.tag, "tag:yaml.org,2002:merge"));
}

static occonfig_code check_key(yaml_reader *reader)
{
    const yaml_event_t *event = &reader->event;

    if (event->type != YAML_SCALAR_EVENT || !event->data.scalar.plain_implicit)
        return OCCONFIG_OK;
    const char *fault =
        occ_yaml_pasted_key((const char *)event->data.scalar.value, event->data.scalar.length);
    occ_place place = {reader->file, event->start_mark.line + 1, event->start_mark.column + 1};
    return fault ? occ_fail_at(reader->error, OCCONFIG_ESYNTAX, &place, "%s", fault) : OCCONFIG_OK;
}

static occonfig_code read_node(node *result, yaml_reader *reader, unsigned depth);

static occonfig_code read_child(occonfig_value *value, node *parent, yaml_reader *reader,
                                unsigned depth)
{
    node child = {0};

    OCC_TRY(read_node(&child, reader, depth + 1));
    parent->extent.nodes += child.extent.nodes;
    parent->extent.bytes += child.extent.bytes;
    if (parent->extent.height <= child.extent.height)
        parent->extent.height = child.extent.height + 1;
    *value = child.value;
    return advance(reader);
}

/* A string with no tag or anchor that cannot be taken for anything else. */
static bool at_bare_string(const yaml_event_t *event)
{
    if (event->type != YAML_SCALAR_EVENT || event->data.scalar.tag || event->data.scalar.anchor ||
        event->data.scalar.length > OCC_MAX_LEN)
        return false;
    return event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE ||
           occ_yaml_is_word((const char *)event->data.scalar.value, event->data.scalar.length);
}

/* Most nodes are such strings, so they are made in their place on the stack, with none of the
 * copies of read_child() and no look at their bytes. */
static occonfig_code push_bare_string(node *parent, yaml_reader *reader)
{
    const yaml_event_t *event = &reader->event;
    size_t len = event->data.scalar.length;
    const char *copy = occ_strndup(reader->arena, (const char *)event->data.scalar.value, len);

    if (!copy || !occ_buffer_reserve(&reader->stack, sizeof(occonfig_value)))
        return occ_fail_nomem(reader->error);
    *(occonfig_value *)(reader->stack.data + reader->stack.len) = (occonfig_value){
        .string = copy, .type = OCCONFIG_TYPE_STRING, .len = len, .position = position_of(event)};
    reader->stack.len += sizeof(occonfig_value);
    parent->extent.nodes++;
    parent->extent.bytes += len;
    return advance(reader);
}

static occonfig_code read_item(node *parent, yaml_reader *reader, unsigned depth)
{
    occonfig_value item;

    if (at_bare_string(&reader->event))
        return push_bare_string(parent, reader);
    OCC_TRY(read_child(&item, parent, reader, depth));
    return push_value(reader, item);
}

static occonfig_code read_member(node *parent, yaml_reader *reader, unsigned depth)
{
    occonfig_value key, merged;

    if (at_bare_string(&reader->event)) {
        OCC_TRY(push_bare_string(parent, reader));
        return read_item(parent, reader, depth);
    }

    bool merges = at_merge_key(&reader->event);
    OCC_TRY(check_key(reader));
    OCC_TRY(read_child(&key, parent, reader, depth));
    if (merges) {
        OCC_TRY(read_child(&merged, parent, reader, depth));
        return push_merged(reader, &merged);
    }
    OCC_TRY(push_key(reader, key));
    return read_item(parent, reader, depth);
}

static occonfig_code pop_container(occonfig_value *container, yaml_reader *reader, size_t base)
{
    size_t count = (reader->stack.len - base) / sizeof *container;
    const void *first = count ? reader->stack.data + base : NULL;
    occonfig_code code = occ_container_make(container, reader->arena, first, count);

    reader->stack.len = base;
    if (code == OCCONFIG_ELIMIT)
        return fail_at(reader, reader->event.start_mark, code, OCC_TOO_LONG);
    return code == OCCONFIG_OK ? code : occ_fail_nomem(reader->error);
}

static occonfig_code read_container(node *result, yaml_reader *reader, unsigned depth)
{
    bool is_map = reader->event.type == YAML_MAPPING_START_EVENT;
    size_t base = reader->stack.len;

    if (depth == OCC_MAX_DEPTH)
        return fail_at(reader, reader->event.start_mark, OCCONFIG_ELIMIT, OCC_TOO_DEEP);
    result->value = (occonfig_value){.type = is_map ? OCCONFIG_TYPE_MAP : OCCONFIG_TYPE_LIST};
    result->extent.height = 1;

    OCC_TRY(advance(reader));
    while (reader->event.type != (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
        OCC_TRY(is_map ? read_member(result, reader, depth) : read_item(result, reader, depth));
    return pop_container(&result->value, reader, base);
}

static const char *anchor_name(const yaml_event_t *event)
{
    return (const char *)(event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                          : event->type == YAML_MAPPING_START_EVENT
                              ? event->data.mapping_start.anchor
                              : event->data.sequence_start.anchor);
}

/* Starts on the node's first event and stops on its last. */
static occonfig_code read_node(node *result, yaml_reader *reader, unsigned depth)
{
    const yaml_event_t *event = &reader->event;
    uint32_t position = position_of(event);
    occ_anchor *anchor = NULL;

    if (event->type == YAML_ALIAS_EVENT) {
        OCC_TRY(read_alias(result, reader, depth));
        result->value.position = position;
        return OCCONFIG_OK;
    }
    if (anchor_name(event) && !(anchor = occ_anchors_add(&reader->anchors, anchor_name(event))))
        return occ_fail_nomem(reader->error);

    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    result->extent = (occ_extent){.nodes = 1, .bytes = is_scalar ? event->data.scalar.length : 0};
    OCC_TRY(is_scalar ? read_scalar(&result->value, reader)
                      : read_container(result, reader, depth));
    result->value.position = position;
    if (anchor) {
        anchor->value = result->value;
        anchor->extent = result->extent;
    }
    return OCCONFIG_OK;
}

static occonfig_code read_document(yaml_reader *reader)
{
    node root = {0};

    OCC_TRY(advance(reader));
    OCC_TRY(read_node(&root, reader, 0));
    occ_anchors_clear(&reader->anchors);
    /* Any prose is a valid YAML string, and is never what was meant. */
    if (root.value.type == OCCONFIG_TYPE_STRING && reader->event.type == YAML_SCALAR_EVENT &&
        reader->event.data.scalar.plain_implicit)
        return fail_on(reader, &root.value, "expected a JSON or YAML object, found plain text");
    if (root.value.type == OCCONFIG_TYPE_NULL)
        return OCCONFIG_OK;
    reader->documents++;
    return push_value(reader, root.value);
}

static occonfig_code read_stream(const occonfig_value **documents, yaml_reader *reader)
{
    occonfig_value list = {.type = OCCONFIG_TYPE_LIST};

    do {
        OCC_TRY(advance(reader));
        if (reader->event.type == YAML_DOCUMENT_START_EVENT)
            OCC_TRY(read_document(reader));
    } while (reader->event.type != YAML_STREAM_END_EVENT);
    OCC_TRY(pop_container(&list, reader, 0));
    *documents = occ_memdup(reader->arena, &list, sizeof list);
    return *documents ? OCCONFIG_OK : occ_fail_nomem(reader->error);
}

occonfig_code occ_yaml_read(const occonfig_value **documents, occ_buffer *quirks, occ_arena *arena,
                            const char *text, size_t len, const char *file, occonfig_error **error)
{
    yaml_reader reader = {.text = text, .len = len, .file = file, .arena = arena, .error = error};
    occ_buffer rewritten = {0};

    *documents = NULL;
    if (!occ_arena_expect(arena, 256 + len + len / 2) || !yaml_parser_initialize(&reader.parser))
        return occ_fail_nomem(error);
    reader.colons_hidden = occ_yaml_hide_colons(&rewritten, text, len);
    if (reader.colons_hidden) {
        reader.text = occ_buffer_text(&rewritten);
        reader.len = rewritten.failed ? 0 : rewritten.len;
    }
    reader.quirks = (occ_quirk_finder){quirks, reader.text, reader.text + reader.len};
    yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)reader.text, reader.len);

    occonfig_code code = rewritten.failed ? occ_fail_nomem(error) : read_stream(documents, &reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    occ_anchors_clear(&reader.anchors);
    occ_buffer_free(&reader.stack);
    occ_buffer_free(&rewritten);
    return code;
}
