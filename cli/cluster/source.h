/* SOURCE: the cluster or the files that a command reads. */
#ifndef CLI_CLUSTER_SOURCE_H
#define CLI_CLUSTER_SOURCE_H

#include <occonfig/reader.h>

#include "cli.h"

/* For a command's `shared_flags`. The first has those of a live cluster, such as --kubeconfig; the
 * second has -f, --filename too. */
extern const cli_flag cli_cluster_flags[], cli_source_flags[];

/* All values of a repeated flag. `items`, for free(), is NULL if memory ran out. */
occonfig_strings cli_values(const cli_args *args, const char *flag);

/* These print what went wrong. After CLI_YES, release `*reader` with occonfig_reader_close(). */

/* Opens the live cluster that the flags name, or else the default one. */
cli_exit cli_open_cluster(occonfig_reader **reader, const cli_args *args);

/* Opens the files of -f, with a warning for each that cannot be read. `group` is one more API
 * group to serve, or NULL. */
cli_exit cli_open_files(occonfig_reader **reader, const cli_args *args, const char *group);

/* Opens the files of -f, or else a live cluster. */
cli_exit cli_open_source(occonfig_reader **reader, const cli_args *args);
cli_exit cli_open_source_with(occonfig_reader **reader, const cli_args *args, const char *group);

/* Call before a write: in a pod that has a kubeconfig, the default cluster is not kubectl's. */
static inline void cli_name_server(const occonfig_reader *reader)
{
    if (occonfig_reader_server(reader))
        cli_print(stderr, "Server: %s\n", occonfig_reader_server(reader));
}

#endif
