/* What is known to be in the cluster, and how a step changes that.
 *
 * One rule makes every crash harmless: a resource enters the record before it is applied, and
 * leaves it only after it is deleted. Records never change; each transition makes a new one, which
 * borrows from the old one and from the step.
 */
#ifndef OCC_OPERAND_RECORD_H
#define OCC_OPERAND_RECORD_H

#include "operand/step.h"

/* Zeroed is the record of an operand that was never installed. */
typedef struct occ_record {
    const char *revision;     /* of the ConfigMap that this is, or is to replace; NULL for none */
    occ_content installed;    /* the last step that finished */
    occ_content pending;      /* the last step that started, until it finishes */
    occonfig_strings started; /* the versions of all steps that started since one finished */
    int64_t disturbances;     /* late writes of overtaken runs since `pending` started */
    occ_inventory resources;
} occ_record;

/* What the cluster has, or is being moved to. */
const occ_content *occ_record_aim(const occ_record *record);
bool occ_content_equal(const occ_content *a, const occ_content *b);

/* Whether the step may run under this record as it is. */
bool occ_record_covers(const occ_record *record, const occ_plan_step *step);

/* The record to write before the step, and after it. */
occ_record occ_record_start(occ_task *task, const occ_record *record, const occ_plan_step *step);
occ_record occ_record_finish(occ_task *task, const occ_record *record, const occ_plan_step *step);

/* The record after a run that had been overtaken wrote these: unfinished. */
occ_record occ_record_disturb(occ_task *task, const occ_record *record, const occ_inventory *late);

/* What the step has no more use for, last applied first. */
typedef struct occ_obsolete {
    occ_inventory delete, keep;
} occ_obsolete;

occ_obsolete occ_record_obsolete(occ_task *task, const occ_record *record,
                                 const occ_plan_step *step);

/* Puts "version", null for none, and "manifests" in the map that is open. */
void occ_content_write(occ_builder *out, const occ_content *content);

#endif
