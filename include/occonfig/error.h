/* How calls fail: a numbered code, and on request an object that says where and why.
 *
 * A call's last argument, `occonfig_error **error`, may be NULL. Otherwise it is written on
 * failure only, is never read, and the caller releases what it receives.
 */
#ifndef OCCONFIG_ERROR_H
#define OCCONFIG_ERROR_H

#include <occonfig/base.h>

OCCONFIG_BEGIN_DECLS

/* Later releases add codes: treat one that you do not know as a plain failure. */
typedef enum occonfig_code {
    OCCONFIG_OK = 0,

    OCCONFIG_ENOMEM = 1,       /* out of memory */
    OCCONFIG_EARGUMENT = 2,    /* the call was given something that it cannot take */
    OCCONFIG_EABI = 3,         /* the program was built for a newer library */
    OCCONFIG_EUNSUPPORTED = 4, /* this reader or this build cannot do that */
    OCCONFIG_EIO = 5,          /* a file could not be read or written */
    OCCONFIG_ELIMIT = 6,       /* input is past a limit, which the message names */

    OCCONFIG_ESYNTAX = 20,   /* text is malformed */
    OCCONFIG_EKIND = 21,     /* an object is not of the kind that was asked for */
    OCCONFIG_ETYPE = 22,     /* a field that is needed holds the wrong type */
    OCCONFIG_EABSENT = 23,   /* a field or entry that is needed is not there */
    OCCONFIG_EINVALID = 24,  /* an object breaks a rule */
    OCCONFIG_EMISMATCH = 25, /* two things that must agree do not */
    OCCONFIG_EBLOCKED = 26,  /* a precondition forbids the change */

    OCCONFIG_ECONFIG = 40,       /* no usable kubeconfig or credentials */
    OCCONFIG_ECONNECT = 41,      /* the server could not be reached */
    OCCONFIG_ETLS = 42,          /* the TLS handshake or the server's certificate failed */
    OCCONFIG_ETIMEOUT = 43,      /* the deadline passed */
    OCCONFIG_ECANCELED = 44,     /* the caller canceled the call */
    OCCONFIG_EUNAUTHORIZED = 45, /* the server does not accept the credentials */
    OCCONFIG_EFORBIDDEN = 46,    /* the user lacks a right, which the message names */
    OCCONFIG_ENOTFOUND = 47,     /* no object has that name */
    OCCONFIG_ENOTSERVED = 48,    /* the cluster does not serve that kind */
    OCCONFIG_EEXISTS = 49,       /* an object has that name already */
    OCCONFIG_ECONFLICT = 50,     /* the object changed since it was read */
    OCCONFIG_ESERVER = 51,       /* any other refusal or fault of the server */
} occonfig_code;

typedef struct occonfig_error occonfig_error;

/* The code's name without its prefix, such as "EFORBIDDEN". The string is static. */
OCCONFIG_API const char *occonfig_code_name(occonfig_code code);

/* The code that the failed call returned, unless memory ran out while the error was being made:
 * then OCCONFIG_ENOMEM. OCCONFIG_OK for NULL. */
OCCONFIG_API occonfig_code occonfig_error_code(const occonfig_error *error);

/* The place and the cause, for people: UTF-8 with no control character but line breaks, and no
 * credential. Never NULL; lives as long as the error. The wording may change between releases. */
OCCONFIG_API const char *occonfig_error_message(const occonfig_error *error);

/* The file, and the field as in "spec.list[0].name". NULL if unknown; live as long as the error. */
OCCONFIG_API const char *occonfig_error_file(const occonfig_error *error);
OCCONFIG_API const char *occonfig_error_field(const occonfig_error *error);

/* The position in the input, from 1, and the server's HTTP status. 0 if unknown. */
OCCONFIG_API size_t occonfig_error_line(const occonfig_error *error);
OCCONFIG_API size_t occonfig_error_column(const occonfig_error *error);
OCCONFIG_API int occonfig_error_http_status(const occonfig_error *error);

/* For callbacks that fail: stores a new error in `*error`, unless `error` is NULL, and returns
 * `code`. With no memory for it, the error stored is an OCCONFIG_ENOMEM. */
OCCONFIG_API occonfig_code occonfig_error_set(occonfig_error **error, occonfig_code code,
                                              const char *format, ...) OCCONFIG_PRINTF(3, 4);

/* Releases an error. */
OCCONFIG_API void occonfig_error_free(occonfig_error *error);

OCCONFIG_END_DECLS

#endif
