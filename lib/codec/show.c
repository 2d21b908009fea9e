#include "codec/show.h"

#include "codec/codec.h"
#include "formats/url.h"

enum {
    SHOWN_BYTES = 80,
};

void occ_add_shown(occ_buffer *out, const char *text, size_t len)
{
    occ_buffer safe = {0};

    occ_add_redacted(&safe, text, len);
    occonfig_value shown = {.type = OCCONFIG_TYPE_STRING, .string = occ_buffer_text(&safe)};
    size_t whole = safe.failed ? 0 : safe.len;
    shown.len = occ_utf8_prefix(shown.string, whole < SHOWN_BYTES ? whole : SHOWN_BYTES);
    occ_encode(out, &shown, OCCONFIG_FORMAT_JSON);
    occ_buffer_puts(out, shown.len < whole ? "..." : "");
    out->failed |= safe.failed;
    occ_buffer_free(&safe);
}
