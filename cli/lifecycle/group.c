#include "commands.h"
#include "groups.h"

static const cli_command *const commands[] = {&cli_status,        &cli_vips,    &cli_tls,
                                              &cli_feature_gates, &cli_proxy,   &cli_mirrors,
                                              &cli_updates,       &cli_upgrade, NULL};

const cli_group cli_lifecycle_group = {"Platform, health and updates", commands};
