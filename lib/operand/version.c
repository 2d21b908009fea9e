#include "version.h"

#include <stdio.h>

#include <occonfig/semver.h>

enum {
    MAX_DIGITS = 9,
    SEMVER_SIZE = 128,
};

static const char *without_v(const char *text)
{
    return text + (*text == 'v');
}

/* Moves past the digits. -1 if there are none, or too many. */
static int64_t read_number(const char **text)
{
    size_t len = strspn(*text, "0123456789");
    int64_t number = 0;

    if (!len || len > MAX_DIGITS)
        return -1;
    while (len--)
        number = 10 * number + (*(*text)++ - '0');
    return number;
}

occ_minor occ_minor_of(const char *text)
{
    text = without_v(text);

    int64_t major = read_number(&text);
    if (major < 0 || *text++ != '.')
        return OCC_NO_MINOR;

    int64_t minor = read_number(&text);
    return minor < 0 ? OCC_NO_MINOR : major * OCC_MAJOR + minor;
}

bool occ_release_is_minor_only(const char *version)
{
    return strchr(version, '.') == strrchr(version, '.');
}

bool occ_release_is_preview(const char *version)
{
    return version[strcspn(version, "-+")] == '-';
}

/* Returns whether it fitted. */
static bool to_semver(char semver[SEMVER_SIZE], const char *version)
{
    const char *patch = occ_release_is_minor_only(version) ? ".0" : "";
    return snprintf(semver, SEMVER_SIZE, "%s%s", without_v(version), patch) < SEMVER_SIZE;
}

bool occ_release_is_valid(const char *text)
{
    char semver[SEMVER_SIZE];
    int order;

    return occ_minor_of(text) != OCC_NO_MINOR && to_semver(semver, text) &&
           occonfig_semver_compare(&order, semver, semver, NULL) == OCCONFIG_OK;
}

int occ_release_compare(const char *a, const char *b)
{
    char first[SEMVER_SIZE], second[SEMVER_SIZE];
    int order = 0;

    to_semver(first, a);
    to_semver(second, b);
    occonfig_semver_compare(&order, first, second, NULL);
    return order;
}
