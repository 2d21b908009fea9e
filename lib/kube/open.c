/* Finds the cluster to talk to. */
#include <occonfig/kube.h>

#include <unistd.h>

#include "kube/live.h"
#include "value/builder.h"

enum {
    DEFAULT_TIMEOUT_MS = 30000,
    DEFAULT_PLUGIN_TIMEOUT_MS = 600000, /* its user may have to log in with a browser */
};

/* Leaves `settings->server` NULL outside a pod, and in one that was given no token. */
static occonfig_code load_pod(occ_settings *settings, const char *directory, occonfig_error **error)
{
    const char *host = occ_variable("KUBERNETES_SERVICE_HOST");
    const char *port = occ_variable("KUBERNETES_SERVICE_PORT");
    occ_arena *arena = &settings->arena;

    if (!host || !port)
        return OCCONFIG_OK;
    if (occ_is_empty(directory) && !(directory = occ_variable("OCCONFIG_SERVICE_ACCOUNT_DIR")))
        directory = "/var/run/secrets/kubernetes.io/serviceaccount";
    OCC_TRY(occ_absolute_path(&directory, arena, directory, error));

    bool bracket = strchr(host, ':') && *host != '[';
    const char *server =
        occ_sprintf(arena, "https://%s%s%s:%s", bracket ? "[" : "", host, bracket ? "]" : "", port);
    const char *token = occ_sprintf(arena, "%s/token", directory);
    const char *ca = occ_sprintf(arena, "%s/ca.crt", directory);
    const char *namespace_ = occ_sprintf(arena, "%s/namespace", directory);
    if (!server || !token || !ca || !namespace_)
        return occ_fail_nomem(error);
    if (access(token, F_OK) != 0)
        return OCCONFIG_OK;

    settings->server = server;
    settings->in_pod = true;
    settings->token_file = token;
    settings->ca_file = ca;
    const char *given = occ_variable("POD_NAMESPACE");
    if (given && !(settings->namespace_ = occ_strdup(arena, given)))
        return occ_fail_nomem(error);
    if (!given && access(namespace_, F_OK) == 0)
        OCC_TRY(occ_read_setting(&settings->namespace_, arena, "namespace", namespace_, error));
    return OCCONFIG_OK;
}

static bool has_token(const occonfig_kube_options *options)
{
    return options->token || options->token_file;
}

static occonfig_code load(occ_settings *settings, const occonfig_kube_options *options,
                          occonfig_error **error)
{
    const char *list = occ_variable("KUBECONFIG"), *home = occ_variable("HOME");

    if (options->kubeconfig_text && !occ_is_empty(options->kubeconfig))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "give a kubeconfig's path or its text, not both");
    if (options->kubeconfig_text)
        return occ_kubeconfig_parse(settings, options->kubeconfig_text,
                                    strlen(options->kubeconfig_text), "<text>", options->context,
                                    error);
    if (!occ_is_empty(options->kubeconfig))
        return occ_kubeconfig_load(settings, options->kubeconfig, false, options->context, error);
    if (options->server && has_token(options) && occ_is_empty(options->context))
        return OCCONFIG_OK;
    if (list)
        return occ_kubeconfig_load(settings, list, true, options->context, error);

    /* A pod has no contexts, so naming one selects the kubeconfig. */
    if (occ_is_empty(options->context))
        OCC_TRY(load_pod(settings, options->service_account_dir, error));
    if (settings->server)
        return OCCONFIG_OK;

    const char *path = home ? occ_sprintf(&settings->arena, "%s/.kube/config", home) : NULL;
    if (home && !path)
        return occ_fail_nomem(error);
    bool exists = path && access(path, F_OK) == 0;
    if (!exists && options->server && occ_is_empty(options->context))
        return OCCONFIG_OK;
    if (!exists)
        return occ_fail(error, OCCONFIG_ECONFIG,
                        "no cluster is configured: $KUBECONFIG is not set, this is no pod with a "
                        "service account, and there is no %s",
                        path ? path : "$HOME");
    return occ_kubeconfig_load(settings, path, false, options->context, error);
}

/* An empty option is refused, so that a failed look-up does not lead to another server or user. */
static occonfig_code copy_option(const char **copy, occ_settings *settings, const char *name,
                                 const char *text, occonfig_error **error)
{
    *copy = NULL;
    if (text && !*text)
        return occ_fail(error, OCCONFIG_EARGUMENT, "the %s is empty", name);
    if (text && !(*copy = occ_strdup(&settings->arena, text)))
        return occ_fail_nomem(error);
    return OCCONFIG_OK;
}

/* Either a text or the file that holds it. */
static occonfig_code copy_text_or_file(const char **texts[2], occ_settings *settings,
                                       const char *name, const char *text, const char *file,
                                       occonfig_error **error)
{
    if (text && file)
        return occ_fail(error, OCCONFIG_EARGUMENT, "give the %s or its file, not both", name);
    OCC_TRY(copy_option(texts[0], settings, name, text, error));
    OCC_TRY(copy_option(texts[1], settings, name, file, error));
    return file ? occ_absolute_path(texts[1], &settings->arena, file, error) : OCCONFIG_OK;
}

static occonfig_code override(occ_settings *settings, const occonfig_kube_options *options,
                              occonfig_error **error)
{
    if (options->server) {
        settings->server_is_given = true;
        OCC_TRY(copy_option(&settings->server, settings, "server", options->server, error));
        settings->tls_server_name = NULL; /* as kubectl's --server does */
    }
    if (options->tls_server_name)
        OCC_TRY(copy_option(&settings->tls_server_name, settings, "TLS server name",
                            options->tls_server_name, error));
    if (options->ca || options->ca_file) {
        settings->insecure = false;
        OCC_TRY(copy_text_or_file((const char **[]){&settings->ca, &settings->ca_file}, settings,
                                  "certificate authority", options->ca, options->ca_file, error));
    }
    if (!has_token(options))
        return OCCONFIG_OK;

    /* The server would go by a certificate before it looked at the token. */
    settings->certificate = settings->certificate_file = settings->key = settings->key_file = NULL;
    settings->plugin = (occ_plugin){0};
    settings->in_pod = false;
    return copy_text_or_file((const char **[]){&settings->token, &settings->token_file}, settings,
                             "token", options->token, options->token_file, error);
}

static occonfig_code impersonate(occ_settings *settings, const occonfig_kube_options *options,
                                 occonfig_error **error)
{
    if (!occ_is_empty(options->as_user)) {
        settings->as_uid = NULL;
        settings->as_groups = settings->as_extra = NULL;
        if (!(settings->as_user = occ_strdup(&settings->arena, options->as_user)))
            return occ_fail_nomem(error);
    }
    if (options->as_groups && options->as_groups->len) {
        occ_builder builder = {.arena = &settings->arena};
        occ_put_strings(&builder, NULL, options->as_groups);
        OCC_TRY(occ_builder_finish(&settings->as_groups, &builder, error));
    }
    if (!settings->as_user && (settings->as_uid || occonfig_value_len(settings->as_groups) ||
                               occonfig_value_len(settings->as_extra)))
        return occ_fail(error, OCCONFIG_ECONFIG, "impersonating a group or a uid takes a user too");
    return OCCONFIG_OK;
}

static occonfig_code configure(occ_settings *settings, const occonfig_kube_options *options,
                               occonfig_error **error)
{
    settings->timeout_ms = options->timeout_ms > 0 ? options->timeout_ms : DEFAULT_TIMEOUT_MS;
    settings->plugin_timeout_ms =
        options->timeout_ms > 0 ? options->timeout_ms : DEFAULT_PLUGIN_TIMEOUT_MS;
    settings->max_bytes = options->max_bytes ? options->max_bytes : OCC_MAX_BYTES;
    settings->interactive = options->interactive;
    if (!occ_is_empty(options->user_agent) &&
        !(settings->user_agent = occ_strdup(&settings->arena, options->user_agent)))
        return occ_fail_nomem(error);

    OCC_TRY(load(settings, options, error));
    OCC_TRY(override(settings, options, error));
    if (settings->ca_file)
        OCC_TRY(occ_read_setting(&settings->ca, &settings->arena, "certificate authority",
                                 settings->ca_file, error));
    return impersonate(settings, options, error);
}

occonfig_code occonfig_kube_open(occonfig_reader **reader, const occonfig_kube_options *options,
                                 occonfig_error **error)
{
    OCC_RESULT(reader, error);

    occonfig_kube_options given;
    occ_settings settings = {0};
    OCC_TRY(occ_options_read(&given, sizeof given, options, error));

    occonfig_code code = configure(&settings, &given, error);
    if (code != OCCONFIG_OK) {
        occ_arena_free(&settings.arena);
        return code;
    }
    return occ_live_open(reader, &settings, error);
}
