#include "base/suggest.h"

#include "base/text.h"

enum {
    LONGEST_WORD = 80,
};

static bool same_letter(char a, char b)
{
    return occ_to_lower(a) == occ_to_lower(b);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, substitutions and swaps of neighbours; case costs nothing. A distance
 * above `most` is not worked out to its end, and is only said to be above it. */
static size_t edit_distance(const char *a, size_t a_len, const char *b, size_t b_len, size_t most)
{
    size_t rows[3][LONGEST_WORD + 1] = {0};

    for (size_t i = 0; i <= a_len; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        size_t nearest = i;
        for (size_t j = 0; j <= b_len; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(above[j - 1] + !same_letter(a[i - 1], b[j - 1]),
                           least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
            nearest = least(nearest, row[j]);
        }
        if (nearest > most)
            return nearest;
    }
    return rows[a_len % 3][b_len];
}

void occ_suggest(occ_suggestion *suggestion, const char *candidate)
{
    size_t word_len = strnlen(suggestion->word, LONGEST_WORD),
           len = strnlen(candidate, LONGEST_WORD);
    size_t most = least((len + 1) / 4, 3);

    if (word_len == LONGEST_WORD || len == LONGEST_WORD || !len)
        return;
    if (word_len > len + most || len > word_len + most)
        return;
    size_t distance = edit_distance(suggestion->word, word_len, candidate, len, most);
    if (distance <= most && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
