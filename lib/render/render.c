/* Renders, and holds the result to the schema, which knows the limits of tags, mirrors and the
 * like. Values carry their positions in the install-config, so its causes point there. */
#include <occonfig/validate.h>

#include "object/object.h"
#include "render/install.h"

static void report_cause(occ_install *install, const char *kind, const occonfig_cause *cause)
{
    /* Most likely the consequence of a fault that has been told in better words. */
    if (cause->line ? occ_findings_blame(&install->findings, cause->line)
                    : install->findings.faults.len > 0)
        return;

    occonfig_value place = {.position = occ_position(cause->line, cause->column)};
    occ_input origin = {
        .install = install,
        .place = cause->line ? &place : NULL,
        .path = occ_install_format(install, "as %s %s", kind, cause->field),
    };
    occ_input_report(origin, OCC_MALFORMED, "%s", cause->message);
}

static occonfig_code validate(occ_install *install, const occonfig_objects *objects,
                              occonfig_error **error)
{
    occonfig_code code = OCCONFIG_OK;

    for (size_t i = 0; code == OCCONFIG_OK && i < objects->len; i++) {
        const occonfig_verdict *verdict;
        code = occonfig_validate(&verdict, install->schema, objects->items[i], NULL, error);
        for (size_t j = 0; code == OCCONFIG_OK && j < verdict->causes->len; j++)
            report_cause(install, objects->items[i]->kind, verdict->causes->items[j]);
        occonfig_verdict_free(verdict);
    }
    return code;
}

static occonfig_code fill(occ_task *task, occ_install *install)
{
    occonfig_rendering *rendering = task->result;
    occonfig_objects *objects = occ_task_alloc(task, 1, sizeof *objects);
    const occonfig_value *roots;

    if (!objects)
        return task->code;
    OCC_TRY(occ_install_render(&roots, install, task->json.arena, task->error));
    OCC_EACH_ITEM (root, roots) {
        const occonfig_object *object;
        OCC_TRY(occ_object_wrap(&object, rendering, root, NULL, task->error));
        OCC_APPEND(task, objects, object);
        OCC_TRY(task->code);
    }
    OCC_TRY(validate(install, objects, task->error));
    OCC_TRY(occ_install_check(install, task->error));

    rendering->objects = objects;
    rendering->infra_id = occ_emit_string(task, "infraID", install->infra_id);
    rendering->cluster_id = occ_emit_string(task, "clusterID", install->cluster_id);
    occ_put_borrowed(&task->json, "objects", roots);
    rendering->missing = occ_install_emit_missing(task, install);
    rendering->notes = occ_findings_emit_notes(task, &install->findings);
    return task->code;
}

occonfig_code occonfig_render(const occonfig_rendering **rendering,
                              const occonfig_object *install_config,
                              const occonfig_render_options *options, occonfig_error **error)
{
    occ_install install;
    occ_task task;

    OCC_RESULT(rendering, error);
    OCC_REQUIRE(install_config, error);
    OCC_TRY(occ_task_begin(&task, sizeof **rendering, error));
    task.code = occ_install_open(&install, install_config, OCC_FOR_INSTALL, options, error);
    if (task.code == OCCONFIG_OK)
        task.code = fill(&task, &install);
    occ_install_close(&install);
    return occ_task_finish(rendering, &task);
}

void occonfig_rendering_free(const occonfig_rendering *rendering)
{
    occ_shared_unref(rendering);
}
