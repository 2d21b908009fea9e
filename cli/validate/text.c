/* Findings as a compiler prints them: the place, the cause, and the line with a caret. */
#include <stdlib.h>
#include <string.h>

#include "validate/validate.h"

enum {
    LONGEST_QUOTED_LINE = 4096, /* bytes; a longer one is not for people */
    SHOWN_BEFORE = 60,          /* characters around the caret */
    SHOWN_AFTER = 60,
};

static const char *text_of(const occonfig_verdict *verdict, const char *key)
{
    const char *text = occonfig_value_string(occonfig_value_get(verdict->raw, key));
    return text ? text : "";
}

char *cli_finding_field(const occonfig_verdict *verdict, const occonfig_cause *cause)
{
    const char *item = text_of(verdict, "item");
    char *field;
    return asprintf(&field, "%s%s%s", item, *item && *cause->field ? "." : "", cause->field) < 0
               ? NULL
               : field;
}

const char *cli_depth_tag(const occonfig_cause *cause)
{
    if (!cause->refused || cause->depth == OCCONFIG_DEPTH_SCHEMA)
        return "";
    return cause->depth == OCCONFIG_DEPTH_ADMISSION ? " [admission]" : " [operator]";
}

bool cli_is_gap(const occonfig_cause *not_checked)
{
    return strcmp(not_checked->reason, "NotCompiled") == 0;
}

static void index_lines(cli_job *job)
{
    const char *text = job->text, *end = text + job->len;
    size_t count = 1;
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3;
    for (const char *at = text; at < end; at++)
        count += *at == '\n';
    if (!(job->lines = calloc(count + 1, sizeof(*job->lines))))
        return;
    job->lines[job->line_count++] = text;
    for (const char *at = text; at < end; at++) {
        if (*at == '\n')
            job->lines[job->line_count++] = at + 1;
    }
    job->lines[count] = end;
}

static const char *skip_characters(const char *at, const char *end, size_t count)
{
    for (; count && at < end; count--) {
        do
            at++;
        while (at < end && (*at & 0xC0) == 0x80);
    }
    return at;
}

/* As in user:password@host. An image's @sha256: is not one. */
static bool may_hold_password(const char *start, const char *end)
{
    for (const char *at = memchr(start, ':', (size_t)(end - start)); at && at < end; at++) {
        if (*at == '@' && strncmp(at, "@sha256:", 8) != 0 && strncmp(at, "@sha512:", 8) != 0)
            return true;
    }
    return false;
}

static void quote_line(cli_job *job, size_t line, size_t column, cli_style style)
{
    if (!job->lines)
        index_lines(job);
    if (!line || !column || line > job->line_count)
        return;
    const char *start = job->lines[line - 1], *end = job->lines[line];
    if (end - start > LONGEST_QUOTED_LINE || memchr(start, '\0', (size_t)(end - start)) ||
        may_hold_password(start, end))
        return;
    while (end > start && (end[-1] == '\n' || end[-1] == '\r'))
        end--;

    size_t hidden = column > SHOWN_BEFORE ? column - SHOWN_BEFORE : 0;
    const char *from = skip_characters(start, end, hidden);
    const char *to = skip_characters(from, end, column - hidden + SHOWN_AFTER);
    char shown[LONGEST_QUOTED_LINE + 1];
    for (const char *at = from; at < to; at++)
        shown[at - from] = (char)(*at == '\t' ? ' ' : *at);
    shown[to - from] = '\0';

    cli_print(stdout, "%5zu | %s%s%s\n", line, hidden ? "..." : "", shown, to < end ? "..." : "");
    int width = snprintf(NULL, 0, "%5zu", line);
    printf("%*s | %*s", width, "", (int)(column - hidden - 1) + (hidden ? 3 : 0), "");
    cli_set_style(stdout, style);
    putchar('^');
    cli_set_style(stdout, CLI_PLAIN);
    putchar('\n');
}

static void print_heading(const occonfig_verdict *verdict, size_t line, size_t column,
                          const char *level, cli_style style)
{
    const char *kind = text_of(verdict, "kind"), *name = text_of(verdict, "name");
    cli_set_style(stdout, CLI_BOLD);
    cli_print(stdout, "%s:", text_of(verdict, "file"));
    if (line)
        printf(column ? "%zu:%zu:" : "%zu:", line, column);
    cli_set_style(stdout, style);
    printf(" %s: ", level);
    cli_set_style(stdout, CLI_PLAIN);
    if (*kind)
        cli_print(stdout, "%.80s%s%.80s: ", kind, *name ? "/" : "", name);
}

static void print_finding(cli_job *job, const occonfig_verdict *verdict,
                          const occonfig_cause *cause, const char *level, cli_style style)
{
    char *joined = cli_finding_field(verdict, cause);
    const char *field = joined ? joined : cause->field;
    print_heading(verdict, cause->line, cause->column, level, style);
    cli_print(stdout, "%s%s%s%s\n", field, *field ? ": " : "", cause->message,
              cli_depth_tag(cause));
    quote_line(job, cause->line, cause->column, style);
    free(joined);
}

/* One line names all the fields whose rules were left out for that reason. */
static void print_left_out(const occonfig_verdict *verdict, const char *reason, const char *words)
{
    const char *last = NULL;
    for (size_t i = 0; i < verdict->not_checked->len; i++) {
        const occonfig_cause *note = verdict->not_checked->items[i];
        if (strcmp(note->reason, reason) != 0 || (last && strcmp(last, note->field) == 0))
            continue;
        if (!last)
            print_heading(verdict, note->line, note->column, "note", CLI_BOLD);
        cli_print(stdout, "%s%s", last ? ", " : words, *note->field ? note->field : "the object");
        last = note->field;
    }
    if (last)
        putchar('\n');
}

static void print_unlisted(const occonfig_verdict *verdict, size_t count, const char *noun)
{
    if (!count)
        return;
    print_heading(verdict, 0, 0, "note", CLI_BOLD);
    printf("%zu more %s%s\n", count, noun, count == 1 ? " is not listed" : "s are not listed");
}

static void print_verdict(cli_job *job, const occonfig_verdict *verdict)
{
    for (size_t i = 0; i < verdict->causes->len; i++)
        print_finding(job, verdict, verdict->causes->items[i], "error", CLI_RED);
    for (size_t i = 0; i < verdict->warnings->len; i++)
        print_finding(job, verdict, verdict->warnings->items[i], "warning", CLI_YELLOW);
    print_unlisted(verdict, verdict->unlisted_causes, "error");
    print_unlisted(verdict, verdict->unlisted_warnings, "warning");
    for (size_t i = 0; i < verdict->not_checked->len; i++) {
        if (cli_is_gap(verdict->not_checked->items[i]))
            print_finding(job, verdict, verdict->not_checked->items[i], "not checked", CLI_YELLOW);
    }
    print_left_out(verdict, "NeedsClusterState", "not checked without the cluster: ");
    print_left_out(verdict, "NotContacted", "not checked, as no host is contacted: ");
    print_left_out(verdict, "TooMany", "not compared with so many other objects: ");
    print_left_out(verdict, "OutsidePart", "not checked without the rest of the object: ");
    print_left_out(verdict, "Placeholder", "not checked, as it is a template or is masked: ");
    print_left_out(verdict, "NeedsOldObject", "not checked without --old: rules on ");
    print_left_out(verdict, "OtherCauses", "not checked until the errors are fixed: rules on ");
    print_left_out(verdict, "Ignored", "not checked, as this request ignores it: ");
}

void cli_print_findings(cli_job *job)
{
    for (size_t i = 0; i < job->verdict_count; i++)
        print_verdict(job, job->verdicts[i]);
}
