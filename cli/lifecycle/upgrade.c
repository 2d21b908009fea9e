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

static void warn_if_stale(const occonfig_object *version)
{
    const occonfig_value *conditions =
        occonfig_value_find(occonfig_object_value(version), "/status/conditions");

    for (size_t i = 0; i < occonfig_value_len(conditions); i++) {
        const occonfig_value *condition = occonfig_value_at(conditions, i);
        const char *type = occonfig_value_string(occonfig_value_get(condition, "type"));
        const char *status = occonfig_value_string(occonfig_value_get(condition, "status"));
        const char *message = occonfig_value_string(occonfig_value_get(condition, "message"));

        if (type && status && strcmp(type, "RetrievedUpdates") == 0 && strcmp(status, "False") == 0)
            cli_warn("the cluster cannot refresh its updates: %s",
                     message ? message : "it does not say why");
    }
}

static cli_exit print_offers(const occonfig_status *status, const occonfig_updates *offers)
{
    cli_print_version(status);
    putchar('\n');
    for (size_t i = 0; i < status->problems->len; i++) {
        cli_print_problem(status->problems->items[i], true);
        putchar('\n');
    }
    fflush(stdout);
    return cli_print_updates(offers->updates);
}

static cli_exit list_offers(const cli_args *args, occonfig_reader *reader)
{
    const occonfig_object *version;
    const occonfig_status *status = NULL;
    const occonfig_updates *offers = NULL;
    occonfig_error *error;
    cli_exit result;

    if (occonfig_reader_get(&version, reader, CLI_CONFIG_V1, "clusterversions", "version", NULL,
                            &error) ||
        occonfig_updates_offered(&offers, version, &error) ||
        occonfig_status_of(&status, version, NULL, &error)) {
        result = cli_fail(error);
    } else {
        warn_if_stale(version);
        result = cli_value(args, "output") ? cli_print_raw(args, offers->raw)
                                           : print_offers(status, offers);
    }
    occonfig_status_free(status);
    occonfig_updates_free(offers);
    occonfig_object_unref(version);
    return result;
}

static cli_exit request(const cli_args *args, occonfig_reader *reader, const char *target)
{
    const occonfig_upgrade *upgrade = NULL;
    occonfig_error *error;
    occonfig_code code = decide(&upgrade, reader, target, args, &error);
    cli_exit status = code == OCCONFIG_OK ? show(args, upgrade) : cli_fail(error);

    if (code == OCCONFIG_EUNSUPPORTED)
        fputs("To check an update against files, add --dry-run.\n", stderr);
    occonfig_upgrade_free(upgrade);
    return status;
}

static cli_exit run(const cli_args *args)
{
    const char *version = cli_value(args, "to"), *image = cli_value(args, "to-image");
    const char *target = version ? version : image ? image : "latest";
    int targets = !!version + !!image + cli_switch(args, "to-latest");
    bool waives = cli_switch(args, "force") || cli_switch(args, "allow-not-recommended") ||
                  cli_switch(args, "allow-explicit-upgrade") ||
                  cli_switch(args, "allow-upgrade-with-warnings");
    occonfig_reader *reader;

    if (targets > 1 || (!targets && waives))
        return cli_usage_error(args, "give one of --to, --to-image and --to-latest");
    if ((version && strpbrk(version, "/@:")) || (image && !strpbrk(image, "/@:")))
        return cli_usage_error(args, "--to takes a version, and --to-image an image");
    if (version && strcmp(version, "latest") == 0)
        return cli_usage_error(args, "--to takes a version; for the newest, give --to-latest");
    cli_exit status = cli_open_source(&reader, args);
    if (status != CLI_YES)
        return status;

    status = targets ? request(args, reader, target) : list_offers(args, reader);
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
    {"include-not-recommended", 0, NULL, "as in oc; the list always has those updates"},
    {"force", 0, NULL, "skip the cluster's checks, the signature's included"},
    {0},
};

const cli_command cli_upgrade = {
    .name = "upgrade",
    .summary = "List the updates on offer, or check one and request it",
    .description =
        "With no target, list the updates that the cluster offers. With one, run the\n"
        "checks of 'oc adm upgrade' and those that the cluster would run later, then set\n"
        "spec.desiredUpdate. Exits 1, with nothing changed, if any check blocks it.",
    .examples = "occonfig upgrade\n"
                "occonfig upgrade --to 4.18.5 --dry-run\n"
                "occonfig upgrade --to-latest",
    .outputs = "json|yaml",
    .flags = flags,
    .shared_flags = cli_source_flags,
    .run = run,
};
