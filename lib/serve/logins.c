/* Tokens: handing one out in a kubeconfig, and knowing its user again. */
#include <gnutls/crypto.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/file.h"
#include "codec/codec.h"
#include "fake/wire/wire.h"
#include "formats/base64.h"
#include "serve/server.h"

#define ENTRY "occonfig" /* the name of a kubeconfig's cluster, user and context */

enum {
    TOKEN_BYTES = 24,
    TOKEN_LEN = 2 * TOKEN_BYTES,
    MIN_SECRET_LEN = 20,
    MAX_KUBECONFIG_BYTES = 1 << 16, /* far more than one of ours has */
};

/* It never changes once it is in the list. */
typedef struct occ_login {
    char token[TOKEN_LEN + 1];
    const char *user; /* NULL for the administrator */
    occonfig_strings groups;
    const struct occ_login *next;
} occ_login;

/* The lock is held. NULL if out of memory. */
static occ_login *copy_login(occ_arena *arena, const char *user, const occonfig_strings *groups)
{
    size_t count = groups ? groups->len : 0;
    occ_login *login = occ_calloc(arena, 1, sizeof *login);
    const char **items = occ_calloc(arena, count, sizeof *items);

    if (!login || !items || (user && !(login->user = occ_strdup(arena, user))))
        return NULL;
    login->groups.items = items;
    for (size_t i = 0; i < count; i++)
        if (groups->items[i] && !(items[login->groups.len++] = occ_strdup(arena, groups->items[i])))
            return NULL;
    return login;
}

static occonfig_code add_login(const char **token, occonfig_server *server, const char *user,
                               const occonfig_strings *groups, occonfig_error **error)
{
    unsigned char random[TOKEN_BYTES];
    int result = gnutls_rnd(GNUTLS_RND_KEY, random, sizeof random);

    if (result < 0)
        return occ_fail(error, OCCONFIG_ETLS, "cannot make a token: %s", gnutls_strerror(result));
    pthread_mutex_lock(&server->lock);
    occ_login *login = copy_login(&server->login_text, user, groups);
    if (login) {
        for (size_t i = 0; i < sizeof random; i++)
            snprintf(login->token + 2 * i, 3, "%02x", random[i]);
        *token = login->token;
        login->next = server->logins;
        server->logins = login;
    }
    pthread_mutex_unlock(&server->lock);
    return login ? OCCONFIG_OK : occ_fail_nomem(error);
}

static const occ_login *find_login(occonfig_server *server, const char *token)
{
    pthread_mutex_lock(&server->lock);
    const occ_login *login = strlen(token) == TOKEN_LEN ? server->logins : NULL;
    pthread_mutex_unlock(&server->lock);

    while (login && gnutls_memcmp(login->token, token, TOKEN_LEN) != 0)
        login = login->next;
    return login;
}

occonfig_code occ_authenticate(occonfig_http_request *request, occ_arena *arena,
                               occonfig_server *server, const char *authorization,
                               occonfig_error **error)
{
    static const char scheme[] = "Bearer ";

    if (authorization && strncasecmp(authorization, scheme, strlen(scheme)) == 0) {
        const char *token = authorization + strlen(scheme);
        const occ_login *login = find_login(server, token);

        if (login) {
            request->user = login->user;
            request->groups = &login->groups;
            return OCCONFIG_OK;
        }
        OCC_TRY(occ_http_token_user(&request->user, arena, server->fake, token, error));
    }
    return request->user ? OCCONFIG_OK
                         : occ_fail_at(error, OCCONFIG_EUNAUTHORIZED,
                                       &(occ_place){.http_status = 401}, "Unauthorized");
}

/* Opens the one item of a kubeconfig's list, and the map in it that has the settings. */
static void open_entry(occ_builder *builder, const char *list, const char *member)
{
    occ_open_list(builder, list);
    occ_open_map(builder, NULL);
    occ_put_string(builder, "name", ENTRY);
    occ_open_map(builder, member);
}

static void close_entry(occ_builder *builder)
{
    occ_close(builder);
    occ_close(builder);
    occ_close(builder);
}

static void put_kubeconfig(occ_builder *builder, const char *url, const char *authority,
                           const char *token, const char *namespace_)
{
    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", "v1");
    occ_put_string(builder, "kind", "Config");
    occ_put_string(builder, "current-context", ENTRY);
    open_entry(builder, "clusters", "cluster");
    occ_put_string(builder, "server", url);
    occ_put_string(builder, "certificate-authority-data", authority);
    close_entry(builder);
    open_entry(builder, "users", "user");
    occ_put_string(builder, "token", token);
    close_entry(builder);
    open_entry(builder, "contexts", "context");
    occ_put_string(builder, "cluster", ENTRY);
    occ_put_string(builder, "user", ENTRY);
    occ_put_string(builder, "namespace", namespace_);
    close_entry(builder);
    occ_close(builder);
}

static occonfig_code add_kubeconfig(occ_buffer *text, const char *url, const char *authority,
                                    const char *token, const char *namespace_,
                                    occonfig_error **error)
{
    occ_arena arena = {0};
    occ_builder builder = {.arena = &arena};
    const occonfig_value *root;

    put_kubeconfig(&builder, url, authority, token, namespace_);
    occonfig_code code = occ_builder_finish(&root, &builder, error);
    if (code == OCCONFIG_OK)
        occ_encode(text, root, OCCONFIG_FORMAT_YAML);
    occ_arena_free(&arena);
    return code == OCCONFIG_OK && text->failed ? occ_fail_nomem(error) : code;
}

static occonfig_code save(const char *path, const occonfig_server *server, const char *token,
                          const char *namespace_, occonfig_error **error)
{
    occ_buffer authority = {0}, text = {0};

    occ_base64_encode(&authority, server->tls.authority, strlen(server->tls.authority));
    occonfig_code code = authority.failed
                             ? occ_fail_nomem(error)
                             : add_kubeconfig(&text, server->url, occ_buffer_text(&authority),
                                              token, namespace_, error);
    if (code == OCCONFIG_OK)
        code = occ_file_write_private(path, text.data, text.len, error);
    occ_buffer_free(&authority);
    occ_buffer_free(&text);
    return code;
}

/* Adds the kubeconfig that a server would write with the settings of `old`, if any would. */
static occonfig_code add_rewritten(occ_buffer *text, const occ_buffer *old, occonfig_error **error)
{
    occ_arena arena = {0};
    const occonfig_value *documents;
    occonfig_code code = occ_decode(&documents, &arena, old->data, old->len, NULL, NULL);
    const occonfig_value *root = code == OCCONFIG_OK ? occonfig_value_find(documents, "/0") : NULL;
    const char *url = occ_string_at(root, "/clusters/0/cluster/server");
    const char *token = occ_string_at(root, "/users/0/user/token");

    code = code == OCCONFIG_ENOMEM ? occ_fail_nomem(error) : OCCONFIG_OK;
    if (occ_starts_with(url, "https://127.0.0.1:") && token && strlen(token) == TOKEN_LEN)
        code = add_kubeconfig(text, url,
                              occ_string_at(root, "/clusters/0/cluster/certificate-authority-data"),
                              token, occ_string_at(root, "/contexts/0/context/namespace"), error);
    occ_arena_free(&arena);
    return code;
}

/* A token or a key, with nothing around it, is known only by being longer than any word. */
static bool has_long_word(const char *text)
{
    size_t len = 0;

    for (; *text && len < MIN_SECRET_LEN; text++)
        len = (unsigned char)*text > ' ' ? len + 1 : 0;
    return len == MIN_SECRET_LEN;
}

/* By its words, so that a kubeconfig with a slip in it counts too. One in UTF-16 has NULs. */
static bool may_hold_credentials(const char *text, size_t len)
{
    static const char words[][9] = {"cluster", "user", "token", "password", "-----"};

    for (size_t i = 0; i < OCC_COUNT(words); i++) {
        if (strcasestr(text, words[i]))
            return true;
    }
    return has_long_word(text) || strlen(text) < len;
}

/* An output file is replaced, but a slip such as ~/.kube/config must not cost anyone their
 * credentials. */
static occonfig_code check_replaceable(const char *path, occonfig_error **error)
{
    occ_buffer old = {0}, own = {0};
    occonfig_code code = OCCONFIG_OK;
    struct stat about;

    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size == 0)
        return OCCONFIG_OK;
    if (about.st_size <= MAX_KUBECONFIG_BYTES)
        code = occ_file_read(&old, path, MAX_KUBECONFIG_BYTES, error);
    if (code == OCCONFIG_OK && old.len)
        code = add_rewritten(&own, &old, error);
    bool is_own = own.len && own.len == old.len && memcmp(own.data, old.data, own.len) == 0;
    bool is_harmless = old.len && !may_hold_credentials(occ_buffer_text(&old), old.len);
    occ_buffer_free(&old);
    occ_buffer_free(&own);
    if (code != OCCONFIG_OK || is_own || is_harmless)
        return code;
    return occ_fail_at(error, OCCONFIG_EEXISTS, &(occ_place){.file = path},
                       "this file may hold someone's credentials, so it is not replaced: "
                       "remove it, or name another file");
}

occonfig_code occonfig_server_write_kubeconfig(occonfig_server *server, const char *path,
                                               const char *user,
                                               const occonfig_fake_open_options *given,
                                               occonfig_error **error)
{
    occonfig_fake_open_options options;
    occonfig_reader *reader;
    const char *token;

    OCC_REQUIRE(server, error);
    OCC_REQUIRE(path, error);
    OCC_TRY(occ_options_read(&options, sizeof options, given, error));
    OCC_TRY(check_replaceable(path, error));
    OCC_TRY(add_login(&token, server, user, options.groups, error));

    /* A reader knows which namespace is the user's own. */
    OCC_TRY(occonfig_fake_open(&reader, server->fake, user, given, error));
    occonfig_code code = save(path, server, token, occonfig_reader_namespace(reader), error);
    occonfig_reader_close(reader);
    return code;
}
