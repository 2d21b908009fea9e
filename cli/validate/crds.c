#include "validate/validate.h"

static cli_exit print_crds(const occonfig_schema *schema, occonfig_format format)
{
    const occonfig_object *list;
    occonfig_error *error;
    if (occonfig_schema_crds(&list, schema, &error) != OCCONFIG_OK)
        return cli_fail(error);
    cli_exit status = CLI_YES;
    for (size_t i = 0; i < occonfig_object_item_count(list) && status == CLI_YES; i++)
        status = cli_print_value(occonfig_object_value(occonfig_object_item(list, i)), format);
    occonfig_object_unref(list);
    return status;
}

static cli_exit run(const cli_args *args)
{
    const occonfig_schema *schema;
    cli_exit status = cli_builtin_schema(&schema, args);
    if (status != CLI_YES)
        return status;
    status = print_crds(schema, cli_format(args, OCCONFIG_FORMAT_YAML));
    occonfig_schema_unref(schema);
    return status;
}

static const cli_flag flags[] = {CLI_VARIANT_FLAGS, {0}};

const cli_command cli_crds_command = {
    .name = "crds",
    .operands = "",
    .summary = "Print CRDs that install config.openshift.io in any API server",
    .description =
        "Print one CustomResourceDefinition for each resource, in its most stable version.\n"
        "A server that has them accepts and refuses what that OpenShift release does. They\n"
        "have no descriptions, and their rules have this project's messages.",
    .examples = "occonfig crds | kubectl create -f -\n"
                "occonfig crds --release 4.18 --feature-set TechPreviewNoUpgrade -o json",
    .outputs = "yaml|json",
    .flags = flags,
    .run = run,
};
