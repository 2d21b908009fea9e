/* Equality that also sees what occonfig_value_equal() ignores. */
#ifndef TEST_SAME_TREE_H
#define TEST_SAME_TREE_H

#include "value/value.h"

/* The same types, order, positions and repeated keys. */
static inline bool is_same_tree(const occonfig_value *a, const occonfig_value *b)
{
    if (!a || !b)
        return a == b;
    if (a->type != b->type || a->position != b->position ||
        occonfig_value_len(a) != occonfig_value_len(b))
        return false;
    if (a->type != OCCONFIG_TYPE_LIST && a->type != OCCONFIG_TYPE_MAP)
        return occonfig_value_equal(a, b);
    for (size_t i = 0; i < a->len; i++) {
        if (!is_same_tree(occonfig_value_key(a, i), occonfig_value_key(b, i)) ||
            !is_same_tree(occonfig_value_at(a, i), occonfig_value_at(b, i)))
            return false;
    }
    return is_same_tree(occ_map_duplicates(a), occ_map_duplicates(b));
}

#endif
