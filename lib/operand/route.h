/* Which versions to install, and in what order. */
#ifndef OCC_OPERAND_ROUTE_H
#define OCC_OPERAND_ROUTE_H

#include "operand/spec.h"

typedef struct occ_catalog {
    const char *path;          /* NULL if there is none */
    occonfig_strings versions; /* the names of its directories */
} occ_catalog;

occonfig_code occ_catalog_read(occ_catalog *catalog, occ_task *task, const char *path,
                               occonfig_error **error);

/* The version that the spec asks for, as the catalogue spells it if it comes from there. */
occonfig_code occ_route_target(const char **target, const occ_spec *spec,
                               const occ_catalog *catalog, occonfig_error **error);

/* The versions that lead to `target`, ending with it, from a cluster that may have parts of each
 * of `present`. No step is more than one minor away from anything that it meets. */
occonfig_code occ_route_find(occonfig_strings *route, occ_task *task, const occ_catalog *catalog,
                             const occonfig_strings *present, const char *target,
                             occonfig_error **error);

#endif
