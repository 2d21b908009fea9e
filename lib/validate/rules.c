/* Runs x-kubernetes-validations.
 *
 * After a wrong type, a missing field and the like, the server runs no rule. Here only the rules
 * that could see the fault are left out, so that one run shows every fault.
 */
#include <stdlib.h>

#include "schema/model/compiled.h"
#include "validate/run.h"

enum {
    MAX_MESSAGE_BYTES = 5 * 1024,
};

typedef struct rule_pass {
    occ_run *run;
    size_t unsound_count;
    int64_t budget;
    bool exhausted;
} rule_pass;

static int by_address(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t) * (const void *const *)left;
    uintptr_t b = (uintptr_t) * (const void *const *)right;
    return (a > b) - (a < b);
}

static bool is_unsound(const rule_pass *pass, const occonfig_value *value)
{
    return pass->unsound_count &&
           bsearch(&value, pass->run->unsound.data, pass->unsound_count, sizeof(value), by_address);
}

/* An item that cannot be paired with an old one is judged by the nearest thing that can. */
static bool is_excused(occ_run *run, occ_step *step)
{
    while (step && !step->old)
        step = step->parent;
    return step && occ_is_unchanged(run, step);
}

static const occonfig_value *old_self(const occ_step *step)
{
    return occ_is_nothing(step->old) ? NULL : step->old;
}

/* The rule's computed message if it is one line and not too long, and otherwise its fixed one. */
static const char *explain(rule_pass *pass, const occ_step *step, const occ_rule *rule)
{
    occ_run *run = pass->run;
    const occ_cel_program *program = rule->message_program;
    if (program && (old_self(step) || !occ_cel_uses_old_self(program))) {
        occ_cel_outcome outcome =
            occ_cel_run(&run->text, program, step->value, old_self(step), &pass->budget);
        const char *text = occ_run_take_text(run);
        if (outcome == OCC_CEL_NO_MEMORY)
            run->code = OCCONFIG_ENOMEM;
        if (outcome == OCC_CEL_TEXT && text[strspn(text, " \t")] && !strchr(text, '\n') &&
            strlen(text) <= MAX_MESSAGE_BYTES)
            return text;
    }
    if (step->value->type >= OCCONFIG_TYPE_LIST)
        return occ_run_format(run, "%s", rule->message);
    if (rule->uses_old && old_self(step))
        return occ_run_format(run, "%s (was %s, is %s)", rule->message, occ_show(run, step->old),
                              occ_show(run, step->value));
    return occ_run_format(run, "%s (found %s)", rule->message, occ_show(run, step->value));
}

static const char *reason_of(const occ_rule *rule)
{
    if (occ_streq(rule->reason, REASON_FORBIDDEN))
        return REASON_FORBIDDEN;
    if (occ_streq(rule->reason, REASON_REQUIRED))
        return REASON_REQUIRED;
    return occ_streq(rule->reason, REASON_DUPLICATE) ? REASON_DUPLICATE : REASON_INVALID;
}

static const char *field_of(occ_run *run, const occ_step *step, const occ_rule *rule)
{
    if (!rule->field)
        return NULL;
    return occ_run_format(run, "%s%s%s", occ_path(run, step), step->parent ? "." : "", rule->field);
}

static void refuse(rule_pass *pass, occ_step *step, const occ_rule *rule)
{
    occ_run *run = pass->run;
    size_t mark = run->causes.count;
    occ_refuse_as(run, step, field_of(run, step, rule), reason_of(rule), NULL, "%s",
                  explain(pass, step, rule));
    if (!rule->uses_old && is_excused(run, step))
        occ_excuse(run, mark, &run->unchanged, NULL);
}

static void evaluate(rule_pass *pass, occ_step *step, const occ_rule *rule)
{
    occ_run *run = pass->run;
    occ_cel_outcome outcome = occ_cel_run_with_gaps(&run->text, rule->program, step->value,
                                                    old_self(step), run->gaps, &pass->budget);
    if (outcome == OCC_CEL_TRUE)
        return;

    bool is_listed = occ_listed_count(&run->causes) < OCC_MAX_FINDINGS;
    const char *detail = is_listed && run->text.len ? occ_run_take_text(run) : "";
    run->text.len = 0;
    if (outcome == OCC_CEL_NO_MEMORY) {
        run->code = OCCONFIG_ENOMEM;
    } else if (outcome == OCC_CEL_UNDECIDED) {
        occ_leave_out(run, step, run->gaps.partial ? "OutsidePart" : "Placeholder",
                      "depends on what is not here: %s", rule->message);
    } else if (outcome == OCC_CEL_COST_LIMIT) {
        pass->exhausted = true;
        occ_refuse(run, step, REASON_INVALID, "past the cost limit in the rule: %s", rule->message);
        occ_leave_out(run, step, "CostLimit", "no rule runs after one that is past the cost limit");
    } else if (outcome == OCC_CEL_ERROR) {
        occ_refuse(run, step, REASON_INVALID, "%s (the rule failed: %s)", rule->message, detail);
    } else {
        refuse(pass, step, rule);
    }
}

static void run_rule(rule_pass *pass, occ_step *step, const occ_rule *rule)
{
    occ_run *run = pass->run;
    bool has_no_past = run->options.request == OCCONFIG_REQUEST_STORED || run->gaps.partial;
    if (!rule->program)
        occ_leave_out(run, step, "NotCompiled", "cannot compile a rule (%s): %s", rule->fault,
                      rule->message);
    else if (rule->uses_old && has_no_past)
        occ_leave_out(run, step, "NeedsOldObject", "needs the old object: %s", rule->message);
    else if (rule->uses_old && !old_self(step) && !rule->old_is_optional)
        return;
    else if (is_unsound(pass, step->value))
        occ_leave_out(run, step, "OtherCauses", "waits for other causes to be fixed: %s",
                      rule->message);
    else
        evaluate(pass, step, rule);
}

/* Inlined, its locals would be on the stack once for each level of the object. */
__attribute__((noinline)) static void run_own_rules(rule_pass *pass, occ_step *step)
{
    const occ_rule *rules;
    if (!occ_node_rules(&rules, pass->run->schema, step->node)) {
        pass->run->code = OCCONFIG_ENOMEM;
        return;
    }
    for (size_t i = 0; i < step->node->rules->len && !pass->exhausted; i++)
        run_rule(pass, step, &rules[i]);
}

static void visit(rule_pass *pass, occ_step *step)
{
    if (!step->node || !step->node->reaches_rules || occ_is_nothing(step->value) || pass->exhausted)
        return;
    if (occ_is_placeholder(pass->run, step->value) || occ_is_in_pattern(pass->run, step))
        return;
    if (step->node->rules)
        run_own_rules(pass, step);
    OCC_EACH_MEMBER (member, step->value) {
        occ_step child = occ_step_to_member(step, member);
        visit(pass, &child);
    }
    if (step->value->type != OCCONFIG_TYPE_LIST)
        return;
    occ_index old_items = occ_index_old_items(pass->run, step);
    for (size_t i = 0; i < step->value->len; i++) {
        occ_step item = occ_step_to_item(step, i);
        item.old = occ_old_item(&old_items, item.value);
        visit(pass, &item);
    }
    occ_index_free(&old_items);
}

void occ_check_rules(occ_run *run, occ_step *step)
{
    rule_pass pass = {run, run->unsound.len / sizeof(void *), OCC_CEL_OBJECT_COST, false};
    if (pass.unsound_count)
        qsort(run->unsound.data, pass.unsound_count, sizeof(void *), by_address);
    if (step->parent && step->parent->node->rules)
        occ_leave_out(run, step->parent, "OutsidePart",
                      "the rules on the whole object need all of it");
    visit(&pass, step);
}
