#ifndef OCC_FORMATS_BASE64_H
#define OCC_FORMATS_BASE64_H

#include "base/buffer.h"

/* Standard, padded base64. Decoding skips line breaks, and is false if the text is malformed. */
OCC_PRIVATE bool occ_base64_decode(occ_buffer *out, const char *text, size_t len);
OCC_PRIVATE void occ_base64_encode(occ_buffer *out, const char *data, size_t len);

#endif
