#include <string.h>

#include <occonfig/upgrade.h>

#include "cluster/source.h"
#include "commands.h"

static void print_verdict(const occonfig_upgrade *upgrade, bool dry_run)
{
    const char *target = upgrade->version ? upgrade->version : upgrade->image;

    cli_warn_each(upgrade->warnings);
    if (!upgrade->allowed) {
        cli_print(stdout, "The update to %s is blocked:\n", target ? target : "the latest version");
        for (size_t i = 0; i < upgrade->blockers->len; i++)
            cli_print_indented("  - ", upgrade->blockers->items[i]);
    } else if (!target) {
        puts("There are no updates.");
    } else if (!upgrade->needed) {
        cli_print(stdout, "The cluster is at %s, or on its way there.\n", target);
    } else if (dry_run) {
        cli_print(stdout, "The update to %s is allowed (dry run).\n", target);
    } else {
        cli_print(stdout, "Requested the update to %s. Follow it with 'occonfig status'.\n",
                  target);
    }
}

/* "client" and "none" are kubectl's words for true and false. */
static bool is_dry_run(const cli_args *args)
{
    const char *value = cli_value(args, "dry-run");
    return value && (strcmp(value, "true") == 0 || strcmp(value, "client") == 0);
}

static occonfig_code decide(const occonfig_upgrade **upgrade, occonfig_reader *reader,
                            const char *target, const cli_args *args, occonfig_error **error)
{
    occonfig_upgrade_options options = {
        .size = sizeof options,
        .allow_not_recommended = cli_switch(args, "allow-not-recommended"),
        .allow_explicit = cli_switch(args, "allow-explicit-upgrade"),
        .allow_warnings = cli_switch(args, "allow-upgrade-with-warnings"),
        .force = cli_switch(args, "force"),
    };
    const occonfig_object *version;

    if (!is_dry_run(args)) {
        cli_name_server(reader);
        return occonfig_upgrade_request(upgrade, reader, target, &options, error);
    }
    occonfig_code code = occonfig_reader_get(&version, reader, CLI_CONFIG_V1, "clusterversions",
                                             "version", NULL, error);
    if (code == OCCONFIG_OK)
        code = occonfig_upgrade_check(upgrade, version, target, &options, error);
    occonfig_object_unref(version);
    return code;
}

static cli_exit show(const cli_args *args, const occonfig_upgrade *upgrade)
{
    if (!cli_value(args, "output"))
        print_verdict(upgrade, is_dry_run(args));
    else if (cli_print_raw(args, upgrade->raw) != CLI_YES)
        return CLI_TROUBLE;
    return upgrade->allowed ? CLI_YES : CLI_NO;
}

static cli_exit run(const cli_args *args)
{
    const char *version = cli_value(args, "to"), *image = cli_value(args, "to-image");
    const char *target = version ? version : image ? image : "latest";
    const occonfig_upgrade *upgrade = NULL;
    occonfig_reader *reader;
    occonfig_error *error;

    if (!!version + !!image + cli_switch(args, "to-latest") != 1)
        return cli_usage_error(args, "give one of --to, --to-image and --to-latest");
    if ((version && strpbrk(version, "/@:")) || (image && !strpbrk(image, "/@:")))
        return cli_usage_error(args, "--to takes a version, and --to-image an image");
    if (version && strcmp(version, "latest") == 0)
        return cli_usage_error(args, "--to takes a version; for the newest, give --to-latest");
    cli_exit status = cli_open_source(&reader, args);
    if (status != CLI_YES)
        return status;

    occonfig_code code = decide(&upgrade, reader, target, args, &error);
    status = code == OCCONFIG_OK ? show(args, upgrade) : cli_fail(error);
    if (code == OCCONFIG_EUNSUPPORTED)
        fputs("To check an update against files, add --dry-run.\n", stderr);
    occonfig_upgrade_free(upgrade);
    occonfig_reader_close(reader);
    return status;
}

static const cli_flag flags[] = {
    {"to", 0, "VERSION", "the version to update to"},
    {"to-image", 0, "IMAGE", "the release image to update to, by digest"},
    {"to-latest", 0, NULL, "update to the newest version on offer"},
    {"dry-run", 0, NULL, "check, and change nothing", "true|false|client|none"},
    {"allow-not-recommended", 0, NULL, "accept a conditional update that has risks"},
    {"allow-explicit-upgrade", 0, NULL, "accept an image that is not on offer"},
    {"allow-upgrade-with-warnings", 0, NULL, "accept a cluster that is failing or updating"},
    {"force", 0, NULL, "skip the cluster's checks, the signature's included"},
    {0},
};

const cli_command cli_upgrade = {
    .name = "upgrade",
    .summary = "Check an update and request it, or say all that blocks it",
    .description =
        "Run the checks of 'oc adm upgrade' and those that the cluster would run later,\n"
        "then set spec.desiredUpdate. Exits 1, with nothing changed, if any blocks it.",
    .examples = "occonfig upgrade --to 4.18.5 --dry-run\n"
                "occonfig upgrade --to-latest",
    .outputs = "json|yaml",
    .flags = flags,
    .shared_flags = cli_source_flags,
    .run = run,
};
