/* Methods of strings. Positions count characters, not bytes. */
#include "cel/library.h"

static bool starts_character(char byte)
{
    return (byte & 0xC0) != 0x80;
}

static size_t next_character(cel_value string, size_t offset)
{
    do
        offset++;
    while (offset < string.len && !starts_character(string.text[offset]));
    return offset;
}

/* The offset of the character at `position`, which may be the end. False if it is past that. */
static bool find_offset(size_t *offset, cel_value string, int64_t position)
{
    for (*offset = 0; position > 0 && *offset < string.len; position--)
        *offset = next_character(string, *offset);
    return position == 0;
}

static cel_value slice(cel_value string, size_t start, size_t end)
{
    return cel_string(string.text + start, end - start);
}

/* The offset of the first `part` at or after `from`, or SIZE_MAX. */
static size_t search(cel_value string, cel_value part, size_t from)
{
    const char *found = memmem(string.text + from, string.len - from, part.text, part.len);
    return found ? (size_t)(found - string.text) : SIZE_MAX;
}

static cel_value bad_position(const cel_call *call, cel_value position)
{
    return occ_cel_error_about(call->run, "index out of range: ", position);
}

static cel_value contains(const cel_call *call)
{
    cel_charge_scan(call->run, call->args[0].len);
    return cel_bool(search(call->args[0], call->args[1], 0) != SIZE_MAX);
}

static cel_value has_affix(const cel_call *call)
{
    cel_value string = call->args[0], affix = call->args[1];
    cel_charge_scan(call->run, affix.len);
    if (affix.len > string.len)
        return cel_bool(false);
    size_t offset = call->variant == '$' ? string.len - affix.len : 0;
    return cel_bool(memcmp(string.text + offset, affix.text, affix.len) == 0);
}

static cel_value char_at(const cel_call *call)
{
    cel_value string = call->args[0];
    size_t offset;
    if (!find_offset(&offset, string, call->args[1].integer))
        return bad_position(call, call->args[1]);
    cel_toil(call->run, offset);
    return slice(string, offset, offset < string.len ? next_character(string, offset) : offset);
}

static size_t search_back(cel_run *run, cel_value string, cel_value part, size_t from)
{
    for (size_t at = from + 1; at-- > 0 && cel_toil(run, part.len / 16);)
        if (part.len <= string.len - at && memcmp(string.text + at, part.text, part.len) == 0)
            return at;
    return SIZE_MAX;
}

static cel_value index_of(const cel_call *call)
{
    cel_value string = call->args[0], part = call->args[1];
    bool last = call->variant == '$';
    size_t from = last ? string.len : 0;
    cel_charge_scan(call->run, string.len);
    if (call->count == 3) {
        cel_value position = call->args[2];
        if (part.len == 0)
            return position;
        if (position.integer < 0)
            return bad_position(call, position);
        if (!find_offset(&from, string, position.integer) || from == string.len)
            return cel_int(-1);
    }
    size_t found = last ? search_back(call->run, string, part, from) : search(string, part, from);
    return cel_int(found == SIZE_MAX ? -1 : (int64_t)occ_utf8_count(string.text, found));
}

static cel_value change_case(const cel_call *call)
{
    cel_value string = call->args[0];
    char first = (char)call->variant; /* of the letters to change */
    char *text =
        cel_charge_scan(call->run, string.len) ? occ_cel_alloc(call->run, string.len, 1) : NULL;
    if (!text)
        return cel_stopped();
    for (size_t i = 0; i < string.len; i++) {
        char byte = string.text[i];
        text[i] = (char)(byte >= first && byte < first + 26 ? byte ^ ('a' - 'A') : byte);
    }
    return cel_string(text, string.len);
}

static cel_value replace(const cel_call *call)
{
    cel_run *run = call->run;
    cel_value string = call->args[0], old = call->args[1], new = call->args[2];
    int64_t limit = call->count == 4 ? call->args[3].integer : -1;
    size_t copied = 0, from = 0, found;
    cel_charge_scan(run, 2 * (size_t)string.len);
    while (limit != 0 && from <= string.len && cel_toil(run, 4 * (size_t) new.len) &&
           (found = search(string, old, from)) != SIZE_MAX) {
        occ_buffer_add(&run->text, string.text + copied, found - copied);
        occ_buffer_add(&run->text, new.text, new.len);
        copied = found + old.len;
        from = old.len ? copied : next_character(string, found);
        limit -= limit > 0;
    }
    occ_buffer_add(&run->text, string.text + copied, string.len - copied);
    return occ_cel_take_text(run, CEL_STRING);
}

static cel_value split(const cel_call *call)
{
    cel_value string = call->args[0], separator = call->args[1];
    int64_t limit = call->count == 3 ? call->args[2].integer : -1;
    cel_gathered parts = {0};
    if (!cel_charge_scan(call->run, 2 * (size_t)string.len))
        return cel_stopped();
    bool more = limit != 0 && (string.len || separator.len);
    for (size_t start = 0, end; more; start = end + separator.len) {
        end = separator.len ? search(string, separator, start) : next_character(string, start);
        more = end < string.len && (int64_t)parts.len + 1 != limit;
        if (!more)
            end = string.len;
        if (!occ_cel_gather(call->run, &parts, slice(string, start, end)))
            return cel_stopped();
    }
    return cel_collection(CEL_LIST, parts.items, parts.len);
}

static cel_value substring(const cel_call *call)
{
    cel_value string = call->args[0];
    size_t start, end = string.len;
    cel_charge_scan(call->run, string.len);
    if (!find_offset(&start, string, call->args[1].integer))
        return bad_position(call, call->args[1]);
    if (call->count == 3 && (!find_offset(&end, string, call->args[2].integer) || end < start))
        return bad_position(call, call->args[2]);
    return slice(string, start, end);
}

static bool is_space_at(cel_value string, size_t offset)
{
    uint32_t c = 0;
    occ_utf8_decode(&c, string.text + offset, string.len - offset);
    return (c >= '\t' && c <= '\r') || c == ' ' || c == 0x85 || c == 0xA0 || c == 0x1680 ||
           (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 || c == 0x202F ||
           c == 0x205F || c == 0x3000;
}

static cel_value trim(const cel_call *call)
{
    cel_value string = call->args[0];
    size_t start = 0, end = 0;
    cel_charge_scan(call->run, string.len);
    for (size_t at = 0; at < string.len; at = next_character(string, at)) {
        if (is_space_at(string, at))
            continue;
        if (end == 0)
            start = at;
        end = next_character(string, at);
    }
    return slice(string, start, end);
}

static cel_value join(const cel_call *call)
{
    cel_run *run = call->run;
    cel_value list = call->args[0],
              separator = call->count == 2 ? call->args[1] : cel_string("", 0);
    size_t len = 0;
    for (size_t i = 0; i < list.len; i++) {
        cel_value item = cel_item(run, list, i);
        if (item.kind != CEL_STRING)
            return cel_no_overload();
        len += item.len + (i ? separator.len : 0);
        if (len > OCC_MAX_BYTES)
            break;
    }
    if (!cel_toil(run, list.len) || !cel_charge_scan(run, 2 * len))
        return cel_stopped();
    for (size_t i = 0; i < list.len; i++) {
        cel_value item = cel_item(run, list, i);
        occ_buffer_add(&run->text, separator.text, i ? separator.len : 0);
        occ_buffer_add(&run->text, item.text, item.len);
    }
    return occ_cel_take_text(run, CEL_STRING);
}

const cel_function occ_cel_string_functions[] = {
    {"contains", ".ss", 0, contains},
    {"startsWith", ".ss", '^', has_affix},
    {"endsWith", ".ss", '$', has_affix},
    {"charAt", ".si", 0, char_at},
    {"indexOf", ".ss", '^', index_of},
    {"indexOf", ".ssi", '^', index_of},
    {"lastIndexOf", ".ss", '$', index_of},
    {"lastIndexOf", ".ssi", '$', index_of},
    {"lowerAscii", ".s", 'A', change_case},
    {"upperAscii", ".s", 'a', change_case},
    {"replace", ".sss", 0, replace},
    {"replace", ".sssi", 0, replace},
    {"split", ".ss", 0, split},
    {"split", ".ssi", 0, split},
    {"substring", ".si", 0, substring},
    {"substring", ".sii", 0, substring},
    {"trim", ".s", 0, trim},
    {"join", ".l", 0, join},
    {"join", ".ls", 0, join},
    {""},
};
