/* What the commands share: their tables, their arguments, and their ways to print. */
#ifndef CLI_H
#define CLI_H

#include <stdio.h>

#include <occonfig/parse.h>
#include <occonfig/reader.h>

typedef enum cli_exit {
    CLI_YES = 0,
    CLI_NO = 1,      /* invalid, forbidden, not found, unhealthy, blocked */
    CLI_TROUBLE = 2, /* could not answer: usage, unreadable input, no connection */
} cli_exit;

static inline cli_exit cli_worse(cli_exit a, cli_exit b)
{
    return a > b ? a : b;
}

/* Tables of flags end with a zeroed entry. Help, completion and the manual come from them. */
typedef struct cli_flag {
    const char *name;  /* without dashes */
    char letter;       /* the short form, or 0 */
    const char *value; /* "FILE", or choices that are enforced, "a|b=MORE"; NULL for a switch */
    const char *help;
    const char *words; /* what a switch takes after "=", if more than "true|false" */
} cli_flag;

typedef struct cli_args cli_args;

enum {
    CLI_UNLIMITED = 1 << 30,
};

typedef struct cli_command {
    const char *name;
    const char *operands; /* for the usage line: "RESOURCE [NAME]" */
    size_t min_operands, max_operands;
    const char *summary;          /* one line */
    const char *description;      /* paragraphs, wrapped at 80 columns */
    const char *examples;         /* command lines, one a line */
    const char *outputs;          /* the choices of -o, "json|yaml"; NULL for no -o */
    const cli_flag *flags;        /* may be NULL */
    const cli_flag *shared_flags; /* a second table that several commands use; may be NULL */
    cli_exit (*run)(const cli_args *args);
} cli_command;

/* The commands under one heading of the help. */
typedef struct cli_group {
    const char *title;
    const cli_command *const *commands; /* ends with NULL */
} cli_group;

/* args.c */

size_t cli_operand_count(const cli_args *args);
const char *cli_operand(const cli_args *args, size_t index); /* NULL past the end */

/* A flag's last value, or NULL; and each value of a repeated one, NULL past the end. */
const char *cli_value(const cli_args *args, const char *flag);
const char *cli_value_at(const cli_args *args, const char *flag, size_t index);
bool cli_switch(const cli_args *args, const char *flag);
bool cli_output_is(const cli_args *args, const char *output);

/* Reads a flag such as 30s, 5m or 1h30m, leaving `*milliseconds` alone if it is not given. */
cli_exit cli_duration(int64_t *milliseconds, const cli_args *args, const char *flag);

/* Says what is wrong with the arguments, points to the help, and returns CLI_TROUBLE. */
cli_exit cli_usage_error(const cli_args *args, const char *format, ...) OCCONFIG_PRINTF(2, 3);

/* input.c. A path of "-" is standard input; `given` may be NULL. */

occonfig_code cli_load(const occonfig_object **object, const char *path, occonfig_error **error);
occonfig_code cli_load_all(const occonfig_objects **objects, const char *path,
                           const occonfig_parse_options *given, occonfig_error **error);

/* A file's bytes, terminated, for free(). Stops just past the size limit, so parsing refuses it. */
occonfig_code cli_read(char **text, size_t *len, const char *path, occonfig_error **error);

/* What to call `path` in a message. */
const char *cli_input_name(const char *path);

/* paths.c. Opens files, directories, packed archives and "-" as one reader, with a warning for each
 * file that cannot be read, or prints what went wrong. `groups` are the API groups to serve besides
 * ours, or NULL. After CLI_YES, release `*reader` with occonfig_reader_close(). */
cli_exit cli_open_paths(occonfig_reader **reader, const occonfig_strings *paths,
                        const occonfig_strings *groups);

/* output.c. main() checks once, at the end, that standard output was written. */

/* Prints and releases the error, and returns the exit status that its code calls for. */
cli_exit cli_fail(occonfig_error *error);

/* "error: ..." with CLI_TROUBLE, and "warning: ...", on standard error. */
cli_exit cli_error(const char *format, ...) OCCONFIG_PRINTF(1, 2);
void cli_warn(const char *format, ...) OCCONFIG_PRINTF(1, 2);
void cli_warn_each(const occonfig_strings *warnings);

/* fprintf() for text from files or clusters: control characters are escaped, and the arguments
 * cannot add a line. */
void cli_print(FILE *stream, const char *format, ...) OCCONFIG_PRINTF(2, 3);

/* Likewise puts(), for a message that may have several lines. */
void cli_print_lines(FILE *stream, const char *text);

/* Writes what a script asked for to standard output: as it is, unless that is a terminal. */
void cli_print_data(const char *text, size_t len);

/* Prints one result of a stream. YAML documents after the first get their `---`. */
cli_exit cli_print_value(const occonfig_value *value, occonfig_format format);

/* Indented JSON for -o json, YAML for -o yaml, and otherwise `fallback`. */
occonfig_format cli_format(const cli_args *args, occonfig_format fallback);

typedef enum cli_style {
    CLI_PLAIN,
    CLI_BOLD,
    CLI_RED,
    CLI_YELLOW,
    CLI_GREEN,
} cli_style;

/* Switches the style of what follows, if `stream` is a terminal and NO_COLOR is not set. */
void cli_set_style(FILE *stream, cli_style style);

/* table.c. Aligned columns, as kubectl prints them. Zeroed is empty. */

typedef struct cli_table {
    char **cells; /* NULL ends a row */
    size_t len, capacity;
    bool failed;
} cli_table;

void cli_table_cell(cli_table *table, const char *format, ...) OCCONFIG_PRINTF(2, 3);
void cli_table_end_row(cli_table *table);

/* Prints the table on standard output and empties it. */
cli_exit cli_table_print(cli_table *table);

#endif
