/* What every header stands on: linkage, the ABI level, and scalars that can be absent.
 *
 * These rules hold for the whole library, so single declarations do not repeat them:
 *
 * - Arguments come in the order result, subject, inputs, options, error.
 * - A result passed through an out-parameter is the caller's, and is NULL after a failure.
 *   A returned pointer is borrowed. Arguments are never kept: what is needed later is copied.
 * - Every call that returns a code can fail with OCCONFIG_ENOMEM, and with OCCONFIG_EARGUMENT
 *   when a required argument is NULL. Releasing NULL, or reading from it, is harmless.
 * - An options struct may be NULL. Otherwise set its `size` to its sizeof; zero is the default
 *   of every other member, timeouts too. Options that an older library lacks fail with
 *   OCCONFIG_EABI.
 * - Objects, values and result structs never change, so any thread may read them.
 */
#ifndef OCCONFIG_BASE_H
#define OCCONFIG_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <occonfig/abi.h>

#ifdef __cplusplus
#define OCCONFIG_BEGIN_DECLS extern "C" {
#define OCCONFIG_END_DECLS }
#else
#define OCCONFIG_BEGIN_DECLS
#define OCCONFIG_END_DECLS
#endif

#define OCCONFIG_PRINTF(text, first) __attribute__((format(printf, text, first)))

OCCONFIG_BEGIN_DECLS

/* A boolean that may be absent. `value` is false when it is. */
typedef struct occonfig_bool {
    bool present;
    bool value;
} occonfig_bool;

/* An integer that may be absent. `value` is 0 when it is. */
typedef struct occonfig_int {
    bool present;
    int64_t value;
} occonfig_int;

/* Initializers for present scalars: `.force = OCCONFIG_BOOL(false)`. */
/* clang-format off */
#define OCCONFIG_BOOL(value) {true, (value)}
#define OCCONFIG_INT(value) {true, (value)}
/* clang-format on */

/* A list of strings, owned by whatever holds the pointer to it. */
typedef struct occonfig_strings {
    size_t len;
    const char *const *items;
} occonfig_strings;

/* The version of the library that is running, such as "1.2.0". The string is static. */
OCCONFIG_API const char *occonfig_version(void);

/* Releases text that the library handed out through a `char **`. */
OCCONFIG_API void occonfig_text_free(char *text);

OCCONFIG_END_DECLS

#endif
