#include "checksum.h"

#include <openssl/evp.h>

static const char hex_digits[] = "0123456789abcdef";

occonfig_code occ_checksum_of(const char **checksum, occ_pool *pool, const char *bytes, size_t len,
                              occonfig_error **error)
{
    unsigned char digest[OCC_CHECKSUM_DIGITS / 2];
    char digits[OCC_CHECKSUM_DIGITS];

    /* Every provider has SHA-256, so memory is what it can lack. */
    if (!EVP_Digest(bytes, len, digest, NULL, EVP_sha256(), NULL))
        return occ_fail_nomem(error);
    for (size_t i = 0; i < sizeof digest; i++) {
        digits[2 * i] = hex_digits[digest[i] >> 4];
        digits[2 * i + 1] = hex_digits[digest[i] & 0xF];
    }
    *checksum = occ_checksum_from_digits(pool, digits, sizeof digits);
    return occ_pool_check(pool, OCCONFIG_OK, error);
}

const char *occ_checksum_from_digits(occ_pool *pool, const char *digits, size_t len)
{
    char lower[OCC_CHECKSUM_DIGITS + 1] = "";

    if (len != OCC_CHECKSUM_DIGITS)
        return NULL;
    for (size_t i = 0; i < len; i++)
        lower[i] = occ_to_lower(digits[i]);
    if (strspn(lower, hex_digits) != len)
        return NULL;
    return occ_pool_format(pool, OCC_CHECKSUM_PREFIX "%s", lower);
}

/* "HEX  name", where a star or "./" may come before the name. */
static bool read_line(const char **name, const char **checksum, occ_pool *pool, const char *line,
                      const char *end)
{
    size_t digits = strcspn(line, " \t\r\n");
    const char *start = line + digits + strspn(line + digits, " \t");

    start += *start == '*';
    start += occ_has_prefix(start, "./") ? 2 : 0;
    while (end > start && strchr(" \t\r", end[-1]))
        end--;
    *name = occ_pool_format(pool, "%.*s", (int)(end - start), start);
    *checksum = occ_checksum_from_digits(pool, line, digits);
    return *checksum && **name;
}

occonfig_code occ_checksum_read_list(occonfig_strings *names, occ_lookup *checksums, occ_pool *pool,
                                     const char *text, const char *path, occonfig_error **error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";

    text += occ_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    for (size_t number = 1; *text; number++) {
        const char *line = text + strspn(text, " \t\r"), *end = line + strcspn(line, "\n");
        const char *name, *checksum;

        text = *end ? end + 1 : end;
        if (line == end || *line == '#')
            continue;
        if (!read_line(&name, &checksum, pool, line, end))
            return occ_fail(error, OCCONFIG_EINVALID,
                            "%s:%zu: expected 64 hexadecimal digits and a file's name", path,
                            number);

        const char *earlier = occ_lookup_get(checksums, name);
        if (earlier && !occ_is(earlier, checksum))
            return occ_fail(error, OCCONFIG_EINVALID, "%s:%zu: %s has two different checksums",
                            path, number, name);
        OCC_APPEND(pool, names, name);
        occ_lookup_put(pool, checksums, name, checksum);
    }
    return OCCONFIG_OK;
}
