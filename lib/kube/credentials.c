#include "kube/credentials.h"

#include "base/text.h"
#include "formats/base64.h"
#include "kube/http.h"

enum {
    REREAD_MS = 60000,
    RENEWAL_POLL_MS = 5,
};

static occonfig_code read_files(occ_credentials *credentials, const occ_settings *settings,
                                occonfig_error **error)
{
    occ_arena *arena = occ_shared_arena(credentials);

    credentials->token = settings->token;
    credentials->certificate = settings->certificate;
    credentials->key = settings->key;
    if (settings->token_file || settings->certificate_file || settings->key_file)
        credentials->renew_at = occ_deadline_in(REREAD_MS);

    /* As in kubectl, a token file wins over a token, which is used if the file is unreadable. */
    if (settings->token_file) {
        occonfig_code code = occ_read_setting(&credentials->token, arena, "token file",
                                              settings->token_file, settings->token ? NULL : error);
        if (code != OCCONFIG_OK && !settings->token)
            return code;
        if (code == OCCONFIG_ENOMEM)
            return occ_fail_nomem(error);
    }
    if (settings->certificate_file)
        OCC_TRY(occ_read_setting(&credentials->certificate, arena, "client certificate",
                                 settings->certificate_file, error));
    if (settings->key_file && credentials->certificate)
        OCC_TRY(
            occ_read_setting(&credentials->key, arena, "client key", settings->key_file, error));
    return OCCONFIG_OK;
}

static occonfig_code make_header(occ_credentials *credentials, const occ_settings *settings,
                                 occonfig_error **error)
{
    occ_arena *arena = occ_shared_arena(credentials);

    if (credentials->token) {
        if (!occ_is_header_value(credentials->token))
            return occ_fail(error, OCCONFIG_ECONFIG,
                            "the token holds a line break or another control character");
        credentials->header = occ_sprintf(arena, "Authorization: Bearer %s", credentials->token);
    } else if (settings->username) {
        const char *pair = occ_sprintf(arena, "%s:%s", settings->username,
                                       settings->password ? settings->password : "");
        occ_buffer encoded = {0};
        if (pair)
            occ_base64_encode(&encoded, pair, strlen(pair));
        const char *text = occ_buffer_text(&encoded);
        if (*text)
            credentials->header = occ_sprintf(arena, "Authorization: Basic %s", text);
        occ_buffer_free(&encoded);
    } else {
        return OCCONFIG_OK;
    }
    return credentials->header ? OCCONFIG_OK : occ_fail_nomem(error);
}

static occonfig_code obtain(const occ_credentials **result, const occ_settings *settings,
                            const occ_scope *scope, occonfig_error **error)
{
    occ_credentials *credentials = occ_shared_new(sizeof *credentials);
    if (!credentials)
        return occ_fail_nomem(error);

    credentials->renew_at = OCC_NEVER;
    occonfig_code code = settings->plugin.command
                             ? occ_plugin_run(credentials, settings, scope, error)
                             : read_files(credentials, settings, error);
    if (code == OCCONFIG_OK)
        code = make_header(credentials, settings, error);
    if (code == OCCONFIG_OK)
        *result = credentials;
    else
        occ_shared_unref(credentials);
    return code;
}

/* The caller has set `renewing`, so nobody else changes `current`. */
static occonfig_code renew(const occ_credentials **credentials, occ_keyring *keyring,
                           const occ_scope *scope, occonfig_error **error)
{
    const occ_credentials *old = keyring->current;

    /* A file can be missing for a moment while it is replaced. The old content is used then. */
    bool forgiving = old && !keyring->settings->plugin.command;
    occonfig_code code = obtain(credentials, keyring->settings, scope, forgiving ? NULL : error);
    if (code != OCCONFIG_OK && forgiving) {
        occ_shared_ref(old);
        *credentials = old;
        code = OCCONFIG_OK;
    }

    pthread_mutex_lock(&keyring->lock);
    if (code == OCCONFIG_OK) {
        occ_shared_ref(*credentials);
        keyring->current = *credentials;
    }
    keyring->renewing = false;
    pthread_mutex_unlock(&keyring->lock);

    if (code == OCCONFIG_OK && old)
        occ_shared_unref(old);
    return code;
}

occonfig_code occ_keyring_get(const occ_credentials **credentials, occ_keyring *keyring,
                              const occ_credentials *refused, const occ_scope *scope,
                              occonfig_error **error)
{
    *credentials = NULL;
    for (;;) {
        pthread_mutex_lock(&keyring->lock);
        const occ_credentials *current = keyring->current;
        bool good = current && current != refused && occ_monotonic_ms() < current->renew_at;
        bool our_turn = !good && !keyring->renewing;
        if (good)
            occ_shared_ref(current);
        if (our_turn)
            keyring->renewing = true;
        pthread_mutex_unlock(&keyring->lock);

        if (good) {
            *credentials = current;
            return OCCONFIG_OK;
        }
        if (our_turn)
            return renew(credentials, keyring, scope, error);

        /* Not a wait on the lock: a plugin can take minutes, and this call can be canceled. */
        OCC_TRY(occ_scope_wait(scope, -1, occ_deadline_in(RENEWAL_POLL_MS), error));
    }
}

void occ_keyring_free(occ_keyring *keyring)
{
    if (keyring->current)
        occ_shared_unref(keyring->current);
    pthread_mutex_destroy(&keyring->lock);
}

static bool same_text(const char *a, const char *b)
{
    return a == b || occ_streq(a, b);
}

bool occ_credentials_equal(const occ_credentials *a, const occ_credentials *b)
{
    return same_text(a->header, b->header) && same_text(a->certificate, b->certificate);
}
