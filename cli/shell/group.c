#include "commands.h"
#include "groups.h"

static const cli_command *const commands[] = {&cli_completion, NULL};

const cli_group cli_shell_group = {"Your shell", commands};
