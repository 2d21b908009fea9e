/* ObjectMeta's fields and types. What their values must be is for validate/metadata.c to say. */
#include "codec/codec.h"
#include "schema/model/node.h"

/* clang-format off */
#define FIELD(name, schema) "\"" #name "\":" schema
#define BOOLEAN "{\"type\":\"boolean\"}"
#define INTEGER "{\"type\":\"integer\"}"
#define STRING "{\"type\":\"string\"}"
#define TIME "{\"type\":\"string\",\"format\":\"date-time\"}"
#define LIST(item) "{\"type\":\"array\",\"items\":" item "}"
#define SET(item) "{\"type\":\"array\",\"x-kubernetes-list-type\":\"set\",\"items\":" item "}"
#define BY_UID(fields) \
    "{\"type\":\"array\",\"x-kubernetes-list-type\":\"map\",\"x-kubernetes-list-map-keys\":[\"uid\"]," \
    "\"items\":{\"type\":\"object\",\"x-kubernetes-map-type\":\"atomic\",\"properties\":{" fields "}}}"
#define MAP(value) "{\"type\":\"object\",\"additionalProperties\":" value "}"
#define STRUCT(fields) "{\"type\":\"object\",\"properties\":{" fields "}}"

/* The server decodes a null into a string as the empty string. */
#define STRING_OR_NULL "{\"type\":\"string\",\"default\":\"\"}"

static const char object_meta[] = STRUCT(
    FIELD(name, STRING) ","
    FIELD(namespace, STRING) ","
    FIELD(uid, STRING) ","
    FIELD(resourceVersion, STRING) ","
    FIELD(generation, INTEGER) ","
    FIELD(creationTimestamp, TIME) ","
    FIELD(labels, MAP(STRING_OR_NULL)) ","
    FIELD(annotations, MAP(STRING_OR_NULL)) ","
    FIELD(generateName, STRING) ","
    FIELD(selfLink, STRING) ","
    FIELD(deletionTimestamp, TIME) ","
    FIELD(deletionGracePeriodSeconds, INTEGER) ","
    FIELD(finalizers, SET(STRING_OR_NULL)) ","
    FIELD(ownerReferences, BY_UID(
        FIELD(apiVersion, STRING) ","
        FIELD(kind, STRING) ","
        FIELD(name, STRING) ","
        FIELD(uid, STRING) ","
        FIELD(controller, BOOLEAN) ","
        FIELD(blockOwnerDeletion, BOOLEAN))) ","
    FIELD(managedFields, LIST(STRUCT(
        FIELD(manager, STRING) ","
        FIELD(operation, STRING) ","
        FIELD(apiVersion, STRING) ","
        FIELD(time, TIME) ","
        FIELD(fieldsType, STRING) ","
        FIELD(fieldsV1, "{\"x-kubernetes-preserve-unknown-fields\":true}") ","
        FIELD(subresource, STRING)))));

/* clang-format on */

occonfig_code occ_node_of_metadata(const occ_node **node, occ_arena *arena, occonfig_error **error)
{
    const occonfig_value *source;
    OCC_TRY(occ_json_read(&source, arena, object_meta, sizeof(object_meta) - 1, NULL, error));
    return occ_node_read(node, arena, source, false, NULL, error);
}
