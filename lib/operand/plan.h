/* What a plan holds behind its public face. */
#ifndef OCC_OPERAND_PLAN_H
#define OCC_OPERAND_PLAN_H

#include "operand/record.h"

typedef struct occ_plan {
    occonfig_operand_plan public;
    occ_owner owner;
    occ_record record; /* as it was found */
    occ_plan_steps steps;
    occ_inventory deletions, releases; /* of all steps */
} occ_plan;

#endif
