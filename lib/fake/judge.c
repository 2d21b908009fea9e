/* Whether a server takes an object: by its schema and admission, or by Kubernetes' own rules. */
#include <occonfig/kind.h>

#include "admission/admission.h"
#include "fake/write.h"

/* The stored objects that admission looks up for this one. */
static occonfig_objects state_for(occ_write *write, const occonfig_value *root)
{
    occ_buffer found = {0};
    occ_state_need need;

    for (size_t n = 0; occ_review_needs(&need, root, n); n++) {
        const occ_shelf *shelf =
            occ_store_find_kind(&write->fake->store, need.api_version, need.kind);

        for (size_t i = 0; need.judge == OCC_JUDGE_ADMISSION && shelf && i < occ_shelf_len(shelf);
             i++)
            occ_buffer_add(&found, &occ_shelf_at(shelf, i)->object, sizeof(void *));
    }

    size_t count = found.len / sizeof(void *);
    const occonfig_object **items = occ_graft_alloc(&write->graft, count + 1, sizeof(void *));
    if (items && count)
        memcpy(items, found.data, found.len);
    write->graft.failed |= found.failed;
    occ_buffer_free(&found);
    return (occonfig_objects){items ? count : 0, items};
}

/* An apply may put fields into a struct that declares none. A server drops them only after it has
 * counted them as a change. */
static bool lost_content(const occ_write *write, const occonfig_verdict *verdict)
{
    for (size_t i = 0; i < verdict->warnings->len && !occ_writes_status(write); i++) {
        const occonfig_cause *warning = verdict->warnings->items[i];

        if (occ_streq(warning->reason, "UnknownField") &&
            !(write->shelf->has_status && occ_starts_with(warning->field, "status.")))
            return true;
    }
    return false;
}

static occonfig_code judge_custom(const occonfig_value **root, occ_write *write)
{
    occonfig_validate_options options = {.size = sizeof options, .allow_unknown_fields = true};
    const occonfig_verdict *verdict;
    occonfig_objects state;

    if (!write->seed) {
        options.old = write->old;
        options.request = occ_writes_status(write) ? OCCONFIG_REQUEST_STATUS
                          : write->old             ? OCCONFIG_REQUEST_UPDATE
                                                   : OCCONFIG_REQUEST_CREATE;
    }
    if (!write->seed && write->fake->options.admission) {
        state = state_for(write, *root);
        options.state = &state;
        options.depth = OCCONFIG_DEPTH_ADMISSION;
    }
    OCC_TRY(occ_write_validate(&verdict, write, write->shelf->schema, *root, &options));
    occ_add_causes(write, verdict->causes);
    write->is_changed = write->request->verb == OCC_APPLY && lost_content(write, verdict);
    *root = verdict->object;
    return OCCONFIG_OK;
}

/* A seed stands for whatever a cluster may hold, so only its types and its metadata count. */
static occonfig_code judge_other(const occonfig_value **root, occ_write *write)
{
    if (!write->seed)
        *root = occ_prepare(write, *root);
    OCC_TRY(occ_check_object_meta(write, *root));
    if (write->shelf->native && !write->seed)
        occ_check_native(write, *root);
    return OCCONFIG_OK;
}

occonfig_code occ_judge_object(const occonfig_value **root, occ_write *write)
{
    const occonfig_value *managers = occonfig_value_find(*root, "/metadata/managedFields");

    /* The field manager has been over these, and even a write of the status alone keeps them. */
    *root = occ_graft_set_in(&write->graft, *root, "metadata", "managedFields", NULL);
    OCC_TRY(write->shelf->schema ? judge_custom(root, write) : judge_other(root, write));
    *root = occ_graft_set_in(&write->graft, *root, "metadata", "managedFields", managers);
    return occ_write_check_causes(write);
}

occonfig_code occ_judge_deletion(occ_write *write)
{
    const occonfig_validate_options options = {
        .size = sizeof options,
        .request = OCCONFIG_REQUEST_DELETE,
        .depth = OCCONFIG_DEPTH_ADMISSION,
    };
    const occonfig_verdict *verdict;

    if (!write->fake->options.admission || !occ_in_group(write->shelf->api_version, OCCONFIG_GROUP))
        return OCCONFIG_OK;
    OCC_TRY(occ_write_learn_kind(write));
    if (!write->shelf->schema)
        return OCCONFIG_OK;
    OCC_TRY(occ_write_validate(&verdict, write, write->shelf->schema, write->old->root, &options));
    if (verdict->valid)
        return OCCONFIG_OK;
    return occ_write_refuse(write, 403, "Forbidden", "%s is forbidden: %s",
                            occ_write_subject(write), verdict->causes->items[0]->message);
}
