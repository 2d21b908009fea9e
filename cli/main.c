#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>

#include "args.h"
#include "groups.h"
#include "shell/commands.h"

const cli_group *const cli_groups[] = {
    &cli_cluster_group,   &cli_lifecycle_group,
    &cli_objects_group,   &cli_validate_group,
    &cli_access_group,    &cli_install_group,
    &cli_operators_group, &cli_testing_group,
    &cli_shell_group,     NULL,
};

const cli_command *cli_find_command(const char *name)
{
    for (const cli_group *const *group = cli_groups; *group; group++) {
        for (const cli_command *const *command = (*group)->commands; *command; command++) {
            if (strcmp((*command)->name, name) == 0)
                return *command;
        }
    }
    return NULL;
}

static cli_exit run_command(const cli_command *command, char **words, size_t count)
{
    cli_args args;
    cli_exit status = cli_args_parse(&args, command, words, count);

    if (status == CLI_YES && cli_switch(&args, "help"))
        cli_print_help(command);
    else if (status == CLI_YES)
        status = command->run(&args);
    cli_args_free(&args);
    return status;
}

void cli_bring_command_forward(char **words, size_t count)
{
    for (size_t i = 1; i < count && words[0][0] == '-'; i++) {
        char *word = words[i];
        bool is_value = words[i - 1][0] == '-' && !strchr(words[i - 1], '=') && i + 1 < count &&
                        cli_find_command(words[i + 1]);
        if (cli_find_command(word) && !is_value) {
            memmove(words + 1, words, i * sizeof *words);
            words[0] = word;
        }
    }
}

static cli_exit run(char **words, size_t count)
{
    if (!count) {
        cli_print_overview(stderr);
        return CLI_TROUBLE;
    }
    if (strcmp(words[0], "--version") == 0 || strcmp(words[0], "version") == 0) {
        printf("occonfig %s\n", occonfig_version());
        return CLI_YES;
    }
    if (strcmp(words[0], "__complete") == 0)
        return cli_complete(words + 1, count - 1);
    if (strcmp(words[0], "__describe") == 0)
        return cli_describe();
    cli_bring_command_forward(words, count);

    bool wants_help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
                      strcmp(words[0], "help") == 0;
    if (wants_help && count == 1) {
        cli_print_overview(stdout);
        return CLI_YES;
    }
    const char *name = words[wants_help];
    const cli_command *command = cli_find_command(name);
    if (!command)
        return cli_error("unknown command \"%.*s\"\nSee 'occonfig --help'.",
                         (int)strcspn(name, "="), name);
    if (!wants_help)
        return run_command(command, words + 1, count - 1);
    cli_print_help(command);
    return CLI_YES;
}

/* A reader such as head closes the pipe on purpose, so that gets no message. The pipe is asked too,
 * since later calls may have overwritten the errno of the write. */
static cli_exit fail_to_write(int fault)
{
    struct pollfd output = {.fd = fileno(stdout)};

    if (fault == EPIPE || (poll(&output, 1, 0) > 0 && output.revents & POLLERR))
        return CLI_TROUBLE;
    return cli_error("cannot write to standard output: %s", strerror(fault));
}

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit is then a failed write, so no file is left half written.
     */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    cli_exit status = run(argv + 1, argc > 0 ? (size_t)argc - 1 : 0);
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail_to_write(errno);
    return status;
}
