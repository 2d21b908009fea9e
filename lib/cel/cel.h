/* The Common Expression Language, as kube-apiserver runs it for x-kubernetes-validations.
 * A compiled program never changes, so any thread may run it. */
#ifndef OCC_CEL_CEL_H
#define OCC_CEL_CEL_H

#include "base/buffer.h"
#include "value/value.h"

/* How a schema node's values look to a rule. */
typedef enum occ_cel_shape {
    OCC_CEL_ANY, /* no type is declared: values are taken as they are */
    OCC_CEL_BOOLEAN,
    OCC_CEL_INTEGER,
    OCC_CEL_NUMBER, /* a double, even if written as an integer */
    OCC_CEL_INT_OR_STRING,
    OCC_CEL_STRING,
    OCC_CEL_BYTES,     /* a string of format byte */
    OCC_CEL_DATE,      /* of format date */
    OCC_CEL_DATE_TIME, /* of format date-time */
    OCC_CEL_DURATION,  /* of format duration */
    OCC_CEL_LIST,      /* atomic */
    OCC_CEL_SET,       /* x-kubernetes-list-type: set */
    OCC_CEL_KEYED,     /* x-kubernetes-list-type: map */
    OCC_CEL_MAP,       /* an object with an additionalProperties schema */
    OCC_CEL_OBJECT,    /* any other object */
    OCC_CEL_RESOURCE,  /* a root or embedded object: apiVersion, kind and metadata are implied */
} occ_cel_shape;

/* Made to be the first member of a schema node, so that `property` can cast back. NULL stands for
 * OCC_CEL_ANY. Types must outlive the programs that were compiled against them. */
typedef struct occ_cel_type occ_cel_type;
struct occ_cel_type {
    occ_cel_shape shape;
    bool merges;                 /* an apply adds to what is there, rather than replace it */
    const occ_cel_type *element; /* a list's items, or a map's values */
    occonfig_strings keys;       /* x-kubernetes-list-map-keys */

    /* An object's declared property by its JSON name, or NULL. May itself be NULL. */
    const occ_cel_type *(*property)(const occ_cel_type *object, const char *name, size_t len);
};

enum {
    OCC_CEL_RULE_COST = 1000 * 1000,        /* the server's limit for one evaluation */
    OCC_CEL_OBJECT_COST = 10 * 1000 * 1000, /* and for all that one object takes */
};

typedef struct occ_cel_program occ_cel_program;

/* Compiles a rule or a messageExpression in which `self` has the given type. The program lives in
 * `arena` and keeps no pointer into `source`. Bad syntax, and a function, variable or field that is
 * not known, are OCCONFIG_ESYNTAX; too deep an expression is OCCONFIG_ELIMIT. */
occonfig_code occ_cel_compile(const occ_cel_program **program, occ_arena *arena, const char *source,
                              const occ_cel_type *self, bool optional_old_self,
                              occonfig_error **error);

/* Whether this is a transition rule. */
bool occ_cel_uses_old_self(const occ_cel_program *program);

typedef enum occ_cel_outcome {
    OCC_CEL_TRUE,
    OCC_CEL_FALSE,
    OCC_CEL_TEXT,       /* a string, as from a messageExpression; it is added to `text` */
    OCC_CEL_ERROR,      /* such as "no such key: name"; the cause is added to `text` */
    OCC_CEL_COST_LIMIT, /* the server runs no further rule on the object after this */
    OCC_CEL_NO_MEMORY,
    OCC_CEL_UNDECIDED, /* it did not hold, but it looked into a gap */
} occ_cel_outcome;

/* Evaluates a program. `old_self` is NULL if there is none; a transition rule then runs only if it
 * was compiled with `optional_old_self`, and is otherwise the caller's to skip. The cost is taken
 * from `*budget`, which starts at OCC_CEL_OBJECT_COST for each object. */
occ_cel_outcome occ_cel_run(occ_buffer *text, const occ_cel_program *program,
                            const occonfig_value *self, const occonfig_value *old_self,
                            int64_t *budget);

/* What is not known of an object. */
typedef struct occ_cel_gaps {
    bool partial; /* values whose type `merges` may have more in them */
    bool (*is_placeholder)(const occonfig_value *value); /* stands for another value; may be NULL */
} occ_cel_gaps;

/* As occ_cel_run(), for an object with gaps. */
occ_cel_outcome occ_cel_run_with_gaps(occ_buffer *text, const occ_cel_program *program,
                                      const occonfig_value *self, const occonfig_value *old_self,
                                      occ_cel_gaps gaps, int64_t *budget);

#endif
