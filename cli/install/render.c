#include <string.h>

#include "cluster/source.h"
#include "commands.h"

static const cli_flag flags[] = {
    {"release", 0, "RELEASE", "The release whose installer to follow; the newest by default"},
    {"infra-id", 0, "ID", "The infra ID (default: the name and five random characters)"},
    {"cluster-id", 0, "UUID", "The cluster ID (default: random)"},
    {"channel", 0, "NAME", "The update channel, such as stable-4.20"},
    {"out-dir", 0, "DIR", "Write one file for each object, in place of printing"},
    {"diff", 0, NULL, "List where a cluster's objects differ from the install-config"},
    {"public-zone", 0, "ZONE", "Look-up: the public DNS zone's ID; on GCP, its name"},
    {"private-zone", 0, "ZONE", "Look-up: the private zone of a shared VPC or on IBM's clouds"},
    {"subscription-id", 0, "ID", "Look-up: the Azure subscription"},
    {"instance-crn", 0, "CRN", "Look-up: the IBM service instance that holds the zone"},
    {"vpc-region", 0, "REGION", "Look-up: the VPC region of a disconnected Power VS cluster"},
    {"cos-region", 0, "REGION", "Look-up: its object storage region"},
    {"prism-element-name", 0, "NAME", "Look-up: the name of the first Nutanix Prism Element"},
    {"api-vip", 0, "IP", "Look-up: on bare metal without VIPs, the address of api.DOMAIN"},
    {"ingress-vip", 0, "IP", "Look-up: likewise, of a name under apps.DOMAIN"},
    {0},
};

static occonfig_render_options options_of(const cli_args *args)
{
    return (occonfig_render_options){
        .size = sizeof(occonfig_render_options),
        .release = cli_value(args, "release"),
        .infra_id = cli_value(args, "infra-id"),
        .cluster_id = cli_value(args, "cluster-id"),
        .channel = cli_value(args, "channel"),
        .public_zone = cli_value(args, "public-zone"),
        .private_zone = cli_value(args, "private-zone"),
        .subscription_id = cli_value(args, "subscription-id"),
        .instance_crn = cli_value(args, "instance-crn"),
        .vpc_region = cli_value(args, "vpc-region"),
        .cos_region = cli_value(args, "cos-region"),
        .prism_element_name = cli_value(args, "prism-element-name"),
        .api_vip = cli_value(args, "api-vip"),
        .ingress_vip = cli_value(args, "ingress-vip"),
    };
}

cli_exit cli_render_fail(occonfig_error *error)
{
    if (occonfig_error_code(error) != OCCONFIG_EINVALID)
        return cli_fail(error);
    for (const char *line = occonfig_error_message(error); *line;) {
        size_t len = strcspn(line, "\n");
        cli_error("%.*s", (int)len, line);
        line += line[len] ? len + 1 : len;
    }
    occonfig_error_free(error);
    return CLI_NO;
}

static bool equals(const char *text, const char *wanted)
{
    return text && strcmp(text, wanted) == 0;
}

/* The only document, or among several the ConfigMap, as in a dump of kube-system. */
static const occonfig_object *choose(const occonfig_objects *documents)
{
    for (size_t i = 0; i < documents->len; i++) {
        const occonfig_object *object = documents->items[i];
        if (documents->len == 1 || (equals(occonfig_object_kind(object), "ConfigMap") &&
                                    equals(occonfig_object_name(object), "cluster-config-v1")))
            return object;
    }
    return NULL;
}

static cli_exit load(const occonfig_object **install_config, const char *path)
{
    const occonfig_parse_options options = {sizeof options, .unwrap_lists = true};
    const occonfig_objects *documents;
    occonfig_error *error;

    if (cli_load_all(&documents, path, &options, &error) != OCCONFIG_OK)
        return cli_fail(error);
    size_t count = documents->len;
    *install_config = occonfig_object_ref(choose(documents));
    occonfig_objects_free(documents);
    if (!*install_config)
        return cli_error("%s: has %zu documents, and must have one install-config, or the "
                         "cluster-config-v1 ConfigMap",
                         cli_input_name(path), count);
    return CLI_YES;
}

static cli_exit render(const cli_args *args, const occonfig_object *install_config,
                       const occonfig_render_options *options)
{
    occonfig_format format = cli_format(args, OCCONFIG_FORMAT_YAML);
    const char *directory = cli_value(args, "out-dir");
    const occonfig_rendering *rendering;
    occonfig_error *error;
    cli_exit status = CLI_YES;

    if (occonfig_render(&rendering, install_config, options, &error) != OCCONFIG_OK)
        return cli_render_fail(error);
    if (directory)
        status = cli_save_objects(directory, rendering->objects, format);
    for (size_t i = 0; !directory && i < rendering->objects->len && status == CLI_YES; i++)
        status = cli_print_value(occonfig_object_value(rendering->objects->items[i]), format);
    fflush(stdout);
    cli_warn_each(rendering->notes);
    occonfig_rendering_free(rendering);
    return status;
}

static bool reads_standard_input_twice(const cli_args *args)
{
    for (size_t i = 0; cli_value_at(args, "filename", i); i++) {
        if (equals(cli_value_at(args, "filename", i), "-"))
            return equals(cli_operand(args, 0), "-");
    }
    return false;
}

static cli_exit check_usage(const cli_args *args)
{
    if (reads_standard_input_twice(args))
        return cli_usage_error(args, "standard input can be read only once");
    if (cli_switch(args, "diff"))
        return cli_value(args, "out-dir") ? cli_usage_error(args, "--out-dir cannot go with --diff")
                                          : CLI_YES;
    for (const cli_flag *flag = cli_source_flags; flag->name; flag++) {
        if (flag->value && cli_value(args, flag->name))
            return cli_usage_error(args, "--%s names a cluster, and needs --diff", flag->name);
    }
    return cli_operand(args, 0) ? CLI_YES : cli_usage_error(args, "FILE is needed without --diff");
}

static cli_exit run(const cli_args *args)
{
    const occonfig_render_options options = options_of(args);
    const occonfig_object *install_config = NULL;
    cli_exit status = check_usage(args);

    if (status == CLI_YES && cli_operand(args, 0))
        status = load(&install_config, cli_operand(args, 0));
    if (status == CLI_YES)
        status = cli_switch(args, "diff") ? cli_render_diff(args, install_config, &options)
                                          : render(args, install_config, &options);
    occonfig_object_unref(install_config);
    return status;
}

const cli_command cli_render = {
    .name = "render",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "Make the config objects of an install-config, or compare a cluster with it",
    .description =
        "FILE is an install-config.yaml or the cluster-config-v1 ConfigMap. All of its\n"
        "faults are listed at once, with exit status 1. What only a cloud can tell is\n"
        "given by a look-up flag, or else left out with a warning that names the flag.\n"
        "\n"
        "With --diff, list where the objects of a cluster or an archive have drifted from\n"
        "FILE, or by default from the cluster's own ConfigMap, and exit 1 if any has.",
    .examples = "occonfig render install-config.yaml --out-dir manifests\n"
                "occonfig render install-config.yaml --infra-id demo-x7k2p --public-zone Z0123\n"
                "occonfig render --diff --context production\n"
                "occonfig render install-config.yaml --diff -f must-gather/",
    .outputs = "json|yaml",
    .flags = flags,
    .shared_flags = cli_source_flags,
    .run = run,
};
