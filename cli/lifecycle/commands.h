#ifndef CLI_LIFECYCLE_COMMANDS_H
#define CLI_LIFECYCLE_COMMANDS_H

#include <occonfig/status.h>
#include <occonfig/updates.h>

#include <string.h>

#include "cli.h"

#define CLI_CONFIG_V1 "config.openshift.io/v1"

extern const cli_command cli_vips, cli_tls, cli_feature_gates, cli_proxy, cli_status, cli_updates,
    cli_upgrade, cli_mirrors, cli_owned_apis;

/* Prints a result's `raw` in the format of -o. */
static inline cli_exit cli_print_raw(const cli_args *args, const occonfig_value *raw)
{
    return cli_print_value(raw, cli_format(args, OCCONFIG_FORMAT_JSON_INDENTED));
}

/* Prints the rest of a line. */
static inline void cli_print_list(const occonfig_strings *list)
{
    for (size_t i = 0; i < list->len; i++)
        cli_print(stdout, "%s%s", i ? ", " : "", list->items[i]);
    puts(list->len ? "" : "none");
}

/* Prints text whose first line starts with `lead`, and the others under it. */
static inline void cli_print_indented(const char *lead, const char *text)
{
    for (const char *line = text; *line; line += strspn(line, "\n")) {
        int len = (int)strcspn(line, "\n");
        cli_print(stdout, "%*s%.*s\n", (int)strlen(lead), line == text ? lead : "", len, line);
        line += len;
    }
}

/* Parts of what `status` and `updates` print, which `upgrade` prints too. */
void cli_print_version(const occonfig_status *status);
void cli_print_problem(const occonfig_problem *problem, bool whole);
cli_exit cli_print_updates(const occonfig_update_list *updates);

#endif
