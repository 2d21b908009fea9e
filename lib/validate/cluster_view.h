/* Validation, for callers that have asked a cluster. */
#ifndef OCC_VALIDATE_CLUSTER_VIEW_H
#define OCC_VALIDATE_CLUSTER_VIEW_H

#include <occonfig/validate.h>

/* What is known of the cluster's copy of an object. Zeroed is nothing. */
typedef struct occ_cluster_view {
    bool exists, is_absent;
    bool may_be_masked; /* it is from an archive */
} occ_cluster_view;

/* occonfig_validate(), with options of this release's size. */
occonfig_code occ_validate(const occonfig_verdict **verdict, const occonfig_schema *schema,
                           const occonfig_object *object, const occonfig_validate_options *options,
                           occ_cluster_view cluster, occonfig_error **error);

#endif
