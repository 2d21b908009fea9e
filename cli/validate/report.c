/* The output of a run, and its closing line. */
#include <string.h>
#include <unistd.h>

#include "validate/validate.h"

typedef struct run_report {
    bool json, sarif;
    cli_sarif log;
    size_t documents, valid, invalid, skipped, unreadable;
    size_t templates; /* of the unreadable files */
    size_t warnings, not_checked;
    size_t refused;          /* valid objects that a greater --fail-on would fail on */
    occonfig_depth fails_on; /* the least that fails on them all */
    bool failed;
} run_report;

static void count_refusal(run_report *report, const occonfig_causes *warnings)
{
    for (size_t i = 0; i < warnings->len; i++) {
        if (!warnings->items[i]->refused)
            continue;
        if (warnings->items[i]->depth > report->fails_on)
            report->fails_on = warnings->items[i]->depth;
        report->refused++;
        return;
    }
}

static void count(run_report *report, const occonfig_verdict *verdict)
{
    if (verdict->skipped)
        report->skipped++;
    else if (verdict->valid)
        report->valid++;
    else
        report->invalid++;
    if (verdict->valid)
        count_refusal(report, verdict->warnings);
    report->warnings += verdict->warnings->len + verdict->unlisted_warnings;
    report->not_checked += verdict->not_checked->len + verdict->unlisted_not_checked;
}

static bool is_template(const cli_job *job)
{
    return occonfig_error_code(job->error) == OCCONFIG_ESYNTAX && job->text &&
           memmem(job->text, job->len, "{{", 2);
}

static void close_file(run_report *report, const cli_job *job)
{
    report->documents += job->documents;
    report->skipped += job->skipped;
    if (job->manifests) {
        cli_warn_each(job->manifests->warnings);
        report->warnings += job->manifests->warnings->len;
    }
    if (job->error) {
        report->unreadable++;
        report->templates += is_template(job);
        cli_error("%s", occonfig_error_message(job->error));
    } else if (!job->found && !job->documents) {
        cli_warn("%s is empty", cli_input_name(job->path));
    }
}

static void report_verdicts(cli_job *job, void *data)
{
    run_report *report = data;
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
    if (cli_job_is_judged(job))
        close_file(report, job);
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
    if (report->refused)
        fprintf(stream, "; OpenShift would refuse %zu %sobject%s: --fail-on %s fails on %s",
                report->refused, report->invalid ? "more " : "", report->refused == 1 ? "" : "s",
                report->fails_on == OCCONFIG_DEPTH_ADMISSION ? "admission" : "operator",
                report->refused == 1 ? "it" : "them");
    fputc('\n', stream);
}

cli_exit cli_validate_operands(cli_batch *batch, const cli_args *args)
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
    if (cli_batch_run(batch, report_verdicts, &report) != CLI_YES)
        report.failed = true;
    if (report.sarif)
        report.failed |= cli_sarif_end(&report.log, !report.unreadable) != CLI_YES;

    fflush(stdout);
    if (report.templates && !batch->judge.nested)
        cli_warn(
            "files with {{ }} may be templates: --nested reads those, and --exclude skips them");
    if (!report.documents && !report.unreadable)
        return cli_error("there is nothing to validate");
    print_summary(report.json || report.sarif ? stderr : stdout, &report);
    if (!report.valid && !report.invalid && cli_switch(args, "fail-on-empty"))
        return cli_error("no object was checked");
    return report.failed || report.unreadable ? CLI_TROUBLE : report.invalid ? CLI_NO : CLI_YES;
}
