/* The outputs of `get`. Tables and names are printed kind by kind, and the others at the end. */
#ifndef CLI_CLUSTER_PRINTER_H
#define CLI_CLUSTER_PRINTER_H

#include <occonfig/kind.h>

#include "columns.h"
#include "found.h"

/* Set the first three members, and zero the rest. */
typedef struct cli_printer {
    const cli_args *args;
    bool several_kinds; /* so a table's names say their kind */
    bool one_name;      /* so the result is the object, not a list of it */

    const occonfig_kind *kind;
    cli_listing listing;
    cli_found kept;
    size_t printed;
    bool has_listed;
    const char *namespace_; /* that was listed, or NULL */
} cli_printer;

/* Refuses malformed columns before anything is read. */
cli_exit cli_printer_check(const cli_printer *printer);

void cli_printer_set_kind(cli_printer *printer, const occonfig_kind *kind, bool with_namespace);
cli_exit cli_printer_add(cli_printer *printer, cli_found *found);

/* Rows stay in `listing.table`, for the caller to print. */
cli_exit cli_printer_add_change(cli_printer *printer, const char *type,
                                const occonfig_object *object);

/* Prints and releases what was kept. */
cli_exit cli_printer_finish(cli_printer *printer);

/* custom_columns.c. `columns` is "NAME:PATH,NAME:PATH". */

void cli_custom_headers(cli_listing *listing, const char *columns);
cli_exit cli_custom_row(cli_listing *listing, const char *columns, const occonfig_object *object);

#endif
