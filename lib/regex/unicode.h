/* The Unicode properties that \p{...} and (?i) need. */
#ifndef OCC_REGEX_UNICODE_H
#define OCC_REGEX_UNICODE_H

#include "base/common.h"

enum {
    OCC_MAX_CHARACTER = 0x10FFFF,
};

/* Sets of general categories, a bit each. A name is such as "Lu", "L" or "Uppercaseletter"; 0 if
 * it is unknown. */
uint32_t occ_unicode_categories_named(const char *name, size_t len);
uint32_t occ_unicode_category(uint32_t character);

/* Scripts, numbered from 1. A name is such as "Greek"; 0 if it is unknown. */
uint32_t occ_unicode_script_named(const char *name, size_t len);
uint32_t occ_unicode_script(uint32_t character);

/* The next in the cycle of characters that differ only by case. */
uint32_t occ_unicode_fold(uint32_t character);

#endif
