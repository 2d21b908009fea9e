#include "operand/checksum.h"

#include <openssl/evp.h>

#include "base/text.h"

static const char hex_digits[] = "0123456789abcdef";

occonfig_code occ_checksum_of(const char **checksum, occ_task *task, const char *bytes, size_t len,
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
    *checksum = occ_checksum_from_digits(task, digits, sizeof digits);
    return occ_check_memory(task, OCCONFIG_OK, error);
}

const char *occ_checksum_from_digits(occ_task *task, const char *digits, size_t len)
{
    char lower[OCC_CHECKSUM_DIGITS + 1] = "";

    if (len != OCC_CHECKSUM_DIGITS)
        return NULL;
    for (size_t i = 0; i < len; i++)
        lower[i] = (char)occ_to_lower(digits[i]);
    if (strspn(lower, hex_digits) != len)
        return NULL;
    return occ_task_format(task, OCC_CHECKSUM_PREFIX "%s", lower);
}

/* "HEX  name", where a star or "./" may come before the name. */
static bool read_line(const char **name, const char **checksum, occ_task *task, const char *line,
                      const char *end)
{
    size_t digits = strcspn(line, " \t\r\n");
    const char *start = line + digits + strspn(line + digits, " \t");

    start += *start == '*';
    start += occ_starts_with(start, "./") ? 2 : 0;
    while (end > start && strchr(" \t\r", end[-1]))
        end--;
    *name = occ_task_format(task, "%.*s", (int)(end - start), start);
    *checksum = occ_checksum_from_digits(task, line, digits);
    return *checksum && **name;
}

occonfig_code occ_checksum_read_list(occonfig_strings *names, occ_index *checksums, occ_task *task,
                                     const char *text, const char *path, occonfig_error **error)
{
    size_t mark = strlen(OCC_BYTE_ORDER_MARK);

    text += strncmp(text, OCC_BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    for (size_t number = 1; *text; number++) {
        const char *line = text + strspn(text, " \t\r"), *end = line + strcspn(line, "\n");
        const char *name, *checksum;
        occ_place place = {path, number};

        text = *end ? end + 1 : end;
        if (line == end || *line == '#')
            continue;
        if (!read_line(&name, &checksum, task, line, end))
            return occ_fail_at(error, OCCONFIG_EINVALID, &place,
                               "expected 64 hexadecimal digits and a file's name");

        const char *earlier = occ_index_get(checksums, name);
        if (earlier && !occ_streq(earlier, checksum))
            return occ_fail_at(error, OCCONFIG_EINVALID, &place, "%s has two different checksums",
                               name);
        OCC_APPEND(task, names, name);
        occ_index_put(task, checksums, name, checksum);
    }
    return OCCONFIG_OK;
}
