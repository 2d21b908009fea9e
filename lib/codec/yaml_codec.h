/* The YAML half of the codecs. libyaml has the syntax; what a scalar means is decided here. */
#ifndef OCC_CODEC_YAML_CODEC_H
#define OCC_CODEC_YAML_CODEC_H

#include "codec/codec.h"

/* Has libyaml read UTF-8, as a list of the documents that are not empty. `quirks` may be NULL. */
occonfig_code occ_yaml_read(const occonfig_value **documents, occ_buffer *quirks, occ_arena *arena,
                            const char *text, size_t len, const char *file, occonfig_error **error);

/* The same, several times as fast, for plain block style in a text that ends with a line break.
 * OCCONFIG_EUNSUPPORTED, with the arena as it was, for any other text and for every error. */
occonfig_code occ_yaml_read_block(const occonfig_value **documents, occ_arena *arena,
                                  const char *text, size_t len);

void occ_yaml_write(occ_buffer *out, const occonfig_value *value);

/* What kubectl takes an unquoted scalar for. A string gets its type alone, and a float may come
 * out as NaN or infinity. */
occonfig_value occ_yaml_resolve(const char *text, size_t len);

/* kubectl sends YAML on as JSON, where a whole float reads as an integer. False for NaN and
 * infinity, which it refuses. */
bool occ_yaml_fit_json(occonfig_value *value);

/* Whether an unquoted scalar starts with a letter and means a string. */
bool occ_yaml_is_word(const char *text, size_t len);

/* Whether some YAML reader, of 1.1 or 1.2, could take the unquoted text for other than a string. */
bool occ_yaml_needs_quotes(const char *text, size_t len);

/* A likely reason for a syntax error on that line, as " (...)", or "". */
const char *occ_yaml_hint(const char *text, size_t len, size_t line_number);

/* Text that was pasted from a web page can be valid YAML that means something else. Says what is
 * wrong with an unquoted key that shows this, or returns NULL. */
const char *occ_yaml_pasted_key(const char *key, size_t len);

#endif
