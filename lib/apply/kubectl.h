/* Moving from kubectl's own apply, which keeps its last configuration in an annotation. Both calls
 * do nothing for any other manager. */
#ifndef OCC_APPLY_KUBECTL_H
#define OCC_APPLY_KUBECTL_H

#include "apply/typed.h"

/* The fields that are still as kubectl last applied them, which it may take without force. */
const occ_fields *occ_kubectl_fields(occ_merger *merger, const occonfig_value *live);

/* `object` with `config` in the annotation, if it has one. */
const occonfig_value *occ_kubectl_annotate(occ_merger *merger, const occonfig_value *object,
                                           const occonfig_value *config);

#endif
