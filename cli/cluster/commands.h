#ifndef CLI_CLUSTER_COMMANDS_H
#define CLI_CLUSTER_COMMANDS_H

#include "cli.h"

extern const cli_command cli_get, cli_diff;

#endif
