/* Objects from JSON or YAML text, read as kubectl reads it.
 *
 * Reading never depends on validity: unknown kinds and fields are kept, and so are wrong types.
 * These calls fail with OCCONFIG_ESYNTAX, which has a line and a column, with OCCONFIG_ELIMIT,
 * and for a file with OCCONFIG_EIO.
 */
#ifndef OCCONFIG_PARSE_H
#define OCCONFIG_PARSE_H

#include <occonfig/object.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_parse_options {
    size_t size;
    size_t max_bytes;        /* the size limit; 64 MiB by default */
    const char *file;        /* the input's name in errors and objects; a file's path by default */
    const char *api_version; /* given to documents that have none */
    const char *kind;        /* likewise */
    bool unwrap_lists;       /* for the `_all` calls: a list's items in place of the list */
} occonfig_parse_options;

/* Objects in order. They are borrowed: take a reference to keep one longer than the array. */
typedef struct occonfig_objects {
    size_t len;
    const occonfig_object *const *items;
} occonfig_objects;

/* Reads text or a file that holds exactly one document; any other number is OCCONFIG_ESYNTAX.
 * Release `*object` with occonfig_object_unref(). */
OCCONFIG_API occonfig_code occonfig_parse(const occonfig_object **object, const char *text,
                                          size_t len, const occonfig_parse_options *options,
                                          occonfig_error **error);
OCCONFIG_API occonfig_code occonfig_load(const occonfig_object **object, const char *path,
                                         const occonfig_parse_options *options,
                                         occonfig_error **error);

/* Reads every document that is not empty. Release `*objects` with occonfig_objects_free(). */
OCCONFIG_API occonfig_code occonfig_parse_all(const occonfig_objects **objects, const char *text,
                                              size_t len, const occonfig_parse_options *options,
                                              occonfig_error **error);
OCCONFIG_API occonfig_code occonfig_load_all(const occonfig_objects **objects, const char *path,
                                             const occonfig_parse_options *options,
                                             occonfig_error **error);

#if OCCONFIG_ABI_LEVEL >= 2
/* A `List` of copies of the objects, as kubectl prints several. Release `*list` with
 * occonfig_object_unref(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_objects_to_list(const occonfig_object **list,
                                       const occonfig_objects *objects, occonfig_error **error);
#endif

/* Releases the array, and its hold on the objects. */
OCCONFIG_API void occonfig_objects_free(const occonfig_objects *objects);

OCCONFIG_END_DECLS

#endif
