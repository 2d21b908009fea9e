#include <string.h>

#include <occonfig/archive.h>
#include <occonfig/status.h>

#include "cluster/source.h"
#include "commands.h"

enum {
    BRIEF_BYTES = 160,
};

void cli_print_version(const occonfig_status *status)
{
    const char *desired = status->desired ? status->desired : "an unknown version";

    fputs("Version:    ", stdout);
    if (status->updating && status->version)
        cli_print(stdout, "%s, updating to %s", status->version, desired);
    else if (status->updating)
        cli_print(stdout, "installing %s", desired);
    else
        cli_print(stdout, "%s", status->version ? status->version : "unknown");
    if (status->channel)
        cli_print(stdout, " (channel %s)", status->channel);
    putchar('\n');
    if (status->updating && status->progress)
        cli_print(stdout, "Progress:   %.*s\n", (int)strcspn(status->progress, "\n"),
                  status->progress);
}

static void print_count(const occonfig_strings *names, const char *label)
{
    if (names->len)
        printf(", %zu %s", names->len, label);
}

static bool has_state(const occonfig_status *status, const char *state)
{
    for (size_t i = 0; i < status->problems->len; i++) {
        if (strcmp(status->problems->items[i]->state, state) == 0)
            return true;
    }
    return false;
}

static void print_health(const occonfig_status *status, bool partial)
{
    bool is_unsure = partial || status->missing->len || has_state(status, "FailingUnknown");

    fputs("Health:     ", stdout);
    cli_set_style(stdout, status->healthy ? CLI_GREEN : CLI_RED);
    fputs(status->healthy ? "healthy" : "unhealthy", stdout);
    cli_set_style(stdout, CLI_PLAIN);
    puts(status->healthy && is_unsure ? ", as far as is known" : "");

    if (!status->total) {
        puts("Operators:  unknown");
        return;
    }
    printf("Operators:  %zu", status->total);
    print_count(status->unavailable, "unavailable");
    print_count(status->degraded, "degraded");
    print_count(status->not_upgradeable, "not upgradeable");
    print_count(status->progressing, "progressing");
    print_count(status->behind, "behind");
    putchar('\n');
}

/* The length of a message's first line, cut between characters if it is long. */
static int brief_length(const char *message)
{
    size_t len = strcspn(message, "\n");

    if (len > BRIEF_BYTES)
        len = BRIEF_BYTES;
    while ((message[len] & 0xC0) == 0x80)
        len--;
    return (int)len;
}

static void print_message(const char *message, bool whole)
{
    if (!whole) {
        int len = brief_length(message);
        cli_print(stdout, "    %.*s%s\n", len, message,
                  message[len + strspn(message + len, "\n")] ? " ..." : "");
        return;
    }
    cli_print_indented("    ", message);
}

static bool is_mild(const char *state)
{
    static const char *const mild[] = {"FailingUnknown", "UpdatePending", "NotUpgradeable",
                                       "Progressing", "Behind"};

    for (size_t i = 0; i < sizeof mild / sizeof mild[0]; i++) {
        if (strcmp(state, mild[i]) == 0)
            return true;
    }
    return false;
}

void cli_print_problem(const occonfig_problem *problem, bool whole)
{
    bool mild = is_mild(problem->state);

    cli_set_style(stdout, mild ? CLI_YELLOW : CLI_RED);
    fputs(problem->state, stdout);
    cli_set_style(stdout, CLI_PLAIN);
    cli_print(stdout, ": %s", problem->name ? problem->name : "the cluster version");
    if (problem->since)
        cli_print(stdout, ", since %s", problem->since);
    if (problem->reason)
        cli_print(stdout, " (%s)", problem->reason);
    else if (!problem->since && !problem->message && !mild)
        fputs(", which has not reported", stdout);
    putchar('\n');
    if (problem->message)
        print_message(problem->message, whole);
}

static void print_status(const occonfig_status *status, bool wide, bool partial)
{
    /* Early in an update nearly every operator is behind, and they are the last problems. */
    size_t shown = status->problems->len - (wide ? 0 : status->behind->len);

    cli_print_version(status);
    print_health(status, partial);
    if (status->problems->len)
        putchar('\n');
    for (size_t i = 0; i < shown; i++)
        cli_print_problem(status->problems->items[i], wide);
    if (shown < status->problems->len) {
        fputs("Behind: ", stdout);
        cli_print_list(status->behind);
    }
}

static cli_exit show(const cli_args *args, const occonfig_status *status, bool partial)
{
    bool wide = cli_output_is(args, "wide");

    for (size_t i = 0; i < status->missing->len; i++)
        cli_warn("found no %s, so this is half of the picture", status->missing->items[i]);
    if (wide || !cli_value(args, "output"))
        print_status(status, wide, partial);
    else if (cli_print_raw(args, status->raw) != CLI_YES)
        return CLI_TROUBLE;

    /* Nothing in a bad file could make up for a problem that is known. */
    if (!status->healthy)
        return CLI_NO;
    return partial ? cli_error("the health is not known: a file that could not be read may hold an "
                               "operator or the ClusterVersion")
                   : CLI_YES;
}

static bool is_fault(occonfig_code code)
{
    return code != OCCONFIG_OK && code != OCCONFIG_ENOTFOUND && code != OCCONFIG_ENOTSERVED;
}

/* As occonfig_status_read(), but uses the readable part of an archive that has bad files. */
static occonfig_code read_status(const occonfig_status **status, bool *partial,
                                 occonfig_reader *reader, occonfig_error **error)
{
    const occonfig_archive_summary *summary = occonfig_archive_describe(reader);
    const occonfig_object *version = NULL, *operators = NULL;

    *partial = false;
    if (summary && summary->partial) {
        *partial = is_fault(occonfig_reader_get(&version, reader, CLI_CONFIG_V1, "clusterversions",
                                                "version", NULL, NULL));
        *partial |= is_fault(occonfig_reader_list(&operators, reader, CLI_CONFIG_V1,
                                                  "clusteroperators", NULL, NULL)) ||
                    occonfig_archive_check(reader, CLI_CONFIG_V1, "clusteroperators", NULL);
    }
    occonfig_code code = version || occonfig_object_item_count(operators)
                             ? occonfig_status_of(status, version, operators, error)
                             : occonfig_status_read(status, reader, error);
    occonfig_object_unref(version);
    occonfig_object_unref(operators);
    return code;
}

static cli_exit run(const cli_args *args)
{
    const occonfig_status *status;
    occonfig_reader *reader;
    occonfig_error *error;
    bool partial;
    cli_exit result = cli_open_source(&reader, args);

    if (result != CLI_YES)
        return result;
    if (read_status(&status, &partial, reader, &error) == OCCONFIG_OK) {
        result = show(args, status, partial);
    } else {
        cli_fail(error);
        result = CLI_TROUBLE; /* 1 would say that the cluster is unhealthy */
    }
    occonfig_status_free(status);
    occonfig_reader_close(reader);
    return result;
}

const cli_command cli_status = {
    .name = "status",
    .summary = "Show the cluster's version and its problems, worst first",
    .description =
        "Sum up the ClusterVersion and the ClusterOperators. Exits 1 if an operator is\n"
        "unavailable or degraded, or the version is Failing or Invalid or has refused an\n"
        "update. Exits 2 if neither can be read, or if all seems well but a bad file may\n"
        "hide a problem. -o wide prints whole messages.",
    .examples = "occonfig status\n"
                "occonfig status -f must-gather/ -o wide",
    .outputs = "json|yaml|wide",
    .shared_flags = cli_source_flags,
    .run = run,
};
