#include <gnutls/crypto.h>
#include <gnutls/x509.h>
#include <stdlib.h>
#include <time.h>

#include "serve/server.h"

enum {
    DAY = 24 * 60 * 60,
};

/* Returns GnuTLS's code for a failure, which is negative. */
#define TRY(call)            \
    do {                     \
        int result = (call); \
        if (result < 0)      \
            return result;   \
    } while (0)

typedef struct party {
    gnutls_x509_privkey_t key;
    gnutls_x509_crt_t certificate;
    unsigned char id[32];
    size_t id_len;
} party;

/* All but the extensions that say what it is for. Its key takes no time to make, unlike RSA's. */
static int begin(party *self, const char *name)
{
    time_t now = time(NULL);
    unsigned char serial[16];

    TRY(gnutls_x509_privkey_init(&self->key));
    TRY(gnutls_x509_privkey_generate(self->key, GNUTLS_PK_ECDSA,
                                     GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1), 0));
    TRY(gnutls_rnd(GNUTLS_RND_NONCE, serial, sizeof serial));
    serial[0] = 1; /* positive, and with no leading zero */

    TRY(gnutls_x509_crt_init(&self->certificate));
    TRY(gnutls_x509_crt_set_version(self->certificate, 3));
    TRY(gnutls_x509_crt_set_serial(self->certificate, serial, sizeof serial));
    TRY(gnutls_x509_crt_set_dn(self->certificate, name, NULL));
    TRY(gnutls_x509_crt_set_activation_time(self->certificate, now - DAY));
    TRY(gnutls_x509_crt_set_expiration_time(self->certificate, now + 365L * DAY));
    TRY(gnutls_x509_crt_set_key(self->certificate, self->key));
    self->id_len = sizeof self->id;
    TRY(gnutls_x509_crt_get_key_id(self->certificate, GNUTLS_KEYID_USE_SHA256, self->id,
                                   &self->id_len));
    return gnutls_x509_crt_set_subject_key_id(self->certificate, self->id, self->id_len);
}

static int sign(const party *subject, const party *issuer)
{
    TRY(gnutls_x509_crt_set_authority_key_id(subject->certificate, issuer->id, issuer->id_len));
    return gnutls_x509_crt_sign2(subject->certificate, issuer->certificate, issuer->key,
                                 GNUTLS_DIG_SHA256, 0);
}

static int make_authority(party *authority)
{
    TRY(begin(authority, "CN=occonfig test authority"));
    TRY(gnutls_x509_crt_set_basic_constraints(authority->certificate, 1, 0));
    TRY(gnutls_x509_crt_set_key_usage(authority->certificate, GNUTLS_KEY_KEY_CERT_SIGN));
    return sign(authority, authority);
}

static int make_server(party *server, const party *authority)
{
    static const unsigned char loopback[] = {127, 0, 0, 1};
    static const char name[] = "localhost";

    TRY(begin(server, "CN=occonfig"));
    TRY(gnutls_x509_crt_set_basic_constraints(server->certificate, 0, -1));
    TRY(gnutls_x509_crt_set_key_usage(server->certificate, GNUTLS_KEY_DIGITAL_SIGNATURE));
    TRY(gnutls_x509_crt_set_key_purpose_oid(server->certificate, GNUTLS_KP_TLS_WWW_SERVER, 0));
    TRY(gnutls_x509_crt_set_subject_alt_name(server->certificate, GNUTLS_SAN_IPADDRESS, loopback,
                                             sizeof loopback, GNUTLS_FSAN_APPEND));
    TRY(gnutls_x509_crt_set_subject_alt_name(server->certificate, GNUTLS_SAN_DNSNAME, name,
                                             sizeof name - 1, GNUTLS_FSAN_APPEND));
    return sign(server, authority);
}

static int take_text(char **text, gnutls_datum_t *pem)
{
    *text = strndup((const char *)pem->data, pem->size);
    gnutls_free(pem->data);
    return *text ? 0 : GNUTLS_E_MEMORY_ERROR;
}

static int make(occ_certificate *made, party *authority, party *server)
{
    gnutls_datum_t pem;

    TRY(make_authority(authority));
    TRY(make_server(server, authority));
    TRY(gnutls_x509_crt_export2(authority->certificate, GNUTLS_X509_FMT_PEM, &pem));
    TRY(take_text(&made->authority, &pem));
    TRY(gnutls_x509_crt_export2(server->certificate, GNUTLS_X509_FMT_PEM, &pem));
    TRY(take_text(&made->certificate, &pem));
    TRY(gnutls_x509_privkey_export2(server->key, GNUTLS_X509_FMT_PEM, &pem));
    return take_text(&made->key, &pem);
}

occonfig_code occ_certificate_make(occ_certificate *made, occonfig_error **error)
{
    party parties[2] = {0};
    int result = make(made, &parties[0], &parties[1]);

    for (size_t i = 0; i < OCC_COUNT(parties); i++) {
        gnutls_x509_crt_deinit(parties[i].certificate);
        gnutls_x509_privkey_deinit(parties[i].key);
    }
    if (result == GNUTLS_E_MEMORY_ERROR)
        return occ_fail_nomem(error);
    return result < 0 ? occ_fail(error, OCCONFIG_ETLS, "cannot make a certificate: %s",
                                 gnutls_strerror(result))
                      : OCCONFIG_OK;
}

void occ_certificate_free(occ_certificate *certificate)
{
    free(certificate->authority);
    free(certificate->certificate);
    free(certificate->key);
}
