/* A borrowed piece of text, which need not be terminated. */
#ifndef OCC_BASE_SPAN_H
#define OCC_BASE_SPAN_H

#include "base/text.h"

typedef struct occ_span {
    const char *text;
    size_t len;
} occ_span;

static inline bool occ_span_starts_with(occ_span span, const char *prefix)
{
    size_t len = strlen(prefix);
    return span.len >= len && (len == 0 || memcmp(span.text, prefix, len) == 0);
}

static inline bool occ_span_is(occ_span span, const char *text)
{
    return span.len == strlen(text) && occ_span_starts_with(span, text);
}

/* True for an empty span too. */
static inline bool occ_span_is_digits(occ_span span)
{
    for (size_t i = 0; i < span.len; i++)
        if (!occ_is_digit(span.text[i]))
            return false;
    return true;
}

/* Shortens a span to what precedes the first separator, and returns what follows it. With no
 * separator, the span stays whole and the result's text is NULL. */
static inline occ_span occ_span_cut(occ_span *span, char separator)
{
    const char *at = span->len ? memchr(span->text, separator, span->len) : NULL;
    if (!at)
        return (occ_span){0};
    occ_span rest = {at + 1, span->len - (size_t)(at - span->text) - 1};
    span->len -= rest.len + 1;
    return rest;
}

/* Reads all of a span as digits in the base. False if it is anything else or does not fit. */
static inline bool occ_span_to_uint(uint64_t *value, occ_span span, unsigned base)
{
    *value = 0;
    for (size_t i = 0; i < span.len; i++) {
        unsigned digit = (unsigned)occ_hex_value(span.text[i]);
        if (digit >= base || *value > (UINT64_MAX - digit) / base)
            return false;
        *value = *value * base + digit;
    }
    return span.len > 0;
}

/* Without the ASCII white space at either end. */
static inline occ_span occ_span_trim(occ_span span)
{
    static const char space[] = " \t\n\v\f\r";

    while (span.len && memchr(space, span.text[0], sizeof space - 1))
        span = (occ_span){span.text + 1, span.len - 1};
    while (span.len && memchr(space, span.text[span.len - 1], sizeof space - 1))
        span.len--;
    return span;
}

#endif
