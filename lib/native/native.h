/* Kubernetes' own kinds, from the tables that schema/kubernetes/ is made into. */
#ifndef OCC_NATIVE_NATIVE_H
#define OCC_NATIVE_NATIVE_H

#include "native/generated/types.h"
#include "value/graft.h"

/* One of these, or an OCC_TYPE_ constant, which stands for a struct. */
typedef uint16_t occ_native_type;

enum occ_native_scalar {
    OCC_NATIVE_BOOL,
    OCC_NATIVE_INT32,
    OCC_NATIVE_INT64,
    OCC_NATIVE_STRING,
    OCC_NATIVE_BYTES,
    OCC_NATIVE_TIME,
    OCC_NATIVE_MICROTIME,
    OCC_NATIVE_QUANTITY,
    OCC_NATIVE_INT_OR_STRING,
    OCC_NATIVE_JSON, /* any value */
    OCC_NATIVE_FIRST_STRUCT,
};

enum {
    OCC_FIELD_POINTER = 1 << 0, /* a zero differs from no value */
    OCC_FIELD_LIST = 1 << 1,
    OCC_FIELD_MAP = 1 << 2,    /* by strings; with the last, a map of lists */
    OCC_FIELD_INLINE = 1 << 3, /* in JSON, its fields are its holder's */
    OCC_FIELD_OMITEMPTY = 1 << 4,
    OCC_FIELD_OMITZERO = 1 << 5,
    OCC_FIELD_REQUIRED = 1 << 6,

    /* For an apply. */
    OCC_FIELD_ATOMIC = 1 << 7, /* the map or struct, or each one in the list */
    OCC_FIELD_SET = 1 << 8,

    /* For a strategic merge patch. */
    OCC_FIELD_MERGE = 1 << 9,
    OCC_FIELD_RETAIN_KEYS = 1 << 10,
    OCC_FIELD_REPLACE = 1 << 11,
};

/* Text is an offset, for occ_native_text(), and 0 if there is none. */
typedef struct occ_native_field {
    uint16_t name;
    occ_native_type type;
    uint16_t number; /* in protobuf */
    uint16_t flags;
    uint16_t list_keys; /* "port,protocol" */
    uint16_t merge_key;
    uint16_t default_json;
    uint16_t default_if; /* "type=NodePort,LoadBalancer" */
} occ_native_field;

/* schema/kubernetes/kinds.txt explains these. */
enum {
    OCC_KIND_NAMESPACED = 1 << 0,
    OCC_KIND_STATUS = 1 << 1,
    OCC_KIND_SCALE = 1 << 2,
    OCC_KIND_VIRTUAL = 1 << 3,
    OCC_KIND_BODY = 1 << 4,
    OCC_KIND_UNTYPED = 1 << 5,
    OCC_KIND_GENERATION = 1 << 6,
    OCC_KIND_KEEPS_STATUS = 1 << 7,
    OCC_KIND_PUT_CREATES = 1 << 8,
    OCC_KIND_NEEDS_VERSION = 1 << 9,
    OCC_KIND_RETURNS_DELETED = 1 << 10,
    OCC_KIND_NAME_SEGMENT = 1 << 11,
    OCC_KIND_NAME_LABEL = 1 << 12,
    OCC_KIND_NAME_HOST = 1 << 13,
};

typedef struct occ_native_kind {
    const char *api_version, *kind, *resource;
    const char *short_names, *categories, *selectable; /* words between commas, or "" */
    occ_native_type type;
    uint16_t traits;
} occ_native_kind;

extern const occ_native_kind occ_native_kinds[];
extern const size_t occ_native_kind_count;
extern const occ_native_field occ_native_fields[];
extern const uint16_t occ_native_starts[]; /* of each struct's fields */
extern const char occ_native_texts[];

static inline const char *occ_native_text(uint16_t offset)
{
    return occ_native_texts + offset;
}

/* Loops zero times over a scalar. */
static inline const occ_native_field *occ_native_fields_of(occ_native_type type, bool end)
{
    if (type < OCC_NATIVE_FIRST_STRUCT)
        return occ_native_fields;
    return occ_native_fields + occ_native_starts[type - OCC_NATIVE_FIRST_STRUCT + end];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define OCC_EACH_FIELD(field, type)                                         \
    for (const occ_native_field *field = occ_native_fields_of(type, false); \
         field < occ_native_fields_of(type, true); field++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* native.c */

/* NULL if there is no such kind or field. DeleteOptions is of every API version. */
const occ_native_kind *occ_native_find(const char *api_version, const char *kind);
const occ_native_field *occ_native_field_named(occ_native_type type, const occonfig_value *name);

/* Whether `word` is one of the words between commas. */
bool occ_words_have(const char *words, const char *word, size_t len);

/* decode.c */

/* Whether a list of complaints has as many as a server reports. */
static inline bool occ_has_enough_complaints(const occ_buffer *complaints)
{
    return complaints->len >= 100 * sizeof(const char *);
}

typedef struct occ_decoding {
    occ_graft *graft;
    bool fills_defaults;
    occ_buffer *complaints; /* of const char *: one for each unknown field. May be NULL */

    /* The first value that its field cannot hold, if there is one. */
    const char *fault, *fault_field;
    const occonfig_value *fault_value;
} occ_decoding;

/* An object as a server gives it back once it has read it into a Go struct: without unknown fields
 * and empty values, with the structs that are always there, and with scalars in their usual form.
 * Of OCC_NATIVE_JSON, only the metadata is changed. */
const occonfig_value *occ_native_decode(occ_decoding *decoding, occ_native_type type,
                                        const occonfig_value *object);

/* defaults.c */

/* A struct, whose fields are decoded, with the defaults that depend on other values. */
const occonfig_value *occ_native_complete(occ_graft *graft, occ_native_type type,
                                          const occonfig_value *value);

/* openapi.c */

/* The kind's OpenAPI schema, which refers to no other. */
occonfig_code occ_native_openapi(const occonfig_value **schema, occ_arena *arena,
                                 const occ_native_kind *kind, occonfig_error **error);

/* strategic.c */

/* `object` after a strategic merge patch. If that is malformed, `*fault` says how. */
const occonfig_value *occ_native_patch(const char **fault, occ_graft *graft, occ_native_type type,
                                       const occonfig_value *object, const occonfig_value *patch);

#endif
