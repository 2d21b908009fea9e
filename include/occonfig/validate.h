/* A cluster's answer to an object, without sending it: kube-apiserver's, and if asked OpenShift's.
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
#if OCCONFIG_ABI_LEVEL >= 2
    /* A server-side apply. With no old object, the object is a part of one that exists, and what
     * that one could supply is not checked. */
    OCCONFIG_REQUEST_APPLY = 4,
    OCCONFIG_REQUEST_DELETE = 5, /* only the object's type and name are read */
    /* A part from inside another document: it may also lack a name, and have nulls. */
    OCCONFIG_REQUEST_NESTED = 6,
#endif
} occonfig_request;

#if OCCONFIG_ABI_LEVEL >= 2
/* Who refuses. Each depth includes those before it. */
typedef enum occonfig_depth {
    OCCONFIG_DEPTH_SCHEMA = 0,    /* any kube-apiserver that has the CRDs */
    OCCONFIG_DEPTH_ADMISSION = 1, /* OpenShift's API server */
    OCCONFIG_DEPTH_OPERATOR = 2,  /* an operator, after the server took the object */
} occonfig_depth;
#endif

typedef enum occonfig_part {
    OCCONFIG_PART_ALL = 0,
    OCCONFIG_PART_SPEC = 1,
    OCCONFIG_PART_STATUS = 2,
} occonfig_part;

typedef struct occonfig_validate_options {
    size_t size;
    const occonfig_object *old; /* what the server holds: for an update, status or apply only */
    const char *item;           /* the object's place in a list, "items[2]", for the verdict */
    occonfig_request request;
    occonfig_part part;        /* checks that field alone, so the object needs no metadata */
    bool allow_unknown_fields; /* unknown and duplicate keys are warnings, as on a server */
#if OCCONFIG_ABI_LEVEL >= 2
    /* What the deeper checks look up, such as Nodes and other mirror sets: the objects that the
     * cluster holds, and those that go in with this one. Either may include the object itself. */
    const occonfig_objects *state;
    const occonfig_objects *together;

    const char *field_manager; /* who applies; "occonfig" by default */
    occonfig_depth depth;      /* what is refused up to this depth is a cause */
    bool warn_deeper;          /* the deeper checks run too, and what they refuse is a warning */
    bool force;                /* an apply takes the fields that others own, with a warning */
    bool allow_templates;      /* a string with {{ }} or ${NAME} in it is not checked */
    bool allow_masked;         /* nor is one that an Insights archive has masked */
#endif
} occonfig_validate_options;

/* One thing found. No string is NULL but `hint`. */
typedef struct occonfig_cause {
    const char *field;   /* the server's: "spec.list[0].name", or "" where it names none */
    const char *reason;  /* the server's, "FieldValueInvalid"; or "UnknownField", "DuplicateKey" */
    const char *message; /* what was found and what is wanted, then the hint */
    const char *hint;    /* the likely fix: `did you mean "httpsProxy"?` */
    size_t line, column; /* in the object's input, from 1; 0 if unknown */
#if OCCONFIG_ABI_LEVEL >= 2
    occonfig_depth depth; /* of the check that found it */
    bool refused;         /* it is a cause, or would be one if the options had that depth */
#endif
} occonfig_cause;

typedef struct occonfig_causes {
    size_t len;
    const occonfig_cause *const *items; /* in the order of the input */
} occonfig_causes;

typedef struct occonfig_verdict {
    /* {"file", "kind", "name", "valid", "causes", "warnings", "notChecked", "object"}, and where
     * they apply "item", "skipped" and "unlisted". A cause is {"field", "reason", "message",
     * "line", "column", "depth"}, with "hint" if it has one, and "refused" in a warning that is. */
    const occonfig_value *raw;
    bool valid;   /* there is no cause */
    bool skipped; /* it is of another API group, so nothing was checked and it counts as valid */
    const occonfig_causes *causes;
    const occonfig_causes *warnings;    /* such as faults that an update leaves as they were */
    const occonfig_causes *not_checked; /* rules that did not run, and why */

    /* What the server would store: pruned and defaulted, but without the uid, versions and times
     * that it adds to the metadata. occonfig_object_from_value() makes an object of it. */
    const occonfig_value *object;
#if OCCONFIG_ABI_LEVEL >= 2
    /* Each list stops at 1,000 findings. These count the rest. */
    size_t unlisted_causes, unlisted_warnings, unlisted_not_checked;
#endif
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

#if OCCONFIG_ABI_LEVEL >= 2
/* As occonfig_validate(), with the old object and the state that the options lack read from a
 * cluster or an archive, by `get` and `list` alone. An update or an apply of an object that is not
 * there is judged as its creation. Fails as occonfig_reader_get() does if the old object cannot be
 * read; a check whose state may not be read is listed as not checked. */
OCCONFIG_API_SINCE(2)
occonfig_code
occonfig_validate_against(const occonfig_verdict **verdict, const occonfig_schema *schema,
                          const occonfig_object *object, struct occonfig_reader *reader,
                          const occonfig_validate_options *options, occonfig_error **error);
#endif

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
