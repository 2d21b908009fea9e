/* YAML inside a string, and where its nodes stand in the file. */
#include "codec/codec.h"
#include "manifest/search.h"

enum {
    MAX_RESULT_BYTES = 256 << 20, /* aliases can repeat what is nested a million times */
};

/* What to add to a line and a column of the string. With no `lines`, all is at `position`. */
typedef struct shift {
    size_t lines, columns;
    uint32_t position;
} shift;

occonfig_code occ_count_read(occ_search *search, size_t bytes)
{
    search->bytes_read += bytes;
    if (search->bytes_read <= OCC_MAX_BYTES && search->arena->total <= MAX_RESULT_BYTES)
        return OCCONFIG_OK;
    return occ_fail_at(
        search->error, OCCONFIG_ELIMIT, &(occ_place){.file = search->file},
        "size limit: what is nested takes more than 64 MiB of text or 256 MiB of memory");
}

/* Positions */

static void index_lines(occ_search *search)
{
    for (occ_span rest = search->source; rest.text; rest = occ_span_cut(&rest, '\n')) {
        size_t offset = (size_t)(rest.text - search->source.text);
        occ_buffer_add(&search->lines, &offset, sizeof offset);
    }
}

/* A line of the file, from 1, without its break. Empty if there is none. */
static occ_span source_line(occ_search *search, size_t number)
{
    if (!search->lines.len)
        index_lines(search);
    if (!number || number > search->lines.len / sizeof(size_t))
        return (occ_span){0};
    size_t offset = ((const size_t *)(void *)search->lines.data)[number - 1];
    occ_span line = {search->source.text + offset, search->source.len - offset};
    occ_span_cut(&line, '\n');
    if (line.len && line.text[line.len - 1] == '\r')
        line.len--;
    return line;
}

/* The lines of a | block are the file's next lines, less their indentation. */
static shift shift_of(occ_search *search, const occonfig_value *string)
{
    size_t blank = strspn(string->string, "\n"), at = occonfig_value_line(string);
    const char *first = string->string + blank;
    size_t len = strcspn(first, "\n");
    occ_span line = source_line(search, at + blank + 1);

    if (at && len && line.len >= len && !occ_span_trim((occ_span){line.text, line.len - len}).len &&
        memcmp(line.text + line.len - len, first, len) == 0)
        return (shift){at, line.len - len};
    return (shift){.position = string->position};
}

static uint32_t shifted(size_t line, size_t column, shift by)
{
    return by.lines && line ? occ_position(line + by.lines, column + by.columns) : by.position;
}

/* `value` is a fresh copy, so no node of it is shared. */
static void move_tree(const occonfig_value *value, shift by)
{
    ((occonfig_value *)value)->position =
        shifted(occonfig_value_line(value), occonfig_value_column(value), by);
    OCC_EACH_ITEM (item, value)
        move_tree(item, by);
    OCC_EACH_ITEM (key, occ_map_duplicates(value))
        move_tree(key, by);
    OCC_EACH_MEMBER (member, value) {
        move_tree(&member->key, by);
        move_tree(&member->value, by);
    }
}

/* Reading */

static occ_place place_at(const occ_search *search, uint32_t position)
{
    occonfig_value at = {.type = OCCONFIG_TYPE_NULL, .position = position};
    return occ_place_of(search->file, &at, NULL);
}

void occ_warn_at(occ_search *search, uint32_t position, const char *text)
{
    occ_place place = place_at(search, position);
    occonfig_error *warning = NULL;
    occ_error_store(&warning, OCCONFIG_ESYNTAX, &place, "%s", text);
    const char *kept = occ_graft_format(&search->graft, "%s", occonfig_error_message(warning));
    occ_buffer_add(&search->warnings, &kept, sizeof kept);
    search->graft.failed |= occonfig_error_code(warning) == OCCONFIG_ENOMEM;
    occonfig_error_free(warning);
}

static occonfig_code report(occ_search *search, const occonfig_error *fault, shift by,
                            bool is_required)
{
    uint32_t position = shifted(occonfig_error_line(fault), occonfig_error_column(fault), by);
    occ_place place = place_at(search, position);
    const char *cause = occonfig_error_message(fault);
    cause += strspn(cause, "0123456789: "); /* its place in the string */
    if (is_required)
        return occ_fail_at(search->error, OCCONFIG_ESYNTAX, &place, "the patch is not YAML: %s",
                           cause);
    occ_warn_at(search, position,
                occ_graft_format(&search->graft, "nested text is not checked: %s", cause));
    return OCCONFIG_OK;
}

/* `*left_out` is as from occ_add_without_actions(). */
static occonfig_code decode(const occonfig_value **documents, size_t *left_out, occ_arena *arena,
                            occ_span text, bool is_template, occonfig_error **error)
{
    /* Quoted templates need no help, and JSON has braces side by side. */
    occonfig_code code =
        occ_decode(documents, arena, text.text, text.len, NULL, is_template ? NULL : error);
    if (!is_template || code == OCCONFIG_OK)
        return code;
    occ_buffer plain = {0};
    *left_out = occ_add_without_actions(&plain, text);
    code = plain.failed || code == OCCONFIG_ENOMEM
               ? occ_fail_nomem(error)
               : occ_decode(documents, arena, plain.data, plain.len, NULL, error);
    occ_buffer_free(&plain);
    return code;
}

occonfig_code occ_read_inline(const occonfig_value **documents, occ_search *search,
                              const occonfig_value *string, bool is_required)
{
    *documents = NULL;
    OCC_TRY(occ_count_read(search, string->len));
    shift by = shift_of(search, string);
    if (search->lines.failed)
        return occ_fail_nomem(search->error);

    occ_arena scratch = {0};
    const occonfig_value *decoded;
    occonfig_error *fault = NULL;
    bool is_template = strstr(string->string, "{{") != NULL;
    size_t left_out = 0;
    occonfig_code code = decode(&decoded, &left_out, &scratch,
                                (occ_span){string->string, string->len}, is_template, &fault);
    if (code == OCCONFIG_OK)
        code = occ_copy_as_written(documents, search, decoded, is_template ? NULL : decoded);
    else if (code == OCCONFIG_ENOMEM)
        code = occ_fail_nomem(search->error);
    else
        code = report(search, fault, by, is_required && !is_template);
    occonfig_error_free(fault);
    occ_arena_free(&scratch);
    if (*documents && left_out)
        occ_warn_at(search, shifted(left_out, 1, by), OCC_BRANCH_LEFT_OUT);
    if (*documents)
        move_tree(*documents, by);
    return code;
}
