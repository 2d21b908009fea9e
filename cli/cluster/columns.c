#include "columns.h"

#include <stdlib.h>
#include <string.h>

#include <occonfig/kind.h>
#include <occonfig/table.h>

enum {
    TEXT_SIZE = 64,
};

void cli_listing_add_cell(cli_listing *listing, const char *text, bool is_last)
{
    size_t column = listing->column++, len = text ? strlen(text) : 0;
    int width = 0;

    if (listing->streams && !is_last && column < CLI_MOST_COLUMNS) {
        if (len < 256 && listing->widths[column] < (int)len)
            listing->widths[column] = (int)len;
        width = listing->widths[column];
    }
    cli_table_cell(&listing->table, "%-*s", width, text ? text : "");
    if (is_last) {
        cli_table_end_row(&listing->table);
        listing->column = 0;
    }
}

static const char *heading(char text[TEXT_SIZE], const char *name)
{
    snprintf(text, TEXT_SIZE, "%s", name);
    for (char *letter = text; *letter; letter++)
        if (*letter >= 'a' && *letter <= 'z')
            *letter = (char)(*letter - 'a' + 'A');
    return text;
}

static void add_full_name(cli_listing *listing, const char *name, bool is_last)
{
    char *text;

    if (asprintf(&text, "%s." OCCONFIG_GROUP "/%s", listing->named_kind, name ? name : "") < 0) {
        listing->table.failed = true;
        return;
    }
    cli_listing_add_cell(listing, text, is_last);
    free(text);
}

/* `items` is a Table's column definitions, or the cells of one row. */
static void add_row(cli_listing *listing, const occonfig_value *items, bool is_header)
{
    size_t count = occonfig_value_len(items);

    for (size_t i = 0; i < count; i++) {
        const occonfig_value *item = occonfig_value_at(items, i);
        char text[TEXT_SIZE];

        if (i == 0 && !is_header && listing->named_kind) {
            add_full_name(listing, occonfig_value_string(item), count == 1);
            continue;
        }
        cli_listing_add_cell(
            listing,
            is_header ? heading(text, occonfig_value_string(occonfig_value_get(item, "name")))
                      : occonfig_value_string(item),
            i + 1 == count);
    }
}

void cli_listing_add(cli_listing *listing, const occonfig_object *object)
{
    occonfig_table_options options = {.size = sizeof options, .now = listing->now};
    const occonfig_object *table;

    if (occonfig_table_of(&table, object, &options, NULL) != OCCONFIG_OK) {
        listing->table.failed = true;
        return;
    }
    const occonfig_value *root = occonfig_object_value(table);
    if (listing->headers_due && listing->with_namespace)
        cli_listing_add_cell(listing, "NAMESPACE", false);
    if (listing->headers_due)
        add_row(listing, occonfig_value_get(root, "columnDefinitions"), true);
    listing->headers_due = false;
    if (listing->with_namespace)
        cli_listing_add_cell(listing, occonfig_object_namespace(object), false);
    add_row(listing, occonfig_value_find(root, "/rows/0/cells"), false);
    occonfig_object_unref(table);
}
