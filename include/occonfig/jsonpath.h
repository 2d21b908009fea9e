/* kubectl's JSONPath templates, such as "{range .items[*]}{.metadata.name}{'\n'}{end}".
 *
 * A key that is absent matches nothing. These calls fail with OCCONFIG_ESYNTAX for a malformed
 * template, OCCONFIG_EABSENT for an index past the end of a list, OCCONFIG_ETYPE for an index or a
 * comparison that does not fit the value, and OCCONFIG_ELIMIT.
 */
#ifndef OCCONFIG_JSONPATH_H
#define OCCONFIG_JSONPATH_H

#include <occonfig/object.h>

OCCONFIG_BEGIN_DECLS

#if OCCONFIG_ABI_LEVEL >= 2

/* What `kubectl get -o jsonpath=TEMPLATE` prints. Release `*text` with occonfig_text_free(). `len`
 * may be NULL. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_jsonpath_format(char **text, size_t *len, const occonfig_object *object,
                                       const char *template_, occonfig_error **error);

/* An object whose value is the list of all that the template would print, with the keys of its
 * maps sorted. Release `*matches` with occonfig_object_unref(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_jsonpath_values(const occonfig_object **matches,
                                       const occonfig_object *object, const char *template_,
                                       occonfig_error **error);

#endif

OCCONFIG_END_DECLS

#endif
