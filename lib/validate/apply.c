/* A server-side apply: merged onto the old object, and then judged as an update or a creation. */
#include "apply/apply.h"

#include "validate/run.h"
#include "value/graft.h"

enum {
    HTTP_CONFLICT = 409,
};

static occonfig_value without_positions(occ_graft *graft, const occonfig_value *value)
{
    size_t mark = occ_graft_mark(graft);
    OCC_EACH_ITEM (item, value) {
        occonfig_value bare = without_positions(graft, item);
        occ_push_item(graft, &bare);
    }
    OCC_EACH_MEMBER (member, value) {
        occ_member bare = {without_positions(graft, &member->key),
                           without_positions(graft, &member->value)};
        occ_push_member(graft, &bare.key, &bare.value);
    }
    occonfig_value copy = value->type == OCCONFIG_TYPE_LIST  ? *occ_pop_list(graft, mark, NULL)
                          : value->type == OCCONFIG_TYPE_MAP ? *occ_pop_map(graft, mark, NULL)
                                                             : *value;
    copy.position = 0;
    return copy;
}

/* In the merged object, only what the configuration gave may have a position. */
static occonfig_value decode_old(occ_run *run)
{
    occ_graft graft = {.arena = run->arena};
    occonfig_value old = occ_decode_object(run, occonfig_object_value(run->options.old), 0);
    old = without_positions(&graft, &old);
    if (occ_graft_finish(&graft, NULL) != OCCONFIG_OK)
        run->code = OCCONFIG_ENOMEM;
    return old;
}

static occ_applied merge(occ_run *run, const occonfig_value *live, const occonfig_value *config,
                         bool force)
{
    const char *manager = run->options.field_manager;
    occ_writer writer = {.model = run->model,
                         .manager = occ_is_empty(manager) ? "occonfig" : manager,
                         .force = force};
    occ_applied applied = {0};
    if (run->code == OCCONFIG_OK)
        run->code = occ_apply(&applied, run->arena, &writer, live, config, NULL);
    return run->code == OCCONFIG_OK ? applied : (occ_applied){0};
}

static bool has_cause_on(const occ_run *run, const char *field)
{
    for (size_t i = 0; i < occ_listed_count(&run->causes); i++) {
        if (occ_streq(occ_listed_at(&run->causes, i)->field, field))
            return true;
    }
    return false;
}

/* The other passes have better words for most faults, and have had their turn. */
static void add_faults(occ_run *run, occ_findings *list, const occ_applied *applied)
{
    if (run->causes.count > OCC_MAX_FINDINGS)
        return;
    for (size_t i = 0; i < applied->fault_count; i++) {
        const occ_apply_fault *fault = &applied->faults[i];
        if (occ_is_placeholder(run, fault->at) || has_cause_on(run, fault->field))
            continue;
        occ_add_finding(list, (occonfig_cause){.field = fault->field,
                                               .reason = fault->reason,
                                               .message = fault->message,
                                               .line = occonfig_value_line(fault->at),
                                               .column = occonfig_value_column(fault->at),
                                               .refused = list == &run->causes});
    }
}

static occonfig_value judge_merged(occ_run *run, const occonfig_value *merged,
                                   const occonfig_value *live)
{
    run->options.request = live ? OCCONFIG_REQUEST_UPDATE : OCCONFIG_REQUEST_CREATE;
    occonfig_value sent = occ_decode_object(run, merged, 0);
    return occ_judge_write(run, &sent, live);
}

occonfig_value occ_judge_apply(occ_run *run, const occonfig_value *config)
{
    occonfig_value old = run->options.old ? decode_old(run) : occ_null;
    const occonfig_value *live = run->options.old ? &old : NULL;
    occ_applied conflicts = {0}, applied = merge(run, live, config, false);
    if (applied.status == HTTP_CONFLICT) {
        conflicts = applied;
        applied = merge(run, live, config, true);
    }

    /* What cannot be merged is checked as a part, so that all its faults are found. */
    run->gaps.partial |= !applied.object || occ_is_empty(occ_string_at(config, "/metadata/name"));
    occonfig_value own = occ_decode_object(run, config, OCC_REPORT_KEYS);
    occonfig_value stored = run->gaps.partial ? occ_judge_write(run, &own, NULL)
                                              : judge_merged(run, applied.object, live);

    add_faults(run, &run->causes, &applied);
    /* Files often lack the managedFields that their object had, so no owner is known. */
    if (!run->options.force ||
        occonfig_value_len(occonfig_value_find(live, "/metadata/managedFields")))
        add_faults(run, run->options.force ? &run->warnings : &run->causes, &conflicts);
    return stored;
}
