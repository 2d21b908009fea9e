#ifndef CLI_SHELL_COMMANDS_H
#define CLI_SHELL_COMMANDS_H

#include "cli.h"

extern const cli_command cli_completion;

/* Two commands for programs, which the help does not list. */

/* `occonfig __complete WORD...`: what the last word, which may be empty, could become. */
cli_exit cli_complete(char **words, size_t count);

/* `occonfig __describe`: the command tables as JSON, from which the manual is made. */
cli_exit cli_describe(void);

#endif
