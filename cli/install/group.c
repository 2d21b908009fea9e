#include "commands.h"
#include "groups.h"

static const cli_command *const commands[] = {&cli_render, NULL};

const cli_group cli_install_group = {"Installation", commands};
