#include "codec/yaml_block.h"

/* What libyaml takes as it is, and not for a line break or a byte order mark. */
static bool is_ordinary(uint32_t character)
{
    if (character < 0x80)
        return character == '"' || character == '\\' || character == '\t';
    return character >= 0xA0 && character != 0x2028 && character != 0x2029 && character != 0xFEFF &&
           character != 0xFFFE && character != 0xFFFF;
}

bool occ_block_next_line(occ_block_reader *reader)
{
    const char *end = reader->end;
    const char *at =
        reader->line_number++ && reader->line_end < end ? reader->line_end + 1 : reader->line_end;

    reader->line = reader->at = reader->line_end = at;
    reader->is_plain = true;
    reader->has_tab = false;
    if (at == end)
        return true;
    while (end - at > 4 && memcmp(at, "    ", 4) == 0)
        at += 4;
    while (*at == ' ')
        at++;
    reader->at = at;

    for (uint32_t character; *(at = occ_skip_plain(at, end)) != '\n';) {
        size_t size = occ_utf8_decode(&character, at, (size_t)(end - at));
        if (!size || !is_ordinary(character))
            return false;
        reader->is_plain = false;
        reader->has_tab |= character == '\t';
        at += size;
    }
    reader->line_end = at;
    return true;
}

bool occ_block_find_content(occ_block_reader *reader)
{
    while (reader->at != reader->end && (*reader->at == '\n' || *reader->at == '#')) {
        if (!occ_block_next_line(reader))
            return false;
    }
    bool is_outside = reader->at == reader->end || occ_block_at_marker(reader);
    reader->indent = is_outside ? OCC_NO_INDENT : reader->at - reader->line;
    return !reader->has_tab;
}

bool occ_block_end_line(occ_block_reader *reader)
{
    const char *at = reader->at;

    while (*at == ' ')
        at++;
    return (*at == '\n' || (*at == '#' && at[-1] == ' ')) && occ_block_next_line(reader) &&
           occ_block_find_content(reader);
}
