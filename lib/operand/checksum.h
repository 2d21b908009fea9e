/* SHA-256 checksums, always spelled "sha256:" and 64 digits in lower case. */
#ifndef OCC_OPERAND_CHECKSUM_H
#define OCC_OPERAND_CHECKSUM_H

#include "operand/common.h"

#define OCC_CHECKSUM_PREFIX "sha256:"

enum {
    OCC_CHECKSUM_DIGITS = 64,
};

occonfig_code occ_checksum_of(const char **checksum, occ_task *task, const char *bytes, size_t len,
                              occonfig_error **error);

/* The checksum with these `len` digits, or NULL if they are not one. */
const char *occ_checksum_from_digits(occ_task *task, const char *digits, size_t len);

static inline const char *occ_checksum_digits(const char *checksum)
{
    return checksum + strlen(OCC_CHECKSUM_PREFIX);
}

/* Reads what `sha256sum` prints: the names in order, and the checksum of each. */
occonfig_code occ_checksum_read_list(occonfig_strings *names, occ_index *checksums, occ_task *task,
                                     const char *text, const char *path, occonfig_error **error);

#endif
