/* Server-side apply, and the record of who owns which field: metadata.managedFields.
 *
 * These calls do what a server's field manager does, which comes before defaults and validation.
 * A result is made in `arena` and shares nodes, with their positions, with the inputs. They fail
 * only with OCCONFIG_ENOMEM: a refusal is a result.
 */
#ifndef OCC_APPLY_APPLY_H
#define OCC_APPLY_APPLY_H

#include "schema/model/schema.h"

/* Who writes, and to what. */
typedef struct occ_writer {
    const occ_model *model;
    const char *manager;
    const char *subresource; /* "status", or NULL */
    const char *time;        /* for the manager's entry; may be NULL */
    bool force;              /* an apply takes the fields that others own */

    /* For Kubernetes' own kinds, in which a null is no fault: an object with nothing set. */
    const occonfig_value *blank;
} occ_writer;

typedef struct occ_apply_fault {
    const char *reason; /* "UnknownField", "FieldManagerConflict", or a "FieldValue..." */
    const char *field;  /* "spec.list[0].name"; of a conflict, the server's `.spec.list[a="b"]` */
    const char *message;
    const occonfig_value *at; /* in the configuration, for its position; may be NULL */
} occ_apply_fault;

typedef struct occ_applied {
    /* The server's refusal, or 0:
     *   400  the configuration has managedFields
     *   409  other managers own fields that it would change
     *   422  the result has a null that the schema does not take
     *   500  an unknown field, a wrong type, or a list item whose key is missing or repeated */
    int status;
    size_t fault_count; /* at most a thousand */
    const occ_apply_fault *faults;

    /* The whole object, with its managedFields, to be validated as an update or a creation. NULL
     * after a refusal other than 422. */
    const occonfig_value *object;
} occ_applied;

/* Applies `config` to `live`, which is NULL for a new object and otherwise pruned and defaulted. */
occonfig_code occ_apply(occ_applied *result, occ_arena *arena, const occ_writer *writer,
                        const occonfig_value *live, const occonfig_value *config,
                        occonfig_error **error);

/* For any other write: `sent`, which is pruned and defaulted, with the managedFields that make
 * the writer the owner of what it changes. */
occonfig_code occ_track_update(const occonfig_value **result, occ_arena *arena,
                               const occ_writer *writer, const occonfig_value *live,
                               const occonfig_value *sent, occonfig_error **error);

#endif
