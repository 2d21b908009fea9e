/* Finalizers and owner references, for objects of any kind.
 *
 * An edit makes a new object, to store with occonfig_reader_update() or to return from an
 * occonfig_modify_fn, and to release with occonfig_object_unref(). If there is nothing to change,
 * `*changed` is another reference to `object` itself. OCCONFIG_ETYPE if the metadata is malformed.
 */
#ifndef OCCONFIG_METADATA_H
#define OCCONFIG_METADATA_H

#include <occonfig/object.h>

#if OCCONFIG_ABI_LEVEL >= 2

OCCONFIG_BEGIN_DECLS

/* Whether the object has been deleted, and stays only until its finalizers are removed. */
OCCONFIG_API_SINCE(2) bool occonfig_object_is_deleting(const occonfig_object *object);

/* A finalizer is a name such as "example.com/ports". */
OCCONFIG_API_SINCE(2)
bool occonfig_object_has_finalizer(const occonfig_object *object, const char *finalizer);
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_object_add_finalizer(const occonfig_object **changed,
                                            const occonfig_object *object, const char *finalizer,
                                            occonfig_error **error);
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_object_remove_finalizer(const occonfig_object **changed,
                                               const occonfig_object *object, const char *finalizer,
                                               occonfig_error **error);

/* Whether one of the object's owner references has the uid of `owner`. */
OCCONFIG_API_SINCE(2)
bool occonfig_object_has_owner(const occonfig_object *object, const occonfig_object *owner);

/* Adds a reference to `owner`, in place of any to the same group, kind and name, so that the object
 * is deleted with its last owner. With `controller` it is the one owner that manages the object:
 * OCCONFIG_ECONFLICT if there is another. OCCONFIG_EARGUMENT if the owner has no uid, as before it
 * is stored, or is in a namespace and the object is not in the same. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_object_add_owner(const occonfig_object **changed,
                                        const occonfig_object *object, const occonfig_object *owner,
                                        bool controller, occonfig_error **error);

/* Removes the references to the group, kind and name of `owner`. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_object_remove_owner(const occonfig_object **changed,
                                           const occonfig_object *object,
                                           const occonfig_object *owner, occonfig_error **error);

OCCONFIG_END_DECLS

#endif

#endif
