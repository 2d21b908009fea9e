#include "formats/mask.h"

#define SEPARATORS ".-/:,"
#define PLACEHOLDER "<CLUSTER_"

/* How many bytes are plain before the first masked word, and after the last. */
typedef struct ends {
    size_t len, head, tail;
} ends;

static bool is_mask(const char *word, size_t len, size_t shortest)
{
    return len >= shortest && (strspn(word, "xX") == len || occ_starts_with(word, PLACEHOLDER));
}

static ends plain_ends(const char *text, size_t shortest)
{
    size_t len = strlen(text);
    ends plain = {len, len, len};

    for (size_t at = 0, word; at < len; at += word + 1) {
        word = strcspn(text + at, SEPARATORS);
        if (is_mask(text + at, word, shortest)) {
            plain.head = at < plain.head ? at : plain.head;
            plain.tail = len - at - word;
        }
    }
    return plain;
}

/* A name may well have an "x" or "xx" of its own, but not those alone, as in xx.x.x.x/xx. */
bool occ_is_masked(const char *text)
{
    return text && (plain_ends(text, 3).head < strlen(text) || strstr(text, PLACEHOLDER) ||
                    (!text[strspn(text, "x" SEPARATORS)] && strstr(text, "xx")));
}

bool occ_masks_agree(const char *a, const char *b)
{
    if (!a || !b || (!occ_is_masked(a) && !occ_is_masked(b)))
        return false;

    ends first = plain_ends(a, occ_is_masked(a) ? 1 : SIZE_MAX);
    ends second = plain_ends(b, occ_is_masked(b) ? 1 : SIZE_MAX);
    size_t head = first.head < second.head ? first.head : second.head;
    size_t tail = first.tail < second.tail ? first.tail : second.tail;
    return !memcmp(a, b, head) && !memcmp(a + first.len - tail, b + second.len - tail, tail);
}
