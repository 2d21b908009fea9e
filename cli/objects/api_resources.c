#include <string.h>

#include <occonfig/kind.h>

#include "commands.h"
#include "result.h"

static bool is_most_stable(const occonfig_kind *kind)
{
    return kind == occonfig_kind_find(kind->plural);
}

static const char *joined(char *out, size_t size, const occonfig_strings *words)
{
    size_t len = 0;

    *out = '\0';
    for (size_t i = 0; i < words->len && len < size; i++)
        len += (size_t)snprintf(out + len, size - len, "%s%s", i ? "," : "", words->items[i]);
    return out;
}

static cli_exit print_table(void)
{
    static const char *const titles[] = {"NAME",       "SHORTNAMES", "APIVERSION",
                                         "NAMESPACED", "KIND",       "RELEASES"};
    cli_table table = {0};
    char names[128];

    for (size_t i = 0; i < sizeof titles / sizeof titles[0]; i++)
        cli_table_cell(&table, "%s", titles[i]);
    cli_table_end_row(&table);
    for (size_t i = 0; i < occonfig_kind_count(); i++) {
        const occonfig_kind *kind = occonfig_kind_at(i);
        const occonfig_strings *releases = kind->releases;

        cli_table_cell(&table, "%s", kind->plural);
        cli_table_cell(&table, "%s", joined(names, sizeof names, kind->short_names));
        cli_table_cell(&table, "%s", kind->api_version);
        cli_table_cell(&table, "%s", kind->namespaced ? "true" : "false");
        cli_table_cell(&table, "%s", kind->kind);
        if (releases->len > 1)
            cli_table_cell(&table, "%s-%s", releases->items[0], releases->items[releases->len - 1]);
        else
            cli_table_cell(&table, "%s", releases->items[0]);
        cli_table_end_row(&table);
    }
    return cli_table_print(&table);
}

static cli_exit print_names(void)
{
    for (size_t i = 0; i < occonfig_kind_count(); i++) {
        if (is_most_stable(occonfig_kind_at(i)))
            printf("%s.%s\n", occonfig_kind_at(i)->plural, OCCONFIG_GROUP);
    }
    return CLI_YES;
}

static cli_exit print_values(occonfig_format format)
{
    cli_exit status = CLI_YES;

    for (size_t i = 0; i < occonfig_kind_count() && status == CLI_YES; i++) {
        const occonfig_kind *kind = occonfig_kind_at(i);
        json_object *entry = json_object_new_object();

        cli_json_add(&entry, "name", json_object_new_string(kind->plural));
        cli_json_add(&entry, "singularName", json_object_new_string(kind->singular));
        cli_json_add(&entry, "shortNames", cli_json_strings(kind->short_names));
        cli_json_add(&entry, "apiVersion", json_object_new_string(kind->api_version));
        cli_json_add(&entry, "kind", json_object_new_string(kind->kind));
        cli_json_add(&entry, "namespaced", json_object_new_boolean(kind->namespaced));
        cli_json_add(&entry, "releases", cli_json_strings(kind->releases));
        status = cli_print_json(entry, format);
    }
    return status;
}

static cli_exit run(const cli_args *args)
{
    if (!cli_value(args, "output"))
        return print_table();
    if (cli_output_is(args, "name"))
        return print_names();
    return print_values(cli_format(args, OCCONFIG_FORMAT_JSON));
}

const cli_command cli_api_resources = {
    .name = "api-resources",
    .summary = "List the kinds that are built in",
    .description =
        "List every version of every kind in " OCCONFIG_GROUP ", with the releases that\n"
        "serve it in some feature set. No cluster is asked.",
    .examples = "occonfig api-resources\n"
                "occonfig api-resources -o name",
    .outputs = "json|yaml|name",
    .run = run,
};
