#include <occonfig/tls.h>

#include "config/version.h"
#include "formats/cipher.h"
#include "schema/builtin/tables.h"

/* The number on the wire, or 0. */
static int64_t protocol_number(const char *version)
{
    static const char versions[][13] = {"VersionTLS10", "VersionTLS11", "VersionTLS12",
                                        "VersionTLS13"};

    for (size_t i = 0; i < OCC_COUNT(versions); i++) {
        if (occ_streq(version, versions[i]))
            return 0x0301 + (int64_t)i;
    }
    return 0;
}

/* The newest release that is not after `name`, or else the oldest. */
static const occ_release_tables *release_tables(occ_task *task, const char *name)
{
    const occonfig_strings *releases = occonfig_releases();
    size_t index = releases->len - 1;
    occ_semver wanted, release;

    if (!name)
        return &occ_tables[index];
    if (!occ_release_parse(&wanted, name))
        occ_task_fail(task, OCCONFIG_EARGUMENT, NULL, OCC_NOT_RELEASE, name);
    while (index && occ_release_parse(&release, releases->items[index]) &&
           !occ_release_at_least(&wanted, release.major, release.minor))
        index--;
    return &occ_tables[index];
}

static occ_tls_profile named_profile(const occ_release_tables *tables, const char *name)
{
    size_t found = 0;

    for (size_t i = 0; i < tables->tls_profile_count; i++) {
        if (occ_streq(tables->tls_profiles[i].name, name))
            return tables->tls_profiles[i];
        if (occ_streq(tables->tls_profiles[i].name, "Intermediate"))
            found = i;
    }
    return tables->tls_profiles[found];
}

/* Go's servers cannot turn these off, so a profile's list only says which come first. */
static const char *tls13_suites(occ_task *task, occonfig_strings *listed)
{
    static const char always[][29] = {"TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384",
                                      "TLS_CHACHA20_POLY1305_SHA256"};

    for (size_t i = 0; i < OCC_COUNT(always); i++) {
        if (!occ_strings_contain(listed, always[i]))
            OCC_APPEND(task, listed, always[i]);
    }
    return occ_task_join(task, listed, ":");
}

/* OpenSSL 3 speaks TLS 1.0 and 1.1 only at security level 0. */
static const char *older_suites(occ_task *task, occonfig_strings *listed, int64_t min_protocol)
{
    if (listed->len && min_protocol < protocol_number("VersionTLS12"))
        OCC_APPEND(task, listed, "@SECLEVEL=0");
    return occ_task_join(task, listed, ":");
}

/* One name that it does not know makes OpenSSL refuse a whole list. */
static occonfig_strings known_to_openssl_3(occ_task *task, const occonfig_strings *groups)
{
    static const char known[][10] = {"X25519", "secp256r1", "secp384r1", "secp521r1"};
    occonfig_strings kept = {0};

    for (size_t i = 0; i < groups->len; i++) {
        for (size_t k = 0; k < OCC_COUNT(known); k++) {
            if (occ_streq(groups->items[i], known[k]))
                OCC_APPEND(task, &kept, groups->items[i]);
        }
    }
    return kept;
}

static void emit_profile(occ_task *task, const occ_tls_profile *profile)
{
    occonfig_tls *tls = task->result;
    occonfig_strings iana = {0}, older = {0}, newer = {0};
    occonfig_strings groups = known_to_openssl_3(task, profile->groups);

    for (size_t i = 0; i < profile->ciphers->len; i++) {
        const char *cipher = profile->ciphers->items[i];
        occonfig_strings *list = occ_cipher_is_tls13(cipher) ? &newer : &older;
        OCC_APPEND(task, list, cipher);
        if (occ_cipher_iana_name(cipher))
            OCC_APPEND(task, &iana, occ_cipher_iana_name(cipher));
    }
    tls->profile = occ_emit_string(task, "profile", profile->name);
    tls->min_version = occ_emit_string(task, "minVersion", profile->min_version);
    tls->min_protocol = occ_emit_int(task, "minProtocol", protocol_number(profile->min_version));
    tls->ciphers = occ_emit_strings(task, "ciphers", profile->ciphers);
    tls->iana_ciphers = occ_emit_strings(task, "ianaCiphers", &iana);
    tls->cipher_list =
        occ_emit_string(task, "cipherList", older_suites(task, &older, tls->min_protocol));
    tls->cipher_suites = occ_emit_string(task, "cipherSuites", tls13_suites(task, &newer));
    tls->groups = occ_emit_strings(task, "groups", &groups);
    tls->all_groups = occ_emit_strings(task, "allGroups", profile->groups);
}

static void emit_custom_profile(occ_cursor custom, const char *default_version)
{
    occonfig_strings ciphers = occ_texts(custom, "ciphers"), groups = occ_texts(custom, "groups");
    const char *version = occ_text_or(custom, "minTLSVersion", default_version);

    /* To OpenSSL a minimum of 0 is no minimum at all. */
    if (!protocol_number(version))
        occ_reject(custom, "minTLSVersion", OCCONFIG_EINVALID, "\"%s\" is not known", version);
    emit_profile(custom.task, &(occ_tls_profile){"Custom", version, &ciphers, &groups});
}

occonfig_code occonfig_tls_of(const occonfig_tls **tls, const occonfig_object *api_server,
                              const occonfig_tls_options *options, occonfig_error **error)
{
    static const char legacy[] = "LegacyAdheringComponentsOnly";
    occonfig_tls_options settings;
    occ_task task;

    OCC_RESULT(tls, error);
    OCC_TRY(occ_options_read(&settings, sizeof settings, options, error));
    OCC_TRY(occ_task_begin(&task, sizeof **tls, error));

    occ_cursor spec = occ_at(occ_read(&task, api_server, "APIServer"), "spec");
    bool strict = !occ_streq(occ_text_or(spec, "tlsAdherence", legacy), legacy);
    bool ignored = settings.only_if_strict && !strict;
    const char *type = ignored ? NULL : occ_text(spec, "tlsSecurityProfile.type");
    occ_tls_profile profile = named_profile(release_tables(&task, settings.release), type);

    if (occ_streq(type, "Custom") && occ_at(spec, "tlsSecurityProfile.custom").value)
        emit_custom_profile(occ_at(spec, "tlsSecurityProfile.custom"), profile.min_version);
    else
        emit_profile(&task, &profile);
    occonfig_tls *result = task.result;
    result->strict = occ_emit_bool(&task, "strict", strict);
    return occ_task_finish(tls, &task);
}

void occonfig_tls_free(const occonfig_tls *tls)
{
    occ_shared_unref(tls);
}
