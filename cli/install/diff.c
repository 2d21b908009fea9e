#include "cluster/sides.h"
#include "cluster/source.h"
#include "commands.h"

static cli_exit print_difference(const occonfig_difference *difference)
{
    cli_set_style(stdout, CLI_BOLD);
    cli_print(stdout, "%s/%s %s", difference->kind, difference->name,
              *difference->field ? difference->field : "does not exist");
    cli_set_style(stdout, CLI_PLAIN);
    putchar('\n');
    if (!*difference->field)
        return CLI_YES;
    return cli_print_sides("install-config:", difference->expected, "cluster:", difference->actual);
}

static cli_exit print_drift(const cli_args *args, const occonfig_drift *drift)
{
    cli_exit status = CLI_YES;

    if (cli_output_is(args, "json") || cli_output_is(args, "yaml"))
        return cli_print_value(drift->raw, cli_format(args, OCCONFIG_FORMAT_YAML));
    for (size_t i = 0; i < drift->differences->len && status == CLI_YES; i++)
        status = print_difference(drift->differences->items[i]);
    if (!drift->differences->len)
        puts("The cluster is as its install-config says.");
    fflush(stdout);
    cli_warn_each(drift->notes);
    return status;
}

cli_exit cli_render_diff(const cli_args *args, const occonfig_object *install_config,
                         const occonfig_render_options *options)
{
    const occonfig_drift *drift;
    occonfig_reader *reader;
    occonfig_error *error;
    cli_exit status = cli_open_source(&reader, args);

    if (status != CLI_YES)
        return status;
    occonfig_code code = occonfig_render_diff(&drift, reader, install_config, options, &error);
    occonfig_reader_close(reader);
    if (code != OCCONFIG_OK) {
        status = cli_render_fail(error);
        if (code == OCCONFIG_ENOTFOUND || code == OCCONFIG_ENOTSERVED)
            return cli_usage_error(args, "the cluster has no install-config; give one as FILE");
        return status;
    }
    status = print_drift(args, drift);
    if (status == CLI_YES && drift->differences->len)
        status = CLI_NO;
    occonfig_drift_free(drift);
    return status;
}
