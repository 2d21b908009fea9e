/* The JSON half of the codecs. */
#ifndef OCC_CODEC_JSON_H
#define OCC_CODEC_JSON_H

#include "codec/codec.h"

static inline bool occ_json_is_comment(const char *at, const char *end)
{
    return end - at > 1 && at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

/* Reads values that follow one another, as a list without the nulls. After a syntax error, `*stop`
 * is where it lies. */
occonfig_code occ_json_read_stream(const occonfig_value **documents, const char **stop,
                                   occ_arena *arena, const char *text, size_t len, const char *file,
                                   occonfig_error **error);

void occ_json_write(occ_buffer *out, const occonfig_value *value, bool indented);

#endif
