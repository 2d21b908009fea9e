#include <string.h>

#include <occonfig/compare.h>

#include "commands.h"
#include "sides.h"
#include "source.h"

static cli_exit print_difference(const cli_args *args, const occonfig_comparison_difference *found)
{
    const char *other = cli_operand(args, 1) ? cli_operand(args, 1) : "the cluster";

    if (cli_value(args, "output"))
        return cli_print_value(found->raw, cli_format(args, OCCONFIG_FORMAT_JSON));
    cli_set_style(stdout, CLI_BOLD);
    cli_print(stdout, "%s/%s%s%s ", found->kind, found->namespace_ ? found->namespace_ : "",
              found->namespace_ ? "/" : "", found->name);
    if (*found->field)
        cli_print(stdout, "%s", found->field);
    else
        cli_print(stdout, "is only in %s", found->from ? cli_operand(args, 0) : other);
    cli_set_style(stdout, CLI_PLAIN);
    putchar('\n');
    return *found->field ? cli_print_sides("-", found->from, "+", found->to) : CLI_YES;
}

/* Each is "KIND: cause". Neighbours with one cause, such as a cut archive, share a line. */
static void warn_of_kinds(const occonfig_strings *not_compared)
{
    char kinds[1024] = "";

    for (size_t i = 0; i < not_compared->len; i++) {
        const char *item = not_compared->items[i], *cause = strchrnul(item, ':');
        size_t len = strlen(kinds);

        snprintf(kinds + len, sizeof kinds - len, "%s%.*s", len ? ", " : "", (int)(cause - item),
                 item);
        if (i + 1 < not_compared->len &&
            strcmp(cause, strchrnul(not_compared->items[i + 1], ':')) == 0)
            continue;
        cli_warn("did not compare %s%s", kinds, cause);
        *kinds = '\0';
    }
}

static cli_exit show(const cli_args *args, const occonfig_comparison *comparison)
{
    for (size_t i = 0; i < comparison->differences->len; i++) {
        if (print_difference(args, comparison->differences->items[i]) != CLI_YES)
            return CLI_TROUBLE;
    }
    warn_of_kinds(comparison->not_compared);
    if (comparison->differences->len)
        return CLI_NO;
    return comparison->not_compared->len
               ? cli_error("no difference was found, but not all was compared")
               : CLI_YES;
}

static cli_exit open_side(occonfig_reader **reader, const cli_args *args, size_t index)
{
    const char *path = cli_operand(args, index);

    return path ? cli_open_paths(reader, &(occonfig_strings){1, &path}, NULL)
                : cli_open_cluster(reader, args);
}

static cli_exit run(const cli_args *args)
{
    occonfig_compare_options options = {.size = sizeof options,
                                        .status = cli_switch(args, "status")};
    occonfig_reader *from = NULL, *to = NULL;
    const occonfig_comparison *comparison = NULL;
    occonfig_error *error;
    cli_exit status = CLI_TROUBLE;

    if (cli_operand(args, 1) && (cli_value(args, "kubeconfig") || cli_value(args, "context")))
        return cli_usage_error(args, "two paths cannot go with --kubeconfig or --context");
    if (open_side(&from, args, 0) == CLI_YES && open_side(&to, args, 1) == CLI_YES) {
        if (occonfig_compare(&comparison, from, to, &options, &error) == OCCONFIG_OK)
            status = show(args, comparison);
        else
            cli_fail(error);
    }
    occonfig_comparison_free(comparison);
    occonfig_reader_close(from);
    occonfig_reader_close(to);
    return status;
}

static const cli_flag flags[] = {
    {"status", 0, NULL, "Compare each object's status too"},
    {0},
};

const cli_command cli_diff = {
    .name = "diff",
    .operands = "PATH [PATH]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Compare two archives or directories, or one and the cluster",
    .description = "Match the config objects by kind and name, and list the fields that differ.\n"
                   "Defaults and the metadata that a server sets are ignored, and credentials are\n"
                   "hidden. Exits 1 if there is a difference, and otherwise 2 if a kind could not\n"
                   "be compared.",
    .examples = "occonfig diff before.tar.gz after.tar.gz\n"
                "occonfig diff must-gather/ --status\n"
                "occonfig get all -o json --context east | occonfig diff - --context west",
    .outputs = "json|yaml",
    .flags = flags,
    .shared_flags = cli_cluster_flags,
    .run = run,
};
