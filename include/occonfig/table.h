/* The table that `oc get` prints. */
#ifndef OCCONFIG_TABLE_H
#define OCCONFIG_TABLE_H

#include <occonfig/object.h>

OCCONFIG_BEGIN_DECLS

#if OCCONFIG_ABI_LEVEL >= 2

typedef struct occonfig_table_options {
    size_t size;
    int64_t now; /* what ages count up to, in Unix seconds; the present by default */
} occonfig_table_options;

/* Makes the meta.k8s.io/v1 Table that a server gives for an object, or for a list of objects of one
 * kind: {"columnDefinitions": [{"name", "type", "priority"}], "rows": [{"cells"}]}.
 * A cell with no value is null, and a column whose priority is not 0 is for `-o wide`. A kind that
 * is neither built in nor one of Kubernetes' common ones has a name and an age. Release `*table`
 * with occonfig_object_unref(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_table_of(const occonfig_object **table, const occonfig_object *object,
                                const occonfig_table_options *options, occonfig_error **error);

#endif

OCCONFIG_END_DECLS

#endif
