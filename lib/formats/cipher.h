/* TLS cipher suites, which OpenShift calls by OpenSSL's names. */
#ifndef OCC_FORMATS_CIPHER_H
#define OCC_FORMATS_CIPHER_H

#include "base/common.h"

bool occ_cipher_is_tls13(const char *cipher);

/* IANA's name, or NULL if Go does not implement the suite. */
const char *occ_cipher_iana_name(const char *cipher);

/* The suite that a misspelt name, or one of IANA's, may stand for; or NULL. */
const char *occ_cipher_suggest(const char *name);

#endif
