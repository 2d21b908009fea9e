#include "schema/builtin/view.h"

bool occ_view_bind(occonfig_object *object, occ_arena *arena)
{
    (void)arena;
    object->view = NULL; /* no kind is built in */
    return true;
}
