/* Findings as SARIF 2.1.0, which code review tools show beside the lines that they are about. */
#include <stdlib.h>
#include <string.h>

#include "result.h"
#include "validate/validate.h"

/* The object {key: child}. */
static json_object *object_of(const char *key, json_object *child)
{
    json_object *object = json_object_new_object();
    cli_json_add(&object, key, child);
    return object;
}

static json_object *uri_of(const char *path)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    char *uri = malloc(sizeof("file://") + 3 * strlen(path));
    if (!uri)
        return NULL;
    char *end = stpcpy(uri, *path == '/' ? "file://" : "");
    for (; *path; path++)
        end += sprintf(end, strchr(plain, *path) ? "%c" : "%%%02X", (unsigned char)*path);
    json_object *string = json_object_new_string(uri);
    free(uri);
    return string;
}

static json_object *locations_of(const cli_job *job, const occonfig_cause *cause)
{
    json_object *location = object_of("artifactLocation", object_of("uri", uri_of(job->path)));
    if (cause->line) {
        json_object *region = object_of("startLine", json_object_new_int64((int64_t)cause->line));
        cli_json_add(&region, "startColumn",
                     json_object_new_int64(cause->column ? (int64_t)cause->column : 1));
        cli_json_add(&location, "region", region);
    }
    json_object *locations = json_object_new_array();
    cli_json_add(&locations, NULL, object_of("physicalLocation", location));
    return locations;
}

/* In a message, braces mark an argument and [text](target) is a link. Other brackets, as in a
 * field's path, are plain text. */
static json_object *message_of(const char *text)
{
    char *escaped = text ? malloc(2 * strlen(text) + 1) : NULL, *end = escaped;
    if (!escaped)
        return NULL;
    for (bool has_link = strstr(text, "]("); *text; text++) {
        if (*text == '{' || *text == '}')
            *end++ = *text;
        else if (has_link && strchr("[]\\", *text))
            *end++ = '\\';
        *end++ = *text;
    }
    json_object *string = json_object_new_string_len(escaped, (int)(end - escaped));
    free(escaped);
    return object_of("text", string);
}

static void print_result(cli_sarif *log, const cli_job *job, const char *level,
                         const occonfig_cause *cause)
{
    static const char depths[][10] = {"schema", "admission", "operator"};
    json_object *result = object_of("ruleId", json_object_new_string(cause->reason));
    cli_json_add(&result, "level", json_object_new_string(level));
    cli_json_add(&result, "message", message_of(cause->message));
    cli_json_add(&result, "locations", locations_of(job, cause));
    cli_json_add(&result, "properties",
                 object_of("depth", json_object_new_string(depths[cause->depth])));
    if (log->results++)
        putchar(',');
    log->failed |= cli_print_json(result, OCCONFIG_FORMAT_JSON) != CLI_YES;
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

/* The frame is fixed text, so that each result can be printed as it comes. */
void cli_sarif_begin(void)
{
    printf("{\"version\":\"2.1.0\",\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\","
           "\"runs\":[{\"tool\":{\"driver\":{\"name\":\"occonfig\",\"version\":\"%s\"}},"
           "\"columnKind\":\"unicodeCodePoints\",\"results\":[\n",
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
    printf("],\"invocations\":[{\"executionSuccessful\":%s}]}]}\n", successful ? "true" : "false");
    return log->failed ? CLI_TROUBLE : CLI_YES;
}
