/* The values of `format` that the server enforces. It ignores any other, such as "ip". */
#ifndef OCC_SCHEMA_MODEL_FORMATS_H
#define OCC_SCHEMA_MODEL_FORMATS_H

#include "cel/cel.h"
#include "formats/checks.h"

/* A string must match the pattern and pass the check; either may be NULL. */
typedef struct occ_string_format {
    const char *name;   /* without hyphens */
    const char *phrase; /* "an IPv4 address" */
    occ_format_check *check;
    const char *pattern;
} occ_string_format;

/* NULL for NULL, and for a format that is ignored. */
const occ_string_format *occ_string_format_named(const char *name);

/* What a string of that format is to a rule. */
occ_cel_shape occ_string_shape(const char *format);

#endif
