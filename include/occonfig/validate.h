/* kube-apiserver's answer to an object, without a server.
 *
 * These calls fail with OCCONFIG_ESYNTAX, OCCONFIG_EINVALID or OCCONFIG_EMISMATCH if the CRD of
 * the object's kind turns out to be unreadable, malformed, or given twice in different forms.
 */
#ifndef OCCONFIG_VALIDATE_H
#define OCCONFIG_VALIDATE_H

#include <occonfig/schema.h>

OCCONFIG_BEGIN_DECLS

typedef enum occonfig_request {
    OCCONFIG_REQUEST_STORED = 0, /* spec and status as they stand, with no old object */
    OCCONFIG_REQUEST_CREATE = 1,
    OCCONFIG_REQUEST_UPDATE = 2,
    OCCONFIG_REQUEST_STATUS = 3, /* an update through the status subresource */
} occonfig_request;

typedef enum occonfig_part {
    OCCONFIG_PART_ALL = 0,
    OCCONFIG_PART_SPEC = 1,
    OCCONFIG_PART_STATUS = 2,
} occonfig_part;

typedef struct occonfig_validate_options {
    size_t size;
    const occonfig_object *old; /* what the server holds: for an update or status request only */
    const char *item;           /* the object's place in a list, "items[2]", for the verdict */
    occonfig_request request;
    occonfig_part part;        /* checks that field alone, so the object needs no metadata */
    bool allow_unknown_fields; /* unknown and duplicate keys are warnings, as on a server */
} occonfig_validate_options;

/* One thing found. No string is NULL but `hint`. */
typedef struct occonfig_cause {
    const char *field;   /* the server's: "spec.list[0].name", or "" where it names none */
    const char *reason;  /* the server's, "FieldValueInvalid"; or "UnknownField", "DuplicateKey" */
    const char *message; /* what was found and what is wanted, then the hint */
    const char *hint;    /* the likely fix: `did you mean "httpsProxy"?` */
    size_t line, column; /* in the object's input, from 1; 0 if unknown */
} occonfig_cause;

typedef struct occonfig_causes {
    size_t len;
    const occonfig_cause *const *items; /* in the order of the input */
} occonfig_causes;

typedef struct occonfig_verdict {
    /* {"file", "kind", "name", "valid", "causes", "warnings", "notChecked", "object"}, and where
     * they apply "item" and "skipped". A cause is {"field", "reason", "message", "line", "column"},
     * and "hint" if it has one. */
    const occonfig_value *raw;
    bool valid;   /* there is no cause */
    bool skipped; /* it is of another API group, so nothing was checked and it counts as valid */
    const occonfig_causes *causes;
    const occonfig_causes *warnings;    /* such as faults that an update leaves as they were */
    const occonfig_causes *not_checked; /* rules that did not run, and why */

    /* What the server would store: pruned and defaulted, but without the uid, versions and times
     * that it adds to the metadata. occonfig_object_from_value() makes an object of it. */
    const occonfig_value *object;
} occonfig_verdict;

/* Judges one object. An invalid one is no failure: read `valid`. Release `*verdict`, which needs
 * none of the arguments to live, with occonfig_verdict_free(). OCCONFIG_EKIND for a list, or an old
 * object of another kind; OCCONFIG_ENOTSERVED for a status request to a kind that has no such
 * subresource. */
OCCONFIG_API occonfig_code occonfig_validate(const occonfig_verdict **verdict,
                                             const occonfig_schema *schema,
                                             const occonfig_object *object,
                                             const occonfig_validate_options *options,
                                             occonfig_error **error);

/* Releases a verdict, and all that was read from it. */
OCCONFIG_API void occonfig_verdict_free(const occonfig_verdict *verdict);

/* The object without the fields and nulls that a server drops, and the object with its defaults
 * filled in. Neither checks anything. Release `*result` with occonfig_object_unref().
 * OCCONFIG_ENOTSERVED if the schema lacks the object's kind. */
OCCONFIG_API occonfig_code occonfig_prune(const occonfig_object **result,
                                          const occonfig_schema *schema,
                                          const occonfig_object *object, occonfig_error **error);
OCCONFIG_API occonfig_code occonfig_apply_defaults(const occonfig_object **result,
                                                   const occonfig_schema *schema,
                                                   const occonfig_object *object,
                                                   occonfig_error **error);

OCCONFIG_END_DECLS

#endif
