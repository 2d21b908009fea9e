/* Whether a conditional update is recommended. */
#include "config/conditions.h"
#include "lifecycle/graph.h"

enum {
    MAX_REASON = 1024, /* of a condition */
};

/* Rules of a type that is newer than this library, or of a bad shape, are passed over. */
static bool is_usable(occ_cursor rule)
{
    if (occ_text_is(rule, "type", "Always"))
        return !occ_at(rule, "promql").value;
    return occ_text_is(rule, "type", "PromQL") && occ_text(rule, "promql.promql");
}

static bool has_usable_rule(occ_cursor risk)
{
    OCC_EACH_AT (rule, risk, "matchingRules") {
        if (is_usable(rule))
            return true;
    }
    return false;
}

/* The first rule that evaluates decides. */
static occonfig_exposure evaluate(occ_cursor risk, const occonfig_updates_options *options)
{
    OCC_EACH_AT (rule, risk, "matchingRules") {
        if (!is_usable(rule))
            continue;
        if (occ_text_is(rule, "type", "Always"))
            return OCCONFIG_EXPOSURE_EXPOSED;
        if (!options->evaluate)
            continue;
        occonfig_exposure answer =
            options->evaluate(occ_text(rule, "promql.promql"), options->data);
        if (answer == OCCONFIG_EXPOSURE_CLEAR || answer == OCCONFIG_EXPOSURE_EXPOSED)
            return answer;
    }
    return OCCONFIG_EXPOSURE_UNKNOWN;
}

/* False beats Unknown beats True. */
static void advise_against(occ_hazard *hazard, const char *status, const char *reason)
{
    bool first = occ_streq(hazard->recommended, "True");

    hazard->reason = first || occ_streq(hazard->reason, reason) ? reason : "MultipleReasons";
    if (!occ_streq(hazard->recommended, "False"))
        hazard->recommended = status;
}

static void weigh(occ_hazard *hazard, const occonfig_risk *risk, const occonfig_strings *accepted)
{
    if (risk->exposure == OCCONFIG_EXPOSURE_CLEAR)
        return;
    if (risk->exposure == OCCONFIG_EXPOSURE_UNKNOWN)
        advise_against(hazard, "Unknown", "EvaluationFailed");
    else if (!occ_strings_contain(accepted, risk->name))
        advise_against(hazard, "False",
                       occ_is_reason(risk->name) && strlen(risk->name) <= MAX_REASON
                           ? risk->name
                           : "ExposedToRisks");
    else if (occ_streq(hazard->recommended, "True"))
        hazard->reason = "AllExposedRisksAccepted";
}

void occ_hazard_judge(occ_hazard *hazard, const occonfig_updates_options *options)
{
    if (hazard->judged)
        return;
    hazard->judged = true;
    OCC_EACH_AT (at, hazard->at, "risks") {
        if (!has_usable_rule(at))
            return;
    }
    hazard->usable = true;
    hazard->recommended = "True";
    hazard->reason = "NotExposedToRisks";
    OCC_EACH_AT (at, hazard->at, "risks") {
        occonfig_risk *risk = occ_task_alloc(at.task, 1, sizeof *risk);
        if (!risk)
            return;
        risk->name = occ_text(at, "name");
        risk->message = occ_text(at, "message");
        risk->url = occ_text(at, "url");
        risk->exposure = evaluate(at, options);
        weigh(hazard, risk, options->accepted_risks);
        OCC_APPEND(at.task, &hazard->risks, risk);
    }
}
