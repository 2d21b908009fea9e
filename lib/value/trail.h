/* The way from a root to a value, kept on the stack of a walk and spelled out only on a fault. */
#ifndef OCC_VALUE_TRAIL_H
#define OCC_VALUE_TRAIL_H

#include "base/text.h"

/* The root is NULL. */
typedef struct occ_trail {
    const struct occ_trail *parent;
    const char *key; /* NULL for a list's item */
    size_t number;   /* the key's length, or the item's index */
} occ_trail;

/* Adds a path such as "spec.list[0].name". */
static inline void occ_add_trail(occ_buffer *out, const occ_trail *trail)
{
    if (!trail)
        return;
    occ_add_trail(out, trail->parent);
    if (!trail->key) {
        occ_buffer_printf(out, "[%zu]", trail->number);
        return;
    }
    if (trail->parent)
        occ_buffer_putc(out, '.');
    occ_add_printable(out, trail->key, trail->number);
}

#endif
