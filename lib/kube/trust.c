#include "kube/trust.h"

#include "base/file.h"
#include "base/walk.h"
#include "kube/bundle.h"
#include "kube/settings.h"

enum {
    REREAD_MS = 60000,
};

/* Returns whether the file could be read. */
static bool add_file(occ_buffer *out, const char *path)
{
    occ_buffer content = {0};
    occonfig_code code = occ_file_read(&content, path, OCC_MAX_SETTING_BYTES, NULL);

    if (code == OCCONFIG_OK)
        occ_bundle_add(out, occ_buffer_text(&content));
    out->failed |= code == OCCONFIG_ENOMEM || content.failed;
    occ_buffer_free(&content);
    return code == OCCONFIG_OK;
}

static void add_directory(occ_buffer *out, const char *start, size_t len)
{
    occ_arena arena = {0};
    occonfig_strings names = {0};
    const char *directory = occ_strndup(&arena, start, len);
    occonfig_code code =
        directory ? occ_directory_list(&names, &arena, directory, NULL) : OCCONFIG_ENOMEM;

    for (size_t i = 0; code == OCCONFIG_OK && i < names.len; i++) {
        const char *path = occ_sprintf(&arena, "%s/%s", directory, names.items[i]);
        if (path)
            add_file(out, path);
        else
            code = OCCONFIG_ENOMEM;
    }
    out->failed |= code == OCCONFIG_ENOMEM;
    occ_arena_free(&arena);
}

/* libcurl's default is that of the system where it was built, which in a wheel is another. */
static void add_system_bundle(occ_buffer *out)
{
    static const char paths[][52] = {
        "/etc/ssl/certs/ca-certificates.crt",                /* Debian */
        "/etc/pki/tls/certs/ca-bundle.crt",                  /* RHEL */
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Fedora */
        "/etc/ssl/ca-bundle.pem",                            /* SUSE */
        "/etc/ssl/cert.pem",                                 /* Alpine */
    };
    for (size_t i = 0; i < OCC_COUNT(paths) && !add_file(out, paths[i]); i++)
        continue;
}

/* Go reads a file and directories. Each variable replaces one of them, and the default of either
 * has the system's authorities. Returns whether both are replaced. */
static bool add_system(occ_buffer *out)
{
    const char *file = occ_variable("SSL_CERT_FILE"), *directories = occ_variable("SSL_CERT_DIR");

    if (file)
        add_file(out, file);
    for (const char *rest = directories; rest && *rest; rest += *rest == ':') {
        size_t len = strcspn(rest, ":");
        add_directory(out, rest, len);
        rest += len;
    }
    if (!file || !directories)
        add_system_bundle(out);
    return file && directories;
}

static occonfig_code install(occ_trust *trust, occ_buffer *pem, bool are_all,
                             occonfig_error **error)
{
    const char *text = occ_buffer_text(pem);

    if (pem->failed)
        return occ_fail_nomem(error);

    /* A file can be missing or empty for a moment while it is replaced. */
    if (trust->current && (!*text || occ_streq(text, trust->current->pem)))
        return OCCONFIG_OK;
    if (!*text && trust->pem)
        return occ_fail(error, OCCONFIG_ECONFIG, "%s holds no PEM certificate that can be used",
                        trust->file ? trust->file : "the certificate authority");

    occ_authorities *fresh = occ_shared_new(sizeof *fresh);
    if (!fresh)
        return occ_fail_nomem(error);
    fresh->are_all = are_all;
    if (*text && !(fresh->pem = occ_strdup(occ_shared_arena(fresh), text))) {
        occ_shared_unref(fresh);
        return occ_fail_nomem(error);
    }
    if (trust->current)
        occ_shared_unref(trust->current);
    trust->current = fresh;
    return OCCONFIG_OK;
}

static occonfig_code load(occ_trust *trust, occonfig_error **error)
{
    occ_buffer pem = {0};
    bool are_all = trust->pem || add_system(&pem);

    if (trust->pem && !trust->current)
        occ_bundle_add(&pem, trust->pem);
    if (trust->file && !pem.len)
        add_file(&pem, trust->file);

    occonfig_code code = install(trust, &pem, are_all, error);
    occ_buffer_free(&pem);
    if (code == OCCONFIG_OK)
        trust->reread_at = trust->pem && !trust->file ? OCC_NEVER : occ_deadline_in(REREAD_MS);
    return code;
}

occonfig_code occ_trust_get(const occ_authorities **authorities, occ_trust *trust,
                            const occ_authorities *refused, occonfig_error **error)
{
    occonfig_code code = OCCONFIG_OK;

    pthread_mutex_lock(&trust->lock);
    if (!trust->current || trust->current == refused || occ_monotonic_ms() >= trust->reread_at)
        code = load(trust, error);
    *authorities = code == OCCONFIG_OK ? trust->current : NULL;
    if (*authorities)
        occ_shared_ref(*authorities);
    pthread_mutex_unlock(&trust->lock);
    return code;
}

void occ_trust_free(occ_trust *trust)
{
    if (trust->current)
        occ_shared_unref(trust->current);
    pthread_mutex_destroy(&trust->lock);
}

occonfig_code occ_authorities_apply(const occ_authorities *authorities, occ_http *http,
                                    occ_pem_files *files, occ_pem_use use, occonfig_error **error)
{
    /* Some TLS libraries lack this option. A proxy keeps the system's directory in any case. */
    if (authorities->are_all && use == OCC_PEM_AUTHORITIES)
        curl_easy_setopt(http->easy, CURLOPT_CAPATH, NULL);
    if (!authorities->pem && !authorities->are_all)
        return OCCONFIG_OK;
    return occ_pem_set(http, files, use, authorities->pem, error);
}
