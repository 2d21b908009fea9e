#include "regex/unicode.h"

#include "base/span.h"

/* The category Cn, of the characters that have no other. */
#define UNASSIGNED 1U

/* The delta of a run in which each character and its neighbour fold to each other. */
#define PAIRS INT32_MAX

/* A run is its first character, shifted over a byte that holds its value. */
#include "regex/unicode.inc"

static size_t find_run(const uint32_t *runs, size_t count, uint32_t character)
{
    size_t low = 0, high = count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (runs[middle] >> 8 <= character)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static uint32_t categories_of(occ_span name)
{
    if (occ_span_is(name, "Lc"))
        return categories_of((occ_span){"Ll", 2}) | categories_of((occ_span){"Lt", 2}) |
               categories_of((occ_span){"Lu", 2});

    uint32_t categories = occ_span_is(name, "C") || occ_span_is(name, "Cn") ? UNASSIGNED : 0;
    for (size_t i = 0; i < OCC_COUNT(category_names) && (name.len == 1 || name.len == 2); i++)
        if (memcmp(category_names[i], name.text, name.len) == 0)
            categories |= 1U << (i + 1);
    return categories;
}

uint32_t occ_unicode_categories_named(const char *name, size_t len)
{
    occ_span given = {name, len};

    if (occ_span_is(given, "Assigned"))
        return ~UNASSIGNED;
    for (size_t i = 0; i < OCC_COUNT(category_aliases); i++) {
        const char *meant = category_aliases[i].name;
        if (occ_span_is(given, category_aliases[i].alias))
            return categories_of((occ_span){meant, strlen(meant)});
    }
    return categories_of(given);
}

uint32_t occ_unicode_category(uint32_t character)
{
    size_t run = find_run(category_runs, OCC_COUNT(category_runs), character);
    return 1U << (category_runs[run] & 0xFF);
}

uint32_t occ_unicode_script_named(const char *name, size_t len)
{
    for (uint32_t i = 0; i < OCC_COUNT(script_names); i++)
        if (strlen(script_names[i]) == len && memcmp(script_names[i], name, len) == 0)
            return i + 1;
    return 0;
}

uint32_t occ_unicode_script(uint32_t character)
{
    return script_runs[find_run(script_runs, OCC_COUNT(script_runs), character)] & 0xFF;
}

uint32_t occ_unicode_fold(uint32_t character)
{
    size_t run = find_run(fold_runs, OCC_COUNT(fold_runs), character);
    uint32_t first = fold_runs[run] >> 8;
    if (fold_deltas[run] == PAIRS)
        return first + ((character - first) ^ 1);
    return character + (uint32_t)fold_deltas[run];
}
