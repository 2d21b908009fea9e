#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <occonfig/kind.h>

#include "commands.h"

#define LABEL "%-11s"

static void print_text(const char *label, const char *text)
{
    if (text)
        printf(LABEL "%s\n", label, text);
}

static void print_range(const char *label, occonfig_int low, occonfig_int high)
{
    if (low.present && high.present)
        printf(LABEL "%" PRId64 " to %" PRId64 "\n", label, low.value, high.value);
    else if (low.present)
        printf(LABEL "at least %" PRId64 "\n", label, low.value);
    else if (high.present)
        printf(LABEL "at most %" PRId64 "\n", label, high.value);
}

static void print_each(const char *label, const occonfig_strings *texts)
{
    for (size_t i = 0; texts && i < texts->len; i++)
        print_text(i ? "" : label, *texts->items[i] ? texts->items[i] : "\"\"");
}

static cli_exit print_constraints(const occonfig_field *field)
{
    print_text("FORMAT:", field->format);
    print_text("PATTERN:", field->pattern);
    print_range("RANGE:", field->minimum, field->maximum);
    print_range(strcmp(field->type, "string") == 0 ? "LENGTH:" : "SIZE:", field->min_size,
                field->max_size);
    print_each("VALUES:", field->values);
    print_each("RULES:", field->rules);
    if (!field->default_value)
        return CLI_YES;
    printf(LABEL, "DEFAULT:");
    return cli_print_value(field->default_value, OCCONFIG_FORMAT_JSON);
}

static bool has_constraints(const occonfig_field *field)
{
    return field->format || field->pattern || field->minimum.present || field->maximum.present ||
           field->min_size.present || field->max_size.present || field->values || field->rules;
}

static void add_rows(cli_table *table, const occonfig_field *parent, int depth)
{
    for (size_t i = 0; parent->fields && i < parent->fields->len; i++) {
        const occonfig_field *field = parent->fields->items[i];
        bool as_parent = strcmp(field->availability, parent->availability) == 0;

        cli_table_cell(table, "%*s%s", 2 * depth, "", field->name);
        cli_table_cell(table, "<%s>%s", field->type, field->required ? " -required-" : "");
        cli_table_cell(table, "%s", as_parent ? "" : field->availability);
        cli_table_end_row(table);
        add_rows(table, field, depth + 1);
    }
}

static cli_exit print_field(const occonfig_kind *kind, const occonfig_field *field)
{
    cli_table table = {0};

    print_text("KIND:", kind->kind);
    print_text("VERSION:", kind->api_version);
    if (*field->path)
        printf(LABEL "%s <%s>%s%s\n", "FIELD:", field->path, field->type,
               field->required ? " -required-" : "", field->nullable ? " -nullable-" : "");
    print_text("RELEASES:", field->availability);

    cli_exit status = print_constraints(field);
    if (status == CLI_YES && field->item && has_constraints(field->item)) {
        puts("\nEACH ITEM:");
        status = print_constraints(field->item);
    }
    if (status != CLI_YES || !field->fields || !field->fields->len)
        return status;
    puts("\nFIELDS:");
    add_rows(&table, field, 1);
    return cli_table_print(&table);
}

/* Both a kind and a path have dots in them: the longest start of `name` that is a kind wins. */
static const occonfig_kind *split(const char **path, const char *name)
{
    char start[256];

    snprintf(start, sizeof start, "%s", name);
    for (char *end = start + strlen(start); end; end = strrchr(start, '.')) {
        *end = '\0';
        *path = name + (end - start) + (name[end - start] == '.');
        if (occonfig_kind_find(start))
            return occonfig_kind_find(start);
    }
    return NULL;
}

static cli_exit run(const cli_args *args)
{
    const char *name = cli_operand(args, 0), *api_version = cli_value(args, "api-version"), *path;
    const occonfig_kind *kind = split(&path, name);
    const occonfig_explain_options options = {
        .size = sizeof options,
        .release = cli_value(args, "release"),
        .feature_set = cli_value(args, "feature-set"),
        .profile = cli_value(args, "profile"),
        .recursive = cli_switch(args, "recursive"),
    };
    const occonfig_field *field;
    occonfig_error *error;

    if (kind && api_version)
        kind = occonfig_kind_get(api_version, kind->kind);
    if (!kind) {
        cli_error("%s has no kind \"%.*s\"\nSee 'occonfig api-resources'.",
                  api_version ? api_version : OCCONFIG_GROUP, (int)strcspn(name, "."), name);
        return CLI_NO;
    }

    /* An older release may serve the kind only in a less stable version. */
    while (occonfig_explain(&field, kind, path, &options, &error) != OCCONFIG_OK) {
        if (occonfig_error_code(error) != OCCONFIG_ENOTSERVED || api_version || !kind->next_version)
            return cli_fail(error);
        occonfig_error_free(error);
        kind = kind->next_version;
    }

    cli_exit status = cli_value(args, "output")
                          ? cli_print_value(field->raw, cli_format(args, OCCONFIG_FORMAT_JSON))
                          : print_field(kind, field);
    occonfig_field_free(field);
    return status;
}

static const cli_flag flags[] = {
    {"api-version", 0, "GROUP/VERSION", "the version to describe; the most stable by default"},
    {"release", 0, "RELEASE", "only the schemas of this release"},
    {"feature-set", 0, "NAME", "only the schemas of this feature set"},
    {"profile", 0, "SelfManagedHA|Hypershift", "only the schemas of this profile"},
    {"recursive", 0, NULL, "list the fields of fields too"},
    {0},
};

const cli_command cli_explain = {
    .name = "explain",
    .operands = "KIND[.PATH]",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Show a field's type, bounds and releases",
    .description = "Show what the built-in schemas say of a kind or of one of its fields. Where\n"
                   "releases differ, the newest one that has the field is shown.",
    .examples = "occonfig explain infrastructure.status.platformStatus.openstack\n"
                "occonfig explain co.status --recursive --release 4.18",
    .outputs = "json|yaml",
    .flags = flags,
    .run = run,
};
