/* What OpenShift adds to the CRD's verdict, as causes or as warnings by the depth asked for. */
#include "admission/admission.h"
#include "validate/run.h"

static bool looks_as_deep_as(const occ_run *run, occonfig_depth depth)
{
    return run->options.warn_deeper || run->options.depth >= depth;
}

static occ_findings *list_for_refusals(occ_run *run, occonfig_depth depth)
{
    return run->options.depth >= depth ? &run->causes : &run->warnings;
}

static occ_operation operation_of(occonfig_request request)
{
    switch (request) {
    case OCCONFIG_REQUEST_CREATE:
        return OCC_OPERATION_CREATE;
    case OCCONFIG_REQUEST_UPDATE:
        return OCC_OPERATION_UPDATE;
    case OCCONFIG_REQUEST_STATUS:
        return OCC_OPERATION_STATUS;
    case OCCONFIG_REQUEST_DELETE:
        return OCC_OPERATION_DELETE;
    default:
        return OCC_OPERATION_STORED;
    }
}

/* Older releases refuse the unchanged faults that Kubernetes now allows. False if they do. */
static bool settle_unchanged(occ_run *run, const occ_review *review)
{
    bool refused = run->unchanged.count && looks_as_deep_as(run, OCCONFIG_DEPTH_ADMISSION) &&
                   !occ_review_ratchets(review->variant, review->operation);
    occ_findings *list =
        refused ? list_for_refusals(run, OCCONFIG_DEPTH_ADMISSION) : &run->warnings;
    size_t total = list->count + run->unchanged.count;

    for (size_t i = 0; i < occ_listed_count(&run->unchanged); i++) {
        occonfig_cause cause = *occ_listed_at(&run->unchanged, i);
        cause.refused = refused;
        cause.depth = refused ? OCCONFIG_DEPTH_ADMISSION : OCCONFIG_DEPTH_SCHEMA;
        cause.message =
            refused ? occ_run_format(run, "%s (release %s refuses this though it is unchanged)",
                                     cause.message,
                                     occonfig_releases()->items[review->variant->release])
                    : occ_run_format(run, "%s (allowed, as it is unchanged)", cause.message);
        occ_add_finding(list, cause);
    }
    list->count = total;
    return !refused;
}

static void add_objection(occ_run *run, const occ_objection *objection)
{
    occonfig_cause cause = {
        .field = objection->field,
        .reason = objection->reason,
        .message = objection->message,
        .hint = objection->hint,
        .line = objection->line,
        .column = objection->column,
        .depth = objection->judge == OCC_JUDGE_ADMISSION ? OCCONFIG_DEPTH_ADMISSION
                                                         : OCCONFIG_DEPTH_OPERATOR,
        .refused = objection->outcome == OCC_OUTCOME_REFUSED,
    };
    occ_findings *list =
        objection->outcome == OCC_OUTCOME_WARNING ? &run->warnings : &run->not_checked;
    if (cause.refused)
        list = list_for_refusals(run, cause.depth);
    if (cause.hint)
        cause.message = occ_run_format(run, "%s; %s", cause.message, cause.hint);
    if (objection->unlisted)
        list->count += objection->unlisted;
    else
        occ_add_finding(list, cause);
}

/* Most Proxies and Networks have an operator's check that needs the cluster. That is news only to
 * those who gave one, or who fail on that depth. */
static bool is_worth_listing(const occ_run *run, const occ_objection *objection)
{
    return objection->outcome != OCC_OUTCOME_NOT_CHECKED ||
           objection->judge != OCC_JUDGE_OPERATOR ||
           run->options.depth == OCCONFIG_DEPTH_OPERATOR || run->options.state;
}

void occ_check_deeper(occ_run *run, const occonfig_value *object, const occonfig_value *old)
{
    occ_review review = {
        .operation = operation_of(run->options.request),
        .object = object,
        .old = old,
        .variant = occ_schema_nearest_variant(run->schema),
        .state = run->options.state,
        .siblings = run->options.together,
        .operators = looks_as_deep_as(run, OCCONFIG_DEPTH_OPERATOR),
        .partial = run->gaps.partial || run->options.part != OCCONFIG_PART_ALL,
        .is_placeholder = run->gaps.is_placeholder,
    };
    bool accepted = run->causes.count == run->key_causes;
    if (!settle_unchanged(run, &review) || !accepted || run->code != OCCONFIG_OK ||
        !looks_as_deep_as(run, OCCONFIG_DEPTH_ADMISSION))
        return;

    occ_buffer objections = {0};
    run->code = occ_review_run(&objections, run->arena, &review);
    for (size_t at = 0; at < objections.len; at += sizeof(occ_objection)) {
        const occ_objection *objection = (const occ_objection *)(objections.data + at);
        if (is_worth_listing(run, objection))
            add_objection(run, objection);
    }
    occ_buffer_free(&objections);
}
