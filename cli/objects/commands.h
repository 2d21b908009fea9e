#ifndef CLI_OBJECTS_COMMANDS_H
#define CLI_OBJECTS_COMMANDS_H

#include "cli.h"

extern const cli_command cli_convert, cli_api_resources, cli_explain;

#endif
