/* One version's manifests as the objects to apply. */
#ifndef OCC_OPERAND_STEP_H
#define OCC_OPERAND_STEP_H

#include "operand/inventory.h"
#include "operand/manifest.h"

/* A version, and the exact bytes that it stands for. */
typedef struct occ_content {
    const char *version; /* NULL for none */
    occonfig_operand_manifests manifests;
} occ_content;

/* An uninstall is the version that it removes, with no manifests. */
static inline bool occ_content_is_uninstall(const occ_content *content)
{
    return content->version && !content->manifests.len;
}

typedef struct occ_plan_step {
    occ_content content;
    occ_inventory apply;              /* by phase, and then as the manifests have them */
    const struct occ_plan_step *last; /* of its plan */
} occ_plan_step;

typedef struct occ_plan_steps {
    size_t len;
    const occ_plan_step *const *items;
} occ_plan_steps;

/* Fetches and checks the manifests of each version of `route`. */
occonfig_code occ_steps_build(occ_plan_steps *steps, const occ_loader *loader,
                              const occ_owner *owner, const occ_spec *spec,
                              const occonfig_strings *route, occonfig_error **error);

/* Whether an installed asset belongs in the cluster after the step. */
bool occ_step_wants(const occ_plan_step *step, const occ_asset *asset);

#endif
