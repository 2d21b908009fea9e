#include "validate/validate.h"

#include <string.h>

#include "cluster/source.h"

/* The place of a flag's value among its choices; `fallback` if it is not given. */
static int choice_of(const cli_args *args, const char *flag, const char *const *names, int fallback)
{
    const char *name = cli_value(args, flag);
    for (int i = 0; name && names[i]; i++) {
        if (strcmp(name, names[i]) == 0)
            return i;
    }
    return fallback;
}

static cli_exit check_request(const cli_args *args, occonfig_request request, bool has_cluster)
{
    const char *old = cli_value(args, "old"), *name = cli_value(args, "request");
    bool updates = request == OCCONFIG_REQUEST_UPDATE || request == OCCONFIG_REQUEST_STATUS;

    if (updates && !old && !has_cluster)
        return cli_usage_error(args, "--request %s needs --old or --against", name);
    if (old && !updates && request != OCCONFIG_REQUEST_APPLY)
        return cli_usage_error(args, "--request %s takes no --old", name);
    if (request != OCCONFIG_REQUEST_APPLY &&
        (cli_value(args, "field-manager") || cli_value(args, "conflicts")))
        return cli_usage_error(args, "--field-manager and --conflicts need --request apply");
    return CLI_YES;
}

static cli_exit read_request(cli_judge *judge, const cli_args *args)
{
    static const char *const requests[] = {"stored", "create", "update", "status",
                                           "apply",  "delete", NULL};
    static const char *const depths[] = {"schema", "admission", "operator", NULL};
    static const char *const severities[] = {"error", "warn", NULL};
    const char *old = cli_value(args, "old");
    bool has_cluster = cli_value(args, "against") || cli_switch(args, "against-cluster");
    int usual = old || has_cluster ? OCCONFIG_REQUEST_UPDATE : OCCONFIG_REQUEST_STORED;

    judge->nested = cli_switch(args, "nested");
    judge->options = (occonfig_validate_options){
        .size = sizeof(judge->options),
        .request = (occonfig_request)choice_of(args, "request", requests, usual),
        .allow_unknown_fields = choice_of(args, "unknown-fields", severities, false),
        .field_manager = cli_value(args, "field-manager"),
        .depth = (occonfig_depth)choice_of(args, "fail-on", depths, OCCONFIG_DEPTH_SCHEMA),
        .warn_deeper = true,
        .force = choice_of(args, "conflicts", severities, true),
        .allow_templates = judge->nested,
    };
    if (check_request(args, judge->options.request, has_cluster) != CLI_YES)
        return CLI_TROUBLE;
    return old ? cli_olds_load(&judge->olds, old) : CLI_YES;
}

static cli_exit check_standard_input(const cli_args *args)
{
    const char *old = cli_value(args, "old"), *against;
    size_t uses = old && strcmp(old, "-") == 0;
    for (size_t i = 0; i < cli_operand_count(args); i++)
        uses += strcmp(cli_operand(args, i), "-") == 0;
    for (size_t i = 0; (against = cli_value_at(args, "against", i)); i++)
        uses += strcmp(against, "-") == 0;
    return uses > 1 ? cli_usage_error(args, "standard input can be read only once") : CLI_YES;
}

static cli_exit run(const cli_args *args)
{
    cli_batch batch = {.excluded = cli_values(args, "exclude")};
    cli_exit status =
        batch.excluded.items ? check_standard_input(args) : cli_error("out of memory");
    if (status == CLI_YES)
        status = read_request(&batch.judge, args);
    if (status == CLI_YES)
        status = cli_open_against(&batch.judge.against, args);
    if (status == CLI_YES)
        status = cli_chosen_schema(&batch.judge.schema, args, batch.judge.against);
    if (status == CLI_YES)
        status = cli_validate_operands(&batch, args);
    cli_batch_free(&batch);
    return status;
}

static const cli_flag flags[] = {
    CLI_VARIANT_FLAGS,
    {"crds", 0, "DIR", "take the schema from the CRDs under this directory"},
    {"from-cluster", 0, NULL, "take the schema from the cluster's OpenAPI document"},
    {"fail-on", 0, "schema|admission|operator", "whose refusals are errors; schema by default"},
    {"request", 0, "stored|create|update|status|apply|delete",
     "the request to answer; stored by default"},
    {"old", 0, "FILE", "the objects that the server holds; makes the request an update"},
    {"against", 0, "PATH", "old objects, state and release from these files; may be repeated"},
    {"against-cluster", 0, NULL, "take them from the cluster, which is only read"},
    {"field-manager", 0, "NAME", "who applies; occonfig by default"},
    {"conflicts", 0, "error|warn",
     "what applying to others' fields is; warn by default, as with force"},
    {"unknown-fields", 0, "error|warn", "what unknown and duplicate keys are; error by default"},
    {"nested", 0, NULL, "also check the objects and patches inside other documents"},
    {"exclude", 0, "PATTERN", "skip files and directories that match; may be repeated"},
    {"fail-on-empty", 0, NULL, "exit 2 if no object was checked"},
    {0},
};

const cli_command cli_validate_command = {
    .name = "validate",
    .operands = "FILE|DIR...",
    .min_operands = 1,
    .max_operands = CLI_UNLIMITED,
    .summary = "Check manifests as OpenShift would, without a cluster",
    .description =
        "Give the cluster's verdict on each config.openshift.io object, with every cause\n"
        "and its line. Directories are searched for .yaml, .yml and .json files, lists are\n"
        "unwrapped, and objects of other groups are counted as skipped.\n"
        "\n"
        "What the CRDs refuse is an error. What OpenShift's API server (admission) or an\n"
        "operator refuses after them is a warning, unless --fail-on goes that deep.\n"
        "\n"
        "The request `stored` checks spec and status as they stand, and leaves out rules\n"
        "that need an old object. The others answer as the server does to that request.\n"
        "An `apply` with no old object checks the file as a part of one that exists. With\n"
        "--against the default is an update, or the creation of an object that is new.\n"
        "\n"
        "Exits 0 if all is valid, 1 if an object is not, and 2 if a file cannot be checked.",
    .examples = "occonfig validate --release 4.18 manifests/\n"
                "occonfig validate --request apply --nested --fail-on operator .\n"
                "occonfig validate --exclude templates --exclude '*.patch.yaml' .\n"
                "occonfig validate --old live.yaml edited.yaml\n"
                "occonfig validate --against must-gather/ --fail-on operator change.yaml\n"
                "occonfig validate --from-cluster --request create proxy.yaml\n"
                "occonfig validate -o sarif . > occonfig.sarif",
    .outputs = "json|sarif",
    .flags = flags,
    .shared_flags = cli_cluster_flags,
    .run = run,
};
