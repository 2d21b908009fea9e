#include "codec/yaml_block.h"

static void add_breaks(occ_buffer *text, size_t count)
{
    while (count--)
        occ_buffer_putc(text, '\n');
}

/* One line break reads as a space, and more as one fewer. */
static void add_fold(occ_buffer *text, size_t empty_lines)
{
    if (!empty_lines)
        occ_buffer_putc(text, ' ');
    add_breaks(text, empty_lines);
}

static bool skip_empty_lines(occ_block_reader *reader, size_t *count)
{
    for (*count = 0; reader->at != reader->end && *reader->at == '\n'; ++*count) {
        if (!occ_block_next_line(reader))
            return false;
    }
    return !reader->has_tab;
}

/* Plain */

const char *occ_block_plain_stop(const occ_block_reader *reader)
{
    for (const char *at = reader->at;; at++) {
        at = occ_find_any(at, reader->end, ':', '#', '\n');
        if (*at == '\n' || (*at == ':' ? occ_block_is_blank(at[1]) : at[-1] == ' '))
            return at;
    }
}

bool occ_block_continue_plain(occ_block_reader *reader, ptrdiff_t parent)
{
    for (size_t empty_lines; skip_empty_lines(reader, &empty_lines);) {
        if (reader->at - reader->line <= parent || *reader->at == '#')
            return occ_block_find_content(reader);

        const char *stop = occ_block_plain_stop(reader), *last = stop;
        while (last[-1] == ' ')
            last--;
        if (*stop == ':')
            return false;
        add_fold(&reader->text, empty_lines);
        occ_buffer_add(&reader->text, reader->at, (size_t)(last - reader->at));
        if (!occ_block_next_line(reader))
            return false;
        if (*stop == '#')
            return occ_block_find_content(reader);
    }
    return false;
}

/* Quoted */

static bool read_escape(occ_block_reader *reader)
{
    static const char meaning[128] = {
        ['"'] = '"', ['\\'] = '\\', [' '] = ' ', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'};
    unsigned char letter = (unsigned char)reader->at[1];
    size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    uint32_t character = !digits && letter < sizeof meaning ? (uint32_t)meaning[letter] : 0;
    char bytes[4];

    if (!digits && !character)
        return false;
    for (reader->at += 2; digits--; reader->at++) {
        if (occ_hex_value(*reader->at) < 0)
            return false;
        character = character << 4 | (uint32_t)occ_hex_value(*reader->at);
    }
    if (occ_is_surrogate(character) || character > 0x10FFFF)
        return false;
    occ_buffer_add(&reader->text, bytes, occ_utf8_encode(bytes, character));
    return true;
}

static bool continue_quoted(occ_block_reader *reader, bool is_escaped)
{
    size_t empty_lines;

    if (!occ_block_next_line(reader) || !skip_empty_lines(reader, &empty_lines))
        return false;
    (is_escaped ? add_breaks : add_fold)(&reader->text, empty_lines);
    return reader->at != reader->end && !occ_block_at_marker(reader);
}

bool occ_block_read_quoted(occ_block_reader *reader)
{
    char quote = *reader->at++, escape = quote == '"' ? '\\' : '\'';

    for (bool goes_on = true; goes_on;) {
        const char *start = reader->at, *last;
        const char *stop = last = occ_find_any(start, reader->end, quote, escape, '\n');

        while (*stop == '\n' && last > start && last[-1] == ' ')
            last--;
        occ_buffer_add(&reader->text, start, (size_t)(last - start));
        reader->at = stop;
        if (*stop == '\n' || (*stop == '\\' && stop[1] == '\n')) {
            goes_on = continue_quoted(reader, *stop == '\\');
        } else if (*stop == '\\') {
            goes_on = read_escape(reader);
        } else if (quote == '\'' && stop[1] == '\'') {
            occ_buffer_putc(&reader->text, '\'');
            reader->at += 2;
        } else {
            reader->at++;
            return true;
        }
    }
    return false;
}

/* Literal and folded */

typedef struct block {
    bool is_folded;
    char chomping;    /* '+', '-' or 0 */
    ptrdiff_t indent; /* 0 until it is known */
    size_t empty_lines;
} block;

static bool read_header(block *header, occ_block_reader *reader, ptrdiff_t parent)
{
    const char *at = reader->at;

    for (header->is_folded = *at++ == '>';; at++) {
        if (!header->chomping && (*at == '+' || *at == '-'))
            header->chomping = *at;
        else if (!header->indent && *at >= '1' && *at <= '9')
            header->indent = parent + (*at - '0');
        else
            break;
    }
    while (*at == ' ')
        at++;
    return (*at == '\n' || *at == '#') && occ_block_next_line(reader);
}

/* With no digit in the header, the indent is the widest up to the first line that has text. */
static bool find_indent(block *header, occ_block_reader *reader, ptrdiff_t parent)
{
    for (header->indent = parent + 1; reader->at != reader->end; header->empty_lines++) {
        if (reader->at - reader->line > header->indent)
            header->indent = reader->at - reader->line;
        if (*reader->at != '\n')
            return *reader->at != '\t';
        if (!occ_block_next_line(reader))
            return false;
    }
    return true;
}

bool occ_block_read_literal(occ_block_reader *reader, ptrdiff_t parent)
{
    occ_buffer *text = &reader->text;
    bool has_text = false, may_fold = false;
    block header = {0};

    if (!read_header(&header, reader, parent) ||
        (!header.indent && !find_indent(&header, reader, parent)))
        return false;
    while (reader->at != reader->end) {
        if (*reader->at == '\n' && reader->at - reader->line <= header.indent) {
            header.empty_lines++;
        } else if (reader->at - reader->line >= header.indent) {
            const char *start = reader->line + header.indent;
            bool is_flush = header.is_folded && *start != ' ' && *start != '\t';
            if (may_fold && is_flush)
                add_fold(text, header.empty_lines);
            else
                add_breaks(text, has_text + header.empty_lines);
            occ_buffer_add(text, start, (size_t)(reader->line_end - start));
            header.empty_lines = 0;
            has_text = true;
            may_fold = is_flush;
        } else {
            break;
        }
        if (!occ_block_next_line(reader))
            return false;
    }
    add_breaks(text, header.chomping == '-' ? 0 : has_text);
    add_breaks(text, header.chomping == '+' ? header.empty_lines : 0);
    return true;
}
