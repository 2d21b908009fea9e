/* Findings as SARIF 2.1.0, which code review tools show beside the lines that they are about. */
#include <stdlib.h>
#include <string.h>

#include <json-c/json_object.h>

#include "validate/validate.h"

static void print_string(cli_sarif *log, const char *text)
{
    json_object *string = text ? json_object_new_string(text) : NULL;
    const char *json =
        string ? json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE) : NULL;
    log->failed |= !json;
    fputs(json ? json : "\"\"", stdout);
    json_object_put(string);
}

static void print_uri(const char *path)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    fputs(*path == '/' ? "\"file://" : "\"", stdout);
    for (; *path; path++)
        printf(strchr(plain, *path) ? "%c" : "%%%02X", (unsigned char)*path);
    putchar('"');
}

static void print_result(cli_sarif *log, const cli_job *job, const char *level,
                         const occonfig_cause *cause)
{
    printf("%s\n{\"ruleId\":\"%s\",\"level\":\"%s\",\"message\":{\"text\":",
           log->results++ ? "," : "", cause->reason, level);
    print_string(log, cause->message);
    fputs("},\"locations\":[{\"physicalLocation\":{\"artifactLocation\":{\"uri\":", stdout);
    print_uri(job->path);
    putchar('}');
    if (cause->line)
        printf(",\"region\":{\"startLine\":%zu,\"startColumn\":%zu}", cause->line,
               cause->column ? cause->column : 1);
    fputs("}}]}", stdout);
}

static void add_finding(cli_sarif *log, const cli_job *job, const occonfig_verdict *verdict,
                        const char *level, const occonfig_cause *cause)
{
    occonfig_cause named = *cause;
    char *field = cli_finding_field(verdict, cause), *message;
    if (!field || asprintf(&message, "%s%s%s", field, *field ? ": " : "", cause->message) < 0)
        message = NULL;
    named.message = message;
    print_result(log, job, level, &named);
    free(message);
    free(field);
}

void cli_sarif_begin(void)
{
    printf("{\"version\":\"2.1.0\",\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\","
           "\"runs\":[{\"tool\":{\"driver\":{\"name\":\"occonfig\",\"version\":\"%s\"}},"
           "\"columnKind\":\"unicodeCodePoints\",\"results\":[",
           occonfig_version());
}

void cli_sarif_add(cli_sarif *log, const cli_job *job)
{
    for (size_t n = 0; n < job->verdict_count; n++) {
        const occonfig_verdict *verdict = job->verdicts[n];
        for (size_t i = 0; i < verdict->causes->len; i++)
            add_finding(log, job, verdict, "error", verdict->causes->items[i]);
        for (size_t i = 0; i < verdict->warnings->len; i++)
            add_finding(log, job, verdict, "warning", verdict->warnings->items[i]);
        for (size_t i = 0; i < verdict->not_checked->len; i++) {
            if (cli_is_gap(verdict->not_checked->items[i]))
                add_finding(log, job, verdict, "note", verdict->not_checked->items[i]);
        }
    }
    if (!job->error)
        return;
    const char *file = occonfig_error_file(job->error);
    occonfig_cause cause = {.reason = "Unreadable", .message = occonfig_error_message(job->error)};
    if (file && strcmp(file, cli_input_name(job->path)) == 0) { /* rather than a CRD's */
        cause.line = occonfig_error_line(job->error);
        cause.column = occonfig_error_column(job->error);
    }
    print_result(log, job, "error", &cause);
}

cli_exit cli_sarif_end(const cli_sarif *log, bool successful)
{
    printf("\n],\"invocations\":[{\"executionSuccessful\":%s}]}]}\n",
           successful ? "true" : "false");
    return log->failed ? cli_error("out of memory") : CLI_YES;
}
