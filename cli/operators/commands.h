#ifndef CLI_OPERATORS_COMMANDS_H
#define CLI_OPERATORS_COMMANDS_H

#include "cli.h"

extern const cli_command cli_operand_command;

#endif
