/* Kubeconfig files. No message quotes a value, since any of them may be a secret. */
#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "codec/codec.h"
#include "formats/base64.h"
#include "kube/settings.h"
#include "value/builder.h"

/* A map in a file. */
typedef struct section {
    const char *file; /* absolute */
    const occonfig_value *map;
} section;

/* The first failure is kept and later reads give nothing, so a series of them needs one check. */
typedef struct loader {
    occ_settings *settings;
    occ_arena trees;  /* of the files, which hold other users' secrets and are not kept */
    occ_buffer files; /* of sections */
    const char *paths;
    occonfig_code code;
    occonfig_error **error;
} loader;

static void fail_at(loader *load, section where, const char *key, const char *cause)
{
    if (load->code != OCCONFIG_OK)
        return;
    const occonfig_value *value = occonfig_value_get(where.map, key);
    occ_place place = occ_place_of(where.file, value ? value : where.map, key);
    load->code = occ_fail_at(load->error, OCCONFIG_ECONFIG, &place, "%s", cause);
}

static const char *allocated(loader *load, const char *text)
{
    if (!text && load->code == OCCONFIG_OK)
        load->code = occ_fail_nomem(load->error);
    return text;
}

/* Members */

static const occonfig_value *get(loader *load, section where, const char *key, occonfig_type type)
{
    const occonfig_value *value = occonfig_value_get(where.map, key);

    if (load->code != OCCONFIG_OK || occ_is_nothing(value))
        return NULL;
    if (value->type == type && (type != OCCONFIG_TYPE_STRING || occonfig_value_string(value)))
        return value;

    occ_place place = occ_place_of(where.file, value, key);
    load->code =
        occ_fail_at(load->error, OCCONFIG_ECONFIG, &place, "must be %s", occ_type_phrase(type));
    return NULL;
}

static section get_section(loader *load, section where, const char *key)
{
    return (section){where.file, get(load, where, key, OCCONFIG_TYPE_MAP)};
}

static bool get_bool(loader *load, section where, const char *key)
{
    return occonfig_value_bool(get(load, where, key, OCCONFIG_TYPE_BOOL)).value;
}

static const char *get_string(loader *load, section where, const char *key)
{
    const char *text = occonfig_value_string(get(load, where, key, OCCONFIG_TYPE_STRING));
    return occ_is_empty(text) ? NULL : allocated(load, occ_strdup(&load->settings->arena, text));
}

static const occonfig_value *keep(loader *load, const occonfig_value *value)
{
    const occonfig_value *copy = NULL;

    if (value && load->code == OCCONFIG_OK)
        load->code = occ_value_copy(&copy, &load->settings->arena, value, load->error);
    return copy;
}

static const occonfig_value *get_strings(loader *load, section where, const char *key)
{
    const occonfig_value *list = get(load, where, key, OCCONFIG_TYPE_LIST);

    OCC_EACH_ITEM (item, list)
        if (!occonfig_value_string(item))
            fail_at(load, where, key, "must be a list of strings");
    return keep(load, list);
}

static const char *beside_file(loader *load, section where, const char *path)
{
    if (!path || *path == '/' || !where.file)
        return path;
    const char *slash = strrchr(where.file, '/');
    int len = slash ? (int)(slash + 1 - where.file) : 0;
    return allocated(load, occ_sprintf(&load->settings->arena, "%.*s%s", len, where.file, path));
}

static const char *get_path(loader *load, section where, const char *key)
{
    return beside_file(load, where, get_string(load, where, key));
}

static const char *get_base64(loader *load, section where, const char *key)
{
    const char *text = occonfig_value_string(get(load, where, key, OCCONFIG_TYPE_STRING));
    const char *decoded = NULL;
    occ_buffer bytes = {0};

    if (occ_is_empty(text))
        return NULL;
    bool is_base64 = occ_base64_decode(&bytes, text, strlen(text));
    if (bytes.failed)
        allocated(load, NULL);
    else if (!is_base64)
        fail_at(load, where, key, "is not base64");
    else if (bytes.len && memchr(bytes.data, '\0', bytes.len))
        fail_at(load, where, key, "must be PEM text, not binary");
    else if (bytes.len)
        decoded = allocated(load, occ_strndup(&load->settings->arena, bytes.data, bytes.len));
    occ_buffer_free(&bytes);
    return decoded;
}

/* Merging: the first file that has a value, or an entry of some name, decides all of it. */

static const section *files_of(const loader *load, size_t *count)
{
    *count = load->files.len / sizeof(section);
    return (const void *)load->files.data;
}

static const char *current_context(loader *load)
{
    size_t count;
    const section *files = files_of(load, &count);
    const char *name = NULL;

    for (size_t i = 0; i < count && !name; i++)
        name = get_string(load, files[i], "current-context");
    return name;
}

static section find_entry(loader *load, const char *list_key, const char *key, const char *name)
{
    size_t count;
    const section *files = files_of(load, &count);

    for (size_t i = 0; i < count; i++) {
        const occonfig_value *list = get(load, files[i], list_key, OCCONFIG_TYPE_LIST);
        OCC_EACH_ITEM (entry, list)
            if (occ_streq(occ_string_at(entry, "/name"), name))
                return get_section(load, (section){files[i].file, entry}, key);
    }
    if (load->code == OCCONFIG_OK)
        load->code = occ_fail(load->error, OCCONFIG_ECONFIG, "the kubeconfig %s has no %s \"%s\"",
                              load->paths, key, name);
    return (section){0};
}

/* Entries */

static void read_cluster(loader *load, section cluster)
{
    occ_settings *settings = load->settings;

    settings->ca_file = get_path(load, cluster, "certificate-authority");
    settings->server = get_string(load, cluster, "server");
    settings->ca = get_base64(load, cluster, "certificate-authority-data");
    if (settings->ca)
        settings->ca_file = NULL;
    settings->tls_server_name = get_string(load, cluster, "tls-server-name");
    settings->proxy_url = get_string(load, cluster, "proxy-url");
    settings->insecure = get_bool(load, cluster, "insecure-skip-tls-verify");
    settings->no_compression = get_bool(load, cluster, "disable-compression");

    if (!settings->server)
        fail_at(load, cluster, "server", "is not set");
    if (settings->insecure && (settings->ca || settings->ca_file))
        fail_at(load, cluster, "insecure-skip-tls-verify",
                "cannot go with a certificate authority");
}

static void read_plugin(loader *load, section exec, section cluster)
{
    occ_plugin *plugin = &load->settings->plugin;

    plugin->api_version = get_string(load, exec, "apiVersion");
    plugin->command = get_string(load, exec, "command");
    plugin->args = get_strings(load, exec, "args");
    plugin->env = keep(load, get(load, exec, "env", OCCONFIG_TYPE_LIST));
    plugin->install_hint = get_string(load, exec, "installHint");
    plugin->interactive_mode = get_string(load, exec, "interactiveMode");
    plugin->wants_cluster = get_bool(load, exec, "provideClusterInfo");
    if (plugin->wants_cluster)
        plugin->cluster = keep(load, cluster.map);

    if (!plugin->command)
        fail_at(load, exec, "command", "is not set");
    else if (strchr(plugin->command, '/'))
        plugin->command = beside_file(load, exec, plugin->command);
    if (!occ_streq(plugin->api_version, "client.authentication.k8s.io/v1") &&
        !occ_streq(plugin->api_version, "client.authentication.k8s.io/v1beta1"))
        fail_at(load, exec, "apiVersion", "must be client.authentication.k8s.io/v1 or v1beta1");
    OCC_EACH_ITEM (variable, plugin->env)
        if (occ_is_empty(occ_string_at(variable, "/name")) ||
            !(occ_string_at(variable, "/value") ||
              occ_is_nothing(occonfig_value_get(variable, "value"))))
            fail_at(load, exec, "env", "each entry must have a name and a string value");
}

/* Of the providers that came before plugins, a stored OIDC token still works while it lasts. */
static void read_auth_provider(loader *load, section user)
{
    section provider = get_section(load, user, "auth-provider");

    if (!provider.map || load->settings->token)
        return;
    load->settings->token = get_string(load, get_section(load, provider, "config"), "id-token");
    if (!load->settings->token)
        fail_at(load, user, "auth-provider", "is not supported: use an exec plugin");
}

static void read_user(loader *load, section user, section cluster)
{
    occ_settings *settings = load->settings;

    settings->token = get_string(load, user, "token");
    settings->token_file = get_path(load, user, "tokenFile");
    settings->certificate = get_base64(load, user, "client-certificate-data");
    settings->key = get_base64(load, user, "client-key-data");
    if (!settings->certificate)
        settings->certificate_file = get_path(load, user, "client-certificate");
    if (!settings->key)
        settings->key_file = get_path(load, user, "client-key");
    settings->username = get_string(load, user, "username");
    settings->password = get_string(load, user, "password");
    settings->as_user = get_string(load, user, "as");
    settings->as_uid = get_string(load, user, "as-uid");
    settings->as_groups = get_strings(load, user, "as-groups");
    settings->as_extra = keep(load, get(load, user, "as-user-extra", OCCONFIG_TYPE_MAP));
    read_auth_provider(load, user);

    bool has_certificate = settings->certificate || settings->certificate_file;
    if (has_certificate && !settings->key && !settings->key_file)
        fail_at(load, user, "client-key", "is needed with a client certificate");

    section exec = get_section(load, user, "exec");
    if (exec.map && !has_certificate && !settings->token && !settings->token_file &&
        !settings->username)
        read_plugin(load, exec, cluster);
}

static void read_context(loader *load, const char *name)
{
    if (!name && load->code == OCCONFIG_OK)
        load->code =
            occ_fail(load->error, OCCONFIG_ECONFIG,
                     "the kubeconfig %s has no current-context, and none was named", load->paths);
    section context = find_entry(load, "contexts", "context", name);
    const char *cluster_name = get_string(load, context, "cluster");
    const char *user_name = get_string(load, context, "user");

    load->settings->namespace_ = get_string(load, context, "namespace");
    if (!cluster_name)
        fail_at(load, context, "cluster", "is not set in the context");

    section cluster = find_entry(load, "clusters", "cluster", cluster_name);
    read_cluster(load, cluster);
    if (user_name)
        read_user(load, find_entry(load, "users", "user", user_name), cluster);
}

/* Files */

static occonfig_code add_text(loader *load, const char *text, size_t len, const char *path)
{
    const occonfig_value *documents;
    occonfig_code code = occ_decode(&documents, &load->trees, text, len, path, load->error);
    if (code != OCCONFIG_OK)
        return occ_error_wrap(load->error, code, OCCONFIG_ECONFIG, "cannot use the kubeconfig");

    section file = {.map = occonfig_value_at(documents, 0)};
    const char *kind = occ_string_at(file.map, "/kind");
    if (file.map &&
        (!occ_is(file.map, OCCONFIG_TYPE_MAP) || (kind && *kind && !occ_streq(kind, "Config"))))
        return occ_fail_at(load->error, OCCONFIG_ECONFIG, &(occ_place){.file = path},
                           "this is not a kubeconfig");

    OCC_TRY(occ_absolute_path(&file.file, &load->trees, path, load->error));
    occ_buffer_add(&load->files, &file, sizeof file);
    return load->files.failed ? occ_fail_nomem(load->error) : OCCONFIG_OK;
}

static occonfig_code add_file(loader *load, const char *path)
{
    occ_buffer text = {0};
    occonfig_code code = occ_file_read(&text, path, OCC_MAX_BYTES, load->error);

    if (code == OCCONFIG_OK)
        code = add_text(load, text.data, text.len, path);
    else
        code = occ_error_wrap(load->error, code, OCCONFIG_ECONFIG, "cannot use the kubeconfig");
    occ_buffer_free(&text);
    return code;
}

static occonfig_code add_files(loader *load)
{
    for (const char *rest = load->paths; *rest; rest += *rest == ':') {
        size_t len = strcspn(rest, ":");
        const char *path = occ_strndup(&load->trees, rest, len);
        if (!path)
            return occ_fail_nomem(load->error);
        if (access(path, F_OK) == 0 || errno != ENOENT)
            OCC_TRY(add_file(load, path));
        rest += len;
    }
    if (!load->files.len)
        return occ_fail(load->error, OCCONFIG_ECONFIG, "no file in $KUBECONFIG exists: %s",
                        load->paths);
    return OCCONFIG_OK;
}

static occonfig_code finish(loader *load, const char *context)
{
    if (load->code == OCCONFIG_OK)
        read_context(load, occ_is_empty(context) ? current_context(load) : context);
    occ_buffer_free(&load->files);
    occ_arena_free(&load->trees);
    return load->code;
}

occonfig_code occ_kubeconfig_parse(occ_settings *settings, const char *text, size_t len,
                                   const char *path, const char *context, occonfig_error **error)
{
    loader load = {.settings = settings, .paths = path, .error = error};

    load.code = add_text(&load, text, len, path);
    return finish(&load, context);
}

occonfig_code occ_kubeconfig_load(occ_settings *settings, const char *paths, bool is_list,
                                  const char *context, occonfig_error **error)
{
    loader load = {.settings = settings, .paths = paths, .error = error};

    load.code = is_list ? add_files(&load) : add_file(&load, paths);
    return finish(&load, context);
}
