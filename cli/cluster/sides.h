#ifndef CLI_CLUSTER_SIDES_H
#define CLI_CLUSTER_SIDES_H

#include "cli.h"

/* Prints the two values of a field that differs, a line for each. NULL is a side that lacks it. */
cli_exit cli_print_sides(const char *label, const occonfig_value *value, const char *other_label,
                         const occonfig_value *other);

#endif
