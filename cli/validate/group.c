#include "groups.h"
#include "validate/validate.h"

static const cli_command *const commands[] = {&cli_validate_command, &cli_crds_command, NULL};

const cli_group cli_validate_group = {"Validation", commands};
