#include "operand/version.h"

#include "base/span.h"
#include "formats/semver.h"

/* Looser than a release, since labels have values such as "1.2-alpine" and "22.04". */
occ_minor occ_minor_of(const char *text)
{
    const char *start = text + (*text == 'v');
    occ_span first = {start, strspn(start, "0123456789.")}, second = occ_span_cut(&first, '.');
    uint64_t major, minor;

    occ_span_cut(&second, '.');
    if (!occ_span_to_uint(&major, first, 10) || !occ_span_to_uint(&minor, second, 10) ||
        major >= OCC_MAJOR || minor >= OCC_MAJOR)
        return OCC_NO_MINOR;
    return (occ_minor)(major * OCC_MAJOR + minor);
}

bool occ_release_is_minor_only(const char *version)
{
    return strchr(version, '.') == strrchr(version, '.');
}

bool occ_release_is_preview(const char *version)
{
    return version[strcspn(version, "-+")] == '-';
}

static bool parse(occ_semver *version, const char *text)
{
    if (occ_release_is_minor_only(text))
        return occ_release_parse(version, text);
    return occ_semver_parse(version, text + (*text == 'v'));
}

bool occ_release_is_valid(const char *text)
{
    occ_semver version;
    return occ_minor_of(text) != OCC_NO_MINOR && parse(&version, text);
}

int occ_release_compare(const char *a, const char *b)
{
    occ_semver first, second;
    return parse(&first, a) && parse(&second, b) ? occ_semver_compare(&first, &second) : 0;
}
