#include "plan.h"

#include <stdlib.h>

#include "route.h"
#include "store.h"

static occonfig_code find_route(occonfig_strings *route, occ_plan *plan, const occ_spec *spec,
                                const char *catalog_path, occonfig_error **error)
{
    occ_pool *pool = &plan->pool;
    occonfig_strings present = {0};
    occ_catalog catalog;
    const char *target;

    OCC_APPEND(pool, &present, plan->record.installed.version);
    for (size_t i = 0; i < plan->record.started.len; i++)
        OCC_APPEND(pool, &present, plan->record.started.items[i]);

    OCC_TRY(occ_catalog_read(&catalog, pool, catalog_path, error));
    OCC_TRY(occ_route_target(&target, spec, &catalog, error));
    OCC_TRY(occ_route_find(route, pool, &catalog, &present, target, error));
    return occ_pool_check(pool, OCCONFIG_OK, error);
}

static const occonfig_operand_step *publish_step(occ_pool *pool, json_object *map,
                                                 const occ_step *step, const occ_obsolete *obsolete)
{
    occonfig_operand_step public = {step->content.version, &step->content.manifests};

    occ_content_write(pool, map, &step->content);
    public.apply = occ_inventory_publish(pool, map, "apply", &step->apply);
    public.delete_ = occ_inventory_publish(pool, map, "delete", &obsolete->delete);
    public.keep = occ_inventory_publish(pool, map, "keep", &obsolete->keep);
    return occ_pool_copy(pool, &public, sizeof public);
}

/* Takes the record through every step, to learn what each deletes and whether it always fits. */
static occonfig_code rehearse(occ_plan *plan, json_object *list, occonfig_error **error)
{
    occ_pool *pool = &plan->pool;
    occonfig_operand_steps steps = {0};
    occ_record record = plan->record;

    for (size_t i = 0; i < plan->steps.len; i++) {
        const occ_step *step = plan->steps.items[i];

        record = occ_record_start(pool, &record, step);
        OCC_TRY(occ_store_check_size(&record, &plan->owner, error));

        occ_obsolete obsolete = occ_record_obsolete(pool, &record, step);
        for (size_t j = 0; j < obsolete.delete.len; j++)
            occ_inventory_put(&plan->deletions, pool, obsolete.delete.items[j]);
        OCC_APPEND(pool, &steps,
                   publish_step(pool, occ_tree_map(pool, list, NULL), step, &obsolete));
        record = occ_record_finish(pool, &record, step);
    }
    plan->public.steps = occ_pool_copy(pool, &steps, sizeof steps);
    return OCCONFIG_OK;
}

static occonfig_code publish(occ_plan *plan, occonfig_error **error)
{
    occ_pool *pool = &plan->pool;
    json_object *root = occ_tree_new(pool);
    const occonfig_object *raw;

    plan->public.from = plan->record.installed.version;
    plan->public.to = plan->steps.items[plan->steps.len - 1]->content.version;
    occ_tree_text_or_null(pool, root, "from", plan->public.from);
    occ_tree_text(pool, root, "to", plan->public.to);

    occonfig_code code = rehearse(plan, occ_tree_list(pool, root, "steps"), error);
    if (code != OCCONFIG_OK) {
        json_object_put(root);
        return code;
    }
    OCC_TRY(occ_tree_finish(&raw, pool, root, error));
    plan->public.raw = occonfig_object_value(raw);
    return OCCONFIG_OK;
}

static occonfig_code make(occ_plan *plan, occonfig_reader *reader, const occonfig_object *resource,
                          const occonfig_operand_plan_options *options, occonfig_error **error)
{
    occ_pool *pool = &plan->pool;
    occonfig_strings route = {0};
    occ_spec spec;

    OCC_TRY(occ_pool_adopt_object(pool, occonfig_object_ref(resource), error));
    OCC_TRY(occ_owner_read(&plan->owner, pool, resource, occonfig_reader_namespace(reader), error));
    OCC_TRY(occ_spec_read(&spec, pool, resource, error));
    OCC_TRY(occ_store_load(&plan->record, &(occ_store){pool, reader, &plan->owner}, error));
    OCC_TRY(find_route(&route, plan, &spec, options->catalog, error));

    occ_loader loader = {pool, reader, options, spec.directory};
    OCC_TRY(occ_steps_build(&plan->steps, &loader, &plan->owner, &spec, &route, error));
    return publish(plan, error);
}

occonfig_code occonfig_operand_plan_new(const occonfig_operand_plan **plan, occonfig_reader *reader,
                                        const occonfig_object *resource,
                                        const occonfig_operand_plan_options *options,
                                        occonfig_error **error)
{
    occonfig_operand_plan_options chosen;
    occonfig_error *failure = NULL;

    OCC_REQUIRE(plan, error);
    *plan = NULL;
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(resource, error);
    OCC_TRY(occ_take_options(&chosen, sizeof chosen, options, error));

    occ_plan *made = calloc(1, sizeof *made);
    if (!made)
        return occ_fail_nomem(error);
    occonfig_code code = make(made, reader, resource, &chosen, &failure);
    code = occ_pool_check(&made->pool, code, &failure);
    if (code == OCCONFIG_OK)
        *plan = &made->public;
    else
        occonfig_operand_plan_free(&made->public);
    return occ_hand_over(error, code, failure);
}

void occonfig_operand_plan_free(const occonfig_operand_plan *plan)
{
    occ_plan *whole = (occ_plan *)plan;

    if (whole)
        occ_pool_free(&whole->pool);
    free(whole);
}
