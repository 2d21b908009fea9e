/* Finding a kind in a schema. What is found lives as long as the schema. */
#ifndef OCC_SCHEMA_MODEL_SCHEMA_H
#define OCC_SCHEMA_MODEL_SCHEMA_H

#include <occonfig/schema.h>

#include "schema/model/node.h"

/* A kind in one version. */
typedef struct occ_model {
    const char *group, *version, *kind, *plural;
    bool namespaced;
    bool has_status; /* the status subresource */
    const occ_node *root;
    const occ_node *metadata; /* ObjectMeta, which no CRD spells out */
} occ_model;

/* Each sets `*model` to NULL, and succeeds, if the schema has no such thing. */
occonfig_code occ_schema_find(const occ_model **model, const occonfig_schema *schema,
                              const char *api_version, const char *kind, occonfig_error **error);
occonfig_code occ_schema_find_resource(const occ_model **model, const occonfig_schema *schema,
                                       const char *api_version, const char *plural,
                                       occonfig_error **error);

#endif
