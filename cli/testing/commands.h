#ifndef CLI_TESTING_COMMANDS_H
#define CLI_TESTING_COMMANDS_H

#include <signal.h>

#include <occonfig/fake.h>

#include "cli.h"

extern const cli_command cli_serve_command, cli_seed_command;

/* fake.c. These print what went wrong. */

/* The fake that the flags of `serve` describe, with the objects of -f in it. */
cli_exit cli_make_fake(occonfig_fake **fake, const cli_args *args);

/* Prints, for each user in the fake's log, the least roles for what that user did. */
cli_exit cli_print_used_roles(occonfig_fake *fake);

/* child.c */

/* Blocks the signals that cli_wait() waits for, so that none is missed. */
void cli_hold_signals(void);

/* Starts the operands as a command with KUBECONFIG set. Returns 0, or a shell's exit status for a
 * command that cannot be run. */
int cli_start_child(pid_t *child, const cli_args *args, const char *kubeconfig);

/* Waits up to a second. With a child, passes signals on to it, and returns its exit status once it
 * has ended; with 0, returns 0 on a signal to stop. Otherwise returns -1. */
int cli_wait(pid_t child);

#endif
