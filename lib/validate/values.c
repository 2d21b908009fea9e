/* The OpenAPI checks: types, sizes, required members, enums, and anyOf and its kin. */
#include <math.h>

#include "validate/run.h"

enum {
    LISTED_CHOICES = 20,
};

/* Checks return the server's score, which grows with the number of keywords that applied. Of the
 * alternatives that a value fails, it explains the first with the highest score. */
typedef size_t score;

/* What the server adds for any value but null, whatever its schema's keywords are. */
static const score not_null_score = 4;

static score check(occ_run *run, occ_step *step);

static bool has_type(const occ_node *node, const occonfig_value *value)
{
    bool integer = value->type == OCCONFIG_TYPE_INT ||
                   (value->type == OCCONFIG_TYPE_FLOAT && occ_counts_as_integer(value->real));
    bool string = value->type == OCCONFIG_TYPE_STRING;
    if (value->type == OCCONFIG_TYPE_NULL)
        return node->nullable || node->type == OCC_NODE_ANY;

    /* With a format, the server takes any string or list for the right type. */
    bool by_format = node->format && (string || value->type == OCCONFIG_TYPE_LIST);
    switch (node->type) {
    case OCC_NODE_ANY:
        return by_format || !node->format;
    case OCC_NODE_BOOLEAN:
        return by_format || value->type == OCCONFIG_TYPE_BOOL;
    case OCC_NODE_INTEGER:
        return integer;
    case OCC_NODE_NUMBER:
        return integer || value->type == OCCONFIG_TYPE_FLOAT;
    case OCC_NODE_STRING:
        return by_format || string;
    case OCC_NODE_INT_OR_STRING:
        return integer || string;
    case OCC_NODE_ARRAY:
        return by_format || value->type == OCCONFIG_TYPE_LIST;
    case OCC_NODE_OBJECT:
        return by_format || value->type == OCCONFIG_TYPE_MAP;
    }
    return false;
}

static void refuse_type(occ_run *run, const occ_step *step)
{
    static const char phrases[][24] = {
        [OCC_NODE_ANY] = "a string",       [OCC_NODE_BOOLEAN] = "a boolean",
        [OCC_NODE_INTEGER] = "an integer", [OCC_NODE_NUMBER] = "a number",
        [OCC_NODE_STRING] = "a string",    [OCC_NODE_ARRAY] = "a list",
        [OCC_NODE_OBJECT] = "a map",       [OCC_NODE_INT_OR_STRING] = "an integer or a string",
    };
    const occ_node *node = step->node;
    const occonfig_value *value = step->value;
    if (value->type == OCCONFIG_TYPE_NULL || value->type >= OCCONFIG_TYPE_LIST)
        occ_refuse_with_hint(run, step, REASON_TYPE_INVALID, occ_hint_for_type(step),
                             "must be %s, not %s", phrases[node->type], occ_show(run, value));
    else
        occ_refuse_with_hint(run, step, REASON_TYPE_INVALID, occ_hint_for_type(step),
                             "must be %s, but %s is %s", phrases[node->type], occ_show(run, value),
                             occ_type_phrase(value->type));
}

static score check_type(occ_run *run, const occ_step *step)
{
    bool fits = has_type(step->node, step->value);
    if (!fits)
        refuse_type(run, step);
    if (step->value->type == OCCONFIG_TYPE_NULL)
        return fits ? 1 : 0;
    if (!fits)
        return 1;
    return step->node->type != OCC_NODE_ANY || step->node->format ? 2 : 0;
}

static const char *list_choices(occ_run *run, const occonfig_value *choices)
{
    const char *list = occ_show(run, &choices->items[0]);
    for (size_t i = 1; i < choices->len && i < LISTED_CHOICES; i++)
        list = occ_run_format(run, "%s, %s", list, occ_show(run, &choices->items[i]));
    if (choices->len > LISTED_CHOICES)
        list = occ_run_format(run, "%s and %u more", list, choices->len - LISTED_CHOICES);
    return list;
}

static void check_choice(occ_run *run, const occ_step *step)
{
    const occonfig_value *value = step->value, *choices = step->node->choices;
    OCC_EACH_ITEM (choice, choices) {
        /* The server converts a number to the type of the choice, and no choice is null. */
        if (choice->type == OCCONFIG_TYPE_INT && value->type == OCCONFIG_TYPE_FLOAT
                ? trunc(value->real) == (double)choice->integer
                : choice->type != OCCONFIG_TYPE_NULL && occonfig_value_equal(choice, value))
            return;
    }
    occ_refuse_with_hint(run, step, REASON_NOT_SUPPORTED, occ_hint_for_choice(run, step),
                         "%s is not one of %s", occ_show(run, value), list_choices(run, choices));
}

static void check_count(occ_run *run, const occ_step *step, occ_range range, const char *noun)
{
    unsigned count = step->value->len;
    const char *plural = count == 1 ? "" : "s";
    if (count < range.min && !occ_is_open(run, step))
        occ_refuse(run, step, REASON_INVALID, "has %u %s%s, but needs at least %u", count, noun,
                   plural, range.min);
    if (count > range.max)
        occ_refuse(run, step, REASON_TOO_MANY, "has %u %s%s, but may have at most %u", count, noun,
                   plural, range.max);
}

static score check_list(occ_run *run, occ_step *step)
{
    score total = 2;
    check_count(run, step, step->node->items, "item");

    occ_index old_items = occ_index_old_items(run, step);
    for (size_t i = 0; i < step->value->len; i++) {
        occ_step item = occ_step_to_item(step, i);
        item.old = occ_old_item(&old_items, item.value);
        total += check(run, &item);
    }
    occ_index_free(&old_items);
    return total;
}

static bool is_key_of_item(const occ_step *item, const char *name)
{
    const occ_node *list = item->parent && !item->key ? item->parent->node : NULL;
    for (size_t i = 0; list && i < list->cel.keys.len; i++) {
        if (occ_streq(list->cel.keys.items[i], name))
            return true;
    }
    return false;
}

/* An item of a part needs its keys, by which it is merged. */
static bool may_come_from_elsewhere(occ_run *run, const occ_step *step, const char *name)
{
    if (!occ_is_open(run, step))
        return false;
    const occ_node *property = occ_node_property(step->node, name, strlen(name));
    return !is_key_of_item(step, name) || occ_is_in_pattern(run, step) ||
           (property && property->default_value);
}

static void check_required(occ_run *run, occ_step *step)
{
    OCC_EACH_ITEM (name, step->node->required) {
        if (occ_map_find(step->value, name->string, name->len))
            continue;
        occonfig_value key = *name;
        key.position = 0;
        occ_step absent = {.parent = step, .key = &key};
        if (may_come_from_elsewhere(run, step, name->string))
            occ_leave_out(run, &absent, "OutsidePart", "is required of the whole object");
        else
            occ_refuse(run, &absent, REASON_REQUIRED, "is required");
    }
}

static score check_map(occ_run *run, occ_step *step)
{
    score total = 1;
    check_count(run, step, step->node->members, "field");
    check_required(run, step);
    if (!step->node->properties && !step->node->element)
        return total;
    OCC_EACH_MEMBER (member, step->value) {
        occ_step child = occ_step_to_member(step, member);
        if (step->node->is_closed && child.node == step->node->element)
            occ_refuse(run, step, REASON_INVALID, "must not have %s", occ_show(run, child.key));
        else
            total += check(run, &child);
    }
    return total;
}

/* Nothing inside a branch is excused for being unchanged. */
static score check_branch(occ_run *run, const occ_step *step, const occ_node *branch)
{
    occ_step inside = *step;
    inside.node = branch;
    inside.old = NULL;
    return check(run, &inside);
}

typedef struct branch_tally {
    size_t passed;
    const occ_node *closest; /* of those that failed */
    score score;             /* of the first that passed, or else of the closest */
} branch_tally;

static branch_tally try_branches(occ_run *run, const occ_step *step, occ_nodes branches,
                                 size_t enough)
{
    branch_tally tally = {0};
    size_t faults = run->fault_count;
    run->trials++;
    for (size_t i = 0; i < branches.len && tally.passed < enough; i++) {
        score earned = check_branch(run, step, &branches.items[i]);
        bool passed = run->fault_count == faults;
        if (!tally.passed && (passed || !tally.closest || earned > tally.score)) {
            tally.closest = passed ? NULL : &branches.items[i];
            tally.score = earned;
        }
        tally.passed += passed;
        run->fault_count = faults;
    }
    run->trials--;
    return tally;
}

/* The server reports these faults on the whole request, so the message names the field. */
static void refuse_combination(occ_run *run, const occ_step *step, const char *fault)
{
    occ_refuse_as(run, step, run->options.request == OCCONFIG_REQUEST_STATUS ? "status" : "",
                  REASON_INVALID, NULL, "%s %s", step->parent ? occ_path(run, step) : "the object",
                  fault);
}

static score check_alternatives(occ_run *run, const occ_step *step, occ_nodes branches, bool unique)
{
    if (!branches.len)
        return 0;
    branch_tally tally = try_branches(run, step, branches, unique ? 2 : 1);
    if (tally.passed > 1) {
        refuse_combination(run, step, "must take exactly one of its forms, but fits several");
        return 0;
    }
    if (!tally.passed) {
        refuse_combination(run, step, "takes none of the forms that it may have");
        if (!run->trials && step->node->type != OCC_NODE_INT_OR_STRING)
            check_branch(run, step, tally.closest);
    }
    return tally.score;
}

static score check_branches(occ_run *run, const occ_step *step, const occ_node_extras *extras)
{
    score total = check_alternatives(run, step, extras->any_of, false) +
                  check_alternatives(run, step, extras->one_of, true);
    size_t faults = run->fault_count;
    for (size_t i = 0; i < extras->all_of.len; i++)
        total += check_branch(run, step, &extras->all_of.items[i]);
    if (run->fault_count != faults)
        refuse_combination(run, step, "must meet all of its conditions");
    if (try_branches(run, step, extras->none_of, 1).passed)
        refuse_combination(run, step, "takes a form that it must not have");
    return total;
}

static score check_content(occ_run *run, occ_step *step)
{
    switch (step->value->type) {
    case OCCONFIG_TYPE_STRING:
        occ_check_string(run, step);
        return step->node->format ? 2 : 1;
    case OCCONFIG_TYPE_INT:
    case OCCONFIG_TYPE_FLOAT:
        occ_check_number(run, step);
        return 2;
    case OCCONFIG_TYPE_LIST:
        return check_list(run, step);
    case OCCONFIG_TYPE_MAP:
        return check_map(run, step);
    default:
        return 0;
    }
}

static score check(occ_run *run, occ_step *step)
{
    if (!step->node)
        return 0;
    if (occ_is_placeholder(run, step->value)) {
        if (step->value->len && !run->trials)
            occ_leave_out(run, step, "Placeholder", "stands for another value");
        return 0;
    }
    size_t causes = run->causes.count, unsound = run->unsound.len;
    score total = check_type(run, step);
    if (step->value->type != OCCONFIG_TYPE_NULL) {
        total += not_null_score + check_content(run, step);
        if (step->node->extras && !occ_is_open(run, step))
            total += check_branches(run, step, step->node->extras);
    }
    if (step->node->choices)
        check_choice(run, step);

    if (run->causes.count > causes && occ_is_unchanged(run, step)) {
        occ_excuse(run, causes, &run->unchanged, NULL);
        run->unsound.len = unsound;
    }
    return total;
}

void occ_check_values(occ_run *run, occ_step *step)
{
    if (step->value)
        check(run, step);
}
