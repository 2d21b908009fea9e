/* Typed views of the kinds that are built in. */
#ifndef OCC_OBJECT_VIEW_H
#define OCC_OBJECT_VIEW_H

#include "object/object.h"

/* Fills the view and the mismatches of an object whose other members are set, and whose items
 * are bound already. False if out of memory. */
bool occ_view_bind(occonfig_object *object, occ_arena *arena);

#endif
