/* The untyped tree under every object: all that the input held, in its order.
 *
 * A value is borrowed from the object or result that it came from, and so is everything read
 * from it. NULL stands for an absent value and every call takes it, so reads can be chained.
 */
#ifndef OCCONFIG_VALUE_H
#define OCCONFIG_VALUE_H

#include <occonfig/error.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_value occonfig_value;

typedef enum occonfig_type {
    OCCONFIG_TYPE_ABSENT = 0,
    OCCONFIG_TYPE_NULL = 1,
    OCCONFIG_TYPE_BOOL = 2,
    OCCONFIG_TYPE_INT = 3,
    OCCONFIG_TYPE_FLOAT = 4,
    OCCONFIG_TYPE_STRING = 5,
    OCCONFIG_TYPE_LIST = 6,
    OCCONFIG_TYPE_MAP = 7,
} occonfig_type;

typedef enum occonfig_format {
    OCCONFIG_FORMAT_JSON = 0,          /* one line, with no line break at the end */
    OCCONFIG_FORMAT_JSON_INDENTED = 1, /* four spaces a level, and a line break at the end */
    OCCONFIG_FORMAT_YAML = 2,          /* one document, with no `---` */
} occonfig_format;

/* What the value holds; OCCONFIG_TYPE_ABSENT for NULL. */
OCCONFIG_API occonfig_type occonfig_value_type(const occonfig_value *value);

/* The boolean; absent for any other type. */
OCCONFIG_API occonfig_bool occonfig_value_bool(const occonfig_value *value);

/* The integer, which may be written as a whole float up to 2^53; absent for anything else. */
OCCONFIG_API occonfig_int occonfig_value_int(const occonfig_value *value);

/* The float, or the integer rounded to one; NaN, which no tree holds, for any other type. */
OCCONFIG_API double occonfig_value_float(const occonfig_value *value);

/* The string. NULL for any other type, and for a string with U+0000 inside, which would
 * otherwise read as its prefix. */
OCCONFIG_API const char *occonfig_value_string(const occonfig_value *value);

/* Any string, as `*len` bytes of UTF-8 and a terminator. NULL and 0 for any other type. */
OCCONFIG_API const char *occonfig_value_bytes(const occonfig_value *value, size_t *len);

/* The number of a list's items or a map's members; 0 for any other type. */
OCCONFIG_API size_t occonfig_value_len(const occonfig_value *value);

/* A list's item, or the value of a map's member, by position. NULL past the end. */
OCCONFIG_API const occonfig_value *occonfig_value_at(const occonfig_value *value, size_t index);

/* The key of a map's member, as a string value. NULL past the end. */
OCCONFIG_API const occonfig_value *occonfig_value_key(const occonfig_value *value, size_t index);

/* The value of the map's member with exactly that key, or NULL. */
OCCONFIG_API const occonfig_value *occonfig_value_get(const occonfig_value *value, const char *key);

/* The value at a JSON Pointer (RFC 6901) such as "/status/history/0/version", or NULL. */
OCCONFIG_API const occonfig_value *occonfig_value_find(const occonfig_value *value,
                                                       const char *pointer);

/* Where the value starts in its input, from 1. 0 if it was not parsed from text. */
OCCONFIG_API size_t occonfig_value_line(const occonfig_value *value);
OCCONFIG_API size_t occonfig_value_column(const occonfig_value *value);

/* Whether two values mean the same: key order is ignored and 1 equals 1.0, but absent, null and
 * empty all differ. */
OCCONFIG_API bool occonfig_value_equal(const occonfig_value *a, const occonfig_value *b);

/* Writes the value as text that kubectl reads back to the same value. Release `*text` with
 * occonfig_text_free(). `len` may be NULL. */
OCCONFIG_API occonfig_code occonfig_value_serialize(char **text, size_t *len,
                                                    const occonfig_value *value,
                                                    occonfig_format format, occonfig_error **error);

OCCONFIG_END_DECLS

#endif
