/* Users' text as a message quotes it. */
#ifndef OCC_CODEC_SHOW_H
#define OCC_CODEC_SHOW_H

#include "base/buffer.h"

/* Adds the text as a JSON string, cut short, with the user and password of a URL left out. */
void occ_add_shown(occ_buffer *out, const char *text, size_t len);

#endif
