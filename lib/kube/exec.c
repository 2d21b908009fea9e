/* Credential plugins: programs, started without a shell, that print an ExecCredential. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "codec/codec.h"
#include "formats/base64.h"
#include "formats/time.h"
#include "kube/credentials.h"
#include "value/builder.h"

enum {
    MAX_OUTPUT_BYTES = 1 << 20,
    EXIT_POLL_MS = 1,
};

typedef struct invocation {
    const occ_settings *settings;
    const occ_plugin *plugin;
    const occ_scope *scope;
    bool interactive;
    int64_t deadline;
    occ_arena arena;
    char **argv, **envp;
    occ_buffer output;
} invocation;

/* What the plugin is told */

static void put_cluster(occ_builder *builder, const occ_settings *settings)
{
    const occonfig_value *extensions = occonfig_value_get(settings->plugin.cluster, "extensions");
    occ_buffer ca = {0};

    occ_open_map(builder, "cluster");
    occ_put_string(builder, "server", settings->server);
    occ_put_string(builder, "tls-server-name", settings->tls_server_name);
    occ_put_string(builder, "proxy-url", settings->proxy_url);
    if (settings->insecure)
        occ_put_bool(builder, "insecure-skip-tls-verify", true);
    if (settings->no_compression)
        occ_put_bool(builder, "disable-compression", true);
    if (settings->ca) {
        occ_base64_encode(&ca, settings->ca, strlen(settings->ca));
        occ_put_string(builder, "certificate-authority-data", occ_buffer_text(&ca));
    }
    OCC_EACH_ITEM (extension, extensions)
        if (occ_streq(occ_string_at(extension, "/name"), "client.authentication.k8s.io/exec"))
            occ_put_value(builder, "config", occonfig_value_get(extension, "extension"));
    occ_close(builder);

    if (ca.failed)
        builder->code = OCCONFIG_ENOMEM;
    occ_buffer_free(&ca);
}

static occonfig_code make_info(char **variable, invocation *run, occonfig_error **error)
{
    occ_builder builder = {.arena = &run->arena};
    const occonfig_value *info;
    occ_buffer text = {0};

    occ_open_map(&builder, NULL);
    occ_put_string(&builder, "apiVersion", run->plugin->api_version);
    occ_put_string(&builder, "kind", "ExecCredential");
    occ_open_map(&builder, "spec");
    occ_put_bool(&builder, "interactive", run->interactive);
    if (run->plugin->wants_cluster)
        put_cluster(&builder, run->settings);
    occ_close(&builder);
    occ_close(&builder);
    OCC_TRY(occ_builder_finish(&info, &builder, error));

    occ_buffer_puts(&text, "KUBERNETES_EXEC_INFO=");
    occ_encode(&text, info, OCCONFIG_FORMAT_JSON);
    *variable = text.failed ? NULL : occ_strndup(&run->arena, text.data, text.len);
    occ_buffer_free(&text);
    return *variable ? OCCONFIG_OK : occ_fail_nomem(error);
}

/* `envp` ends with NULL and has room for one more. */
static void set_variable(char **envp, char *assignment)
{
    size_t len = strcspn(assignment, "=") + 1;

    while (*envp && strncmp(*envp, assignment, len) != 0)
        envp++;
    *envp = assignment;
}

static occonfig_code make_environment(invocation *run, occonfig_error **error)
{
    const occonfig_value *variables = run->plugin->env;
    size_t inherited = 0;
    char *assignment;

    while (environ && environ[inherited])
        inherited++;
    run->envp =
        occ_calloc(&run->arena, inherited + occonfig_value_len(variables) + 2, sizeof(char *));
    if (!run->envp)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < inherited; i++)
        run->envp[i] = environ[i];

    OCC_EACH_ITEM (variable, variables) {
        const char *value = occ_string_at(variable, "/value");
        assignment =
            occ_sprintf(&run->arena, "%s=%s", occ_string_at(variable, "/name"), value ? value : "");
        if (!assignment)
            return occ_fail_nomem(error);
        set_variable(run->envp, assignment);
    }
    OCC_TRY(make_info(&assignment, run, error));
    set_variable(run->envp, assignment);
    return OCCONFIG_OK;
}

static occonfig_code make_arguments(invocation *run, occonfig_error **error)
{
    const occonfig_value *args = run->plugin->args;
    size_t count = 0;

    run->argv = occ_calloc(&run->arena, occonfig_value_len(args) + 2, sizeof(char *));
    if (!run->argv)
        return occ_fail_nomem(error);
    run->argv[count++] = (char *)run->plugin->command;
    OCC_EACH_ITEM (argument, args)
        run->argv[count++] = (char *)argument->string;
    return OCCONFIG_OK;
}

/* The process */

/* Returns an errno. The child keeps standard error, where plugins talk to their user. */
static int spawn(pid_t *child, const invocation *run, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, broken_output;

    /* A program that ignores these, as most servers do, would pass that on. */
    sigemptyset(&broken_output);
    sigaddset(&broken_output, SIGPIPE);
    sigaddset(&broken_output, SIGXFSZ);
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &broken_output);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_init(&actions);

    int failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!failure && !run->interactive)
        failure =
            posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!failure)
        failure = posix_spawnp(child, run->argv[0], &actions, &attributes, run->argv, run->envp);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static occonfig_code fail_to_start(const occ_plugin *plugin, int errnum, occonfig_error **error)
{
    bool hint = errnum == ENOENT && plugin->install_hint;

    if (errnum == ENOMEM)
        return occ_fail_nomem(error);
    if (hint)
        return occ_fail(error, OCCONFIG_ECONFIG, "the credential plugin %s is not installed\n%s",
                        plugin->command, plugin->install_hint);
    occonfig_code code = occ_fail_errno(error, NULL, plugin->command, errnum);
    return occ_error_wrap(error, code, OCCONFIG_ECONFIG, "cannot start the credential plugin");
}

static occonfig_code wait_on(const invocation *run, int fd, int64_t until, occonfig_error **error)
{
    OCC_TRY(occ_scope_wait(run->scope, fd, until, error));
    if (occ_monotonic_ms() >= run->deadline)
        return occ_fail(error, OCCONFIG_ETIMEOUT, "the credential plugin %s did not finish in time",
                        run->plugin->command);
    return OCCONFIG_OK;
}

static occonfig_code read_output(invocation *run, int fd, occonfig_error **error)
{
    enum {
        CHUNK = 4096
    };
    occ_buffer *output = &run->output;

    while (output->len <= MAX_OUTPUT_BYTES) {
        OCC_TRY(wait_on(run, fd, run->deadline, error));
        if (!occ_buffer_reserve(output, CHUNK))
            return occ_fail_nomem(error);

        ssize_t got = read(fd, output->data + output->len, CHUNK);
        if (got == 0)
            return OCCONFIG_OK;
        if (got < 0 && errno != EINTR)
            return occ_fail_errno(error, NULL, "cannot read from the credential plugin", errno);
        output->len += got > 0 ? (size_t)got : 0;
    }
    return occ_fail(error, OCCONFIG_ELIMIT,
                    "size limit: the credential plugin %s printed more than 1 MiB",
                    run->plugin->command);
}

/* In a program that reaps children itself, or ignores them, `*status` stays as it is. */
static occonfig_code await_exit(int *status, const invocation *run, pid_t child,
                                occonfig_error **error)
{
    while (waitpid(child, status, WNOHANG) == 0)
        OCC_TRY(wait_on(run, -1, occ_deadline_in(EXIT_POLL_MS), error));
    return OCCONFIG_OK;
}

static occonfig_code execute(invocation *run, occonfig_error **error)
{
    int ends[2], status = 0;
    pid_t child;

    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_to_start(run->plugin, errno, error);
    int failure = spawn(&child, run, ends[1]);
    close(ends[1]);
    occonfig_code code =
        failure ? fail_to_start(run->plugin, failure, error) : read_output(run, ends[0], error);
    close(ends[0]);
    if (failure)
        return code;

    if (code == OCCONFIG_OK)
        code = await_exit(&status, run, child, error);
    if (code != OCCONFIG_OK && waitpid(child, NULL, WNOHANG) == 0) {
        kill(child, SIGKILL);
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    if (code != OCCONFIG_OK || status == 0)
        return code;
    return occ_fail(error, OCCONFIG_ECONFIG, "the credential plugin %s ended with %s %d",
                    run->plugin->command, WIFEXITED(status) ? "status" : "signal",
                    WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
}

/* What the plugin answers */

static const char *text_at(const occonfig_value *answer, const char *pointer)
{
    const char *text = occ_string_at(answer, pointer);
    return occ_is_empty(text) ? NULL : text;
}

/* Returns what is wrong, without quoting the answer, or NULL. */
static const char *take_answer(occ_credentials *credentials, const occ_plugin *plugin,
                               const occonfig_value *answer)
{
    const char *expiry = text_at(answer, "/status/expirationTimestamp");
    occ_time expires;

    if (!occ_streq(text_at(answer, "/kind"), "ExecCredential"))
        return "did not print an ExecCredential";
    if (!occ_streq(text_at(answer, "/apiVersion"), plugin->api_version))
        return "answered in another apiVersion than the kubeconfig names";

    credentials->token = text_at(answer, "/status/token");
    credentials->certificate = text_at(answer, "/status/clientCertificateData");
    credentials->key = text_at(answer, "/status/clientKeyData");
    if (!credentials->certificate != !credentials->key)
        return "gave only one of a certificate and a key";
    if (!credentials->token && !credentials->certificate)
        return "gave neither a token nor a certificate";

    if (expiry && !occ_time_parse(&expires, expiry, strlen(expiry)))
        return "gave an expirationTimestamp that is no time";
    if (expiry)
        credentials->renew_at = occ_deadline_in((expires.seconds - time(NULL) - 1) * 1000);
    return NULL;
}

static occonfig_code read_answer(occ_credentials *credentials, invocation *run,
                                 occonfig_error **error)
{
    const occonfig_value *documents;
    occonfig_code code = occ_decode(&documents, occ_shared_arena(credentials), run->output.data,
                                    run->output.len, NULL, NULL);
    if (code == OCCONFIG_ENOMEM)
        return occ_fail_nomem(error);

    const char *fault = take_answer(credentials, run->plugin,
                                    code == OCCONFIG_OK ? occonfig_value_at(documents, 0) : NULL);
    if (fault)
        return occ_fail(error, OCCONFIG_ECONFIG, "the credential plugin %s %s",
                        run->plugin->command, fault);
    return OCCONFIG_OK;
}

static occonfig_code invoke(occ_credentials *credentials, invocation *run, occonfig_error **error)
{
    if (!run->interactive && occ_streq(run->plugin->interactive_mode, "Always"))
        return occ_fail(error, OCCONFIG_ECONFIG, "the credential plugin %s needs a terminal",
                        run->plugin->command);
    OCC_TRY(make_arguments(run, error));
    OCC_TRY(make_environment(run, error));
    OCC_TRY(execute(run, error));
    return read_answer(credentials, run, error);
}

occonfig_code occ_plugin_run(occ_credentials *credentials, const occ_settings *settings,
                             const occ_scope *scope, occonfig_error **error)
{
    bool attended = settings->interactive && isatty(STDIN_FILENO);
    invocation run = {
        .settings = settings,
        .plugin = &settings->plugin,
        .scope = scope,
        .interactive = attended && !occ_streq(settings->plugin.interactive_mode, "Never"),
        .deadline = attended ? OCC_NEVER : occ_deadline_in(settings->plugin_timeout_ms),
    };
    occonfig_code code = invoke(credentials, &run, error);

    occ_buffer_free(&run.output);
    occ_arena_free(&run.arena);
    return code;
}
