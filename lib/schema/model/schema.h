/* Finding a kind in a schema. What is found lives as long as the schema. */
#ifndef OCC_SCHEMA_MODEL_SCHEMA_H
#define OCC_SCHEMA_MODEL_SCHEMA_H

#include <occonfig/schema.h>

#include "schema/builtin/builtin.h"
#include "schema/model/node.h"

/* A kind in one version. */
typedef struct occ_model {
    const char *group, *version, *kind, *plural;
    bool namespaced;
    bool has_status; /* the status subresource */
    const occ_node *root;
    const occ_node *metadata;          /* ObjectMeta, which no CRD spells out */
    const occonfig_value *crd, *entry; /* where it came from: the CRD, and one of its versions */
    const occonfig_kind *builtin;      /* NULL if it was loaded */
    const char *origin;                /* the CRD's file or name, for messages */
    const struct occ_model *next;      /* another version from the same CRD */
} occ_model;

/* Sets `*model` to NULL, and succeeds, if the schema has no such thing. */
occonfig_code occ_schema_find(const occ_model **model, const occonfig_schema *schema,
                              const char *api_version, const char *kind, occonfig_error **error);

/* The most stable version of a kind, likewise. */
occonfig_code occ_schema_find_stable(const occ_model **model, const occonfig_schema *schema,
                                     const char *group, const char *kind, occonfig_error **error);

/* Falls in Kubernetes' order: v2, v1, v2beta1, v1beta2, v1beta1, v1alpha1, and any other name. */
uint64_t occ_version_stability(const char *version);

/* The name of each kind, which may come more than once; NULL past the end. */
const char *occ_schema_kind_at(const occonfig_schema *schema, size_t index);
const char *occ_schema_group_at(const occonfig_schema *schema, size_t index); /* of that kind */
bool occ_schema_has_kind(const occonfig_schema *schema, const char *kind);

/* The variant of a built-in schema; NULL for one that was loaded. */
const occ_variant *occ_schema_variant(const occonfig_schema *schema);

/* The same, but a loaded schema counts as of the newest release. */
const occ_variant *occ_schema_nearest_variant(const occonfig_schema *schema);

/* occ_builtin_facts(), remembered, for a built-in schema. NULL if out of memory. */
const occonfig_value *occ_schema_facts(const occonfig_schema *schema, const occonfig_kind *kind);

#endif
