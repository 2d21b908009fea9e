/* A cluster's TLS settings for OpenSSL. This is all inline: the program links libssl itself. */
#ifndef OCCONFIG_OPENSSL_H
#define OCCONFIG_OPENSSL_H

#include <string.h>

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <occonfig/tls.h>

#if OCCONFIG_ABI_LEVEL >= 2

/* OpenSSL refuses a list with a name that it does not know, so the list grows by one at a time. */
static inline bool occonfig_openssl_set_groups_(SSL_CTX *context, const occonfig_strings *groups)
{
    char list[512] = "";
    size_t len = 0;

    for (size_t i = 0; i < groups->len; i++) {
        size_t start = len ? len + 1 : 0, size = strlen(groups->items[i]) + 1;
        if (size > sizeof list - start)
            break;
        list[len] = ':';
        memcpy(list + start, groups->items[i], size);
        if (SSL_CTX_set1_groups_list(context, list))
            len = start + size - 1;
        list[len] = '\0';
    }
    return len || !groups->len;
}

/* Gives a server's or a client's context the profile's lowest version, ciphers and groups, leaving
 * out those that the running OpenSSL lacks. A profile that allows TLS 1.0 or 1.1 sets security
 * level 0. Neither argument is kept. OCCONFIG_EUNSUPPORTED, with the context partly set up, if
 * OpenSSL has none of the ciphers or none of the groups. OpenSSL's error queue is left as it was.
 */
static inline occonfig_code occonfig_openssl_configure(SSL_CTX *context, const occonfig_tls *tls,
                                                       occonfig_error **error)
{
    const char *lacking = NULL;

    if (!context || !tls)
        return occonfig_error_set(error, OCCONFIG_EARGUMENT, "%s: an argument is NULL", __func__);
    ERR_set_mark();
    if (tls->min_protocol < TLS1_2_VERSION)
        SSL_CTX_set_security_level(context, 0);
    SSL_CTX_set_dh_auto(context, 1); /* without it a server passes over the DHE suites */
    if (!SSL_CTX_set_min_proto_version(context, tls->min_protocol))
        lacking = "the lowest TLS version";
    else if ((*tls->cipher_list && !SSL_CTX_set_cipher_list(context, tls->cipher_list)) ||
             !SSL_CTX_set_ciphersuites(context, tls->cipher_suites))
        lacking = "the ciphers";
    else if (!occonfig_openssl_set_groups_(context, tls->all_groups))
        lacking = "the groups";
    ERR_pop_to_mark();

    if (!lacking)
        return OCCONFIG_OK;
    return occonfig_error_set(error, OCCONFIG_EUNSUPPORTED,
                              "this OpenSSL lacks %s of the %s profile", lacking, tls->profile);
}

#endif

#endif
