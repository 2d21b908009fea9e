#include "commands.h"
#include "groups.h"

static const cli_command *const commands[] = {&cli_convert, &cli_api_resources, &cli_explain, NULL};

const cli_group cli_objects_group = {"Files and kinds", commands};
