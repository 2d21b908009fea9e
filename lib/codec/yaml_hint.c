/* The usual mistakes behind libyaml's terse errors. No hint quotes the input, which may be a
 * kubeconfig. */
#include "codec/yaml_codec.h"

static bool holds(const char *line, const char *end, const char *part)
{
    return memmem(line, (size_t)(end - line), part, strlen(part)) != NULL;
}

static bool begins(const char *line, const char *end, const char *part)
{
    return (size_t)(end - line) >= strlen(part) && memcmp(line, part, strlen(part)) == 0;
}

/* The last byte of its break, which may be LF, CR LF or CR. */
static const char *end_of_line(const char *line, const char *end)
{
    while (line < end && *line != '\n' && (*line != '\r' || begins(line, end, "\r\n")))
        line++;
    return line;
}

static bool is_indented_with_a_tab(const char *line, const char *end)
{
    while (line < end && *line == ' ')
        line++;
    return line < end && *line == '\t';
}

static bool has_conflict_marker(const char *text, const char *end)
{
    return begins(text, end, "<<<<<<< ") || holds(text, end, "\n<<<<<<< ");
}

/* What a line is, by how it starts. */
static const char *hint_by_start(const char *line, const char *end)
{
    static const struct {
        const char start[12], *hint;
    } starts[] = {
        {"NAME ", " (this looks like a table from `oc get`; add -o yaml to that command)"},
        {"NAMESPACE ", " (this looks like a table from `oc get`; add -o yaml to that command)"},
        {"```", " (remove the ``` lines of the Markdown code block)"},
        {"//", " (JSON has no comments, and those of YAML start with #)"},
        {"/*", " (JSON has no comments, and those of YAML start with #)"},
        {"$ ", " (remove the line with the shell's prompt)"},
        {"Warning: ", " (remove the warning that was saved with the output)"},
        {"<!DOCTYPE", " (this is a web page; download the raw file)"},
        {"<html", " (this is a web page; download the raw file)"},
    };
    for (size_t i = 0; i < OCC_COUNT(starts); i++) {
        if (begins(line, end, starts[i].start))
            return starts[i].hint;
    }
    return NULL;
}

const char *occ_yaml_pasted_key(const char *key, size_t len)
{
    if (begins(key, key + len, "\xC2\xA0"))
        return "the line is indented with a no-break space; YAML takes only plain ones";
    if (begins(key, key + len, "\xE2\x80\x9C"))
        return "the key is in curly quotes; use straight ones";
    return NULL;
}

const char *occ_yaml_hint(const char *text, size_t len, size_t line_number)
{
    const char *line = text, *end = end_of_line(text, text + len);

    for (; line_number > 1 && end < text + len; line_number--) {
        line = end + 1;
        end = end_of_line(line, text + len);
    }
    if (is_indented_with_a_tab(line, end))
        return " (the line is indented with a tab; YAML takes only spaces)";
    if (holds(line, end, "{{") || holds(line, end, "{%"))
        return " (this looks like a template that was not rendered)";
    const char *hint = hint_by_start(line, end);
    if (hint || (hint = hint_by_start(text, text + len)))
        return hint;
    if (has_conflict_marker(text, text + len))
        return " (the file has an unresolved merge conflict)";
    if (holds(line, end, ": *") || holds(line, end, "- *"))
        return " (put a value that starts with * in quotes)";
    if (holds(line, end, "\033["))
        return " (the line has a terminal's colour codes in it)";
    if (holds(line, end, "\xC2\xA0"))
        return " (the line has a no-break space in it)";
    return "";
}
