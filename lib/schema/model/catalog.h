/* Inside a schema: the list of its CRDs, each of which is read when its kind is first needed. */
#ifndef OCC_SCHEMA_MODEL_CATALOG_H
#define OCC_SCHEMA_MODEL_CATALOG_H

#include <pthread.h>
#include <stdatomic.h>

#include "schema/model/schema.h"

/* A CRD comes from one of `builtin`, `text` and `crd`. */
typedef struct occ_definition {
    const char *group, *kind, *plural;
    const char *file;
    const occonfig_kind *builtin;
    const char *text;
    size_t len;
    const occonfig_value *crd;

    atomic_bool is_read;
    const occ_model *models; /* its served versions, once it is read */
    occonfig_error *fault;   /* or why it cannot be */
} occ_definition;

/* After it is handed out, only what `lock` guards changes: the arena, and what is made in it. */
struct occonfig_schema {
    atomic_size_t references;
    occ_buffer definitions; /* of occ_definition */
    bool is_builtin;
    occ_variant variant;
    const char *feature_set, *profile; /* that a loaded CRD must be for */

    pthread_mutex_t lock;
    occ_arena arena;
    const occ_node *metadata;
    const occonfig_value **facts; /* of each built-in kind */
};

/* schema.c */

/* Starts a schema for CRDs that are loaded. Release it with occonfig_schema_unref(). */
occonfig_code occ_schema_begin(occonfig_schema **schema, const occonfig_schema_options *options,
                               occonfig_error **error);

/* Hands `draft` out, or releases it if `code` is a failure or it holds no CRD from `origin`. */
occonfig_code occ_schema_finish(const occonfig_schema **schema, occonfig_schema *draft,
                                occonfig_code code, const char *origin, occonfig_error **error);

occ_arena *occ_schema_lock(const occonfig_schema *schema);
void occ_schema_unlock(const occonfig_schema *schema);

static inline size_t occ_definition_count(const occonfig_schema *schema)
{
    return schema->definitions.len / sizeof(occ_definition);
}

static inline occ_definition *occ_definition_at(const occonfig_schema *schema, size_t index)
{
    return (occ_definition *)schema->definitions.data + index;
}

/* crd.c */

bool occ_is_crd(const occonfig_value *value);

/* Whether a CRD's annotations admit the schema's feature set and profile. */
bool occ_crd_applies(const occonfig_schema *schema, const occonfig_value *crd);

/* Adds a definition, with copies of the names that `crd` gives and of `source.file`. */
occonfig_code occ_schema_define(occonfig_schema *schema, const occonfig_value *crd,
                                occ_definition source, occonfig_error **error);

/* Adds a copy of each CRD that applies: `object` itself, or any in it if it is a list. */
occonfig_code occ_schema_add(occonfig_schema *schema, const occonfig_object *object,
                             occonfig_error **error);

/* Sets `definition->models`. The schema is locked. */
occonfig_code occ_definition_read(occ_definition *definition, occonfig_schema *schema,
                                  occonfig_error **error);

#endif
