#ifndef CLI_INSTALL_COMMANDS_H
#define CLI_INSTALL_COMMANDS_H

#include <occonfig/render.h>

#include "cli.h"

extern const cli_command cli_render;

/* diff.c: `render --diff`. With no `install_config`, the cluster's own is used. */
cli_exit cli_render_diff(const cli_args *args, const occonfig_object *install_config,
                         const occonfig_render_options *options);

/* directory.c: `render --out-dir`. */
cli_exit cli_save_objects(const char *directory, const occonfig_objects *objects,
                          occonfig_format format);

/* render.c */

/* As cli_fail(), with each fault of an install-config as an error of its own. */
cli_exit cli_render_fail(occonfig_error *error);

#endif
