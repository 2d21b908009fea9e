/* Block-style YAML straight to a tree, which is the one that libyaml's events would give.
 *
 * Each read_ function starts on the first byte of a node, pushes it, and stops on the next content.
 */
#include "codec/yaml_block.h"

enum {
    LONGEST_KEY = 1000, /* libyaml looks 1,024 characters ahead for a key's colon */
};

static uint32_t position_at(const occ_block_reader *reader, const char *at)
{
    size_t before = (size_t)(at - reader->line);

    if (OCC_UNLIKELY(!reader->is_plain))
        before = occ_utf8_count(reader->line, before);
    return occ_position(reader->line_number, before + 1);
}

static bool fail_for_memory(occ_block_reader *reader)
{
    reader->out_of_memory = true;
    return false;
}

static OCC_ALWAYS_INLINE bool push(occ_block_reader *reader, occonfig_value value)
{
    if (!occ_buffer_reserve(&reader->stack, sizeof value))
        return fail_for_memory(reader);
    *(occonfig_value *)(reader->stack.data + reader->stack.len) = value;
    reader->stack.len += sizeof value;
    return true;
}

static bool push_string(occ_block_reader *reader, occ_span text, bool is_plain, uint32_t position)
{
    const char *copy = occ_strndup(reader->arena, text.text, text.len);

    if (!copy)
        return fail_for_memory(reader);
    return push(reader, (occonfig_value){.string = copy,
                                         .type = OCCONFIG_TYPE_STRING,
                                         .flag = is_plain,
                                         .len = text.len,
                                         .position = position});
}

/* Empties the reader's text. The span lasts until more is added. */
static occ_span take_text(occ_block_reader *reader)
{
    occ_span text = {occ_buffer_text(&reader->text), reader->text.failed ? 0 : reader->text.len};

    reader->text.len = 0;
    return text;
}

/* Replaces the values above `base` on the stack with a container of them. */
static bool push_container(occ_block_reader *reader, size_t base, occonfig_value container)
{
    size_t count = (reader->stack.len - base) / sizeof container;
    const void *first = count ? reader->stack.data + base : NULL;

    reader->stack.len = base;
    if (occ_container_make(&container, reader->arena, first, count) != OCCONFIG_OK)
        return fail_for_memory(reader);
    return push(reader, container);
}

/* Scalars */

static bool is_quote(char byte)
{
    return byte == '"' || byte == '\'';
}

static bool starts_plain(const char *at)
{
    static const bool is_indicator[256] = {
        ['-'] = true, ['?'] = true, [':'] = true, [','] = true, ['['] = true,
        [']'] = true, ['{'] = true, ['}'] = true, ['#'] = true, ['&'] = true,
        ['*'] = true, ['!'] = true, ['|'] = true, ['>'] = true, ['%'] = true,
        ['@'] = true, ['`'] = true, ['"'] = true, ['\''] = true};

    return !is_indicator[(unsigned char)*at] || (*at == '-' && !occ_block_is_blank(at[1]));
}

static occ_span trimmed(const char *start, const char *stop)
{
    while (stop[-1] == ' ')
        stop--;
    return (occ_span){start, (size_t)(stop - start)};
}

static bool read_plain(occ_block_reader *reader, ptrdiff_t parent)
{
    uint32_t position = position_at(reader, reader->at);
    const char *stop = occ_block_plain_stop(reader);
    occ_span text = trimmed(reader->at, stop);
    bool is_plain = reader->is_plain;

    if (*stop == ':' || !occ_block_next_line(reader))
        return false;
    if (*stop == '\n' && reader->at != reader->end &&
        (reader->at - reader->line > parent || *reader->at == '\n')) {
        occ_buffer_add(&reader->text, text.text, text.len);
        if (!occ_block_continue_plain(reader, parent))
            return false;
        text = take_text(reader);
        is_plain = false;
    } else if (!occ_block_find_content(reader)) {
        return false;
    }

    occonfig_value value = occ_yaml_resolve(text.text, text.len);
    if (value.type == OCCONFIG_TYPE_STRING)
        return push_string(reader, text, is_plain, position);
    value.position = position;
    return occ_yaml_fit_json(&value) && push(reader, value);
}

/* A scalar, "{}" or "[]". */
static bool read_leaf(occ_block_reader *reader, ptrdiff_t parent, unsigned depth)
{
    const char *at = reader->at;

    if (starts_plain(at))
        return read_plain(reader, parent);

    uint32_t position = position_at(reader, at);
    if (is_quote(*at))
        return occ_block_read_quoted(reader) &&
               push_string(reader, take_text(reader), false, position) &&
               occ_block_end_line(reader);
    if (*at == '|' || *at == '>')
        return occ_block_read_literal(reader, parent) &&
               push_string(reader, take_text(reader), false, position) &&
               occ_block_find_content(reader);
    if ((memcmp(at, "{}", 2) != 0 && memcmp(at, "[]", 2) != 0) || depth == OCC_MAX_DEPTH)
        return false;

    occonfig_value empty = {.type = *at == '{' ? OCCONFIG_TYPE_MAP : OCCONFIG_TYPE_LIST,
                            .position = position};
    reader->at += 2;
    return push_container(reader, reader->stack.len, empty) && occ_block_end_line(reader);
}

/* Keys */

/* The colon after the key that the reader is on, or NULL if it is not on one. */
static const char *find_colon(const occ_block_reader *reader)
{
    const char *at = reader->at;

    if (is_quote(*at)) /* a key with its quote inside is then taken for a scalar, and declined */
        at = (at = memchr(at + 1, *at, (size_t)(reader->line_end - at))) ? at + 1 : NULL;
    else
        at = starts_plain(at) ? occ_block_plain_stop(reader) : NULL;
    return at && *at == ':' && occ_block_is_blank(at[1]) ? at : NULL;
}

static bool read_key(occ_block_reader *reader, const char *colon)
{
    uint32_t position = position_at(reader, reader->at);

    if (colon - reader->at > LONGEST_KEY)
        return false;
    if (is_quote(*reader->at))
        return occ_block_read_quoted(reader) && reader->at == colon &&
               push_string(reader, take_text(reader), false, position);

    occ_span key = trimmed(reader->at, colon);
    occonfig_value resolved = occ_yaml_resolve(key.text, key.len);
    if (resolved.type != OCCONFIG_TYPE_STRING || *key.text == '<' ||
        (!reader->is_plain && occ_yaml_pasted_key(key.text, key.len)))
        return false;
    reader->at = colon;
    return push_string(reader, key, reader->is_plain, position);
}

/* Containers. `depth` is the number of those around a node. */

static bool at_dash(const occ_block_reader *reader)
{
    return *reader->at == '-' && occ_block_is_blank(reader->at[1]);
}

static bool read_node(occ_block_reader *reader, ptrdiff_t parent, unsigned depth);

/* What follows the colon or the dash that the reader is on. */
static bool read_child(occ_block_reader *reader, ptrdiff_t parent, unsigned depth)
{
    bool is_in_map = *reader->at == ':';
    const char *after = ++reader->at;

    while (*reader->at == ' ')
        reader->at++;
    if (*reader->at != '\n' && *reader->at != '#')
        return (is_in_map ? read_leaf : read_node)(reader, parent, depth);

    occonfig_value null = {.type = OCCONFIG_TYPE_NULL, .position = position_at(reader, after)};
    if (!occ_block_next_line(reader) || !occ_block_find_content(reader))
        return false;
    if (reader->indent > parent || (is_in_map && reader->indent == parent && at_dash(reader)))
        return read_node(reader, parent, depth);
    return push(reader, null);
}

static bool read_container(occ_block_reader *reader, const char *colon, unsigned depth)
{
    ptrdiff_t indent = reader->at - reader->line;
    size_t base = reader->stack.len;
    occonfig_value container = {.type = colon ? OCCONFIG_TYPE_MAP : OCCONFIG_TYPE_LIST,
                                .position = position_at(reader, reader->at)};

    if (depth == OCC_MAX_DEPTH)
        return false;
    do {
        if ((colon && !read_key(reader, colon)) || !read_child(reader, indent, depth + 1))
            return false;
    } while (reader->indent == indent &&
             (colon ? !!(colon = find_colon(reader)) : at_dash(reader)));

    /* Only a list may be followed by something else at its own indent: the next key. */
    if (reader->indent > indent ||
        (reader->indent == indent && container.type == OCCONFIG_TYPE_MAP))
        return false;
    return push_container(reader, base, container);
}

static bool read_node(occ_block_reader *reader, ptrdiff_t parent, unsigned depth)
{
    const char *colon = find_colon(reader);

    if (colon || at_dash(reader))
        return read_container(reader, colon, depth);
    return depth && read_leaf(reader, parent, depth);
}

static bool read_documents(occ_block_reader *reader)
{
    if (!occ_block_next_line(reader) || !occ_block_find_content(reader))
        return false;
    for (;;) {
        if (reader->indent != OCC_NO_INDENT && !read_node(reader, OCC_NO_INDENT, 0))
            return false;
        if (reader->at == reader->end)
            return push_container(reader, 0, (occonfig_value){.type = OCCONFIG_TYPE_LIST});
        if (reader->indent != OCC_NO_INDENT || *reader->at != '-')
            return false;
        reader->at += strlen("---");
        if (!occ_block_end_line(reader))
            return false;
    }
}

occonfig_code occ_yaml_read_block(const occonfig_value **documents, occ_arena *arena,
                                  const char *text, size_t len)
{
    enum {
        USUAL_STACK = 4000
    };
    occ_block_reader reader = {.line_end = text, .end = text + len, .arena = arena};
    const occ_arena before = *arena;

    *documents = NULL;
    if (len > OCC_MAX_LEN)
        return OCCONFIG_EUNSUPPORTED;
    if (!occ_arena_expect(arena, 768 + len * 2) ||
        !occ_buffer_reserve(&reader.stack, USUAL_STACK) ||
        (read_documents(&reader) &&
         !(*documents = occ_memdup(arena, reader.stack.data, sizeof **documents))))
        reader.out_of_memory = true;
    reader.out_of_memory |= reader.text.failed;
    occ_buffer_free(&reader.stack);
    occ_buffer_free(&reader.text);

    if (*documents && !reader.out_of_memory)
        return OCCONFIG_OK;
    *documents = NULL;
    occ_arena_rewind(arena, &before);
    return reader.out_of_memory ? OCCONFIG_ENOMEM : OCCONFIG_EUNSUPPORTED;
}
