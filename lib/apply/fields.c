#include "apply/fields.h"

bool occ_fields_has_self(const occ_fields *set)
{
    return set && (!set->len || occ_map_find(set, ".", 1));
}

const occ_fields *occ_pop_fields(occ_graft *graft, size_t mark, bool has_self)
{
    if (occ_graft_mark(graft) == mark)
        return has_self ? &occ_empty_map : NULL;
    if (has_self)
        occ_push_named(graft, ".", &occ_empty_map);
    occ_graft_sort(graft, mark);
    return occ_pop_map(graft, mark, NULL);
}

const occ_fields *occ_fields_with_self(occ_graft *graft, const occ_fields *set)
{
    return occ_fields_has_self(set) ? set : occ_fields_union(graft, set, &occ_empty_map);
}

typedef const occ_fields *set_operation(occ_graft *, const occ_fields *, const occ_fields *);

/* Pushes each step of `a`, with what the operation makes of the two sets below it. */
static size_t push_steps(occ_graft *graft, set_operation *operation, const occ_fields *a,
                         const occ_fields *b)
{
    size_t mark = occ_graft_mark(graft);

    OCC_EACH_MEMBER (below, a) {
        if (!occ_is_self_step(&below->key))
            occ_push_member(graft, &below->key,
                            operation(graft, &below->value, occ_map_at(b, &below->key)));
    }
    return mark;
}

const occ_fields *occ_fields_union(occ_graft *graft, const occ_fields *a, const occ_fields *b)
{
    if (!a || !b)
        return a ? a : b;

    size_t mark = push_steps(graft, occ_fields_union, a, b);
    OCC_EACH_MEMBER (below, b) {
        if (!occ_is_self_step(&below->key) && !occ_map_at(a, &below->key))
            occ_push_member(graft, &below->key, &below->value);
    }
    return occ_pop_fields(graft, mark, occ_fields_has_self(a) || occ_fields_has_self(b));
}

const occ_fields *occ_fields_common(occ_graft *graft, const occ_fields *a, const occ_fields *b)
{
    if (!a || !b)
        return NULL;
    return occ_pop_fields(graft, push_steps(graft, occ_fields_common, a, b),
                          occ_fields_has_self(a) && occ_fields_has_self(b));
}

const occ_fields *occ_fields_minus(occ_graft *graft, const occ_fields *a, const occ_fields *b)
{
    if (!a || !b)
        return a;
    return occ_pop_fields(graft, push_steps(graft, occ_fields_minus, a, b),
                          occ_fields_has_self(a) && !occ_fields_has_self(b));
}

const occ_fields *occ_fields_without(occ_graft *graft, const occ_fields *set, const char *step)
{
    if (!occonfig_value_get(set, step))
        return set;
    return set->len == 1 ? NULL : occ_graft_set(graft, set, step, NULL);
}

bool occ_fields_are_valid(const occonfig_value *value)
{
    OCC_EACH_MEMBER (below, value) {
        if (!occ_is_self_step(&below->key) && (below->key.len < 2 || below->key.string[1] != ':' ||
                                               !occ_fields_are_valid(&below->value)))
            return false;
    }
    return occ_is(value, OCCONFIG_TYPE_MAP);
}
