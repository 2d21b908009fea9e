/* The APIs that an operator owns, and which of them it marks as internal, from its
 * ClusterServiceVersion alone: ordinary users may not list CRDs. */
#ifndef OCCONFIG_OWNED_APIS_H
#define OCCONFIG_OWNED_APIS_H

#include <occonfig/parse.h>
#include <occonfig/reader.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_owned_api {
    const char *name;  /* "builds.example.com" for a CRD; for an API service, the resource */
    const char *state; /* "Visible", "Internal" or "Forbidden" */
    const char *group, *resource;
    const char *version, *kind, *display_name, *description; /* any may be NULL */
} occonfig_owned_api;

typedef struct occonfig_owned_api_list {
    size_t len;
    const occonfig_owned_api *const *items;
} occonfig_owned_api_list;

typedef struct occonfig_owned_apis {
    /* {"name", "visible", "internal", "forbidden", "warnings", "apis": [{"name", "state", "group",
     * "resource", "version", "kind", "displayName", "description"}]} */
    const occonfig_value *raw;
    const char *name;                           /* of the ClusterServiceVersion, or NULL */
    const occonfig_strings *visible, *internal; /* distinct names, sorted */
    const occonfig_strings *forbidden;          /* would be visible, but may not be created */
    const occonfig_strings *warnings;           /* marks that do not do what their author meant */
    const occonfig_owned_api_list *apis; /* each in its most stable version, those first that have
                                            the most stable, as the console lists them */
} occonfig_owned_apis;

typedef struct occonfig_owned_apis_options {
    size_t size;
    occonfig_reader *reader;        /* to ask which APIs its user may create, by access reviews */
    const char *namespace_;         /* and where; by default in the reader's namespace */
    const occonfig_objects *bundle; /* other objects, whose CRDs are checked for idle marks */
} occonfig_owned_apis_options;

/* Splits the owned CRDs and API services by the annotation
 * operators.operatorframework.io/internal-objects, as the console does: a value that is not a JSON
 * array of strings hides nothing. Release `*apis` with occonfig_owned_apis_free(). */
OCCONFIG_API occonfig_code occonfig_owned_apis_of(const occonfig_owned_apis **apis,
                                                  const occonfig_object *csv,
                                                  const occonfig_owned_apis_options *options,
                                                  occonfig_error **error);
OCCONFIG_API void occonfig_owned_apis_free(const occonfig_owned_apis *apis);

OCCONFIG_END_DECLS

#endif
