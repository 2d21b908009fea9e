/* The files below a directory. */
#ifndef OCC_BASE_WALK_H
#define OCC_BASE_WALK_H

#include "base/arena.h"

/* Is given each regular file, or with `fault` (borrowed) each entry that cannot be read. Any
 * result but OCCONFIG_OK ends the walk. */
typedef occonfig_code occ_visit(const char *path, const occonfig_error *fault, void *data,
                                occonfig_error **error);

/* Visits in byte order of names, skipping those that start with a dot. Symbolic links are
 * followed, but no directory is entered twice, and a link to an ancestor is a fault. A `root` that
 * is no directory is visited itself; one that does not exist is OCCONFIG_EIO. */
occonfig_code occ_walk(const char *root, occ_visit *visit, void *data, occonfig_error **error);

/* Likewise, but only into the directories for which `enters` is true. */
occonfig_code occ_walk_some(const char *root, bool (*enters)(const char *path, void *data),
                            occ_visit *visit, void *data, occonfig_error **error);

/* The names in one directory, in the same order and likewise without those that start with a dot.
 */
OCC_PRIVATE occonfig_code occ_directory_list(occonfig_strings *names, occ_arena *arena,
                                             const char *path, occonfig_error **error);

OCC_PRIVATE bool occ_is_directory(const char *path);

#endif
