#include "groups.h"

static const cli_command *const commands[] = {NULL};

const cli_group cli_validate_group = {"Validation", commands};
