#include <occonfig/platform.h>
#include <occonfig/render.h>

#include "cluster/source.h"
#include "commands.h"

static cli_exit show(const cli_args *args, const occonfig_vips *vips)
{
    cli_warn_each(vips->warnings);
    if (cli_value(args, "output"))
        return cli_print_raw(args, vips->raw);

    cli_print(stdout, "Platform:      %s\n", vips->platform ? vips->platform : "unknown");
    fputs("API VIPs:      ", stdout);
    cli_print_list(vips->api);
    fputs("Ingress VIPs:  ", stdout);
    cli_print_list(vips->ingress);
    if (vips->user_managed)
        puts("Load balancer: user managed, so the VIPs do not go on the machines' ports");
    return CLI_YES;
}

static occonfig_code read_infrastructure(const occonfig_object **infrastructure,
                                         occonfig_reader *source, bool fall_back,
                                         occonfig_error **error)
{
    occonfig_reader *wrapper = NULL;
    occonfig_code code = fall_back ? occonfig_fallback_open(&wrapper, source, error) : OCCONFIG_OK;

    if (code == OCCONFIG_OK)
        code = occonfig_reader_get(infrastructure, wrapper ? wrapper : source, CLI_CONFIG_V1,
                                   "infrastructures", "cluster", NULL, error);
    if (code == OCCONFIG_OK && occonfig_fallback_used(*infrastructure))
        cli_warn("status.platformStatus was filled in from kube-system/cluster-config-v1");
    occonfig_reader_close(wrapper);
    return code;
}

static cli_exit run(const cli_args *args)
{
    const occonfig_object *infrastructure = NULL;
    const occonfig_vips *vips = NULL;
    occonfig_reader *reader;
    occonfig_error *error;
    cli_exit status = cli_open_source(&reader, args);

    if (status != CLI_YES)
        return status;
    occonfig_code code =
        read_infrastructure(&infrastructure, reader, cli_switch(args, "fallback"), &error);
    if (code == OCCONFIG_OK)
        code = occonfig_vips_of(&vips, infrastructure, &error);
    status = code == OCCONFIG_OK ? show(args, vips) : cli_fail(error);
    occonfig_vips_free(vips);
    occonfig_object_unref(infrastructure);
    occonfig_reader_close(reader);
    return status;
}

static const cli_flag flags[] = {
    {"fallback", 0, NULL, "fill an old cluster's missing status from its install-config"},
    {0},
};

const cli_command cli_vips = {
    .name = "vips",
    .summary = "Show the platform and its API and ingress virtual IPs",
    .description = "Read the Infrastructure named cluster and print its virtual IPs, the primary\n"
                   "address first. A platform that has none is not an error.",
    .examples = "occonfig vips\n"
                "occonfig vips -f must-gather/ -o json",
    .outputs = "json|yaml",
    .flags = flags,
    .shared_flags = cli_source_flags,
    .run = run,
};
