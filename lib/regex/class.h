/* Sets of characters. ASCII is answered from a bitmap. Other characters are tested against the
 * terms as they were written, so that compiling \p{L} costs no more than compiling [a-z]. */
#ifndef OCC_REGEX_CLASS_H
#define OCC_REGEX_CLASS_H

#include "base/arena.h"

typedef struct occ_term {
    enum {
        OCC_TERM_RANGE,      /* from `low` to `high` */
        OCC_TERM_NAMED,      /* the ASCII class numbered `low`, such as \d or [:alpha:] */
        OCC_TERM_CATEGORIES, /* the Unicode categories in the mask `low` */
        OCC_TERM_SCRIPT,     /* the Unicode script numbered `low` */
    } kind;
    bool negated;
    uint32_t low, high;
    const struct occ_term *next;
} occ_term;

typedef struct occ_class {
    uint64_t ascii[2];
    const occ_term *terms;
    bool negated, fold_case;
} occ_class;

/* Set a term's kind and bounds from a name such as "alpha" or "Greek". False if it is unknown. */
bool occ_term_posix(occ_term *term, const char *name, size_t len);
bool occ_term_unicode(occ_term *term, const char *name, size_t len);

/* Makes the term for \d, \s, \w or their capitals. False for any other letter. */
bool occ_term_perl(occ_term *term, char letter);

/* An empty class, or a full one if it is negated. NULL if out of memory. */
occ_class *occ_class_new(occ_arena *arena, bool negated, bool fold_case);

/* False if out of memory. */
bool occ_class_add(occ_class *class, occ_arena *arena, occ_term term);

bool occ_class_has_wide(const occ_class *class, uint32_t character);

static inline bool occ_class_has(const occ_class *class, uint32_t character)
{
    if (OCC_LIKELY(character < 128))
        return class->ascii[character / 64] >> character % 64 & 1;
    return occ_class_has_wide(class, character);
}

#endif
