/* Reading what `get` is asked for, one kind at a time. */
#ifndef CLI_CLUSTER_QUERY_H
#define CLI_CLUSTER_QUERY_H

#include "printer.h"

typedef struct cli_query {
    const cli_args *args;
    occonfig_reader *reader;
    const occonfig_kind *kind;
    bool any_version;       /* none was named, so a less stable one will do */
    bool is_optional;       /* a cluster that does not serve the kind has none of it */
    occonfig_strings names; /* none for a list */
} cli_query;

/* query.c */

/* Reads the objects and gives them to the printer. */
cli_exit cli_query_run(const cli_query *query, cli_printer *printer);

/* Where to look for the object of that name, or with NULL to list; NULL for all namespaces. It
 * lives as long as `*owner`, which the caller releases. */
const char *cli_query_namespace(const occonfig_object **owner, const cli_query *query,
                                const char *name);

static inline bool cli_query_is_of_files(const cli_query *query)
{
    return cli_value(query->args, "filename");
}

/* follow.c */

/* Prints the objects and then their changes, until the command is interrupted. */
cli_exit cli_query_follow(cli_query query, cli_printer *printer);

#endif
