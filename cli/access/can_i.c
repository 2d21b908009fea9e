#include <stdlib.h>
#include <string.h>

#include "cluster/source.h"
#include "commands.h"

static cli_exit print_answer(const occonfig_access *access, const cli_args *args)
{
    if (cli_switch(args, "quiet"))
        return access->allowed ? CLI_YES : CLI_NO;
    if (cli_output_is(args, "json"))
        printf("{\"allowed\": %s}\n", access->allowed ? "true" : "false");
    else
        puts(access->allowed ? "yes" : "no");
    if (access->allowed)
        return CLI_YES;
    fflush(stdout);
    cli_print_lines(stderr, access->message);
    return CLI_NO;
}

/* Stands for the namespace of the kubeconfig's context until that has been read. */
static const char current_namespace[] = "(current)";

/* Files have no current namespace. */
static const char *chosen_namespace(const cli_args *args)
{
    const char *given = cli_value(args, "namespace");

    if (cli_switch(args, "all-namespaces"))
        return NULL;
    return (given && *given) || cli_value(args, "filename") ? given : current_namespace;
}

static cli_exit answer(occonfig_need *need, const cli_args *args)
{
    bool offline = cli_value(args, "filename");
    const occonfig_access *access = NULL;
    occonfig_reader *reader;
    occonfig_error *error;

    if (offline && !cli_value(args, "as"))
        return cli_usage_error(args, "with -f, say whose rights are meant: --as USER, or "
                                     "--as system:serviceaccount:NAMESPACE:NAME");
    if ((offline ? cli_open_files(&reader, args, "rbac.authorization.k8s.io")
                 : cli_open_cluster(&reader, args)) != CLI_YES)
        return CLI_TROUBLE;
    if (need->namespace_ == current_namespace)
        need->namespace_ = occonfig_reader_namespace(reader);

    occonfig_code code = offline ? cli_review_manifests(&access, reader, need, args, &error)
                                 : occonfig_rbac_review(&access, reader, need, 1, &error);
    bool partial = offline && cli_may_lack_manifests(reader);
    occonfig_reader_close(reader);
    if (code != OCCONFIG_OK) {
        /* A refused review is no answer to the question. */
        cli_fail(error);
        return CLI_TROUBLE;
    }
    cli_exit status = print_answer(access, args);
    occonfig_access_free(access);

    /* Rules only add rights, so a yes stands whatever else the files hold. */
    if (status == CLI_NO && partial)
        return cli_error("the answer is not known: a file that could not be read may allow this");
    return status;
}

static cli_exit read_and_answer(char *resource, const cli_args *args)
{
    const char *joined_name = *resource == '/' ? NULL : cli_cut(resource, '/');
    occonfig_need need = {
        .verbs = cli_operand(args, 0),
        .name = joined_name ? joined_name : cli_operand(args, 2),
        .subresource = cli_value(args, "subresource"),
        .namespace_ = chosen_namespace(args),
    };

    if (joined_name && cli_operand(args, 2))
        return cli_usage_error(args,
                               "the name is given twice; for a subresource use --subresource");
    if (*resource != '/' && strchr(resource, ':'))
        return cli_usage_error(args, "\"%s\" is no resource; for a subresource use --subresource",
                               resource);
    if (cli_read_resource(&need, resource, args) != CLI_YES)
        return CLI_TROUBLE;
    if (joined_name && !need.subresource && cli_is_subresource(joined_name))
        cli_warn("%s/%s means the object named \"%s\"; for the subresource use --subresource %s",
                 resource, joined_name, joined_name, joined_name);
    if (!strchr(need.verbs, ',') && !cli_is_verb(need.verbs, strlen(need.verbs)))
        cli_warn("\"%s\" is not a known verb", need.verbs);
    return answer(&need, args);
}

static cli_exit run(const cli_args *args)
{
    char *resource = strdup(cli_operand(args, 1));
    cli_exit status = resource ? read_and_answer(resource, args) : cli_error("out of memory");

    free(resource);
    return status;
}

static const cli_flag flags[] = {
    {"subresource", 0, "NAME", "Ask about a subresource, such as status"},
    {"namespace", 'n', "NAMESPACE", "The namespace (default: the context's; with -f, all)"},
    {"all-namespaces", 'A', NULL, "Ask about all namespaces"},
    {"quiet", 'q', NULL, "Print nothing: the exit status is the answer"},
    {0},
};

const cli_command cli_can_i = {
    .name = "can-i",
    .operands = "VERB RESOURCE [NAME]",
    .min_operands = 2,
    .max_operands = 3,
    .summary = "Say whether a request is allowed, by a cluster or by RBAC manifests",
    .description =
        "Print yes, or print no with the rule that is missing and exit with 1. With -f,\n"
        "the roles and bindings in the files decide for the user of --as, and a no exits\n"
        "with 2 if one of them could not be read.\n"
        "\n"
        "A create has no name when it is authorized, so NAME is left out of the question.",
    .examples = "occonfig can-i watch infrastructures cluster\n"
                "occonfig can-i get proxies -f manifests/ --as system:serviceaccount:infra:ports",
    .outputs = "json",
    .flags = flags,
    .shared_flags = cli_source_flags,
    .run = run,
};
