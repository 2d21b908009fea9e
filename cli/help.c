#include <string.h>

#include "args.h"
#include "groups.h"

void cli_print_overview(FILE *stream)
{
    fputs("occonfig reads, checks and explains OpenShift's cluster configuration, from a\n"
          "cluster or from files.\n",
          stream);
    for (const cli_group *const *group = cli_groups; *group; group++) {
        fprintf(stream, "\n%s:\n", (*group)->title);
        for (const cli_command *const *command = (*group)->commands; *command; command++)
            fprintf(stream, "  %-15s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\nUsage:\n"
          "  occonfig COMMAND [flags]\n"
          "  occonfig COMMAND --help\n"
          "  occonfig --version\n"
          "\nExit status: 0 yes, 1 a definite no, 2 could not answer.\n",
          stream);
}

static void print_flag(const cli_flag *flag)
{
    enum {
        HELP_COLUMN = 30
    };
    int width = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");

    width += printf("--%s%s%s", flag->name, flag->value ? " " : "", flag->value ? flag->value : "");
    if (width + 2 > HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - width, "", flag->help);
}

static void print_indented(const char *lines)
{
    for (size_t len; *lines; lines += len + (lines[len] == '\n')) {
        len = strcspn(lines, "\n");
        printf("  %.*s\n", (int)len, lines);
    }
}

void cli_print_help(const cli_command *command)
{
    const char *operands = command->operands ? command->operands : "";
    const char *description = command->description ? command->description : command->summary;
    cli_flag flag;

    printf("%s%s", description, description[strlen(description) - 1] == '\n' ? "" : "\n");
    printf("\nUsage:\n  occonfig %s %s%s[flags]\n", command->name, operands, *operands ? " " : "");
    if (command->examples) {
        puts("\nExamples:");
        print_indented(command->examples);
    }
    puts("\nFlags:");
    for (size_t i = 0; cli_flag_at(&flag, command, i); i++)
        print_flag(&flag);
}
