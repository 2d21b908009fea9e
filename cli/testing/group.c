#include "commands.h"
#include "groups.h"

static const cli_command *const commands[] = {
#ifdef CLI_HAS_SERVE
    &cli_serve_command,
#endif
    &cli_seed_command,
    NULL,
};

const cli_group cli_testing_group = {"Testing", commands};
