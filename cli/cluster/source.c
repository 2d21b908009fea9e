#include "source.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef CLI_HAS_KUBE
#include <occonfig/kube.h>
#endif

/* clang-format off */
#define CLUSTER_FLAGS                                                                    \
    {"kubeconfig", 0, "FILE", "The kubeconfig to use, in place of the default cluster"}, \
    {"context", 0, "NAME", "The kubeconfig's context to use"},                           \
    {"server", 0, "URL", "The API server, in place of the cluster's"},                   \
    {"tls-server-name", 0, "NAME", "The name that the server's certificate must have"},  \
    {"as", 0, "USER", "Act as this user"},                                               \
    {"as-group", 0, "GROUP", "Act as a member of this group; may be repeated"},          \
    {"request-timeout", 0, "DURATION", "How long to wait for each answer (default 30s)"}, \
    {"verbose", 'v', NULL, "Show requests, retries and a watch's recovery"}
/* clang-format on */

const cli_flag cli_cluster_flags[] = {CLUSTER_FLAGS, {0}};

const cli_flag cli_source_flags[] = {
    {"filename", 'f', "PATH",
     "Read a file, a directory or an archive, not a cluster; may be repeated"},
    CLUSTER_FLAGS,
    {0},
};

occonfig_strings cli_values(const cli_args *args, const char *flag)
{
    size_t count = 0;

    while (cli_value_at(args, flag, count))
        count++;
    const char **items = calloc(count + 1, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = cli_value_at(args, flag, i);
    return (occonfig_strings){count, items};
}

#ifdef CLI_HAS_KUBE

/* As in kubectl, a bare number is seconds, and zero is no limit. */
static cli_exit read_timeout(int64_t *timeout_ms, const cli_args *args)
{
    const char *text = cli_value(args, "request-timeout");
    size_t digits = text ? strspn(text, "0123456789") : 0;

    if (digits && digits < 10 && !text[digits])
        *timeout_ms = strtoll(text, NULL, 10) * 1000;
    else if (cli_duration(timeout_ms, args, "request-timeout") != CLI_YES)
        return CLI_TROUBLE;
    if (text && !*timeout_ms)
        *timeout_ms = INT64_MAX;
    return CLI_YES;
}

/* As in kubectl, a warning that repeats is shown once. */
static bool is_new_warning(const char *message)
{
    static char *shown[64];
    static size_t next;

    for (size_t i = 0; i < sizeof shown / sizeof *shown && shown[i]; i++)
        if (strcmp(shown[i], message) == 0)
            return false;
    free(shown[next]);
    shown[next] = strdup(message);
    next = (next + 1) % (sizeof shown / sizeof *shown);
    return true;
}

static void show_message(occonfig_log_level level, const char *message, void *data)
{
    (void)data;
    if (level != OCCONFIG_LOG_WARNING)
        fprintf(stderr, "%s\n", message);
    else if (is_new_warning(message))
        cli_warn("%s", message);
}

static void warn_of_unused_kubeconfig(const occonfig_reader *reader)
{
    const char *home = getenv("HOME");
    char path[PATH_MAX];

    if (!home || !occonfig_kube_is_in_pod(reader))
        return;
    snprintf(path, sizeof path, "%s/.kube/config", home);
    if (access(path, F_OK) == 0)
        cli_warn("using the pod's service account on %s, where kubectl would use %s; "
                 "--kubeconfig chooses that",
                 occonfig_reader_server(reader), path);
}

cli_exit cli_open_cluster(occonfig_reader **reader, const cli_args *args)
{
    occonfig_kube_options options = {
        .size = sizeof options,
        .kubeconfig = cli_value(args, "kubeconfig"),
        .context = cli_value(args, "context"),
        .server = cli_value(args, "server"),
        .tls_server_name = cli_value(args, "tls-server-name"),
        .as_user = cli_value(args, "as"),
        .interactive = true,
    };
    occonfig_error *error;

    *reader = NULL;
    if (read_timeout(&options.timeout_ms, args) != CLI_YES)
        return CLI_TROUBLE;
    occonfig_strings groups = cli_values(args, "as-group");
    if (!groups.items)
        return cli_error("out of memory");
    options.as_groups = &groups;

    occonfig_code code = occonfig_kube_open(reader, &options, &error);
    free((void *)groups.items);
    if (code != OCCONFIG_OK)
        return cli_fail(error);

    occonfig_log_level level =
        cli_switch(args, "verbose") ? OCCONFIG_LOG_DEBUG : OCCONFIG_LOG_WARNING;
    occonfig_reader_set_log(*reader, level, show_message, NULL);
    warn_of_unused_kubeconfig(*reader);
    return CLI_YES;
}

#else

cli_exit cli_open_cluster(occonfig_reader **reader, const cli_args *args)
{
    (void)args;
    *reader = NULL;
    return cli_error("this occonfig was built without libcurl, and can only read files");
}

#endif

cli_exit cli_open_files(occonfig_reader **reader, const cli_args *args, const char *group)
{
    *reader = NULL;
    if (cli_value(args, "kubeconfig") || cli_value(args, "context"))
        return cli_usage_error(args, "-f cannot go with --kubeconfig or --context");
    if (cli_value(args, "server"))
        return cli_usage_error(args, "-f cannot go with --server");

    occonfig_strings paths = cli_values(args, "filename"), groups = {group != NULL, &group};
    cli_exit status =
        paths.items ? cli_open_paths(reader, &paths, &groups) : cli_error("out of memory");
    free((void *)paths.items);
    return status;
}

cli_exit cli_open_source_with(occonfig_reader **reader, const cli_args *args, const char *group)
{
    *reader = NULL;
    if (!cli_value(args, "filename"))
        return cli_open_cluster(reader, args);
    if (cli_value(args, "as") || cli_value(args, "as-group"))
        return cli_usage_error(args, "-f cannot go with --as or --as-group: files have no users. "
                                     "To ask what RBAC manifests allow, use can-i");
    return cli_open_files(reader, args, group);
}

cli_exit cli_open_source(occonfig_reader **reader, const cli_args *args)
{
    return cli_open_source_with(reader, args, NULL);
}
