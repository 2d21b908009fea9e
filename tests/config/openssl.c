/* Real handshakes, in memory, with a server that has a cluster's profile. */
#include <occonfig/kind.h>
#include <occonfig/openssl.h>

#include "objects.h"

static EVP_PKEY *key;
static X509 *certificate;

static void release_identity(void *unused)
{
    (void)unused;
    X509_free(certificate);
    EVP_PKEY_free(key);
}

static void make_identity(void)
{
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_id(EVP_PKEY_RSA, NULL);

    key = NULL;
    ck_assert(EVP_PKEY_keygen_init(maker) > 0 && EVP_PKEY_keygen(maker, &key) > 0);
    EVP_PKEY_CTX_free(maker);
    certificate = X509_new();
    X509_gmtime_adj(X509_getm_notBefore(certificate), 0);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    ck_assert(X509_set_pubkey(certificate, key) && X509_sign(certificate, key, EVP_sha256()));
    test_defer(release_identity, key);
}

static void release_context(void *context)
{
    SSL_CTX_free(context);
}

static SSL_CTX *new_server(void)
{
    SSL_CTX *server = test_defer(release_context, SSL_CTX_new(TLS_server_method()));

    ck_assert(SSL_CTX_use_certificate(server, certificate) && SSL_CTX_use_PrivateKey(server, key));
    return server;
}

/* Whether a client that speaks just that version, with those ciphers and groups, gets through. */
static bool connects(SSL_CTX *server, int version, const char *ciphers, const char *groups)
{
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    BIO *near, *far;

    SSL_CTX_set_security_level(context, 0);
    ck_assert(SSL_CTX_set_min_proto_version(context, version) &&
              SSL_CTX_set_max_proto_version(context, version) &&
              SSL_CTX_set_cipher_list(context, ciphers) &&
              SSL_CTX_set1_groups_list(context, groups) && BIO_new_bio_pair(&near, 0, &far, 0));
    SSL *client = SSL_new(context), *peer = SSL_new(server);
    SSL_set_bio(client, near, near);
    SSL_set_bio(peer, far, far);
    for (int flight = 0; flight < 4; flight++) {
        SSL_connect(client);
        SSL_accept(peer);
    }
    bool connected = SSL_is_init_finished(client) && SSL_is_init_finished(peer);
    SSL_free(client);
    SSL_free(peer);
    SSL_CTX_free(context);
    ERR_clear_error();
    return connected;
}

static void release_settings(void *tls)
{
    occonfig_tls_free(tls);
}

static const occonfig_tls *settings(const char *profile, const char *release)
{
    const char *spec = test_format("spec: {tlsSecurityProfile: {%s}}", profile);
    occonfig_tls_options options = {.size = sizeof options, .release = release};
    const occonfig_tls *tls;

    ASSERT_OK(occonfig_tls_of(&tls, config_object("APIServer", spec), &options, &test_error));
    return test_defer(release_settings, (void *)tls);
}

/* As a program does that was written before <occonfig/openssl.h>. */
static SSL_CTX *server_from_members(const occonfig_tls *tls)
{
    SSL_CTX *server = new_server();
    const char *groups = "";

    for (size_t i = 0; i < tls->groups->len; i++)
        groups = test_format("%s%s%s", groups, i ? ":" : "", tls->groups->items[i]);
    ck_assert(SSL_CTX_set_min_proto_version(server, tls->min_protocol));
    ck_assert(!*tls->cipher_list || SSL_CTX_set_cipher_list(server, tls->cipher_list));
    ck_assert(SSL_CTX_set_ciphersuites(server, tls->cipher_suites));
    ck_assert(!*groups || SSL_CTX_set1_groups_list(server, groups));
    return server;
}

#define CUSTOM(version, more) \
    "type: Custom, custom: {minTLSVersion: VersionTLS" version ", " more "}"

static const struct {
    const char *profile;
    int lowest;
} profiles[] = {
    {"type: Old", TLS1_VERSION},
    {"type: Intermediate", TLS1_2_VERSION},
    {"type: Modern", TLS1_3_VERSION},
    {CUSTOM("11", "ciphers: [ECDHE-RSA-AES128-SHA]"), TLS1_1_VERSION},
    {CUSTOM("12", "ciphers: [ECDHE-RSA-AES128-GCM-SHA256]"), TLS1_2_VERSION},
    {CUSTOM("13", "groups: [X25519MLKEM768, X25519]"), TLS1_3_VERSION},
};

TEST_EACH(each_release_speaks_the_versions_of_its_profile_and_no_other, profiles)
{
    make_identity();
    for (size_t i = 0; i < occonfig_releases()->len; i++) {
        const occonfig_tls *tls = settings(profiles[_i].profile, occonfig_releases()->items[i]);
        SSL_CTX *configured = new_server(), *by_hand = server_from_members(tls);

        ASSERT_OK(occonfig_openssl_configure(configured, tls, &test_error));
        ck_assert_uint_eq(ERR_peek_error(), 0);
        for (int version = TLS1_VERSION; version <= TLS1_3_VERSION; version++) {
            bool allowed = version >= profiles[_i].lowest;
            ck_assert_int_eq(connects(configured, version, "ALL", "X25519"), allowed);
            ck_assert_int_eq(connects(by_hand, version, "ALL", "X25519"), allowed);
        }
    }
}

TEST(only_the_profiles_ciphers_and_groups_are_spoken)
{
    SSL_CTX *old, *new;

    make_identity();
    ASSERT_OK(
        occonfig_openssl_configure(old = new_server(), settings("type: Old", "4.22"), &test_error));
    ASSERT_OK(
        occonfig_openssl_configure(new = new_server(), settings("type: Old", "5.0"), &test_error));
    ck_assert(!connects(old, TLS1_2_VERSION, "ECDHE-RSA-AES256-SHA384", "X25519"));
    ck_assert(connects(new, TLS1_2_VERSION, "ECDHE-RSA-AES256-SHA384", "X25519"));
    ck_assert(connects(old, TLS1_3_VERSION, "ALL", "secp521r1"));
    ck_assert(connects(new, TLS1_3_VERSION, "ALL", "secp384r1"));
    ck_assert(!connects(new, TLS1_3_VERSION, "ALL", "secp521r1"));
}

TEST(a_profile_that_openssl_cannot_speak_is_refused)
{
    make_identity();
    ASSERT_FAILS(occonfig_openssl_configure(new_server(),
                                            settings(CUSTOM("12", "ciphers: [NONE-SUCH]"), NULL),
                                            &test_error),
                 OCCONFIG_EUNSUPPORTED, "lacks the ciphers");
    ASSERT_FAILS(occonfig_openssl_configure(
                     new_server(), settings(CUSTOM("13", "groups: [future]"), NULL), &test_error),
                 OCCONFIG_EUNSUPPORTED, "lacks the groups");
}
