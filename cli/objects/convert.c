#include "commands.h"

static cli_exit convert_file(const char *path, occonfig_format format)
{
    const occonfig_objects *documents;
    occonfig_error *error;
    cli_exit status = CLI_YES;

    if (cli_load_all(&documents, path, NULL, &error) != OCCONFIG_OK)
        return cli_fail(error);
    for (size_t i = 0; i < documents->len && status == CLI_YES; i++)
        status = cli_print_value(occonfig_object_value(documents->items[i]), format);
    occonfig_objects_free(documents);
    return status;
}

static cli_exit run(const cli_args *args)
{
    occonfig_format format = cli_format(args, OCCONFIG_FORMAT_YAML);
    cli_exit status = CLI_YES;

    for (size_t i = 0; i < cli_operand_count(args) && !ferror(stdout); i++) {
        if (convert_file(cli_operand(args, i), format) != CLI_YES)
            status = CLI_TROUBLE;
    }
    return status;
}

const cli_command cli_convert = {
    .name = "convert",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = CLI_UNLIMITED,
    .summary = "Convert between JSON and YAML, reading as kubectl does",
    .description = "Print every document that is not empty, with its values unchanged, as YAML or\n"
                   "with -o json as JSON. Objects of any kind pass through. - is standard input.",
    .examples = "occonfig convert infrastructure.yaml -o json\n"
                "oc get proxy cluster -o json | occonfig convert -",
    .outputs = "json|yaml",
    .run = run,
};
