/* To kubectl the colon in `{a:, b: c}` is the last character of a key, and to libyaml it is an
 * error. So libyaml is given another character in its place, which keeps the columns. */
#ifndef OCC_CODEC_YAML_COLONS_H
#define OCC_CODEC_YAML_COLONS_H

#include "base/buffer.h"

/* If the text may have such colons, adds it to `out` with them replaced, and returns true. */
bool occ_yaml_hide_colons(occ_buffer *out, const char *text, size_t len);

/* Puts them back in a terminated scalar, which gets shorter. */
void occ_yaml_show_colons(char *text, size_t *len);

#endif
