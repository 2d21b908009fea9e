/* An object of any kind: an immutable tree, and for the kinds built in, a typed view of it.
 *
 * Objects are reference counted. Those that came from one text share its memory, which lasts
 * until the last of them is released. Strings, values and items returned here are borrowed from
 * the object.
 */
#ifndef OCCONFIG_OBJECT_H
#define OCCONFIG_OBJECT_H

#include <occonfig/value.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_object occonfig_object;

/* A field whose value is not of its schema's type, and is therefore absent from the typed view. */
typedef struct occonfig_mismatch {
    const char *field;           /* "status.platformStatus.openstack.ingressIPs" */
    const char *message;         /* what was found and what is wanted */
    const occonfig_value *value; /* what was found, with its line and column */
} occonfig_mismatch;

/* Takes another reference, which the caller releases, and returns `object`. */
OCCONFIG_API const occonfig_object *occonfig_object_ref(const occonfig_object *object);

/* Releases a reference. */
OCCONFIG_API void occonfig_object_unref(const occonfig_object *object);

/* Makes an object of a copy of `value`, such as one nested in another kind. */
OCCONFIG_API occonfig_code occonfig_object_from_value(const occonfig_object **object,
                                                      const occonfig_value *value,
                                                      occonfig_error **error);

/* The whole tree. */
OCCONFIG_API const occonfig_value *occonfig_object_value(const occonfig_object *object);

/* apiVersion, kind, metadata.name and metadata.namespace. NULL if absent or not a string. */
OCCONFIG_API const char *occonfig_object_api_version(const occonfig_object *object);
OCCONFIG_API const char *occonfig_object_kind(const occonfig_object *object);
OCCONFIG_API const char *occonfig_object_name(const occonfig_object *object);
OCCONFIG_API const char *occonfig_object_namespace(const occonfig_object *object);

#if OCCONFIG_ABI_LEVEL >= 2
/* Whether the value at a JSON Pointer is the string `text`, or a boolean that is written so. With
 * NULL, whether there is any value but null. */
OCCONFIG_API_SINCE(2)
bool occonfig_object_has(const occonfig_object *object, const char *pointer, const char *text);
#endif

/* The file that the object was read from, or NULL. */
OCCONFIG_API const char *occonfig_object_file(const occonfig_object *object);

/* Whether the object is a `List`, or a typed list such as `ClusterOperatorList`. */
OCCONFIG_API bool occonfig_object_is_list(const occonfig_object *object);

/* A list's items as objects; 0 and NULL past the end, or if it is not a list. An item of a typed
 * list that lacks apiVersion or kind gets the list's. Take a reference to keep an item longer. */
OCCONFIG_API size_t occonfig_object_item_count(const occonfig_object *list);
OCCONFIG_API const occonfig_object *occonfig_object_item(const occonfig_object *list, size_t index);

/* The first 1,000 fields that hold a wrong type, in the order of the input. NULL past the end. */
OCCONFIG_API size_t occonfig_object_mismatch_count(const occonfig_object *object);
OCCONFIG_API const occonfig_mismatch *occonfig_object_mismatch(const occonfig_object *object,
                                                               size_t index);

#if OCCONFIG_ABI_LEVEL >= 2
/* How many more there are. With any, occonfig_object_check_types() fails for every field. */
OCCONFIG_API_SINCE(2) size_t occonfig_object_unlisted_mismatches(const occonfig_object *object);
#endif

/* Fails with OCCONFIG_ETYPE if `field`, or anything above or below it, holds a wrong type. Call
 * it before taking an absent member to mean "not set". `field` is a JSON Pointer, or a path as in a
 * mismatch. NULL stands for the whole object, and so does a field that the kind does not have. */
OCCONFIG_API occonfig_code occonfig_object_check_types(const occonfig_object *object,
                                                       const char *field, occonfig_error **error);

#if OCCONFIG_ABI_LEVEL >= 2
/* A copy for a log, with the user and password of each URL replaced by stars. Nothing else is
 * hidden. Release `*copy` with occonfig_object_unref(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_object_redact(const occonfig_object **copy, const occonfig_object *object,
                                     occonfig_error **error);
#endif

/* occonfig_value_equal() and occonfig_value_serialize() on whole objects. */
OCCONFIG_API bool occonfig_object_equal(const occonfig_object *a, const occonfig_object *b);
OCCONFIG_API occonfig_code occonfig_object_serialize(char **text, size_t *len,
                                                     const occonfig_object *object,
                                                     occonfig_format format,
                                                     occonfig_error **error);

/* Writes the object to a file, whole or not at all: after OCCONFIG_EIO an existing file is as it
 * was. */
OCCONFIG_API occonfig_code occonfig_object_save(const occonfig_object *object, const char *path,
                                                occonfig_format format, occonfig_error **error);

OCCONFIG_END_DECLS

#endif
