/* Kubernetes' quantities, such as "500m" and "2Gi". */
#ifndef OCC_FORMATS_QUANTITY_H
#define OCC_FORMATS_QUANTITY_H

#include "base/common.h"

/* Billionths, which is as fine as a quantity gets. Magnitudes past 10^28 saturate, which leaves
 * room to add or subtract two. */
__extension__ typedef __int128 occ_quantity;

#define OCC_QUANTITY_ONE ((occ_quantity)1000000000)

/* Reads a quantity as resource.ParseQuantity does, rounding away from zero. */
bool occ_quantity_parse(occ_quantity *quantity, const char *text, size_t len);

/* The quantity times ten to the `power`, rounded away from zero and saturated. */
occ_quantity occ_quantity_shift(occ_quantity quantity, int64_t power);

#endif
