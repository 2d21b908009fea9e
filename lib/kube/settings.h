/* How to reach one cluster as one user, from a kubeconfig or a pod's files. */
#ifndef OCC_KUBE_SETTINGS_H
#define OCC_KUBE_SETTINGS_H

#include "base/buffer.h"
#include "value/value.h"

enum {
    OCC_MAX_SETTING_BYTES = 16 << 20, /* of a file that the settings name */
};

/* A program that prints credentials. */
typedef struct occ_plugin {
    const char *api_version;
    const char *command; /* NULL for no plugin */
    const occonfig_value *args, *env;
    const char *install_hint;
    const char *interactive_mode;
    bool wants_cluster;
    const occonfig_value *cluster; /* its entry in the kubeconfig */
} occ_plugin;

/* Text that is not set is NULL, never empty. All of it is in `arena`, and paths are absolute. */
typedef struct occ_settings {
    occ_arena arena;

    const char *server;
    bool server_is_given; /* by the options */
    bool in_pod;
    const char *ca;      /* PEM; the system's authorities if NULL */
    const char *ca_file; /* that `ca` was read from */
    const char *tls_server_name;
    const char *proxy_url;
    bool insecure, no_compression;
    const char *namespace_;

    const char *token, *token_file;
    const char *certificate, *certificate_file, *key, *key_file;
    const char *username, *password;
    occ_plugin plugin;

    const char *as_user, *as_uid;
    const occonfig_value *as_groups, *as_extra;

    const char *user_agent;
    int64_t timeout_ms, plugin_timeout_ms;
    size_t max_bytes;
    bool interactive;
} occ_settings;

/* Reads the context from `paths`, merged as kubectl merges them. With `is_list`, colons separate
 * several, and those that do not exist are skipped. */
occonfig_code occ_kubeconfig_load(occ_settings *settings, const char *paths, bool is_list,
                                  const char *context, occonfig_error **error);

/* The same from the text of the file at `path`. Neither reads `ca_file`. */
occonfig_code occ_kubeconfig_parse(occ_settings *settings, const char *text, size_t len,
                                   const char *path, const char *context, occonfig_error **error);

/* Reads a file that the settings name, without the white space around its content.
 * OCCONFIG_ECONFIG, which calls the file `what`, if it is unreadable or empty. */
occonfig_code occ_read_setting(const char **text, occ_arena *arena, const char *what,
                               const char *path, occonfig_error **error);

/* An environment variable; NULL if it is unset or empty, and in a set-user-ID program. */
const char *occ_variable(const char *name);

/* `path` as seen from the working directory, which may change later. */
occonfig_code occ_absolute_path(const char **absolute, occ_arena *arena, const char *path,
                                occonfig_error **error);

#endif
