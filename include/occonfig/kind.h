/* The kinds that are built in, and what their schemas say of each field. */
#ifndef OCCONFIG_KIND_H
#define OCCONFIG_KIND_H

#include <occonfig/value.h>

OCCONFIG_BEGIN_DECLS

/* The API group of every kind that is built in. */
#define OCCONFIG_GROUP "config.openshift.io"

/* A column that the server adds to the kind's table. */
typedef struct occonfig_column {
    const char *name;      /* "Version" */
    const char *type;      /* "string" or "date" */
    const char *json_path; /* ".status.history[?(@.state==\"Completed\")].version" */
} occonfig_column;

typedef struct occonfig_columns {
    size_t len;
    const occonfig_column *const *items;
} occonfig_columns;

/* One version of one kind, as the newest release that serves it has it. All of it is static, and
 * its lists are never NULL. */
typedef struct occonfig_kind {
    const char *api_version; /* "config.openshift.io/v1" */
    const char *version;     /* "v1" */
    const char *kind;        /* "ClusterOperator" */
    const char *plural;      /* "clusteroperators", the resource */
    const char *singular;    /* "clusteroperator" */
    const char *singleton;   /* the name of the only object; NULL if there may be many */
    bool namespaced;
    bool status_subresource;
    const occonfig_strings *short_names;
    const occonfig_columns *columns;
    const occonfig_strings *releases;         /* that serve it in some feature set, oldest first */
    const struct occonfig_kind *next_version; /* the same kind's next less stable one, or NULL */
} occonfig_kind;

/* The kinds in order of name, and each kind's versions from the most stable. NULL past the end. */
OCCONFIG_API size_t occonfig_kind_count(void);
OCCONFIG_API const occonfig_kind *occonfig_kind_at(size_t index);

/* The kind with exactly that apiVersion and kind, or NULL. */
OCCONFIG_API const occonfig_kind *occonfig_kind_get(const char *api_version, const char *kind);

/* The kind that kubectl would take `name` for, or NULL: a kind, plural, singular or short name in
 * any case, which ".GROUP" or ".VERSION.GROUP" may follow. With no version, the most stable. */
OCCONFIG_API const occonfig_kind *occonfig_kind_find(const char *name);

/* The releases whose schemas are built in, oldest first, and their feature sets and profiles, the
 * default first. The lists are static. */
OCCONFIG_API const occonfig_strings *occonfig_releases(void);
OCCONFIG_API const occonfig_strings *occonfig_feature_sets(void);
OCCONFIG_API const occonfig_strings *occonfig_profiles(void);

typedef struct occonfig_field occonfig_field;

typedef struct occonfig_fields {
    size_t len;
    const occonfig_field *const *items;
} occonfig_fields;

/* What the schema says of a field. A member that it does not set is absent or NULL. */
struct occonfig_field {
    const occonfig_value *raw;
    const char *name; /* "ingressIPs"; at the root, the kind */
    const char *path; /* "status.platformStatus.openstack.ingressIPs"; at the root, "" */
    const char *type; /* "string", "integer", "boolean", "int-or-string", "object", or one of
                         them after "[]" or "map[string]" */
    bool required;
    bool nullable;
    const char *format;
    const char *pattern;
    const occonfig_strings *values; /* of an enum */
    const occonfig_value *default_value;
    occonfig_int minimum, maximum;
    occonfig_int min_size, max_size;  /* characters, items or members, by the type */
    const occonfig_strings *rules;    /* the messages of its cross-field rules */
    const occonfig_strings *releases; /* that have it in some feature set, oldest first */
    const char *availability;         /* the same for people, with feature sets and profiles */
    const occonfig_field *item;       /* of a list or a map */
    const occonfig_fields *fields;    /* of an object, or of the objects in a list */
};

/* Each name narrows the schemas that are looked at. Where those left differ on a field, it is
 * described by the newest release that has it, in the default feature set and profile if it can. */
typedef struct occonfig_explain_options {
    size_t size;
    const char *release;
    const char *feature_set;
    const char *profile;
    bool recursive; /* fields of fields too */
} occonfig_explain_options;

/* Describes the field at a path such as "status.history.state", which passes through lists; NULL
 * or "" is the kind itself. OCCONFIG_EABSENT if there is no such field, OCCONFIG_ENOTSERVED if the
 * options leave no such kind. Release `*field` with occonfig_field_free(). */
OCCONFIG_API occonfig_code occonfig_explain(const occonfig_field **field, const occonfig_kind *kind,
                                            const char *path,
                                            const occonfig_explain_options *options,
                                            occonfig_error **error);

/* Releases a result of occonfig_explain(), with the fields below it. */
OCCONFIG_API void occonfig_field_free(const occonfig_field *field);

OCCONFIG_END_DECLS

#endif
