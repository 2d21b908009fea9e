/* What the two halves of the JSON reader share: json_read.c has the structure, and json_scalars.c
 * the strings, numbers and words.
 *
 * Each read_ function takes the first byte of its token, writes `*node` and returns the byte after
 * the token, or NULL with the fault recorded.
 */
#ifndef OCC_CODEC_JSON_READER_H
#define OCC_CODEC_JSON_READER_H

#include "base/buffer.h"
#include "codec/json.h"
#include "codec/json_marks.h"

typedef struct occ_json_reader {
    const char *end;
    const char *line_start; /* moved forward past extra UTF-8 bytes: columns count characters */
    size_t line;

    /* Before `stretch_end`, a position is the address plus `to_position`, and a block of text can
     * be read with no look at `end`. So the usual token costs one comparison for both. */
    const char *stretch_end;
    uint32_t to_position;

    occ_marks marks;
    occ_arena *arena;
    occ_buffer stack;  /* of nodes */
    size_t stack_step; /* the least that it grows by */
    occ_buffer unescaped;
    occonfig_code code;
    const char *fault, *fault_at;
} occ_json_reader;

static inline bool occ_json_next_is(const occ_json_reader *reader, const char *at, char byte)
{
    return at < reader->end && *at == byte;
}

/* These record a fault and return NULL. */
const char *occ_json_fail(occ_json_reader *reader, const char *at, occonfig_code code,
                          const char *fault);
const char *occ_json_fail_syntax(occ_json_reader *reader, const char *at, const char *fault);

/* Any string; and a number, true, false or null. They keep the node's position. */
const char *occ_json_read_string(occonfig_value *node, occ_json_reader *reader, const char *at);
const char *occ_json_read_scalar(occonfig_value *node, occ_json_reader *reader, const char *at);

#endif
