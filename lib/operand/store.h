/* The record as a ConfigMap. docs/operators.md has the format, which every later release must go
 * on reading. */
#ifndef OCC_OPERAND_STORE_H
#define OCC_OPERAND_STORE_H

#include "operand/record.h"

typedef struct occ_record_store {
    occ_task *task;
    occonfig_reader *reader;
    const occ_owner *owner;
} occ_record_store;

/* Brings `*record` up to date, if its revision is not the cluster's. It is zeroed if the cluster
 * has none. */
occonfig_code occ_record_load(occ_record *record, const occ_record_store *store,
                              occonfig_error **error);

/* Writes `*record` and gives it its new revision. OCCONFIG_ECONFLICT if the one that it replaces
 * is no longer there. */
occonfig_code occ_record_save(occ_record *record, const occ_record_store *store,
                              occonfig_error **error);

/* OCCONFIG_ECONFLICT if the cluster has another revision. */
occonfig_code occ_record_delete(const occ_record *record, const occ_record_store *store,
                                occonfig_error **error);

static inline occ_asset occ_record_asset(const occ_owner *owner)
{
    return (occ_asset){
        {"v1", "ConfigMap", owner->namespace_, owner->record}, "configmaps", .group = ""};
}

/* OCCONFIG_ELIMIT if the record could not be saved for its size. */
occonfig_code occ_record_check_size(const occ_record *record, const occ_owner *owner,
                                    occonfig_error **error);

#endif
