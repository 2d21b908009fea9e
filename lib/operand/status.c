#include <stdlib.h>

#include "store.h"

typedef struct occ_status {
    occonfig_operand_status public;
    occ_pool pool;
    occ_record record;
} occ_status;

static occonfig_code make(occ_status *status, occonfig_reader *reader,
                          const occonfig_object *resource, occonfig_error **error)
{
    occ_pool *pool = &status->pool;
    occ_record *record = &status->record;
    const occonfig_object *raw;
    occ_owner owner;

    OCC_TRY(occ_owner_read(&owner, pool, resource, occonfig_reader_namespace(reader), error));
    OCC_TRY(occ_store_load(record, &(occ_store){pool, reader, &owner}, error));
    if (!record->revision)
        return occ_fail(error, OCCONFIG_ENOTFOUND,
                        "%s %s is not installed: there is no record in ConfigMap %s", owner.kind,
                        owner.name, owner.mark);

    json_object *root = occ_tree_new(pool);
    occ_content_write(pool, root, &record->installed);
    occ_tree_text_or_null(pool, root, "pending", record->pending.version);
    status->public = (occonfig_operand_status){
        .version = record->installed.version,
        .manifests = &record->installed.manifests,
        .pending = record->pending.version,
        .resources = occ_inventory_publish(pool, root, "resources", &record->resources),
    };
    OCC_TRY(occ_tree_finish(&raw, pool, root, error));
    status->public.raw = occonfig_object_value(raw);
    return OCCONFIG_OK;
}

occonfig_code occonfig_operand_status_read(const occonfig_operand_status **status,
                                           occonfig_reader *reader, const occonfig_object *resource,
                                           occonfig_error **error)
{
    occonfig_error *failure = NULL;

    OCC_REQUIRE(status, error);
    *status = NULL;
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(resource, error);

    occ_status *made = calloc(1, sizeof *made);
    if (!made)
        return occ_fail_nomem(error);
    occonfig_code code = make(made, reader, resource, &failure);
    code = occ_pool_check(&made->pool, code, &failure);
    if (code == OCCONFIG_OK)
        *status = &made->public;
    else
        occonfig_operand_status_free(&made->public);
    return occ_hand_over(error, code, failure);
}

void occonfig_operand_status_free(const occonfig_operand_status *status)
{
    occ_status *whole = (occ_status *)status;

    if (whole)
        occ_pool_free(&whole->pool);
    free(whole);
}
