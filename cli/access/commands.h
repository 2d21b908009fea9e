#ifndef CLI_ACCESS_COMMANDS_H
#define CLI_ACCESS_COMMANDS_H

#include <occonfig/rbac.h>

#include "cli.h"

extern const cli_command cli_can_i, cli_rbac;

/* manifests.c. `reader` is an archive. */

/* Decides for the user of --as, with a warning of roles that the files lack. */
occonfig_code cli_review_manifests(const occonfig_access **access, occonfig_reader *reader,
                                   const occonfig_need *need, const cli_args *args,
                                   occonfig_error **error);

/* Whether a file that could not be read may hold a role or a binding. */
bool cli_may_lack_manifests(const occonfig_reader *reader);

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
