/* The commands, by the heading under which the help lists them. */
#ifndef CLI_GROUPS_H
#define CLI_GROUPS_H

#include "cli.h"

extern const cli_group cli_cluster_group, cli_lifecycle_group, cli_objects_group,
    cli_validate_group, cli_access_group, cli_install_group, cli_operators_group;

/* All of them, in the order of the help. Ends with NULL. */
extern const cli_group *const cli_groups[];

#endif
