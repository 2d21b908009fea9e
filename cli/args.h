/* The command line, for main() and the help. */
#ifndef CLI_ARGS_H
#define CLI_ARGS_H

#include "cli.h"

typedef struct cli_setting {
    const char *flag;
    const char *value;
} cli_setting;

struct cli_args {
    const cli_command *command;
    cli_setting *settings;
    size_t len;
    const char **operands;
    size_t operand_count;
};

/* Reads the `count` words after the command's name. Release `args` whatever the result. */
cli_exit cli_args_parse(cli_args *args, const cli_command *command, char **words, size_t count);
void cli_args_free(cli_args *args);

/* The command's flags by position, -o and --help included. False past the end. */
bool cli_flag_at(cli_flag *flag, const cli_command *command, size_t index);

void cli_print_overview(FILE *stream);
void cli_print_help(const cli_command *command);

/* The name of a flag's value, or its choices. */
const char *cli_flag_takes(const cli_flag *flag);

#endif
