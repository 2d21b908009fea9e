/* Failures, options and text, for a library that sees only the public side of libocconfig.
 * Inside it `error` is never NULL. */
#ifndef OCC_OPERAND_SUPPORT_H
#define OCC_OPERAND_SUPPORT_H

#include <string.h>

#include <occonfig/operand.h>

#define OCC_TRY(call)                 \
    do {                              \
        occonfig_code tried = (call); \
        if (tried != OCCONFIG_OK)     \
            return tried;             \
    } while (0)

/* Repeats the code so that the compiler knows that this is a failure. */
#define occ_fail(error, code, ...) (occonfig_error_set(error, code, __VA_ARGS__), code)
#define occ_fail_nomem(error) occ_fail(error, OCCONFIG_ENOMEM, "out of memory")

#define OCC_REQUIRE(argument, error)                                                           \
    do {                                                                                       \
        if (!(argument))                                                                       \
            return occ_fail(error, OCCONFIG_EARGUMENT, "%s: %s is NULL", __func__, #argument); \
    } while (0)

/* If `code` is a failure, puts the text and a colon before its message. Returns the code. */
occonfig_code occ_prefix_failure(occonfig_error **error, occonfig_code code, const char *format,
                                 ...) OCCONFIG_PRINTF(3, 4);

/* Turns the failure `expected` into success, and passes on any other code. */
occonfig_code occ_forgive(occonfig_error **error, occonfig_code code, occonfig_code expected);

/* Ends a public call: hands `failure` to the caller, who may not want it. */
occonfig_code occ_hand_over(occonfig_error **error, occonfig_code code, occonfig_error *failure);

/* Copies a caller's options, which may be NULL, older or newer, into `ours`. */
occonfig_code occ_take_options(void *ours, size_t size, const void *theirs, occonfig_error **error);

/* Whether both are text, and the same. */
static inline bool occ_is(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static inline bool occ_has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The string at a JSON Pointer; NULL if it is empty, absent or of another type. */
static inline const char *occ_text_at(const occonfig_value *value, const char *pointer)
{
    const char *text = occonfig_value_string(occonfig_value_find(value, pointer));
    return text && *text ? text : NULL;
}

static inline bool occ_is_unset(const occonfig_value *value)
{
    return !value || occonfig_value_type(value) == OCCONFIG_TYPE_NULL;
}

/* Whether the string has the same letters as `lower`, in either case and under any locale. */
bool occ_spells(const char *text, size_t len, const char *lower);

/* Whether it is DNS labels in lower case, joined by dots. */
bool occ_is_subdomain(const char *name);

static inline char occ_to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

#endif
