#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include <occonfig/serve.h>

#include "commands.h"
#include "validate/validate.h"

typedef struct serving {
    const cli_args *args;
    occonfig_fake *fake;
    occonfig_server *server;
    char directory[PATH_MAX - 16]; /* for a kubeconfig that has no place of its own; or "" */
    char kubeconfig[PATH_MAX];
} serving;

static cli_exit read_port(int *port, const cli_args *args)
{
    const char *text = cli_value(args, "port");

    if (!text)
        return CLI_YES;
    size_t digits = strspn(text, "0123456789");
    if (!digits || digits > 5 || text[digits] || (*port = (int)strtol(text, NULL, 10)) > UINT16_MAX)
        return cli_usage_error(args, "--port takes a number from 0 to 65535, not \"%s\"", text);
    return CLI_YES;
}

static cli_exit make_directory(serving *self)
{
    const char *parent = getenv("TMPDIR");

    snprintf(self->directory, sizeof self->directory, "%s/occonfig-XXXXXX",
             parent && *parent ? parent : "/tmp");
    if (!mkdtemp(self->directory)) {
        cli_error("cannot make %s: %s", self->directory, strerror(errno));
        *self->directory = '\0';
        return CLI_TROUBLE;
    }
    snprintf(self->kubeconfig, sizeof self->kubeconfig, "%s/kubeconfig", self->directory);
    return CLI_YES;
}

static const char *kubeconfig_of(const serving *self)
{
    return *self->directory ? self->kubeconfig : cli_value(self->args, "write-kubeconfig");
}

/* The user may do anything, so that a test can find out what it needs. */
static cli_exit start(serving *self)
{
    const occonfig_strings masters = {1, (const char *[]){"system:masters"}};
    const occonfig_fake_open_options login = {sizeof login, &masters};
    const cli_args *args = self->args;
    occonfig_server_options options = {sizeof options, .read_only = cli_switch(args, "read-only")};
    occonfig_error *error;

    if (read_port(&options.port, args) != CLI_YES || cli_make_fake(&self->fake, args) != CLI_YES)
        return CLI_TROUBLE;
    cli_hold_signals();
    if (!cli_value(args, "write-kubeconfig") && make_directory(self) != CLI_YES)
        return CLI_TROUBLE;
    if (occonfig_server_open(&self->server, self->fake, &options, &error) == OCCONFIG_OK &&
        occonfig_server_write_kubeconfig(self->server, kubeconfig_of(self), cli_value(args, "user"),
                                         &login, &error) == OCCONFIG_OK)
        return CLI_YES;
    cli_fail(error);
    return CLI_TROUBLE;
}

/* A watch takes two descriptors, and the usual soft limit is 1024. */
static void allow_more_descriptors(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static int serve(const serving *self)
{
    pid_t child = 0;
    int status = 0;

    if (cli_operand_count(self->args))
        status = cli_start_child(&child, self->args, kubeconfig_of(self));
    else
        cli_print(stderr, "Serving at %s until interrupted. To use it:\n  export KUBECONFIG=%s\n",
                  occonfig_server_url(self->server), kubeconfig_of(self));
    if (status)
        return status;

    allow_more_descriptors();
    while ((status = cli_wait(child)) < 0)
        if (!cli_switch(self->args, "print-roles"))
            occonfig_fake_reset(self->fake); /* or the log would grow for ever */
    return status;
}

static cli_exit run(const cli_args *args)
{
    serving self = {.args = args};
    bool started = start(&self) == CLI_YES;
    int status = started ? serve(&self) : CLI_TROUBLE;

    occonfig_server_close(self.server);
    if (started && cli_switch(args, "print-roles") && cli_print_used_roles(self.fake) != CLI_YES &&
        !status)
        status = CLI_TROUBLE;
    occonfig_fake_free(self.fake);
    if (*self.directory) {
        unlink(self.kubeconfig);
        rmdir(self.directory);
    }
    return (cli_exit)status;
}

static const cli_flag flags[] = {
    CLI_VARIANT_FLAGS,
    {"filename", 'f', "PATH", "start with the objects of these files; may be repeated"},
    {"unchecked-seeds", 0, NULL, "take those objects as they are: masked, partial or invalid"},
    {"read-only", 0, NULL, "likewise, and refuse every change"},
    {"no-admission", 0, NULL, "check writes by the CRDs alone, as a plain kube-apiserver does"},
    {"port", 0, "N", "the port on 127.0.0.1; a free one by default"},
    {"write-kubeconfig", 0, "FILE", "write the kubeconfig here, once the server is ready"},
    {"user", 0, "NAME", "the kubeconfig's user, who may do anything; system:admin by default"},
    {"print-roles", 0, NULL, "at the end, print the least roles for what each user did"},
    {0},
};

const cli_command cli_serve_command = {
    .name = "serve",
    .operands = "[-- COMMAND...]",
    .max_operands = CLI_UNLIMITED,
    .summary = "Serve a cluster in memory, or an archive, to kubectl, oc and other clients",
    .description =
        "Serve the Kubernetes API over HTTPS on 127.0.0.1, with a random token. With COMMAND,\n"
        "run it with KUBECONFIG set and exit with its status; otherwise serve until SIGINT or\n"
        "SIGTERM. Nothing is stored and no controller runs. The release, feature set and\n"
        "profile are by default those of the cluster that the files are from.",
    .examples = "occonfig serve --release 4.18 -- go test ./...\n"
                "occonfig serve --read-only -f must-gather/ -- oc get co\n"
                "occonfig serve -f crds/ --user system:serviceaccount:shop:operator --print-roles "
                "-- make e2e",
    .flags = flags,
    .run = run,
};
