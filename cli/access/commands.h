#ifndef CLI_ACCESS_COMMANDS_H
#define CLI_ACCESS_COMMANDS_H

#include <occonfig/rbac.h>

#include "cli.h"

extern const cli_command cli_can_i, cli_rbac;

/* resource.c */

/* Cuts `text` at the first `separator`. Returns what followed it, or NULL if there is none. */
char *cli_cut(char *text, char separator);

/* Sets the need's resource and group from what a user typed, which is cut up and must outlive the
 * need. Clears its namespace if the resource is known to have none. */
cli_exit cli_read_resource(occonfig_need *need, char *text, const cli_args *args);

/* Whether any server gives meaning to the `len` bytes of this verb. */
bool cli_is_verb(const char *verb, size_t len);

/* Whether `name` is that of a well-known subresource, which a rule writes as RESOURCE/NAME too. */
bool cli_is_subresource(const char *name);

#endif
