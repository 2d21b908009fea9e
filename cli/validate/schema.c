/* The schema that the flags choose. */
#include "cluster/source.h"
#include "validate/validate.h"

static occonfig_schema_options variant_of(const cli_args *args)
{
    return (occonfig_schema_options){
        .size = sizeof(occonfig_schema_options),
        .release = cli_value(args, "release"),
        .feature_set = cli_value(args, "feature-set"),
        .profile = cli_value(args, "profile"),
    };
}

/* Whatever is wrong with a schema, it is no answer about an object. */
static cli_exit status_of(occonfig_code code, occonfig_error *error)
{
    if (code == OCCONFIG_OK)
        return CLI_YES;
    cli_fail(error);
    return CLI_TROUBLE;
}

cli_exit cli_builtin_schema(const occonfig_schema **schema, const cli_args *args)
{
    occonfig_schema_options options = variant_of(args);
    occonfig_error *error = NULL;
    occonfig_code code = occonfig_schema_builtin(schema, &options, &error);
    return status_of(code, error);
}

static cli_exit cluster_schema(const occonfig_schema **schema, const cli_args *args)
{
    occonfig_reader *reader;
    occonfig_error *error = NULL;
    if (cli_open_cluster(&reader, args) != CLI_YES)
        return CLI_TROUBLE;
    occonfig_code code = occonfig_schema_from_reader(schema, reader, &error);
    occonfig_reader_close(reader);
    return status_of(code, error);
}

cli_exit cli_chosen_schema(const occonfig_schema **schema, const cli_args *args)
{
    occonfig_schema_options options = variant_of(args);
    const char *crds = cli_value(args, "crds");
    if (cli_switch(args, "from-cluster")) {
        if (crds || options.release || options.feature_set || options.profile)
            return cli_usage_error(args, "a cluster has one schema: --from-cluster takes no "
                                         "--crds, --release, --feature-set or --profile");
        return cluster_schema(schema, args);
    }
    for (const cli_flag *flag = cli_cluster_flags; flag->name; flag++) {
        if (flag->value && cli_value(args, flag->name))
            return cli_usage_error(args, "--%s needs --from-cluster", flag->name);
    }
    if (!crds)
        return cli_builtin_schema(schema, args);
    if (options.release)
        return cli_usage_error(args, "give --release or --crds, not both");
    return cli_load_schema(schema, crds, &options);
}
