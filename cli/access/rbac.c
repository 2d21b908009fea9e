#include <stdlib.h>
#include <string.h>

#include "commands.h"

static cli_exit check_verbs(const char *verbs, const cli_args *args)
{
    for (const char *verb = verbs;; verb++) {
        verb += strspn(verb, " ");
        size_t len = strcspn(verb, ",");

        if (!cli_is_verb(verb, len))
            return cli_usage_error(args,
                                   "\"%.*s\" is no verb: the usual ones are get, list, watch, "
                                   "create, update, patch and delete",
                                   (int)len, verb);
        if (!*(verb += len))
            return CLI_YES;
    }
}

/* Cuts up `text`, which is VERBS:RESOURCE[/NAME][:SUBRESOURCE]. */
static cli_exit read_need(occonfig_need *need, char *text, const cli_args *args)
{
    char *resource = cli_cut(text, ':');

    if (!resource)
        return cli_usage_error(args, "--need takes VERBS:RESOURCE[/NAME][:SUBRESOURCE], not \"%s\"",
                               text);
    if (check_verbs(text, args) != CLI_YES)
        return CLI_TROUBLE;
    need->verbs = text;
    need->namespace_ = cli_value(args, "namespace");

    if (*resource != '/') {
        char *last_colon = strrchr(resource, ':');
        need->subresource = last_colon ? cli_cut(last_colon, ':') : NULL;
        need->name = cli_cut(resource, '/');
    }
    /* An unset shell variable must not widen a right to every object. */
    if (need->name && (!*need->name || strchr(need->name, '/')))
        return cli_usage_error(args, "\"%s\" is no name: write %s/NAME or %s/NAME:SUBRESOURCE",
                               need->name, resource, resource);
    if (need->name && strcmp(need->name, "*") == 0)
        return cli_usage_error(args, "RBAC has no wildcard for names: for every object, write %s",
                               resource);
    if (need->name && !need->subresource && cli_is_subresource(need->name))
        return cli_usage_error(args,
                               "write %s:%s for the subresource, or %s/%s: for an object of that "
                               "name",
                               resource, need->name, resource, need->name);
    return cli_read_resource(need, resource, args);
}

static cli_exit print_roles(const occonfig_need *needs, size_t count, const cli_args *args)
{
    occonfig_role_options options = {
        .size = sizeof options,
        .service_account = cli_value(args, "service-account"),
        .user = cli_value(args, "user"),
        .name = cli_value(args, "name"),
    };
    const occonfig_object *list;
    occonfig_error *error;
    cli_exit status = CLI_YES;

    if (occonfig_rbac_roles(&list, needs, count, &options, &error) != OCCONFIG_OK)
        return cli_fail(error);
    for (size_t i = 0; i < occonfig_object_item_count(list) && status == CLI_YES; i++)
        status = cli_print_value(occonfig_object_value(occonfig_object_item(list, i)),
                                 cli_format(args, OCCONFIG_FORMAT_YAML));
    occonfig_object_unref(list);
    return status;
}

/* If the last one counted, a subject would be left out, or a need granted in the wrong place. */
static cli_exit check_repeats(const cli_args *args)
{
    static const char *const single[] = {"service-account", "user", "namespace", "name"};

    for (size_t i = 0; i < sizeof single / sizeof *single; i++) {
        if (cli_value_at(args, single[i], 1))
            return cli_usage_error(args, "--%s can be given only once; run rbac once for each",
                                   single[i]);
    }
    return CLI_YES;
}

static cli_exit run(const cli_args *args)
{
    size_t count = 0, bytes = 0;

    if (check_repeats(args) != CLI_YES)
        return CLI_TROUBLE;
    while (cli_value_at(args, "need", count))
        bytes += strlen(cli_value_at(args, "need", count++)) + 1;
    if (!cli_value(args, "service-account") && !cli_value(args, "user"))
        return cli_usage_error(args, "say who the role is for: --service-account NAMESPACE/NAME");
    if (!count)
        return cli_usage_error(args,
                               "give at least one --need, such as get:infrastructures/cluster");

    /* The needs, and after them the text that they point into. */
    occonfig_need *needs = calloc(1, count * sizeof *needs + bytes);
    if (!needs)
        return cli_error("out of memory");
    char *next = (char *)(needs + count);
    cli_exit status = CLI_YES;

    for (size_t i = 0; i < count && status == CLI_YES; i++) {
        char *text = next;
        next = stpcpy(text, cli_value_at(args, "need", i)) + 1;
        status = read_need(&needs[i], text, args);
    }
    if (status == CLI_YES)
        status = print_roles(needs, count, args);
    free(needs);
    return status;
}

static const cli_flag flags[] = {
    {"service-account", 0, "NAMESPACE/NAME", "The service account to bind the role to"},
    {"user", 0, "USER", "A user to bind the role to"},
    {"need", 0, "NEED", "VERBS:RESOURCE[/NAME][:SUBRESOURCE]; may be repeated"},
    {"namespace", 'n', "NAMESPACE", "Grant namespaced resources only there, through a Role"},
    {"name", 0, "NAME", "The name of the role and its binding (default NAMESPACE-NAME)"},
    {0},
};

const cli_command cli_rbac = {
    .name = "rbac",
    .operands = "",
    .summary = "Print the least ClusterRole and binding for a program's needs",
    .description =
        "Print the role that grants exactly the needs, and its binding. VERBS are\n"
        "separated by commas. RESOURCE is one of `occonfig api-resources`, a common one\n"
        "such as configmaps, RESOURCE.GROUP, or RESOURCE. for the core group.\n"
        "A subresource follows a colon: pods:exec, not pods/exec.\n"
        "\n"
        "RBAC cannot limit a create by name, so that verb gets a rule with none.",
    .examples =
        "occonfig rbac --service-account infra/ports --need get,watch:infrastructures/cluster\n"
        "occonfig rbac --service-account infra/ports --need update:co/ports:status | oc apply -f -",
    .outputs = "json|yaml",
    .flags = flags,
    .run = run,
};
