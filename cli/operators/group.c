#include "commands.h"
#include "groups.h"
#include "lifecycle/commands.h"

static const cli_command *const commands[] = {
    &cli_owned_apis,
#ifdef CLI_HAS_OPERAND
    &cli_operand_command,
#endif
    NULL,
};

const cli_group cli_operators_group = {"For operator authors", commands};
