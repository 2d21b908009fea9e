#include "regex/class.h"

#include "base/text.h"
#include "regex/unicode.h"

static const struct ascii_class {
    char name[7];
    unsigned char count, ranges[4][2];
} ascii_classes[] = {
    {"alnum", 3, {{'0', '9'}, {'A', 'Z'}, {'a', 'z'}}},
    {"alpha", 2, {{'A', 'Z'}, {'a', 'z'}}},
    {"ascii", 1, {{0, 0x7F}}},
    {"blank", 2, {{'\t', '\t'}, {' ', ' '}}},
    {"cntrl", 2, {{0, 0x1F}, {0x7F, 0x7F}}},
    {"digit", 1, {{'0', '9'}}},
    {"graph", 1, {{'!', '~'}}},
    {"lower", 1, {{'a', 'z'}}},
    {"print", 1, {{' ', '~'}}},
    {"punct", 4, {{'!', '/'}, {':', '@'}, {'[', '`'}, {'{', '~'}}},
    {"space", 2, {{'\t', '\r'}, {' ', ' '}}},
    {"upper", 1, {{'A', 'Z'}}},
    {"word", 4, {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}},
    {"xdigit", 3, {{'0', '9'}, {'A', 'F'}, {'a', 'f'}}},
    /* Perl's \s, which has no POSIX name as it lacks the vertical tab. */
    {"", 3, {{'\t', '\n'}, {'\f', '\r'}, {' ', ' '}}},
};

enum {
    PERL_SPACE = OCC_COUNT(ascii_classes) - 1,
};

bool occ_term_posix(occ_term *term, const char *name, size_t len)
{
    for (uint32_t i = 0; i < PERL_SPACE; i++) {
        if (strlen(ascii_classes[i].name) == len && memcmp(ascii_classes[i].name, name, len) == 0) {
            term->kind = OCC_TERM_NAMED;
            term->low = i;
            return true;
        }
    }
    return false;
}

bool occ_term_perl(occ_term *term, char letter)
{
    *term = (occ_term){.kind = OCC_TERM_NAMED, .low = PERL_SPACE, .negated = letter < 'a'};
    switch (occ_to_lower(letter)) {
    case 'd':
        return occ_term_posix(term, "digit", 5);
    case 'w':
        return occ_term_posix(term, "word", 4);
    default:
        return occ_to_lower(letter) == 's';
    }
}

static bool find_unicode_class(occ_term *term, const char *name, size_t len)
{
    if (len == 3 && memcmp(name, "Any", 3) == 0) {
        term->kind = OCC_TERM_RANGE;
        term->low = 0;
        term->high = OCC_MAX_CHARACTER;
        return true;
    }
    if (len == 5 && memcmp(name, "Ascii", 5) == 0)
        return occ_term_posix(term, "ascii", 5);
    uint32_t categories = occ_unicode_categories_named(name, len);
    term->kind = categories ? OCC_TERM_CATEGORIES : OCC_TERM_SCRIPT;
    term->low = categories ? categories : occ_unicode_script_named(name, len);
    return term->low != 0;
}

/* From Go 1.25 on, a name's case does not matter, nor do its spaces, hyphens and underscores. */
bool occ_term_unicode(occ_term *term, const char *name, size_t len)
{
    char usual[32];
    size_t kept = 0;

    for (size_t i = 0; i < len && kept < sizeof usual; i++) {
        if (name[i] != ' ' && name[i] != '-' && name[i] != '_')
            usual[kept++] = (char)occ_to_lower(name[i]);
    }
    if (kept && occ_is_letter(usual[0]))
        usual[0] -= 'a' - 'A';
    return find_unicode_class(term, name, len) || find_unicode_class(term, usual, kept);
}

static bool term_lists(const occ_term *term, uint32_t character)
{
    switch (term->kind) {
    case OCC_TERM_RANGE:
        return character >= term->low && character <= term->high;
    case OCC_TERM_CATEGORIES:
        return occ_unicode_category(character) & term->low;
    case OCC_TERM_SCRIPT:
        return occ_unicode_script(character) == term->low;
    case OCC_TERM_NAMED:
        break;
    }
    const struct ascii_class *named = &ascii_classes[term->low];
    for (size_t i = 0; i < named->count; i++)
        if (character >= named->ranges[i][0] && character <= named->ranges[i][1])
            return true;
    return false;
}

/* Case is folded before the term is negated, so (?i)\W leaves out the Kelvin sign. */
static bool term_has(const occ_term *term, uint32_t character, bool fold_case)
{
    uint32_t variant = character;
    do {
        if (term_lists(term, variant))
            return !term->negated;
    } while (fold_case && (variant = occ_unicode_fold(variant)) != character);
    return term->negated;
}

static void mark(uint64_t bitmap[2], uint32_t low, uint32_t high)
{
    for (uint32_t character = low; character <= high && character < 128; character++)
        bitmap[character / 64] |= UINT64_C(1) << character % 64;
}

static void mark_listed(uint64_t bitmap[2], const occ_term *term)
{
    if (term->kind == OCC_TERM_RANGE) {
        mark(bitmap, term->low, term->high);
    } else if (term->kind == OCC_TERM_NAMED) {
        const struct ascii_class *named = &ascii_classes[term->low];
        for (size_t i = 0; i < named->count; i++)
            mark(bitmap, named->ranges[i][0], named->ranges[i][1]);
    } else {
        for (uint32_t character = 0; character < 128; character++)
            if (term_lists(term, character))
                mark(bitmap, character, character);
    }
}

static void mark_other_cases(uint64_t bitmap[2], const occ_term *term)
{
    /* The only two characters outside ASCII that fold into it. */
    enum {
        LONG_S = 0x17F,
        KELVIN_SIGN = 0x212A,
    };
    if (term_lists(term, LONG_S))
        mark(bitmap, 's', 's');
    if (term_lists(term, KELVIN_SIGN))
        mark(bitmap, 'k', 'k');

    const uint64_t capitals = ((UINT64_C(1) << 26) - 1) << ('A' - 64);
    uint64_t letters = (bitmap[1] | bitmap[1] >> ('a' - 'A')) & capitals;
    bitmap[1] |= letters | letters << ('a' - 'A');
}

occ_class *occ_class_new(occ_arena *arena, bool negated, bool fold_case)
{
    occ_class *class = occ_alloc(arena, sizeof *class);
    uint64_t bits = negated ? UINT64_MAX : 0;
    if (class)
        *class = (occ_class){.ascii = {bits, bits}, .negated = negated, .fold_case = fold_case};
    return class;
}

bool occ_class_add(occ_class *class, occ_arena *arena, occ_term term)
{
    uint64_t bitmap[2] = {0};
    mark_listed(bitmap, &term);
    if (class->fold_case)
        mark_other_cases(bitmap, &term);
    for (size_t i = 0; i < 2; i++) {
        uint64_t bits = term.negated ? ~bitmap[i] : bitmap[i];
        class->ascii[i] = class->negated ? class->ascii[i] & ~bits : class->ascii[i] | bits;
    }

    if (term.kind == OCC_TERM_RANGE && term.high < 128 && !term.negated && !class->fold_case)
        return true; /* the bitmap says it all */
    term.next = class->terms;
    const occ_term *kept = occ_memdup(arena, &term, sizeof term);
    if (kept)
        class->terms = kept;
    return kept != NULL;
}

bool occ_class_has_wide(const occ_class *class, uint32_t character)
{
    for (const occ_term *term = class->terms; term; term = term->next)
        if (term_has(term, character, class->fold_case))
            return !class->negated;
    return class->negated;
}
