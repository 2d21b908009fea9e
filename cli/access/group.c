#include "groups.h"

static const cli_command *const commands[] = {NULL};

const cli_group cli_access_group = {"Access rights", commands};
