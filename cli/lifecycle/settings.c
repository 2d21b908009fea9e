/* tls, feature-gates and proxy: the settings that are in effect. */
#include <occonfig/feature.h>
#include <occonfig/kind.h>
#include <occonfig/proxy.h>
#include <occonfig/tls.h>

#include "cluster/source.h"
#include "commands.h"

typedef cli_exit show_fn(const cli_args *args, occonfig_reader *reader);

static cli_exit with_source(const cli_args *args, show_fn *show)
{
    occonfig_reader *reader;
    cli_exit status = cli_open_source(&reader, args);

    if (status == CLI_YES)
        status = show(args, reader);
    occonfig_reader_close(reader);
    return status;
}

/* Leaves `*object` NULL if there is none, and says what follows from that. */
static cli_exit read_if_there(const occonfig_object **object, occonfig_reader *reader,
                              const char *kind_name, const char *otherwise)
{
    const occonfig_kind *kind = occonfig_kind_get(CLI_CONFIG_V1, kind_name);
    occonfig_error *error = NULL;
    occonfig_code code = occonfig_reader_get(object, reader, CLI_CONFIG_V1, kind->plural,
                                             kind->singleton, NULL, &error);

    if (code != OCCONFIG_ENOTFOUND)
        return code == OCCONFIG_OK ? CLI_YES : cli_fail(error);
    cli_warn("found no %s, so %s", kind_name, otherwise);
    occonfig_error_free(error);
    return CLI_YES;
}

static void print_each(const char *label, const occonfig_strings *list)
{
    printf("%s%s\n", label, list->len ? "" : " none");
    for (size_t i = 0; i < list->len; i++)
        cli_print(stdout, "  %s\n", list->items[i]);
}

static cli_exit print_tls(const cli_args *args, const occonfig_object *server, const char *release)
{
    occonfig_tls_options options = {.size = sizeof options, .release = release};
    const occonfig_tls *tls;
    occonfig_error *error;
    cli_exit status = CLI_YES;

    if (occonfig_tls_of(&tls, server, &options, &error) != OCCONFIG_OK)
        return cli_fail(error);
    if (cli_value(args, "output")) {
        status = cli_print_raw(args, tls->raw);
    } else {
        cli_print(stdout, "Profile:        %s\nLowest version: %s\n", tls->profile,
                  tls->min_version);
        print_each("Ciphers:", tls->ciphers);
        if (tls->all_groups->len)
            print_each("Groups:", tls->all_groups);
    }
    occonfig_tls_free(tls);
    return status;
}

static cli_exit show_tls(const cli_args *args, occonfig_reader *reader)
{
    const occonfig_object *server, *version = NULL;
    const char *release = cli_value(args, "release");
    cli_exit status = read_if_there(&server, reader, "APIServer", "this is the default profile");

    if (status == CLI_YES && !release)
        status = read_if_there(&version, reader, "ClusterVersion",
                               "this is the newest release's profile");
    if (version)
        release = occonfig_value_string(
            occonfig_value_find(occonfig_object_value(version), "/status/desired/version"));
    if (status == CLI_YES)
        status = print_tls(args, server, release);
    occonfig_object_unref(server);
    occonfig_object_unref(version);
    return status;
}

static cli_exit show_gates(const cli_args *args, occonfig_reader *reader)
{
    const occonfig_features *gates;
    occonfig_error *error;
    cli_exit status = CLI_YES;

    if (occonfig_feature_gates_read(&gates, reader, cli_value(args, "for-version"), 0, &error))
        return cli_fail(error);
    if (cli_value(args, "output")) {
        status = cli_print_raw(args, gates->raw);
    } else {
        cli_print(stdout, "Version: %s\n", gates->version);
        print_each("Enabled:", gates->enabled);
        print_each("Disabled:", gates->disabled);
    }
    occonfig_features_free(gates);
    return status;
}

static cli_exit show_proxy(const cli_args *args, occonfig_reader *reader)
{
    const occonfig_object *object, *hidden = NULL;
    const occonfig_proxy *proxy = NULL;
    occonfig_error *error;
    cli_exit status = read_if_there(&object, reader, "Proxy", "none is in effect");
    bool hides = object && !cli_switch(args, "show-credentials");

    if (status != CLI_YES)
        return status;
    if ((hides && occonfig_object_redact(&hidden, object, &error)) ||
        occonfig_proxy_of(&proxy, hides ? hidden : object, &error))
        status = cli_fail(error);
    else if (cli_value(args, "output"))
        status = cli_print_raw(args, proxy->raw);
    else if (!proxy->environment->len)
        puts("No proxy is in effect.");
    else
        for (size_t i = 0; i < proxy->environment->len; i++)
            cli_print(stdout, "%s\n", proxy->environment->items[i]);
    occonfig_proxy_free(proxy);
    occonfig_object_unref(hidden);
    occonfig_object_unref(object);
    return status;
}

static cli_exit run_tls(const cli_args *args)
{
    return with_source(args, show_tls);
}

static cli_exit run_gates(const cli_args *args)
{
    return with_source(args, show_gates);
}

static cli_exit run_proxy(const cli_args *args)
{
    return with_source(args, show_proxy);
}

const cli_command cli_tls = {
    .name = "tls",
    .summary = "Show the TLS profile that is in effect",
    .description = "Print the lowest TLS version, the ciphers and the groups that the APIServer's\n"
                   "profile stands for in the cluster's release.",
    .examples = "occonfig tls\n"
                "occonfig tls -f must-gather/ --release 4.22",
    .outputs = "json|yaml",
    .flags =
        (const cli_flag[]){
            {"release", 0, "RELEASE", "Use this release's profiles, not the cluster's"}, {0}},
    .shared_flags = cli_source_flags,
    .run = run_tls,
};

const cli_command cli_feature_gates = {
    .name = "feature-gates",
    .summary = "Show the feature gates that are on and off",
    .description = "Print the gates of the version that the cluster has, or is updating to.",
    .examples = "occonfig feature-gates\n"
                "occonfig feature-gates -f must-gather/ -o json",
    .outputs = "json|yaml",
    .flags =
        (const cli_flag[]){
            {"for-version", 0, "VERSION", "Show those of this version, as during an update"}, {0}},
    .shared_flags = cli_source_flags,
    .run = run_gates,
};

const cli_command cli_proxy = {
    .name = "proxy",
    .summary = "Show the proxy settings that are in effect",
    .description = "Print the variables that the Proxy's status gives to the cluster's programs.",
    .examples = "occonfig proxy\n"
                "occonfig proxy -f must-gather/ -o json",
    .outputs = "json|yaml",
    .flags =
        (const cli_flag[]){
            {"show-credentials", 0, NULL, "Do not hide the user and password in a URL"}, {0}},
    .shared_flags = cli_source_flags,
    .run = run_proxy,
};
