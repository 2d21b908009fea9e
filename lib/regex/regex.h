/* Regular expressions with the syntax and the meaning of Go's regexp (RE2), matched in time that
 * is linear in the text. A compiled expression never changes, so any thread may use it. */
#ifndef OCC_REGEX_REGEX_H
#define OCC_REGEX_REGEX_H

#include "base/arena.h"

typedef struct occ_regex occ_regex;

/* Where a match lies, in bytes. */
typedef struct occ_match {
    bool found;
    size_t start, end;
} occ_match;

/* The result lives in `arena`. Fails with OCCONFIG_ESYNTAX, or OCCONFIG_ELIMIT for an expression
 * that is too large or nested too deeply. */
occonfig_code occ_regex_compile(const occ_regex **regex, occ_arena *arena, const char *pattern,
                                size_t len, occonfig_error **error);

/* Whether any part of the text matches. Fails only with OCCONFIG_ENOMEM. */
occonfig_code occ_regex_match(bool *matched, const occ_regex *regex, const char *text, size_t len);

/* The leftmost match that starts at or after `from`, and of those the one that Perl would choose.
 * Fails only with OCCONFIG_ENOMEM. */
occonfig_code occ_regex_find(occ_match *match, const occ_regex *regex, const char *text, size_t len,
                             size_t from);

#endif
