/* Text to trees and back. `file` names the input in errors and may be NULL. */
#ifndef OCC_CODEC_CODEC_H
#define OCC_CODEC_CODEC_H

#include "base/buffer.h"
#include "value/value.h"

#define OCC_NOT_UTF8 "the text is not valid UTF-8; save it as UTF-8"

/* Reads JSON or YAML in any encoding that kubectl takes, as a list of the documents that are not
 * empty. The caller has checked the size. */
OCC_PRIVATE occonfig_code occ_decode(const occonfig_value **documents, occ_arena *arena,
                                     const char *text, size_t len, const char *file,
                                     occonfig_error **error);

/* Something in a text that is read here, and that kubectl refuses. */
typedef struct occ_quirk {
    const char *message; /* static */
    size_t document, line, column;
} occ_quirk;

/* Likewise, and appends the text's quirks, in order, to `quirks`. */
occonfig_code occ_decode_with_quirks(const occonfig_value **documents, occ_buffer *quirks,
                                     occ_arena *arena, const char *text, size_t len,
                                     const char *file, occonfig_error **error);

/* Reads exactly one JSON value, for input that is never YAML. */
OCC_PRIVATE occonfig_code occ_json_read(const occonfig_value **value, occ_arena *arena,
                                        const char *text, size_t len, const char *file,
                                        occonfig_error **error);

/* Appends the value to `out`; running out of memory marks it as failed. */
OCC_PRIVATE void occ_encode(occ_buffer *out, const occonfig_value *value, occonfig_format format);

#endif
