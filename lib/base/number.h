/* Numbers to and from text, the same under every locale. */
#ifndef OCC_BASE_NUMBER_H
#define OCC_BASE_NUMBER_H

#include "base/common.h"

enum {
    OCC_NUMBER_SIZE = 32,
};

/* Reads all of `text` as [+-]digits. False if it is anything else or does not fit. */
bool occ_parse_int(int64_t *value, const char *text, size_t len);

/* Reads all of `text` as a decimal float ("1", "-.5", "5.", "1E+3"). False if it is anything else
 * or overflows. */
bool occ_parse_float(double *value, const char *text, size_t len);

/* Write terminated text and return its length. A finite float is written as Go's encoding/json
 * writes it: the fewest digits that read back, with an exponent outside 1e-6 to 1e21. */
size_t occ_format_int(char out[OCC_NUMBER_SIZE], int64_t value);
size_t occ_format_float(char out[OCC_NUMBER_SIZE], double value);

/* The same for a 32-bit float, as Go's strconv writes it with 'g'. */
size_t occ_format_float32(char out[OCC_NUMBER_SIZE], float value);

#endif
