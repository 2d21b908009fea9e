/* Interchange with json-c, for programs that use it already. They link json-c themselves. */
#ifndef OCCONFIG_JSON_C_H
#define OCCONFIG_JSON_C_H

#include <json-c/json_object.h>

#include <occonfig/object.h>

OCCONFIG_BEGIN_DECLS

/* Copies a value into a json-c tree, which the caller releases with json_object_put(). A null
 * becomes NULL, as json-c has it. OCCONFIG_EUNSUPPORTED if a key holds U+0000, where json-c would
 * cut it. */
OCCONFIG_API occonfig_code occonfig_value_to_json_c(struct json_object **json,
                                                    const occonfig_value *value,
                                                    occonfig_error **error);

/* Copies a json-c tree into an object, which the caller releases with occonfig_object_unref().
 * OCCONFIG_EARGUMENT for what JSON cannot hold (NaN, infinity, text that is not UTF-8), and
 * OCCONFIG_ELIMIT past the depth limit. */
OCCONFIG_API occonfig_code occonfig_object_from_json_c(const occonfig_object **object,
                                                       struct json_object *json,
                                                       occonfig_error **error);

OCCONFIG_END_DECLS

#endif
