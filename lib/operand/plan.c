#include "operand/plan.h"

#include "operand/route.h"
#include "operand/store.h"

static occonfig_code find_route(occonfig_strings *route, occ_task *task, const occ_spec *spec,
                                const char *catalog_path, occonfig_error **error)
{
    const occ_record *record = &((const occ_plan *)task->result)->record;
    occonfig_strings present = {0};
    occ_catalog catalog;
    const char *target;

    if (record->installed.version)
        OCC_APPEND(task, &present, record->installed.version);
    for (size_t i = 0; i < record->started.len; i++)
        OCC_APPEND(task, &present, record->started.items[i]);

    OCC_TRY(occ_catalog_read(&catalog, task, catalog_path, error));
    OCC_TRY(occ_route_target(&target, spec, &catalog, error));
    OCC_TRY(occ_route_find(route, task, &catalog, &present, target, error));
    return occ_check_memory(task, OCCONFIG_OK, error);
}

static const occonfig_operand_step *publish_step(occ_task *task, const occ_plan_step *step,
                                                 const occ_obsolete *obsolete)
{
    occonfig_operand_step public = {step->content.version, &step->content.manifests};

    occ_open_map(&task->json, NULL);
    occ_content_write(&task->json, &step->content);
    public.apply = occ_inventory_publish(task, "apply", &step->apply);
    public.delete_ = occ_inventory_publish(task, "delete", &obsolete->delete);
    public.keep = occ_inventory_publish(task, "keep", &obsolete->keep);
    occ_close(&task->json);
    return occ_task_dup(task, &public, sizeof public);
}

/* Takes the record through every step, to learn what each deletes and whether it always fits. */
static occonfig_code rehearse(occ_plan *plan, occ_task *task, occonfig_error **error)
{
    occonfig_operand_steps steps = {0};
    occ_record record = plan->record;

    for (size_t i = 0; i < plan->steps.len; i++) {
        const occ_plan_step *step = plan->steps.items[i];

        record = occ_record_start(task, &record, step);
        OCC_TRY(occ_check_memory(task, OCCONFIG_OK, error));
        OCC_TRY(occ_record_check_size(&record, &plan->owner, error));

        occ_obsolete obsolete = occ_record_obsolete(task, &record, step);
        for (size_t j = 0; j < obsolete.delete.len; j++)
            occ_inventory_put(&plan->deletions, task, obsolete.delete.items[j]);
        OCC_APPEND(task, &steps, publish_step(task, step, &obsolete));
        record = occ_record_finish(task, &record, step);
    }
    plan->public.steps = occ_task_dup(task, &steps, sizeof steps);
    return OCCONFIG_OK;
}

static occonfig_code publish(occ_plan *plan, occ_task *task, occonfig_error **error)
{
    const occ_plan_step *last = plan->steps.items[plan->steps.len - 1];

    plan->public.from = occ_emit_string(task, "from", plan->record.installed.version);
    plan->public.to = occ_emit_string(task, "to", last->content.version);
    occ_open_list(&task->json, "steps");
    OCC_TRY(rehearse(plan, task, error));
    occ_close(&task->json);
    return OCCONFIG_OK;
}

static occonfig_code make(occ_task *task, occonfig_reader *reader, const occonfig_object *resource,
                          const occonfig_operand_plan_options *options, occonfig_error **error)
{
    occ_plan *plan = task->result;
    occonfig_strings route = {0};
    occ_spec spec;

    OCC_TRY(occ_owner_read(&plan->owner, task, resource, occonfig_reader_namespace(reader), error));
    OCC_TRY(occ_spec_read(&spec, task, resource, error));
    OCC_TRY(occ_record_load(&plan->record, &(occ_record_store){task, reader, &plan->owner}, error));
    OCC_TRY(find_route(&route, task, &spec, options->catalog, error));

    occ_loader loader = {task, reader, options, spec.directory};
    OCC_TRY(occ_steps_build(&plan->steps, &loader, &plan->owner, &spec, &route, error));
    return publish(plan, task, error);
}

occonfig_code occonfig_operand_plan_new(const occonfig_operand_plan **plan, occonfig_reader *reader,
                                        const occonfig_object *resource,
                                        const occonfig_operand_plan_options *options,
                                        occonfig_error **error)
{
    occonfig_operand_plan_options chosen;
    occonfig_error *failure = NULL;
    occ_task task;

    OCC_RESULT(plan, error);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(resource, error);
    OCC_TRY(occ_options_read(&chosen, sizeof chosen, options, error));
    if (occ_task_begin(&task, sizeof(occ_plan), NULL))
        return occ_fail_nomem(error);

    occonfig_code code = make(&task, reader, resource, &chosen, &failure);
    return occ_hand_over_result(plan, &task, code, failure, error);
}

void occonfig_operand_plan_free(const occonfig_operand_plan *plan)
{
    occ_shared_unref(plan);
}
