#include "operand/store.h"

typedef struct occ_operand_status {
    occonfig_operand_status public;
    occ_record record;
} occ_operand_status;

static occonfig_code make(occ_task *task, occonfig_reader *reader, const occonfig_object *resource,
                          occonfig_error **error)
{
    occ_operand_status *status = task->result;
    occ_record *record = &status->record;
    occ_owner owner;

    OCC_TRY(occ_owner_read(&owner, task, resource, occonfig_reader_namespace(reader), error));
    OCC_TRY(occ_record_load(record, &(occ_record_store){task, reader, &owner}, error));
    if (!record->revision)
        return occ_fail_at(error, OCCONFIG_ENOTFOUND, &(occ_place){.http_status = 404},
                           "%s %s is not installed: there is no record in ConfigMap %s", owner.kind,
                           owner.name, owner.mark);

    occ_content_write(&task->json, &record->installed);
    status->public.version = record->installed.version;
    status->public.manifests = &record->installed.manifests;
    status->public.pending = occ_emit_string(task, "pending", record->pending.version);
    status->public.uninstalling =
        occ_emit_bool(task, "uninstalling", occ_content_is_uninstall(&record->pending));
    status->public.resources = occ_inventory_publish(task, "resources", &record->resources);
    return OCCONFIG_OK;
}

occonfig_code occonfig_operand_status_read(const occonfig_operand_status **status,
                                           occonfig_reader *reader, const occonfig_object *resource,
                                           occonfig_error **error)
{
    occonfig_error *failure = NULL;
    occ_task task;

    OCC_RESULT(status, error);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(resource, error);
    if (occ_task_begin(&task, sizeof(occ_operand_status), NULL))
        return occ_fail_nomem(error);

    occonfig_code code = make(&task, reader, resource, &failure);
    return occ_hand_over_result(status, &task, code, failure, error);
}

void occonfig_operand_status_free(const occonfig_operand_status *status)
{
    occ_shared_unref(status);
}
