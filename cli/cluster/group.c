#include "groups.h"

static const cli_command *const commands[] = {NULL};

const cli_group cli_cluster_group = {"Read a cluster", commands};
