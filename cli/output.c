#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

/* The code and the length of the character at `at` if a terminal would act on it, or else 0. */
static size_t read_control(unsigned *code, const unsigned char *at)
{
    *code = at[0];
    if (at[0] < ' ' || at[0] == 0x7F)
        return 1;
    if ((at[0] == 0xC2 && at[1] >= 0x80 && at[1] <= 0x9F) || (at[0] == 0xD8 && at[1] == 0x9C)) {
        *code = (at[0] & 0x1FU) << 6 | (at[1] & 0x3FU);
        return 2;
    }
    if (at[0] != 0xE2 || !at[1] || !at[2])
        return 0;
    *code = 0x2000 | (at[1] & 0x3FU) << 6 | (at[2] & 0x3FU);
    bool moves_text = (*code >= 0x2028 && *code <= 0x202E) ||
                      (*code >= 0x2066 && *code <= 0x2069) || *code == 0x200E || *code == 0x200F;
    return moves_text ? 3 : 0;
}

/* Only the first `leading` line breaks and the last `trailing` are kept as they are. */
static void write_escaped(FILE *stream, const char *text, size_t leading, size_t trailing,
                          bool keeps_tabs)
{
    const unsigned char *run = (const unsigned char *)text, *at = run;

    for (const unsigned char *end = run + strlen(text) - trailing; at < end;) {
        unsigned code;
        size_t len = read_control(&code, at);
        if (!len || (code == '\t' && keeps_tabs) || (code == '\n' && leading && leading--)) {
            at++;
            continue;
        }
        fwrite(run, 1, (size_t)(at - run), stream);
        fprintf(stream, code > 0xFF ? "\\u%04x" : "\\x%02x", code);
        run = at += len;
    }
    fputs((const char *)run, stream);
}

OCCONFIG_PRINTF(4, 0)
static void print_escaped(FILE *stream, size_t leading, size_t trailing, const char *format,
                          va_list arguments)
{
    char *text;

    if (vasprintf(&text, format, arguments) < 0) {
        fputs("(out of memory)", stream);
        return;
    }
    write_escaped(stream, text, leading, trailing, false);
    free(text);
}

void cli_print(FILE *stream, const char *format, ...)
{
    size_t breaks = 0, trailing = 0;
    va_list arguments;

    for (const char *at = format; *at; at++) {
        breaks += *at == '\n';
        trailing = *at == '\n' ? trailing + 1 : 0;
    }
    va_start(arguments, format);
    print_escaped(stream, breaks - trailing, trailing, format, arguments);
    va_end(arguments);
}

void cli_print_lines(FILE *stream, const char *text)
{
    write_escaped(stream, text, SIZE_MAX, 0, false);
    fputc('\n', stream);
}

void cli_print_data(const char *text, size_t len)
{
    if (!isatty(STDOUT_FILENO)) {
        fwrite(text, 1, len, stdout);
        return;
    }
    write_escaped(stdout, text, SIZE_MAX, 0, true);
}

/* Asked once for each of the two streams, since a report changes style several times a line. */
static bool takes_color(FILE *stream)
{
    static occonfig_bool answers[2];
    occonfig_bool *answer = &answers[stream == stderr];

    if (!answer->present) {
        int write_fault = errno; /* for main() to name, and isatty() would overwrite it */
        const char *no_color = getenv("NO_COLOR");
        *answer = (occonfig_bool){true, (!no_color || !*no_color) && isatty(fileno(stream))};
        errno = write_fault;
    }
    return answer->value;
}

void cli_set_style(FILE *stream, cli_style style)
{
    static const char *const codes[] = {[CLI_PLAIN] = "0",
                                        [CLI_BOLD] = "1",
                                        [CLI_RED] = "1;31",
                                        [CLI_YELLOW] = "1;33",
                                        [CLI_GREEN] = "1;32"};

    if (takes_color(stream))
        fprintf(stream, "\033[%sm", codes[style]);
}

OCCONFIG_PRINTF(3, 0)
static void report(cli_style style, const char *label, const char *format, va_list arguments)
{
    fflush(stdout); /* keeps results and messages in order when both go to one place */
    cli_set_style(stderr, style);
    fputs(label, stderr);
    cli_set_style(stderr, CLI_PLAIN);
    print_escaped(stderr, SIZE_MAX, 0, format, arguments);
    fputc('\n', stderr);
}

cli_exit cli_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(CLI_RED, "error: ", format, arguments);
    va_end(arguments);
    return CLI_TROUBLE;
}

void cli_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(CLI_YELLOW, "warning: ", format, arguments);
    va_end(arguments);
}

void cli_warn_each(const occonfig_strings *warnings)
{
    for (size_t i = 0; i < warnings->len; i++)
        cli_warn("%s", warnings->items[i]);
}

static bool is_definite(occonfig_code code)
{
    return code == OCCONFIG_EINVALID || code == OCCONFIG_EMISMATCH || code == OCCONFIG_EBLOCKED ||
           code == OCCONFIG_EFORBIDDEN || code == OCCONFIG_ENOTFOUND ||
           code == OCCONFIG_ENOTSERVED || code == OCCONFIG_EABSENT;
}

cli_exit cli_fail(occonfig_error *error)
{
    cli_exit status = is_definite(occonfig_error_code(error)) ? CLI_NO : CLI_TROUBLE;

    cli_error("%s", occonfig_error_message(error));
    occonfig_error_free(error);
    return status;
}

cli_exit cli_print_value(const occonfig_value *value, occonfig_format format)
{
    static bool printed_yaml;
    occonfig_error *error;
    char *text;
    size_t len;

    if (occonfig_value_serialize(&text, &len, value, format, &error) != OCCONFIG_OK)
        return cli_fail(error);
    if (format == OCCONFIG_FORMAT_YAML && printed_yaml)
        puts("---");
    printed_yaml |= format == OCCONFIG_FORMAT_YAML;
    fwrite(text, 1, len, stdout);
    if (format == OCCONFIG_FORMAT_JSON)
        putchar('\n');
    occonfig_text_free(text);
    return ferror(stdout) ? CLI_TROUBLE : CLI_YES;
}

occonfig_format cli_format(const cli_args *args, occonfig_format fallback)
{
    if (cli_output_is(args, "json"))
        return OCCONFIG_FORMAT_JSON_INDENTED;
    return cli_output_is(args, "yaml") ? OCCONFIG_FORMAT_YAML : fallback;
}
