/* An object of any kind from a format string whose arguments always stay values:
 *
 *     occonfig_object_format(&map, &error,
 *                            "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s-ca},"
 *                            " data: {ca.crt: %s, port: '%d'}}", name, pem, port);
 */
#ifndef OCCONFIG_FORMAT_H
#define OCCONFIG_FORMAT_H

#include <occonfig/object.h>

#if OCCONFIG_ABI_LEVEL >= 2

OCCONFIG_BEGIN_DECLS

/* Parses `format` as YAML or JSON and only then puts the arguments in, so that none can add a field
 * or change a type, whatever it holds. A conversion that is a whole value, with no quotes, gives:
 *
 *     %s, %.*s            a string, or null for NULL
 *     %d, %i, %u          an integer; with l, ll or z as in printf()
 *     %g                  a number, of a double
 *     %hhu                a boolean
 *     %p                  a copy of a `const occonfig_value *`, or null for NULL
 *
 * In a key, between quotes or beside other text, all but %p give text. %% is a percent sign.
 * OCCONFIG_ESYNTAX if the format does not parse. OCCONFIG_EARGUMENT for another conversion, text
 * that is not UTF-8, a number out of range, and NULL or %p where text is needed. Release `*object`
 * with occonfig_object_unref(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_object_format(const occonfig_object **object, occonfig_error **error,
                                     const char *format, ...) OCCONFIG_PRINTF(3, 4);

OCCONFIG_END_DECLS

#endif

#endif
