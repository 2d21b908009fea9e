#include "codec/yaml_colons.h"

#include <strings.h>

/* U+FDD0, which Unicode keeps for a program's own use. */
#define STAND_IN "\xEF\xB7\x90"

static bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

/* After a quoted key, a container, a space or an alias, the colon may start an empty value. */
static bool ends_a_word(const char *text, const char *colon, const char *end)
{
    const char *start = colon;

    if (end - colon < 2 || !is_one_of(colon[1], ",]}"))
        return false;
    while (start > text && !is_one_of(start[-1], " \t\r\n,[]{}"))
        start--;
    return start < colon && !is_one_of(colon[-1], "\"'") && !is_one_of(*start, "*&!");
}

static bool may_have_stand_in(const char *text, size_t len)
{
    for (size_t i = 0; i + 4 <= len; i++) {
        if (strncasecmp(text + i, "fdd0", 4) == 0 && i && is_one_of(text[i - 1], "u0"))
            return true;
    }
    return memmem(text, len, STAND_IN, 3) != NULL;
}

bool occ_yaml_hide_colons(occ_buffer *out, const char *text, size_t len)
{
    const char *end = text + len, *copied = text;

    for (const char *at = text; (at = memchr(at, ':', (size_t)(end - at))); at++) {
        if (!ends_a_word(text, at, end))
            continue;
        if (copied == text && may_have_stand_in(text, len))
            return false;
        occ_buffer_add(out, copied, (size_t)(at - copied));
        occ_buffer_puts(out, STAND_IN);
        copied = at + 1;
    }
    if (copied != text)
        occ_buffer_add(out, copied, (size_t)(end - copied));
    return copied != text;
}

void occ_yaml_show_colons(char *text, size_t *len)
{
    size_t kept = 0;

    for (size_t i = 0; i < *len; kept++) {
        bool is_colon = *len - i >= 3 && memcmp(text + i, STAND_IN, 3) == 0;
        text[kept] = (char)(is_colon ? ':' : text[i]);
        i += is_colon ? 3 : 1;
    }
    text[ *len = kept] = '\0';
}
