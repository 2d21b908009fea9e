#include "validate/validate.h"

#include <string.h>
#include <unistd.h>

#include "cluster/source.h"

typedef struct run_report {
    bool json, sarif;
    cli_sarif log;
    size_t documents, valid, invalid, skipped, unreadable;
    size_t warnings, not_checked;
    bool failed;
} run_report;

static void count(run_report *report, const occonfig_verdict *verdict)
{
    if (verdict->skipped)
        report->skipped++;
    else if (verdict->valid)
        report->valid++;
    else
        report->invalid++;
    report->warnings += verdict->warnings->len;
    report->not_checked += verdict->not_checked->len;
}

static void report_file(const cli_job *job, void *data)
{
    run_report *report = data;
    report->documents += job->documents;
    report->skipped += job->skipped;
    for (size_t i = 0; i < job->verdict_count; i++) {
        const occonfig_verdict *verdict = job->verdicts[i];
        count(report, verdict);
        if (report->json && !verdict->skipped)
            report->failed |=
                cli_print_value(verdict->raw, OCCONFIG_FORMAT_JSON_INDENTED) != CLI_YES;
    }
    if (report->sarif)
        cli_sarif_add(&report->log, job);
    else if (!report->json)
        cli_print_findings(job);

    if (job->error) {
        report->unreadable++;
        cli_error("%s", occonfig_error_message(job->error));
    } else if (!job->found && !job->documents) {
        cli_warn("%s is empty", cli_input_name(job->path));
    }
}

static void print_count(FILE *stream, size_t count, const char *noun, const char *rest)
{
    if (count)
        fprintf(stream, "; %zu %s%s%s", count, noun, count == 1 ? "" : "s", rest);
}

static void print_summary(FILE *stream, const run_report *report)
{
    cli_set_style(stream, report->invalid || report->unreadable ? CLI_RED : CLI_GREEN);
    fprintf(stream, "%zu valid, %zu invalid, %zu skipped", report->valid, report->invalid,
            report->skipped);
    cli_set_style(stream, CLI_PLAIN);
    print_count(stream, report->warnings, "warning", "");
    print_count(stream, report->not_checked, "check", " left out");
    print_count(stream, report->unreadable, "file", " could not be checked");
    fputc('\n', stream);
}

static cli_exit run_batch(cli_batch *batch, const cli_args *args)
{
    run_report report = {.json = cli_output_is(args, "json"),
                         .sarif = cli_output_is(args, "sarif")};
    for (size_t i = 0; i < cli_operand_count(args); i++)
        report.unreadable += cli_batch_add(batch, cli_operand(args, i)) != CLI_YES;

    /* JSON that scrolls by is progress enough. */
    batch->shows_progress =
        isatty(STDERR_FILENO) && !((report.json || report.sarif) && isatty(STDOUT_FILENO));
    if (report.sarif)
        cli_sarif_begin();
    cli_batch_run(batch, report_file, &report);
    if (report.sarif)
        report.failed |= cli_sarif_end(&report.log, !report.unreadable) != CLI_YES;

    fflush(stdout);
    if (!report.documents && !report.unreadable)
        return cli_error("there is nothing to validate");
    print_summary(report.json || report.sarif ? stderr : stdout, &report);
    return report.failed || report.unreadable ? CLI_TROUBLE : report.invalid ? CLI_NO : CLI_YES;
}

static cli_exit read_request(cli_batch *batch, const cli_args *args)
{
    static const char *const names[] = {"stored", "create", "update", "status"};
    const char *old = cli_value(args, "old"), *name = cli_value(args, "request");
    const char *unknown_fields = cli_value(args, "unknown-fields");
    occonfig_request request = old ? OCCONFIG_REQUEST_UPDATE : OCCONFIG_REQUEST_STORED;
    for (size_t i = 0; name && i < sizeof(names) / sizeof(names[0]); i++) {
        if (strcmp(name, names[i]) == 0)
            request = (occonfig_request)i;
    }
    batch->options = (occonfig_validate_options){
        .size = sizeof(batch->options),
        .request = request,
        .allow_unknown_fields = unknown_fields && strcmp(unknown_fields, "warn") == 0,
    };
    if ((request >= OCCONFIG_REQUEST_UPDATE) != (old != NULL))
        return cli_usage_error(args, "--request %s %s --old", name, old ? "takes no" : "needs");
    return old ? cli_olds_load(&batch->olds, old) : CLI_YES;
}

static cli_exit check_standard_input(const cli_args *args)
{
    const char *old = cli_value(args, "old");
    size_t uses = old && strcmp(old, "-") == 0;
    for (size_t i = 0; i < cli_operand_count(args); i++)
        uses += strcmp(cli_operand(args, i), "-") == 0;
    return uses > 1 ? cli_usage_error(args, "standard input can be read only once") : CLI_YES;
}

static cli_exit run(const cli_args *args)
{
    cli_batch batch = {.excluded = cli_values(args, "exclude")};
    cli_exit status =
        batch.excluded.items ? check_standard_input(args) : cli_error("out of memory");
    if (status == CLI_YES)
        status = read_request(&batch, args);
    if (status == CLI_YES)
        status = cli_chosen_schema(&batch.schema, args);
    if (status == CLI_YES)
        status = run_batch(&batch, args);
    cli_batch_free(&batch);
    return status;
}

static const cli_flag flags[] = {
    CLI_VARIANT_FLAGS,
    {"crds", 0, "DIR", "take the schema from the CRDs under this directory"},
    {"from-cluster", 0, NULL, "take the schema from the cluster's OpenAPI document"},
    {"request", 0, "stored|create|update|status", "the request to answer; stored by default"},
    {"old", 0, "FILE", "the objects that the server holds; makes the request an update"},
    {"unknown-fields", 0, "error|warn", "what unknown and duplicate keys are; error by default"},
    {"exclude", 0, "PATTERN", "skip files and directories that match; may be repeated"},
    {0},
};

const cli_command cli_validate_command = {
    .name = "validate",
    .operands = "FILE|DIR...",
    .min_operands = 1,
    .max_operands = CLI_UNLIMITED,
    .summary = "Check manifests as kube-apiserver would, without a cluster",
    .description =
        "Give the server's verdict on each config.openshift.io object, with every cause\n"
        "and its line. Directories are searched for .yaml, .yml and .json files, lists are\n"
        "unwrapped, and objects of other groups are counted as skipped.\n"
        "\n"
        "The request `stored` checks spec and status as they stand, and leaves out rules\n"
        "that need an old object. The others answer as the server does to that request.\n"
        "\n"
        "Exits 0 if all is valid, 1 if an object is not, and 2 if a file cannot be checked.",
    .examples = "occonfig validate --release 4.18 manifests/\n"
                "occonfig validate --exclude templates --exclude '*.patch.yaml' .\n"
                "occonfig validate --old live.yaml edited.yaml\n"
                "occonfig validate --from-cluster --request create proxy.yaml\n"
                "occonfig validate -o sarif . > occonfig.sarif",
    .outputs = "json|sarif",
    .flags = flags,
    .shared_flags = cli_cluster_flags,
    .run = run,
};
