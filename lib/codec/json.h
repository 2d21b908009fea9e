/* The JSON half of the codecs. */
#ifndef OCC_CODEC_JSON_H
#define OCC_CODEC_JSON_H

#include "codec/codec.h"

#define OCC_JSON_COMMENT "JSON has no comments; remove this one"

/* Reads values that follow one another, as a list without the nulls. */
occonfig_code occ_json_read_stream(const occonfig_value **documents, occ_arena *arena,
                                   const char *text, size_t len, const char *file,
                                   occonfig_error **error);

void occ_json_write(occ_buffer *out, const occonfig_value *value, bool indented);

#endif
