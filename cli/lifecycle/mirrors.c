#include <occonfig/mirrors.h>

#include "cluster/source.h"
#include "commands.h"

static void print_entry(const char *lead, const occonfig_mirror_entry *entry)
{
    if (entry)
        cli_print(stdout, "%s%s/%s %s (%s)\n", lead, entry->kind, entry->name ? entry->name : "",
                  entry->field, entry->scope);
}

static void print_mirrors(const occonfig_mirrors *mirrors)
{
    size_t tried = 0;

    if (mirrors->decided_by)
        print_entry("Decided by ", mirrors->decided_by);
    else
        puts("No mirror set, blocked registry or insecure registry matches the image.");
    for (size_t i = 0; i < mirrors->candidates->len; i++) {
        const occonfig_mirror_candidate *candidate = mirrors->candidates->items[i];
        if (candidate->blocked_by || !mirrors->sources->len)
            cli_print(stdout, " -  %s\n", candidate->reference);
        else
            cli_print(stdout, "%2zu. %s\n", ++tried, candidate->reference);
        print_entry("      from ", candidate->given_by);
        print_entry("      blocked by ", candidate->blocked_by);
    }
    if (!mirrors->sources->len)
        puts("A node cannot pull the image.");
}

static cli_exit show(const cli_args *args, const occonfig_mirrors *mirrors)
{
    cli_warn_each(mirrors->warnings);
    if (!cli_value(args, "output"))
        print_mirrors(mirrors);
    else if (cli_print_raw(args, mirrors->raw) != CLI_YES)
        return CLI_TROUBLE;
    return mirrors->sources->len ? CLI_YES : CLI_NO;
}

static cli_exit run(const cli_args *args)
{
    const occonfig_mirrors *mirrors;
    occonfig_reader *reader;
    occonfig_error *error;
    cli_exit status = cli_open_source_with(&reader, args, "operator.openshift.io");

    if (status != CLI_YES)
        return status;
    if (occonfig_mirrors_read(&mirrors, reader, cli_operand(args, 0), &error) == OCCONFIG_OK) {
        status = show(args, mirrors);
    } else {
        /* Of settings that the operator refuses, there is no telling what the nodes have. */
        cli_fail(error);
        status = CLI_TROUBLE;
    }
    occonfig_mirrors_free(mirrors);
    occonfig_reader_close(reader);
    return status;
}

const cli_command cli_mirrors = {
    .name = "mirrors",
    .operands = "IMAGE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Show from where a node would pull an image, and why",
    .description =
        "List the references that a node would try, in order, with the object and the\n"
        "entry that gives or blocks each. It reads the mirror sets, the\n"
        "ImageContentSourcePolicies and the Image, and contacts no registry. Exits 1 if\n"
        "there is nothing to try.",
    .examples = "occonfig mirrors quay.io/team/app:1.2\n"
                "occonfig mirrors quay.io/team/app:1.2 -f must-gather/ -o json",
    .outputs = "json|yaml",
    .shared_flags = cli_source_flags,
    .run = run,
};
