#include "commands.h"
#include "groups.h"

static const cli_command *const commands[] = {&cli_can_i, &cli_rbac, NULL};

const cli_group cli_access_group = {"Access rights", commands};
