/* Results that a command puts together itself, with json-c. NULL means that memory ran out, and
 * spreads to the parent, so only the root needs checking. */
#ifndef CLI_RESULT_H
#define CLI_RESULT_H

#include <occonfig/json-c.h>

#include "cli.h"

/* Moves `child` into an object, or with a NULL `key` into an array. */
void cli_json_add(json_object **parent, const char *key, json_object *child);

json_object *cli_json_strings(const occonfig_strings *strings);

/* As cli_print_value(); releases `json`. */
cli_exit cli_print_json(json_object *json, occonfig_format format);

#endif
