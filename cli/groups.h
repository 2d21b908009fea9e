/* The commands, by the heading under which the help lists them. */
#ifndef CLI_GROUPS_H
#define CLI_GROUPS_H

#include "cli.h"

extern const cli_group cli_cluster_group, cli_lifecycle_group, cli_objects_group,
    cli_validate_group, cli_access_group, cli_install_group, cli_operators_group, cli_testing_group,
    cli_shell_group;

/* All of them, in the order of the help. Ends with NULL. */
extern const cli_group *const cli_groups[];

/* The command with that name, or NULL. */
const cli_command *cli_find_command(const char *name);

/* Flags may come before the command, as in `occonfig --context prod get co`: moves the first word
 * that names a command to the front. */
void cli_bring_command_forward(char **words, size_t count);

#endif
