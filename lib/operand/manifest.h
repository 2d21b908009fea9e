/* From a location to verified, parsed manifests. */
#ifndef OCC_OPERAND_MANIFEST_H
#define OCC_OPERAND_MANIFEST_H

#include "operand/spec.h"

typedef struct occ_manifest {
    occonfig_operand_manifest source;
    const occonfig_value *documents; /* a list */
} occ_manifest;

typedef struct occ_manifests {
    size_t len;
    const occ_manifest *const *items;
} occ_manifests;

typedef struct occ_loader {
    occ_task *task;
    occonfig_reader *reader; /* lends its cancellation to downloads, and nothing else */
    const occonfig_operand_plan_options *options;
    const char *directory; /* where relative paths start, or NULL */
} occ_loader;

const char *occ_path_join(occ_task *task, const char *directory, const char *name);

/* Whether the location gives each version its own content. A checksum fits only one. */
bool occ_location_follows_version(const occ_location *location);

/* Both append to `manifests`. A directory gives its YAML files by name, checked against its
 * SHA256SUMS if it has one. */
occonfig_code occ_load_location(occ_manifests *manifests, const occ_loader *loader,
                                const occ_location *location, const char *version,
                                occonfig_error **error);
occonfig_code occ_load_directory(occ_manifests *manifests, occ_task *task, const char *path,
                                 occonfig_error **error);

#endif
