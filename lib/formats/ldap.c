#include "formats/ldap.h"

static const char unbalanced[] = "must have a filter whose parentheses match";

/* What follows a comparison's operator, or a NULL text if there is none. After a colon comes the
 * name of a matching rule, which need not be followed by a value. */
static occ_span value_of(occ_span comparison)
{
    const char *end = comparison.text + comparison.len;

    for (const char *at = comparison.text; at < end; at++) {
        if (*at == ':') {
            at = memmem(at, (size_t)(end - at), ":=", 2);
            return at ? (occ_span){at + 2, (size_t)(end - at - 2)} : (occ_span){end, 0};
        }
        if (*at == '=')
            return (occ_span){at + 1, (size_t)(end - at - 1)};
    }
    return (occ_span){0};
}

static const char *check_comparison(occ_span comparison)
{
    occ_span value = value_of(comparison);

    if (!occ_utf8_valid(comparison.text, comparison.len) ||
        memmem(comparison.text, comparison.len, "\xEF\xBF\xBD", 3))
        return "must have a filter in UTF-8";
    if (!value.text)
        return "must have a filter that compares, as (uid=*) does";
    for (size_t i = 0; i < value.len; i++) {
        if (value.text[i] == '\\' && (value.len - i < 3 || occ_hex_value(value.text[i + 1]) < 0 ||
                                      occ_hex_value(value.text[i + 2]) < 0))
            return "must have two hex digits after each backslash in its filter";
    }
    return NULL;
}

/* Reads the operators that a filter starts with, up to its first comparison or the first member
 * of a set. Those that a parenthesis must close are stacked in `open`. */
static const char *take_start(occ_buffer *open, const char **at, const char *end)
{
    for (; *at < end && (**at == '(' || **at == '!'); ++*at) {
        if (**at == '(')
            occ_buffer_putc(open, '(');
    }
    if (*at < end && (**at == '&' || **at == '|')) {
        occ_buffer_putc(open, *(*at)++);
        return NULL;
    }
    const char *start = *at, *close = memchr(start, ')', (size_t)(end - start));
    if (!close)
        return unbalanced;
    *at = close + 1;
    return check_comparison((occ_span){start, (size_t)(close - start)});
}

/* Nesting has no limit, so it is kept in a buffer and not on the stack. */
const char *occ_check_ldap_filter(occ_buffer *scratch, const char *text, size_t len)
{
    const char *at = text, *end = text + len;
    size_t base = scratch->len;

    if (!len || *at++ != '(')
        return "must have a filter in parentheses";
    const char *fault = take_start(scratch, &at, end);
    while (!fault && scratch->len > base) {
        if (at == end)
            return unbalanced;
        bool in_set = scratch->data[scratch->len - 1] != '(';
        /* go-ldap takes any byte for the closing parenthesis. */
        if (*at++ == '(' && in_set)
            fault = take_start(scratch, &at, end);
        else
            scratch->len--;
    }
    return fault ? fault : at == end ? NULL : unbalanced;
}

static const char *check_extensions(occ_span extensions)
{
    if (extensions.len && memchr(extensions.text, '?', extensions.len))
        return "must have at most four parts after the base: attributes, scope, filter, extensions";
    while (extensions.text) {
        if (occ_span_starts_with(extensions, "!"))
            return "must have no critical extension, which starts with '!'";
        extensions = occ_span_cut(&extensions, ',');
    }
    return NULL;
}

/* The text lasts until `scratch` is next changed. It is NULL if an escape is malformed. */
static occ_span unescape(occ_buffer *scratch, occ_span part)
{
    size_t start = scratch->len;

    if (!occ_url_unescape(scratch, part, true))
        return (occ_span){0};
    if (scratch->len == start)
        return (occ_span){"", 0};
    return (occ_span){scratch->data + start, scratch->len - start};
}

static const char *check_query(occ_buffer *scratch, occ_span attributes)
{
    static const char bad_escape[] = "must have two hex digits after each '%'";
    occ_span scope = occ_span_cut(&attributes, '?'), filter = occ_span_cut(&scope, '?');
    const char *fault = check_extensions(occ_span_cut(&filter, '?'));

    if (fault)
        return fault;
    if (!unescape(scratch, attributes).text || !(scope = unescape(scratch, scope)).text)
        return bad_escape;
    if (scope.len && !occ_span_is(scope, "base") && !occ_span_is(scope, "one") &&
        !occ_span_is(scope, "sub"))
        return "must have the scope base, one or sub after its second '?'";
    if (!(filter = unescape(scratch, filter)).text)
        return bad_escape;

    occ_buffer open = {0};
    fault = filter.len ? occ_check_ldap_filter(&open, filter.text, filter.len) : NULL;
    scratch->failed |= open.failed;
    occ_buffer_free(&open);
    return fault;
}

const char *occ_check_ldap_url(occ_url *url, occ_buffer *scratch, const char *text, size_t len)
{
    if (!occ_url_parse(url, text, len) || !occ_url_has_plain_host(url))
        return "must be a URL such as ldaps://ldap.example.com/ou=users,dc=example,dc=com?uid";
    if (!occ_url_scheme_is(url, "ldap") && !occ_url_scheme_is(url, "ldaps"))
        return "must start with ldap:// or ldaps://";
    return check_query(scratch, url->query);
}
