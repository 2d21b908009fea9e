/* The table that `oc get` prints for a kind. */
#ifndef CLI_CLUSTER_COLUMNS_H
#define CLI_CLUSTER_COLUMNS_H

#include "cli.h"

enum {
    CLI_MOST_COLUMNS = 16,
};

/* Set the first five members, and zero the rest. */
typedef struct cli_listing {
    const char *named_kind; /* to put before each name, or NULL */
    bool with_namespace;
    bool headers_due;
    bool streams; /* is printed in parts, which are to line up */
    int64_t now;  /* what ages count up to; 0 for the present */

    cli_table table;
    size_t column;
    int widths[CLI_MOST_COLUMNS];
} cli_listing;

/* Adds an object's row to `listing->table`, after the headers if they are due. */
void cli_listing_add(cli_listing *listing, const occonfig_object *object);

void cli_listing_add_cell(cli_listing *listing, const char *text, bool is_last);

#endif
