/* The state of the reader of block-style YAML, which goes through a text line by line.
 *
 * A function that returns false declines the text, which libyaml then reads. So this reader needs
 * no messages, and may decline whatever is rare: anchors, tags, directives, flow style that is not
 * empty, keys that are not strings, carriage returns, and tabs outside a block scalar.
 */
#ifndef OCC_CODEC_YAML_BLOCK_H
#define OCC_CODEC_YAML_BLOCK_H

#include "base/scan.h"
#include "base/span.h"
#include "codec/yaml_codec.h"

/* The indent of a document's marker, and of the end of the text. */
#define OCC_NO_INDENT ((ptrdiff_t)-1)

typedef struct occ_block_reader {
    const char *at;              /* in the line */
    const char *line, *line_end; /* the latter at its line break; both at `end` past the last */
    const char *end;
    size_t line_number;
    ptrdiff_t indent; /* of the line, once occ_block_find_content() has stopped on it */
    bool is_plain;    /* every byte of the line is, as scan.h has it */
    bool has_tab;

    occ_arena *arena;
    occ_buffer stack; /* finished values that wait for their container to end */
    occ_buffer text;  /* a scalar that is not just a piece of its line */
    bool out_of_memory;
} occ_block_reader;

/* yaml_block_lines.c */

/* Moves to the first byte after the spaces of the next line. */
bool occ_block_next_line(occ_block_reader *reader);

/* From there, moves past empty lines and comments. */
bool occ_block_find_content(occ_block_reader *reader);

/* Takes the spaces and the comment that end a line, and finds the next content. */
bool occ_block_end_line(occ_block_reader *reader);

static inline bool occ_block_is_blank(char byte)
{
    return byte == ' ' || byte == '\n';
}

/* Whether the line starts with "---" or "...". */
static inline bool occ_block_at_marker(const occ_block_reader *reader)
{
    const char *line = reader->line;

    return reader->line_end - line >= 3 && (*line == '-' || *line == '.') && line[1] == *line &&
           line[2] == *line && occ_block_is_blank(line[3]);
}

/* yaml_block_scalars.c. These add a scalar's content to `text`. `parent` is the indent of its
 * container. */

/* Where a plain scalar stops in the line: at its end, at " #", or at a colon that makes it a key.
 */
const char *occ_block_plain_stop(const occ_block_reader *reader);

/* Adds the lines that continue a plain scalar, once the reader is on the first one after it. */
bool occ_block_continue_plain(occ_block_reader *reader, ptrdiff_t parent);

/* From the opening quote to just after the closing one. */
bool occ_block_read_quoted(occ_block_reader *reader);

/* From the "|" or ">" to the first line after the block. */
bool occ_block_read_literal(occ_block_reader *reader, ptrdiff_t parent);

#endif
