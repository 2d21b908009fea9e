#include "admission/kinds.h"
#include "formats/cipher.h"
#include "formats/ip.h"
#include "formats/url.h"
#include "regex/regex.h"
#include "schema/builtin/tables.h"

static void check_origin(const occ_spot *origin)
{
    occ_span pattern = occ_spot_text(origin);
    occ_arena scratch = {0};
    occonfig_error *error = NULL;
    const occ_regex *regex;

    occonfig_code code = occ_regex_compile(&regex, &scratch, pattern.text, pattern.len, &error);
    if (occonfig_error_code(error) == OCCONFIG_ENOMEM)
        occ_task_nomem(&origin->inquiry->task);
    else if (code == OCCONFIG_ELIMIT)
        occ_leave_unchecked_as(origin, "NotCompiled", "is too large a regular expression to check");
    else if (code != OCCONFIG_OK)
        occ_deny_with_hint(origin, *pattern.text == '*' ? "a wildcard is written .* here" : NULL,
                           "%s is no regular expression: %s", occ_spot_quote(origin),
                           occonfig_error_message(error));
    occonfig_error_free(error);
    occ_arena_free(&scratch);
}

/* Named certificates */

/* The plugin compares a name with the whole URL, so a real host name always passes. */
static bool takes_url(occ_span name, const char *internal_url)
{
    if (name.len >= 2 && strcmp(name.text + name.len - 2, ".*") == 0) {
        const char *url = internal_url ? internal_url : "https://";
        if (strlen(url) >= name.len - 2 && memcmp(url, name.text, name.len - 2) == 0)
            return true;
    }
    return internal_url && occ_span_is(name, internal_url);
}

static bool covers_internal_host(occ_span name, const char *internal_url)
{
    occ_url url;

    if (occ_span_starts_with(name, "api-int."))
        return true;
    if (!internal_url || !occ_url_parse(&url, internal_url, strlen(internal_url)))
        return false;
    occ_span host = url.hostname;
    if (occ_span_starts_with(name, "*.")) {
        host = occ_span_cut(&url.hostname, '.');
        name = (occ_span){name.text + 2, name.len - 2};
    }
    return host.len && host.len == name.len && memcmp(host.text, name.text, name.len) == 0;
}

static bool has_port(occ_span name)
{
    const char *colon = memrchr(name.text, ':', name.len);
    occ_ip ip;

    if (!colon || occ_ip_parse(&ip, name.text, name.len))
        return false;
    occ_span port = {colon + 1, (size_t)(name.text + name.len - colon - 1)};
    return port.len && occ_span_is_digits(port);
}

static void check_certificate_name(const occ_spot *name, const char *internal_url)
{
    occ_span text = occ_spot_text(name);

    if (takes_url(text, internal_url))
        occ_deny(name, "%s may not match the API server's internal URL", occ_spot_quote(name));
    else if (has_port(text))
        occ_caution(name, "leave the port out", "%s has a port, so no client's request matches it",
                    occ_spot_quote(name));
    else if (covers_internal_host(text, internal_url))
        occ_caution(name, NULL,
                    "%s covers the internal API host, where nodes trust only the cluster's own "
                    "certificate",
                    occ_spot_quote(name));
}

/* A cluster's JSON ends the name in URI. What is written from the Go field's name has URL. */
static const char *internal_url_of(const occ_review *review)
{
    const occonfig_value *url =
        occ_setting(review, "Infrastructure", "/status/apiServerInternalURI");

    return occonfig_value_string(
        url ? url : occ_setting(review, "Infrastructure", "/status/apiServerInternalURL"));
}

static void check_certificates(const occ_spot *spec)
{
    occ_spot list = occ_spot_at(spec, "servingCerts.namedCertificates"), odd = list;

    if (!occ_is_set(&list))
        return;
    const char *internal_url = internal_url_of(spec->inquiry->review);
    if (!internal_url)
        occ_leave_unchecked(&list, "the names are not compared with the internal API host, for "
                                   "want of the cluster's Infrastructure");
    odd.trail.number = strlen("servingCerts");
    for (size_t i = 0; i < occ_spot_count(&list); i++) {
        occ_spot certificate = occ_spot_item(&odd, i);
        OCC_EACH_SPOT (name, &certificate, "names") {
            if (name.value)
                check_certificate_name(&name, internal_url);
        }
    }
}

/* TLS */

/* Go lacks some that other components have, and that OpenShift's own profiles list. */
static bool is_in_some_profile(const char *cipher)
{
    for (const occ_release_tables *t = occ_tables; t < occ_tables + occ_releases.len; t++) {
        for (size_t i = 0; i < t->tls_profile_count; i++) {
            if (occ_strings_contain(t->tls_profiles[i].ciphers, cipher))
                return true;
        }
    }
    return false;
}

/* For the plugin of 4.18 and before. */
static bool was_known(const occ_spot *cipher)
{
    const char *name = occ_spot_text(cipher).text;

    return occ_cipher_iana_name(name) && !occ_streq(name, "ECDHE-RSA-DES-CBC3-SHA") &&
           (!occ_cipher_is_tls13(name) || occ_since(cipher, 4, 18));
}

static void check_custom_profile(const occ_spot *custom)
{
    occ_spot ciphers = occ_spot_at(custom, "ciphers");
    occ_spot version = occ_spot_at(custom, "minTLSVersion");
    bool has_http2 = !ciphers.value && ciphers.open, has_known = has_http2;

    OCC_EACH_SPOT (cipher, custom, "ciphers") {
        const char *name = occ_spot_text(&cipher).text;
        has_known |= cipher.open || was_known(&cipher);
        has_http2 |= cipher.open || occ_spot_is(&cipher, "ECDHE-RSA-AES128-GCM-SHA256") ||
                     occ_spot_is(&cipher, "ECDHE-ECDSA-AES128-GCM-SHA256");
        if (!cipher.open && !occ_cipher_iana_name(name) && !is_in_some_profile(name))
            occ_caution(&cipher, occ_did_you_mean(custom->inquiry, occ_cipher_suggest(name)),
                        "%s is no cipher that OpenShift knows, and is dropped",
                        occ_spot_quote(&cipher));
    }
    if (!occ_spot_is(&version, "VersionTLS13")) {
        if (!has_http2 && (version.value || !version.open))
            occ_deny(&ciphers, "must have ECDHE-RSA-AES128-GCM-SHA256 or "
                               "ECDHE-ECDSA-AES128-GCM-SHA256, which HTTP/2 needs below TLS 1.3");
    } else if (!occ_since(custom, 4, 19)) {
        occ_deny_as(&version, "NotSupported", "VersionTLS13 needs release 4.19");
        if (!has_known)
            occ_deny(&ciphers, "has no cipher that the API server knows");
    } else if (occ_is_set(&ciphers)) {
        occ_deny(&ciphers, "must be empty with VersionTLS13, whose ciphers cannot be chosen");
    }
}

static void check_tls_profile(const occ_spot *profile)
{
    static const struct {
        char type[13], block[13];
    } profiles[] = {
        {"Old", "old"},
        {"Intermediate", "intermediate"},
        {"Modern", "modern"},
        {"Custom", "custom"},
    };
    occ_spot type = occ_spot_at(profile, "type");

    if (occ_spot_is(&type, "Modern") && !occ_since(profile, 4, 19)) {
        occ_deny_as(&type, "NotSupported", "Modern needs release 4.19");
        return;
    }
    for (size_t i = 0; profile->value && i < OCC_COUNT(profiles); i++) {
        occ_spot block = occ_spot_at(profile, profiles[i].block);
        if (occ_is_unset(&type) && occ_is_set(&block)) {
            occ_deny_as(&type, "Required", "is required beside \"%s\"", profiles[i].block);
            return;
        }
        if (!occ_spot_is(&type, profiles[i].type))
            continue;
        bool is_custom = occ_spot_is(&type, "Custom");
        if (occ_is_unset(&block))
            occ_deny_as(&block, "Required", "is required with the type %s%s", profiles[i].type,
                        is_custom ? "" : ", if only as {}");
        else if (is_custom)
            check_custom_profile(&block);
    }
}

void occ_admit_api_server(const occ_spot *root)
{
    occ_spot spec = occ_spot_at(root, "spec"), profile = occ_spot_at(&spec, "tlsSecurityProfile");

    OCC_EACH_SPOT (origin, &spec, "additionalCORSAllowedOrigins")
        check_origin(&origin);
    check_certificates(&spec);
    check_tls_profile(&profile);
}
