#include <string.h>

#include "commands.h"
#include "shell/scripts.h"

static cli_exit run(const cli_args *args)
{
    const char *shell = cli_operand(args, 0);

    if (strcmp(shell, "bash") == 0)
        fputs(CLI_BASH_SCRIPT, stdout);
    else if (strcmp(shell, "zsh") == 0)
        fputs(CLI_ZSH_SCRIPT, stdout);
    else
        return cli_usage_error(args, "completion takes bash|zsh, not \"%s\"", shell);
    return CLI_YES;
}

const cli_command cli_completion = {
    .name = "completion",
    .operands = "bash|zsh",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Print the script that completes occonfig in a shell",
    .description = "The script completes commands, flags and their choices, resources, and the\n"
                   "fields of explain. It asks no cluster. In zsh, run compinit first.",
    .examples = "source <(occonfig completion bash)\n"
                "occonfig completion zsh > \"${fpath[1]}/_occonfig\"",
    .run = run,
};
