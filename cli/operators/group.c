#include "groups.h"

static const cli_command *const commands[] = {NULL};

const cli_group cli_operators_group = {"For operator authors", commands};
