#include <occonfig/tls.h>

#include "objects.h"

static void release(void *tls)
{
    occonfig_tls_free(tls);
}

static const occonfig_tls *tls_of(const char *spec, const char *version, bool only_if_strict)
{
    occonfig_tls_options options = {sizeof options, version, only_if_strict};
    const occonfig_object *server =
        spec ? config_object("APIServer", test_format("spec: {%s}", spec)) : NULL;
    const occonfig_tls *tls;

    ASSERT_OK(occonfig_tls_of(&tls, server, &options, &test_error));
    return test_defer(release, (void *)tls);
}

static const char *const no_profile[] = {
    NULL,
    "",
    "tlsSecurityProfile: {}",
    "tlsSecurityProfile: {type: Future}",
    "tlsSecurityProfile: {type: Custom}",
};

TEST_EACH(the_fallback_is_intermediate, no_profile)
{
    const occonfig_tls *tls = tls_of(no_profile[_i], "5.0", false);

    ck_assert_str_eq(tls->profile, "Intermediate");
    ck_assert_str_eq(tls->min_version, "VersionTLS12");
    ck_assert_int_eq(tls->min_protocol, 0x0303);
    ck_assert_uint_eq(tls->ciphers->len, 9);
    ck_assert_str_eq(joined(tls->groups), "X25519 secp256r1 secp384r1");
    ck_assert_str_eq(joined(tls->all_groups), "X25519MLKEM768 X25519 secp256r1 secp384r1");
}

static const struct {
    const char *release;
    bool has_dhe;
} releases[] = {{"4.16", true}, {"v4.16.9", true}, {"4.9", true}, {"5.0.1", false}, {"7.2", false}};

TEST_EACH(profiles_are_those_of_the_nearest_release, releases)
{
    const occonfig_tls *tls = tls_of("", releases[_i].release, false);

    ck_assert_int_eq(strstr(tls->cipher_list, ":DHE-RSA-") != NULL, releases[_i].has_dhe);
    ck_assert_uint_eq(tls->iana_ciphers->len, 9);
}

TEST(names_that_go_lacks_have_no_iana_entry)
{
    const occonfig_tls *tls = tls_of("tlsSecurityProfile: {type: Old}", "5.0", false);

    ck_assert_int_eq(tls->min_protocol, 0x0301);
    ck_assert_uint_eq(tls->ciphers->len, 24);
    ck_assert_uint_eq(tls->iana_ciphers->len, 21);
    ck_assert_str_eq(tls->iana_ciphers->items[20], "TLS_RSA_WITH_3DES_EDE_CBC_SHA");
}

TEST(a_custom_profile_is_split_as_openssl_wants_it)
{
    const occonfig_tls *tls =
        tls_of("tlsSecurityProfile: {type: Custom, custom: {minTLSVersion: VersionTLS11, groups: "
               "[X25519], ciphers: [AES128-SHA, TLS_AES_256_GCM_SHA384, DHE-RSA-AES128-SHA256]}}",
               NULL, false);

    ck_assert_int_eq(tls->min_protocol, 0x0302);
    ck_assert_str_eq(tls->cipher_list, "AES128-SHA:DHE-RSA-AES128-SHA256:@SECLEVEL=0");
    ck_assert_str_eq(tls->cipher_suites,
                     "TLS_AES_256_GCM_SHA384:TLS_AES_128_GCM_SHA256:TLS_CHACHA20_POLY1305_SHA256");
    ck_assert_str_eq(joined(tls->iana_ciphers),
                     "TLS_RSA_WITH_AES_128_CBC_SHA TLS_AES_256_GCM_SHA384");
    ck_assert_str_eq(joined(tls->groups), "X25519");
}

static const struct {
    const char *adherence;
    bool strict;
} adherences[] = {
    {"''", false},
    {"LegacyAdheringComponentsOnly", false},
    {"StrictAllComponents", true},
    {"Future", true},
};

TEST_EACH(adherence_matters_only_to_those_who_ask, adherences)
{
    const char *spec = test_format("tlsSecurityProfile: {type: Modern}, tlsAdherence: %s",
                                   adherences[_i].adherence);

    ck_assert_str_eq(tls_of(spec, NULL, false)->profile, "Modern");
    ck_assert_int_eq(tls_of(spec, NULL, false)->strict, adherences[_i].strict);
    ck_assert_str_eq(tls_of(spec, NULL, true)->profile,
                     adherences[_i].strict ? "Modern" : "Intermediate");
}

TEST(unknown_versions_are_refused)
{
    const occonfig_object *server = config_object(
        "APIServer", "spec: {tlsSecurityProfile: {type: Custom, custom: {minTLSVersion: SSL3}}}");
    occonfig_tls_options options = {.size = sizeof options, .release = "latest"};
    const occonfig_tls *tls;

    ASSERT_FAILS(occonfig_tls_of(&tls, server, NULL, &test_error), OCCONFIG_EINVALID,
                 "custom.minTLSVersion");
    ASSERT_FAILS(occonfig_tls_of(&tls, NULL, &options, &test_error), OCCONFIG_EARGUMENT, "latest");
}
