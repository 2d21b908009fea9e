/* The merge patch between two objects. */
#include <occonfig/edit.h>

#include "object/object.h"

static const occonfig_value *counterpart(const occonfig_value *map, const occ_member *member)
{
    const occ_member *found = occ_map_find(map, member->key.string, member->key.len);
    return found ? &found->value : NULL;
}

static bool both_maps(const occonfig_value *a, const occonfig_value *b)
{
    return occ_is(a, OCCONFIG_TYPE_MAP) && occ_is(b, OCCONFIG_TYPE_MAP);
}

static bool is_removed(const occ_member *member, const occonfig_value *to)
{
    return !occ_is_nothing(&member->value) && occ_is_nothing(counterpart(to, member));
}

/* Inequality, but for members that are null on one side and absent on the other. */
static bool differs(const occonfig_value *from, const occonfig_value *to)
{
    if (!both_maps(from, to))
        return !occonfig_value_equal(from, to);
    OCC_EACH_MEMBER (member, from)
        if (is_removed(member, to))
            return true;
    OCC_EACH_MEMBER (member, to)
        if (!occ_is_nothing(&member->value) && differs(counterpart(from, member), &member->value))
            return true;
    return false;
}

static void put_diff(occ_builder *patch, const occonfig_value *from, const occonfig_value *to)
{
    if (to->type != OCCONFIG_TYPE_MAP) {
        occ_put_value(patch, NULL, to);
        return;
    }
    occ_open_map(patch, NULL);
    OCC_EACH_MEMBER (member, to) {
        const occonfig_value *old = counterpart(from, member);
        if (!occ_is_nothing(&member->value) && differs(old, &member->value)) {
            occ_put_key(patch, member);
            put_diff(patch, old, &member->value);
        }
    }
    OCC_EACH_MEMBER (member, from) {
        if (is_removed(member, to)) {
            occ_put_key(patch, member);
            occ_put_null(patch, NULL);
        }
    }
    occ_close(patch);
}

occonfig_code occonfig_object_diff(const occonfig_object **patch, const occonfig_object *from,
                                   const occonfig_object *to, occonfig_error **error)
{
    OCC_RESULT(patch, error);
    OCC_REQUIRE(from, error);
    OCC_REQUIRE(to, error);
    occ_draft draft;
    put_diff(occ_draft_begin(&draft), from->root, to->root);
    return occ_draft_finish(patch, &draft, error);
}
