#include "commands.h"
#include "groups.h"

static const cli_command *const commands[] = {&cli_get, &cli_diff, NULL};

const cli_group cli_cluster_group = {"Read a cluster", commands};
