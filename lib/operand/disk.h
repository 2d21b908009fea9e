/* Local files and directories. */
#ifndef OCC_OPERAND_DISK_H
#define OCC_OPERAND_DISK_H

#include "pool.h"

bool occ_disk_is_directory(const char *path);

/* A regular file's bytes and a terminator, up to the size limit. */
occonfig_code occ_disk_read(const char **text, size_t *len, occ_pool *pool, const char *path,
                            occonfig_error **error);

/* The names in a directory that do not start with a dot, in the order of their bytes. */
occonfig_code occ_disk_list(occonfig_strings *names, occ_pool *pool, const char *path,
                            occonfig_error **error);

const char *occ_disk_join(occ_pool *pool, const char *directory, const char *name);

#endif
