/* Edits by JSON Pointer (RFC 6901) and by merge patch (RFC 7386), for objects of any kind.
 *
 * An edit leaves its object as it is and makes a new one, with all that it does not touch kept,
 * unknown fields included. Release `*result` with occonfig_object_unref().
 *
 * What an edit brings in is checked against the kind's schema: OCCONFIG_ETYPE for a wrong type, and
 * OCCONFIG_EINVALID for a field that the schema lacks. Faults that the object had already are
 * ignored, and bounds and rules are for <occonfig/validate.h>.
 */
#ifndef OCCONFIG_EDIT_H
#define OCCONFIG_EDIT_H

#include <occonfig/schema.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_edit_options {
    size_t size;
    /* By default a built-in kind may have the fields of any release, and other kinds are not
     * checked. With a schema, a kind that it lacks is OCCONFIG_ENOTSERVED. */
    const occonfig_schema *schema;
    bool allow_unknown_fields;
} occonfig_edit_options;

/* Sets the value at a pointer such as "/spec/noProxy", and creates the parents that are absent. A
 * last step of "-" appends to a list. OCCONFIG_EARGUMENT for a malformed pointer, OCCONFIG_ETYPE
 * for one through a scalar, OCCONFIG_EABSENT for an index past the end of a list. */
OCCONFIG_API occonfig_code occonfig_object_set(const occonfig_object **result,
                                               const occonfig_object *object, const char *pointer,
                                               const occonfig_value *value,
                                               const occonfig_edit_options *options,
                                               occonfig_error **error);

/* The same with the value as JSON text, which can fail with OCCONFIG_ESYNTAX, or as a scalar. */
OCCONFIG_API occonfig_code occonfig_object_set_json(const occonfig_object **result,
                                                    const occonfig_object *object,
                                                    const char *pointer, const char *json,
                                                    const occonfig_edit_options *options,
                                                    occonfig_error **error);
OCCONFIG_API occonfig_code occonfig_object_set_string(const occonfig_object **result,
                                                      const occonfig_object *object,
                                                      const char *pointer, const char *value,
                                                      const occonfig_edit_options *options,
                                                      occonfig_error **error);
OCCONFIG_API occonfig_code occonfig_object_set_int(const occonfig_object **result,
                                                   const occonfig_object *object,
                                                   const char *pointer, int64_t value,
                                                   const occonfig_edit_options *options,
                                                   occonfig_error **error);
OCCONFIG_API occonfig_code occonfig_object_set_bool(const occonfig_object **result,
                                                    const occonfig_object *object,
                                                    const char *pointer, bool value,
                                                    const occonfig_edit_options *options,
                                                    occonfig_error **error);

/* Removes a member or an item. OCCONFIG_EABSENT if there is none at the pointer. */
OCCONFIG_API occonfig_code occonfig_object_remove(const occonfig_object **result,
                                                  const occonfig_object *object,
                                                  const char *pointer, occonfig_error **error);

/* Applies a merge patch, as a value or as JSON text: maps merge, null removes, and anything else
 * replaces. OCCONFIG_EARGUMENT if the patch is not a map. */
OCCONFIG_API occonfig_code occonfig_object_patch(const occonfig_object **result,
                                                 const occonfig_object *object,
                                                 const occonfig_value *patch,
                                                 const occonfig_edit_options *options,
                                                 occonfig_error **error);
OCCONFIG_API occonfig_code occonfig_object_patch_json(const occonfig_object **result,
                                                      const occonfig_object *object,
                                                      const char *json,
                                                      const occonfig_edit_options *options,
                                                      occonfig_error **error);

/* The least merge patch that turns `from` into `to`: an empty map if there is nothing to change.
 * A merge patch cannot set a member to null, so here null counts as absent. Release `*patch` with
 * occonfig_object_unref(). */
OCCONFIG_API occonfig_code occonfig_object_diff(const occonfig_object **patch,
                                                const occonfig_object *from,
                                                const occonfig_object *to, occonfig_error **error);

OCCONFIG_END_DECLS

#endif
