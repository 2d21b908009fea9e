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

static const char *end_of_line(const char *line, const char *end)
{
    const char *newline = memchr(line, '\n', (size_t)(end - line));
    return newline ? newline : end;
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
    if ((begins(text, text + len, "NAME ") || begins(text, text + len, "NAMESPACE ")))
        return " (this looks like a table from `oc get`; add -o yaml to that command)";
    if (has_conflict_marker(text, text + len))
        return " (the file has an unresolved merge conflict)";
    if (holds(line, end, ": *") || holds(line, end, "- *"))
        return " (put a value that starts with * in quotes)";
    if (holds(line, end, "\xC2\xA0"))
        return " (the line has a no-break space in it)";
    return "";
}
