/* Typed views of the kinds that are built in. */
#ifndef OCC_SCHEMA_VIEW_H
#define OCC_SCHEMA_VIEW_H

#include "schema/object/object.h"

/* Fills the view and the mismatches of an object whose other members are set, and whose items
 * are bound already. False if out of memory. */
bool occ_view_bind(occonfig_object *object, occ_arena *arena);

#endif
