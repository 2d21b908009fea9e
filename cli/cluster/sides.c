#include "sides.h"

#include <string.h>

static cli_exit print_side(const char *label, int width, const occonfig_value *value,
                           cli_style style)
{
    occonfig_error *error;
    char *text = NULL;

    if (value &&
        occonfig_value_serialize(&text, NULL, value, OCCONFIG_FORMAT_JSON, &error) != OCCONFIG_OK)
        return cli_fail(error);
    printf("  %-*s ", width, label);
    cli_set_style(stdout, style);
    cli_print(stdout, "%s", text ? text : "(not set)");
    cli_set_style(stdout, CLI_PLAIN);
    putchar('\n');
    occonfig_text_free(text);
    return CLI_YES;
}

cli_exit cli_print_sides(const char *label, const occonfig_value *value, const char *other_label,
                         const occonfig_value *other)
{
    int width = (int)strlen(strlen(label) > strlen(other_label) ? label : other_label);

    if (occonfig_value_equal(value, other)) {
        puts("  the credentials differ");
        return CLI_YES;
    }
    cli_exit status = print_side(label, width, value, CLI_RED);
    return status == CLI_YES ? print_side(other_label, width, other, CLI_GREEN) : status;
}
