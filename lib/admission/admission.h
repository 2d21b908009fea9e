/* What OpenShift refuses beyond the CRDs: in its API server, and afterwards in its operators. */
#ifndef OCC_ADMISSION_ADMISSION_H
#define OCC_ADMISSION_ADMISSION_H

#include <occonfig/parse.h>

#include "schema/builtin/builtin.h"

typedef enum occ_operation {
    OCC_OPERATION_STORED, /* spec and status as they stand, however they came to be */
    OCC_OPERATION_CREATE,
    OCC_OPERATION_UPDATE,
    OCC_OPERATION_STATUS,
    OCC_OPERATION_DELETE, /* only the object's type and name are read */
} occ_operation;

/* One request, after the CRD has accepted it. Values of a wrong type read as unset. */
typedef struct occ_review {
    occ_operation operation;
    const occonfig_value *object; /* as it would be stored: pruned and defaulted */
    const occonfig_value *old;    /* likewise, for an update or a status request; else NULL */
    const occ_variant *variant;   /* NULL stands for the newest release */

    /* Each may be NULL, and may hold any kind, and the object itself. Of two objects with one
     * kind and name, the sibling counts. */
    const occonfig_objects *state;    /* what the cluster holds: see occ_review_needs() */
    const occonfig_objects *siblings; /* what is validated together with the object */

    bool operators; /* also ask the operators, if the API server accepts the object */
    bool partial;   /* the object is a part of one: nothing is found for what it leaves out */

    /* Whether a string stands for another, as a template or a masked value does, so that nothing
     * is to be found in it. May be NULL. */
    bool (*is_placeholder)(const occonfig_value *string);
} occ_review;

typedef enum occ_judge {
    OCC_JUDGE_ADMISSION,
    OCC_JUDGE_OPERATOR,
} occ_judge;

typedef enum occ_outcome {
    OCC_OUTCOME_REFUSED,
    OCC_OUTCOME_WARNING,     /* nothing refuses it, so it is never a cause, at any depth */
    OCC_OUTCOME_NOT_CHECKED, /* such as for want of state */
} occ_outcome;

enum {
    OCC_MAX_OBJECTIONS = 1000, /* of each outcome */
};

typedef struct occ_objection {
    occ_judge judge;
    occ_outcome outcome;
    const char *field;   /* the server's, however odd; "" where it names none */
    const char *reason;  /* the server's, "FieldValueInvalid"; "Forbidden" for a delete (403) */
    const char *message; /* without the hint */
    const char *hint;    /* or NULL */
    size_t line, column; /* of the real place in the object's input; 0 if unknown */
    size_t unlisted;     /* if not 0, this has no text, and only counts those past the limit */
} occ_objection;

/* Adds to `objections`, an array of occ_objection whose text lives in `arena`. Fails only with
 * OCCONFIG_ENOMEM. A kind that nothing checks costs two look-ups. */
occonfig_code occ_review_run(occ_buffer *objections, occ_arena *arena, const occ_review *review);

/* Whether OpenShift's API server lets that request keep an unchanged fault. */
bool occ_review_ratchets(const occ_variant *variant, occ_operation operation);

/* Whether any review looks an object like this one up in `state` or `siblings`. */
bool occ_review_reads(const occonfig_value *object);

/* What to read from a cluster for a review's `state`. What the state lacks is "not at hand", but
 * for a ConfigMap that is missing from among others of its namespace. */
typedef struct occ_state_need {
    const char *api_version, *kind, *plural;
    const char *namespace_name; /* NULL if the kind has none */
    const char *name;           /* NULL for all */
    occ_judge judge;
} occ_state_need;

/* Fills in need number `index` of an object, from 0. False past the last. */
bool occ_review_needs(occ_state_need *need, const occonfig_value *object, size_t index);

#endif
