/* -o custom-columns. */
#include <stdlib.h>
#include <string.h>

#include "printer.h"

/* As Go prints what it has read from JSON, but on one line. */
static bool write_as_go_does(FILE *out, const occonfig_value *value)
{
    occonfig_type type = occonfig_value_type(value);
    const char *text = occonfig_value_string(value);
    bool written = true;
    char *json;

    if (type == OCCONFIG_TYPE_LIST || type == OCCONFIG_TYPE_MAP) {
        fputs(type == OCCONFIG_TYPE_MAP ? "map[" : "[", out);
        for (size_t i = 0; written && i < occonfig_value_len(value); i++) {
            fputs(i ? " " : "", out);
            if (type == OCCONFIG_TYPE_MAP)
                written =
                    write_as_go_does(out, occonfig_value_key(value, i)) && fputc(':', out) != EOF;
            written = written && write_as_go_does(out, occonfig_value_at(value, i));
        }
        return written && fputc(']', out) != EOF;
    }
    if (type == OCCONFIG_TYPE_NULL)
        return fputs("<nil>", out) >= 0;
    if (text) {
        for (size_t len; written && *text; text += len + (text[len] != '\0')) {
            len = strcspn(text, "\n\r\f");
            written =
                fprintf(out, text[len] ? "%.*s\\x%02x" : "%.*s", (int)len, text, text[len]) >= 0;
        }
        return written;
    }
    written = !occonfig_value_serialize(&json, NULL, value, OCCONFIG_FORMAT_JSON, NULL) &&
              fputs(json, out) >= 0;
    occonfig_text_free(json);
    return written;
}

static void add_matches(cli_listing *listing, const occonfig_value *matches, bool is_last)
{
    char *text = NULL;
    size_t len;
    FILE *out = open_memstream(&text, &len);
    bool written = out;

    for (size_t i = 0; written && i < occonfig_value_len(matches); i++)
        written =
            fputs(i ? "," : "", out) >= 0 && write_as_go_does(out, occonfig_value_at(matches, i));
    if ((out && fclose(out) != 0) || !written || !text)
        listing->table.failed = true;
    else
        cli_listing_add_cell(listing, occonfig_value_len(matches) ? text : "<none>", is_last);
    free(text);
}

static const char *next_column(const char *column)
{
    const char *comma = strchr(column, ',');
    return comma ? comma + 1 : NULL;
}

void cli_custom_headers(cli_listing *listing, const char *columns)
{
    for (const char *column = columns; column && listing->headers_due;
         column = next_column(column)) {
        char *name = strndup(column, strcspn(column, ":"));

        listing->table.failed |= !name;
        cli_listing_add_cell(listing, name, !next_column(column));
        free(name);
    }
    listing->headers_due = false;
}

cli_exit cli_custom_row(cli_listing *listing, const char *columns, const occonfig_object *object)
{
    for (const char *column = columns; column; column = next_column(column)) {
        const char *path = strchr(column, ':') + 1;
        const occonfig_object *matches;
        occonfig_error *error;

        if (cli_find_relaxed(&matches, object, path, strcspn(path, ","), &error) != OCCONFIG_OK) {
            cli_table_end_row(&listing->table);
            return cli_fail(error);
        }
        add_matches(listing, occonfig_object_value(matches), !next_column(column));
        occonfig_object_unref(matches);
    }
    return CLI_YES;
}
