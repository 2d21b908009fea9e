#include "operand/plan.h"

#include "operand/removal.h"
#include "operand/route.h"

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

/* Taking the record through every step, to learn what each does and whether the record fits */

typedef struct rehearsal {
    occ_record_store store;
    occ_plan *plan;
    occ_record record;
    occ_index seen; /* an occ_removal by id */
    occonfig_operand_steps steps;
} rehearsal;

/* What cannot be read is planned as if it were absent. Applying looks again in any case. */
static occonfig_code look(const occ_removal **seen, rehearsal *job, const occ_asset *asset,
                          occonfig_error **error)
{
    if ((*seen = occ_index_get(&job->seen, asset->id)))
        return OCCONFIG_OK;

    occ_removal *removal = occ_task_alloc(job->store.task, 1, sizeof *removal);
    if (!removal)
        return occ_fail_nomem(error);
    *seen = removal;
    occ_index_put(job->store.task, &job->seen, asset->id, removal);

    occonfig_code code = occ_removal_decide(removal, &job->store, asset, error);
    bool is_hidden =
        code == OCCONFIG_EFORBIDDEN || code == OCCONFIG_ESERVER || code == OCCONFIG_EUNSUPPORTED;
    return is_hidden ? occ_forgive(error, code, code) : code;
}

static occonfig_code find_adopted(occ_inventory *adopted, rehearsal *job, const occ_plan_step *step,
                                  occonfig_error **error)
{
    for (size_t i = 0; i < step->apply.len; i++) {
        const occ_asset *asset = step->apply.items[i];
        const occ_removal *seen;

        if (asset->phase == OCC_PHASE_FOUNDATION)
            continue;
        OCC_TRY(look(&seen, job, asset, error));
        if (seen->is_adopted)
            occ_inventory_put(adopted, job->store.task, asset);
    }
    return OCCONFIG_OK;
}

/* Moves what is adopted or shared from `delete` to `keep`. */
static occonfig_code spare(occ_obsolete *obsolete, rehearsal *job, occonfig_error **error)
{
    occ_inventory dropped = obsolete->delete;
    occ_task *task = job->store.task;

    obsolete->delete = (occ_inventory){0};
    for (size_t i = 0; i < dropped.len; i++) {
        const occ_asset *asset = dropped.items[i];
        const occ_removal *seen;

        OCC_TRY(look(&seen, job, asset, error));
        occ_inventory_put(seen->why_kept ? &obsolete->keep : &obsolete->delete, task, asset);
        occ_inventory_put(seen->why_kept ? &job->plan->releases : &job->plan->deletions, task,
                          asset);
    }
    return OCCONFIG_OK;
}

static const occonfig_operand_step *publish_step(occ_task *task, const occ_plan_step *step,
                                                 const occ_inventory *adopted,
                                                 const occ_obsolete *obsolete)
{
    occonfig_operand_step public = {step->content.version, &step->content.manifests};

    occ_open_map(&task->json, NULL);
    occ_content_write(&task->json, &step->content);
    public.apply = occ_inventory_publish(task, "apply", &step->apply);
    public.adopt = occ_inventory_publish(task, "adopt", adopted);
    public.delete_ = occ_inventory_publish(task, "delete", &obsolete->delete);
    public.keep = occ_inventory_publish(task, "keep", &obsolete->keep);
    occ_close(&task->json);
    return occ_task_dup(task, &public, sizeof public);
}

static occonfig_code rehearse_step(rehearsal *job, const occ_plan_step *step,
                                   occonfig_error **error)
{
    occ_task *task = job->store.task;
    occ_record started = occ_record_start(task, &job->record, step);
    occ_obsolete obsolete = occ_record_obsolete(task, &started, step);
    occ_inventory adopted = {0};

    OCC_TRY(occ_check_memory(task, OCCONFIG_OK, error));
    OCC_TRY(occ_record_check_size(&started, job->store.owner, error));
    OCC_TRY(find_adopted(&adopted, job, step, error));
    OCC_TRY(spare(&obsolete, job, error));
    OCC_APPEND(task, &job->steps, publish_step(task, step, &adopted, &obsolete));
    job->record = occ_record_finish(task, &started, step);
    return OCCONFIG_OK;
}

static occonfig_code publish(occ_task *task, occonfig_reader *reader, const char *target,
                             occonfig_error **error)
{
    occ_plan *plan = task->result;
    rehearsal job = {{task, reader, &plan->owner}, plan, plan->record};

    plan->public.from = occ_emit_string(task, "from", plan->record.installed.version);
    plan->public.to = occ_emit_string(task, "to", target);
    occ_open_list(&task->json, "steps");
    for (size_t i = 0; i < plan->steps.len; i++)
        OCC_TRY(rehearse_step(&job, plan->steps.items[i], error));
    occ_close(&task->json);
    plan->public.steps = occ_task_dup(task, &job.steps, sizeof job.steps);
    return OCCONFIG_OK;
}

/* The two sorts of plan */

static occonfig_code plan_install(occ_task *task, occonfig_reader *reader,
                                  const occonfig_object *resource,
                                  const occonfig_operand_plan_options *options,
                                  occonfig_error **error)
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
    return publish(task, reader, route.items[route.len - 1], error);
}

static occonfig_code plan_uninstall(occ_task *task, occonfig_reader *reader,
                                    const occonfig_object *resource, occonfig_error **error)
{
    occ_plan *plan = task->result;
    occ_plan_step *step = occ_task_alloc(task, 1, sizeof *step);

    if (!step)
        return occ_fail_nomem(error);
    OCC_TRY(occ_owner_read(&plan->owner, task, resource, occonfig_reader_namespace(reader), error));
    OCC_TRY(occ_record_load(&plan->record, &(occ_record_store){task, reader, &plan->owner}, error));
    *step =
        (occ_plan_step){.content.version = occ_record_aim(&plan->record)->version, .last = step};
    if (plan->record.revision)
        OCC_APPEND(task, &plan->steps, step);
    return publish(task, reader, "", error);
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

    occonfig_code code = plan_install(&task, reader, resource, &chosen, &failure);
    return occ_hand_over_result(plan, &task, code, failure, error);
}

occonfig_code occonfig_operand_plan_uninstall(const occonfig_operand_plan **plan,
                                              occonfig_reader *reader,
                                              const occonfig_object *resource,
                                              occonfig_error **error)
{
    occonfig_error *failure = NULL;
    occ_task task;

    OCC_RESULT(plan, error);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(resource, error);
    if (occ_task_begin(&task, sizeof(occ_plan), NULL))
        return occ_fail_nomem(error);

    occonfig_code code = plan_uninstall(&task, reader, resource, &failure);
    return occ_hand_over_result(plan, &task, code, failure, error);
}

void occonfig_operand_plan_free(const occonfig_operand_plan *plan)
{
    occ_shared_unref(plan);
}
