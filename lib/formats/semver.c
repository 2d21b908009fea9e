#include "formats/semver.h"

#include <occonfig/semver.h>

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"

#define DIGITS "0123456789"

/* Reads a number with no leading zero, and steps over it. */
static bool take_number(int64_t *number, const char **at)
{
    const char *start = *at;
    size_t len = strspn(start, DIGITS);

    *at += len;
    return (len == 1 || *start != '0') && occ_parse_int(number, start, len);
}

static bool take(const char **at, char byte)
{
    return **at == byte && ++*at;
}

static bool is_numeric(const char *identifier, size_t len)
{
    return strspn(identifier, DIGITS) >= len;
}

static bool take_identifiers(const char **at, bool leading_zeros)
{
    do {
        const char *start = *at;
        while (occ_is_digit(**at) || occ_is_letter(**at) || **at == '-')
            ++*at;
        size_t len = (size_t)(*at - start);
        if (!len || (!leading_zeros && len > 1 && *start == '0' && is_numeric(start, len)))
            return false;
    } while (take(at, '.'));
    return true;
}

static bool take_release(occ_semver *version, const char **at)
{
    *version = (occ_semver){.rest = ""};
    return *at && take_number(&version->major, at) && take(at, '.') &&
           take_number(&version->minor, at);
}

bool occ_release_parse(occ_semver *release, const char *text)
{
    if (text)
        take(&text, 'v');
    return take_release(release, &text) && (!*text || *text == '.');
}

bool occ_semver_parse(occ_semver *version, const char *text)
{
    if (!take_release(version, &text) || !take(&text, '.') || !take_number(&version->patch, &text))
        return false;
    version->rest = text;
    if (take(&text, '-') && !take_identifiers(&text, false))
        return false;
    if (take(&text, '+') && !take_identifiers(&text, true))
        return false;
    return !*text;
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* Numbers come before words, and may be too long to convert. */
static int compare_identifiers(const char *a, size_t a_len, const char *b, size_t b_len)
{
    bool a_numeric = is_numeric(a, a_len), b_numeric = is_numeric(b, b_len);
    int by_length = compare_numbers((int64_t)a_len, (int64_t)b_len);

    if (a_numeric != b_numeric)
        return a_numeric ? -1 : 1;
    if (a_numeric && by_length)
        return by_length;
    int by_bytes = compare_numbers(memcmp(a, b, a_len < b_len ? a_len : b_len), 0);
    return by_bytes ? by_bytes : by_length;
}

static int compare_prereleases(const char *a, const char *b)
{
    if (*a != '-' || *b != '-')
        return compare_numbers(*b == '-', *a == '-');
    do {
        size_t a_len = strcspn(++a, ".+"), b_len = strcspn(++b, ".+");
        int order = compare_identifiers(a, a_len, b, b_len);
        if (order)
            return order;
        a += a_len;
        b += b_len;
    } while (*a == '.' && *b == '.');
    return compare_numbers(*a == '.', *b == '.');
}

int occ_semver_compare(const occ_semver *a, const occ_semver *b)
{
    if (a->major != b->major)
        return compare_numbers(a->major, b->major);
    if (a->minor != b->minor)
        return compare_numbers(a->minor, b->minor);
    if (a->patch != b->patch)
        return compare_numbers(a->patch, b->patch);
    return compare_prereleases(a->rest, b->rest);
}

occonfig_code occonfig_semver_compare(int *order, const char *a, const char *b,
                                      occonfig_error **error)
{
    occ_semver left, right;

    OCC_REQUIRE(order, error);
    *order = 0;
    OCC_REQUIRE(a, error);
    OCC_REQUIRE(b, error);
    if (!occ_semver_parse(&left, a))
        return occ_fail(error, OCCONFIG_ESYNTAX, OCC_NOT_SEMVER, a);
    if (!occ_semver_parse(&right, b))
        return occ_fail(error, OCCONFIG_ESYNTAX, OCC_NOT_SEMVER, b);
    *order = occ_semver_compare(&left, &right);
    return OCCONFIG_OK;
}
