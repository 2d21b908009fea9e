/* Making errors. Each call returns the code, so that a failure is one `return` statement. */
#ifndef OCC_BASE_ERROR_H
#define OCC_BASE_ERROR_H

#include "base/common.h"

/* Where a fault lies. Zero members are unknown. */
typedef struct occ_place {
    const char *file;
    size_t line, column;
    const char *field;
    int http_status;
} occ_place;

/* The message becomes "file:line:column: field: cause", with control characters escaped. */
OCC_PRIVATE void occ_error_store(occonfig_error **error, occonfig_code code, const occ_place *place,
                                 const char *format, ...) OCCONFIG_PRINTF(4, 5);
OCC_PRIVATE void occ_error_store_nomem(occonfig_error **error);

/* Macros, so that the compiler and the analyzer see which code comes back. `code` is evaluated
 * twice. */
#define occ_fail(error, code, ...) (occ_error_store(error, code, NULL, __VA_ARGS__), (code))
#define occ_fail_at(error, code, place, ...) \
    (occ_error_store(error, code, place, __VA_ARGS__), (code))
#define occ_fail_nomem(error) (occ_error_store_nomem(error), OCCONFIG_ENOMEM)

/* "what: the system's text for errnum". */
OCC_PRIVATE void occ_error_store_errno(occonfig_error **error, const char *file, const char *what,
                                       int errnum);
#define occ_fail_errno(error, file, what, errnum) \
    (occ_error_store_errno(error, file, what, errnum), OCCONFIG_EIO)

/* Puts "context: " before the message of the error that a failed call has just stored, and gives
 * it `code`. Running out of memory keeps its own code. */
OCC_PRIVATE occonfig_code occ_error_wrap(occonfig_error **error, occonfig_code failed,
                                         occonfig_code code, const char *format, ...)
    OCCONFIG_PRINTF(4, 5);

/* Stores a copy of `original`, for an error that is reported more than once. */
OCC_PRIVATE occonfig_code occ_error_copy(occonfig_error **error, const occonfig_error *original);

/* For a failure that the caller may never see, which must not touch its error: make the call with
 * one of your own, and pass it here with the final code. It goes to the caller, or is released. */
static inline occonfig_code occ_error_hand_over(occonfig_error **error, occonfig_code code,
                                                occonfig_error *own)
{
    if (code != OCCONFIG_OK && error)
        *error = own;
    else
        occonfig_error_free(own);
    return code;
}

/* The first lines of a public function: clear the result, then check required arguments. */
#define OCC_RESULT(result, error)   \
    do {                            \
        OCC_REQUIRE(result, error); \
        *(result) = NULL;           \
    } while (0)

#define OCC_REQUIRE(argument, error)                                                           \
    do {                                                                                       \
        if (!(argument))                                                                       \
            return occ_fail(error, OCCONFIG_EARGUMENT, "%s: %s is NULL", __func__, #argument); \
    } while (0)

#endif
