/* Text that an Insights archive or a CI job has made anonymous: words of x's, or a placeholder such
 * as <CLUSTER_BASE_DOMAIN>. */
#ifndef OCC_FORMATS_MASK_H
#define OCC_FORMATS_MASK_H

#include "base/common.h"

/* Both are false for NULL. */
bool occ_is_masked(const char *text);

/* Whether one of them is masked, and they agree in all that both show. */
bool occ_masks_agree(const char *a, const char *b);

#endif
