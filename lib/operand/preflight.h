/* The rights that a plan takes. */
#ifndef OCC_OPERAND_PREFLIGHT_H
#define OCC_OPERAND_PREFLIGHT_H

#include "operand/plan.h"

/* OCCONFIG_EFORBIDDEN, naming all that the reader's user lacks. */
occonfig_code occ_preflight(occonfig_reader *reader, const occ_plan *plan, bool waits,
                            occonfig_error **error);

#endif
