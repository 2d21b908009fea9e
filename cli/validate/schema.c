/* The schema and the cluster that the flags choose. */
#include <stdlib.h>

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

static cli_exit detect(occonfig_schema_options *options, occonfig_reader *against, bool has_crds)
{
    occonfig_error *error = NULL;
    if (has_crds) /* they are of one release, whichever it is */
        options->release = "";
    occonfig_code code = occonfig_schema_options_detect(options, against, &error);
    if (code == OCCONFIG_EUNSUPPORTED) {
        cli_error("%s\n--release and --feature-set choose a schema in place of the cluster's.",
                  occonfig_error_message(error));
        occonfig_error_free(error);
        return CLI_TROUBLE;
    }
    if (has_crds)
        options->release = NULL;
    else if (code == OCCONFIG_OK && !options->release)
        cli_warn("no ClusterVersion tells the release, so the newest is taken; or give --release");
    return status_of(code, error);
}

cli_exit cli_chosen_schema(const occonfig_schema **schema, const cli_args *args,
                           occonfig_reader *against)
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
        if (flag->value && cli_value(args, flag->name) && !cli_switch(args, "against-cluster"))
            return cli_usage_error(args, "--%s needs --from-cluster or --against-cluster",
                                   flag->name);
    }
    if (crds && options.release)
        return cli_usage_error(args, "give --release or --crds, not both");
    if (against && detect(&options, against, crds != NULL) != CLI_YES)
        return CLI_TROUBLE;
    if (crds)
        return cli_load_schema(schema, crds, &options);

    occonfig_error *error = NULL;
    occonfig_code code = occonfig_schema_builtin(schema, &options, &error);
    return status_of(code, error);
}

cli_exit cli_open_against(occonfig_reader **reader, const cli_args *args)
{
    /* For Nodes, ConfigMaps and ImageContentSourcePolicies. */
    static const char *const groups[] = {"", "operator.openshift.io"};
    bool is_live = cli_switch(args, "against-cluster");

    *reader = NULL;
    if (is_live && cli_value(args, "against"))
        return cli_usage_error(args, "give --against or --against-cluster, not both");
    if (is_live)
        return cli_open_cluster(reader, args) == CLI_YES ? CLI_YES : CLI_TROUBLE;
    if (!cli_value(args, "against"))
        return CLI_YES;

    occonfig_strings paths = cli_values(args, "against");
    cli_exit status = paths.items ? cli_open_paths(reader, &paths, &(occonfig_strings){2, groups})
                                  : cli_error("out of memory");
    free((void *)paths.items);
    return status;
}
