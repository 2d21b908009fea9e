#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

enum {
    MOST_COLUMNS = 32, /* later ones are not aligned */
    GAP = 3,
    NARROWEST = 3,
};

/* Takes `cell`, which is NULL for the end of a row. */
static void add(cli_table *table, char *cell)
{
    if (table->len == table->capacity) {
        size_t capacity = 2 * table->capacity + 64;
        char **cells = realloc(table->cells, capacity * sizeof *cells);
        if (!cells) {
            table->failed = true;
            free(cell);
            return;
        }
        table->cells = cells;
        table->capacity = capacity;
    }
    table->cells[table->len++] = cell;
}

void cli_table_cell(cli_table *table, const char *format, ...)
{
    va_list arguments;
    char *cell;

    va_start(arguments, format);
    if (vasprintf(&cell, format, arguments) < 0)
        table->failed = true;
    else
        add(table, cell);
    va_end(arguments);
}

void cli_table_end_row(cli_table *table)
{
    add(table, NULL);
}

/* A cell shows its first line, and "..." if it has more. */
static size_t shown_bytes(const char *cell)
{
    return strcspn(cell, "\n\r\f");
}

static size_t width_of(const char *cell)
{
    size_t len = shown_bytes(cell), width = cell[len] ? strlen("...") : 0;
    for (size_t i = 0; i < len; i++)
        width += (cell[i] & 0xC0) != 0x80;
    return width;
}

static void print_rows(const cli_table *table)
{
    size_t widths[MOST_COLUMNS] = {0}, column = 0, padding = 0;

    for (size_t i = 0; i < MOST_COLUMNS; i++)
        widths[i] = NARROWEST;
    for (size_t i = 0; i < table->len; i++) {
        const char *cell = table->cells[i];
        if (cell && column < MOST_COLUMNS && widths[column] < width_of(cell))
            widths[column] = width_of(cell);
        column = cell ? column + 1 : 0;
    }
    column = 0;
    for (size_t i = 0; i < table->len; i++) {
        const char *cell = table->cells[i];
        if (!cell) {
            putchar('\n');
            column = padding = 0;
            continue;
        }
        /* Padding waits for the next text, so that no line ends in spaces. */
        if (*cell) {
            size_t len = shown_bytes(cell);
            cli_print(stdout, "%*s%.*s%s", (int)padding, "", (int)len, cell,
                      cell[len] ? "..." : "");
            padding = 0;
        }
        padding += GAP + (column < MOST_COLUMNS ? widths[column] - width_of(cell) : 0);
        column++;
    }
}

cli_exit cli_table_print(cli_table *table)
{
    cli_exit status = table->failed ? cli_error("out of memory") : CLI_YES;

    if (!table->failed)
        print_rows(table);
    for (size_t i = 0; i < table->len; i++)
        free(table->cells[i]);
    free(table->cells);
    *table = (cli_table){0};
    return status;
}
