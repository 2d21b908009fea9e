/* Each step turns the matches so far into the next ones. */
#include "jsonpath/jsonpath.h"

enum {
    MAX_WORK = 20 * 1000 * 1000,
};

static occonfig_code count_work(occ_path_run *run)
{
    if (++run->work > MAX_WORK)
        return occ_fail(run->error, OCCONFIG_ELIMIT,
                        "work limit: the JSONPath takes more than 20 million steps");
    return OCCONFIG_OK;
}

static occonfig_code add(occ_buffer *matches, occ_path_run *run, const occonfig_value *value)
{
    OCC_TRY(count_work(run));
    if (value)
        occ_buffer_add(matches, &value, sizeof value);
    return matches->failed ? occ_fail_nomem(run->error) : OCCONFIG_OK;
}

static bool is_container(const occonfig_value *value)
{
    return value->type == OCCONFIG_TYPE_LIST || value->type == OCCONFIG_TYPE_MAP;
}

static occonfig_code add_children(occ_buffer *matches, occ_path_run *run,
                                  const occonfig_value *value)
{
    for (size_t i = 0; is_container(value) && i < value->len; i++)
        OCC_TRY(add(matches, run, occonfig_value_at(value, i)));
    return OCCONFIG_OK;
}

static occonfig_code add_descendants(occ_buffer *matches, occ_path_run *run,
                                     const occonfig_value *value)
{
    bool has_content = (is_container(value) || value->type == OCCONFIG_TYPE_STRING) && value->len;

    OCC_TRY(add(matches, run, has_content ? value : NULL));
    for (size_t i = 0; is_container(value) && i < value->len; i++)
        OCC_TRY(add_descendants(matches, run, occonfig_value_at(value, i)));
    return OCCONFIG_OK;
}

static occonfig_code require_list(occ_path_run *run, const occonfig_value *value)
{
    if (value->type == OCCONFIG_TYPE_LIST)
        return OCCONFIG_OK;
    return occ_fail(run->error, OCCONFIG_ETYPE, "JSONPath: [ ] takes a list, and found %s",
                    occ_type_phrase(value->type));
}

static occonfig_code add_slice(occ_buffer *matches, bool *is_empty, occ_path_run *run,
                               const occ_path_step *step, const occonfig_value *list)
{
    OCC_TRY(require_list(run, list));

    int64_t len = list->len, start = step->start.value + (step->start.value < 0 ? len : 0);
    int64_t end = step->is_index       ? start + 1
                  : !step->end.present ? len
                                       : step->end.value + (step->end.value < 0 ? len : 0);
    *is_empty = start == end;
    if (!*is_empty && (start < 0 || start > end || end > len))
        return occ_fail(run->error, OCCONFIG_EABSENT,
                        "JSONPath: an index is out of bounds in a list of %lld", (long long)len);
    for (; start < end; start += step->stride.present ? step->stride.value : 1)
        OCC_TRY(add(matches, run, &list->items[start]));
    return OCCONFIG_OK;
}

/* Filters */

static occonfig_code order_of(unsigned *order, occ_path_run *run, const occonfig_value *a,
                              const occonfig_value *b, unsigned asked)
{
    bool is_equality = asked == OCC_PATH_EQUAL || asked == (OCC_PATH_LESS | OCC_PATH_GREATER);
    int sign;

    if (a->type != b->type || is_container(a) || a->type == OCCONFIG_TYPE_NULL ||
        (a->type == OCCONFIG_TYPE_BOOL && !is_equality))
        return occ_fail(run->error, OCCONFIG_ETYPE, "JSONPath: cannot compare %s with %s",
                        occ_type_phrase(a->type), occ_type_phrase(b->type));
    if (a->type == OCCONFIG_TYPE_STRING)
        sign = memcmp(a->string, b->string, (a->len < b->len ? a->len : b->len) + (size_t)1);
    else if (a->type == OCCONFIG_TYPE_INT)
        sign = (a->integer > b->integer) - (a->integer < b->integer);
    else if (a->type == OCCONFIG_TYPE_FLOAT)
        sign = (a->real > b->real) - (a->real < b->real);
    else
        sign = a->boolean - b->boolean;
    *order = sign < 0 ? OCC_PATH_LESS : sign > 0 ? OCC_PATH_GREATER : OCC_PATH_EQUAL;
    return OCCONFIG_OK;
}

/* The one match of a filter's side, or NULL. */
static occonfig_code find_side(const occonfig_value **side, occ_buffer *scratch, occ_path_run *run,
                               const occ_path_step *steps, const occonfig_value *item)
{
    OCC_TRY(occ_jsonpath_match(scratch, run, steps, item));
    if (occ_match_count(scratch) > 1)
        return occ_fail(run->error, OCCONFIG_ETYPE,
                        "JSONPath: a side of a comparison has several matches");
    *side = scratch->len ? occ_match_at(scratch, 0) : NULL;
    return OCCONFIG_OK;
}

static occonfig_code passes(bool *passed, occ_buffer *scratch, occ_path_run *run,
                            const occ_path_step *filter, const occonfig_value *item)
{
    const occonfig_value *left, *right = NULL;
    unsigned order = 0;

    if (!filter->orders) {
        OCC_TRY(occ_jsonpath_match(scratch, run, filter->left, item));
        *passed = scratch->len > 0;
        return OCCONFIG_OK;
    }
    OCC_TRY(find_side(&left, scratch, run, filter->left, item));
    if (left)
        OCC_TRY(find_side(&right, scratch, run, filter->right, item));
    if (right)
        OCC_TRY(order_of(&order, run, left, right, filter->orders));
    *passed = order & filter->orders;
    return OCCONFIG_OK;
}

static occonfig_code add_filtered(occ_buffer *matches, occ_path_run *run,
                                  const occ_path_step *filter, const occonfig_value *list)
{
    occonfig_code code = require_list(run, list);
    occ_buffer scratch = {0};

    for (size_t i = 0; code == OCCONFIG_OK && i < list->len; i++) {
        bool passed;
        code = passes(&passed, &scratch, run, filter, &list->items[i]);
        if (code == OCCONFIG_OK && passed)
            code = add(matches, run, &list->items[i]);
    }
    occ_buffer_free(&scratch);
    return code;
}

/* Steps */

static occonfig_code follow(occ_buffer *matches, occ_path_run *run, const occ_path_step *steps);

static occonfig_code add_union(occ_buffer *matches, occ_path_run *run, const occ_path_step *part,
                               const occ_buffer *inputs)
{
    occonfig_code code = OCCONFIG_OK;

    for (; part && code == OCCONFIG_OK; part = part->right) {
        occ_buffer own = {0};
        occ_buffer_add(&own, inputs->data, inputs->len);
        run->work += occ_match_count(inputs);
        code = own.failed ? occ_fail_nomem(run->error) : follow(&own, run, part->left);
        for (size_t i = 0; code == OCCONFIG_OK && i < occ_match_count(&own); i++)
            code = add(matches, run, occ_match_at(&own, i));
        occ_buffer_free(&own);
    }
    return code;
}

static occonfig_code take_step(occ_buffer *matches, occ_path_run *run, const occ_path_step *step,
                               const occ_buffer *inputs)
{
    if (step->type == OCC_PATH_UNION)
        return add_union(matches, run, step, inputs);
    if (step->type == OCC_PATH_LITERAL && step->value.type == OCCONFIG_TYPE_STRING)
        return add(matches, run, &step->value);

    /* As in kubectl, a slice that is empty ends the step for the lists after it too. */
    bool is_ended = false;
    for (size_t i = 0; i < occ_match_count(inputs) && !is_ended; i++) {
        const occonfig_value *input = occ_match_at(inputs, i);
        const occ_member *member;

        OCC_TRY(count_work(run));
        if (step->type == OCC_PATH_LITERAL)
            OCC_TRY(add(matches, run, &step->value));
        else if (step->type == OCC_PATH_KEY &&
                 (member = occ_map_find(input, step->value.string, step->value.len)))
            OCC_TRY(add(matches, run, &member->value));
        else if (step->type == OCC_PATH_CHILDREN)
            OCC_TRY(add_children(matches, run, input));
        else if (step->type == OCC_PATH_DESCENDANTS)
            OCC_TRY(add_descendants(matches, run, input));
        else if (step->type == OCC_PATH_FILTER)
            OCC_TRY(add_filtered(matches, run, step, input));
        else if (step->type == OCC_PATH_SLICE && input->type != OCCONFIG_TYPE_NULL)
            OCC_TRY(add_slice(matches, &is_ended, run, step, input));
    }
    return OCCONFIG_OK;
}

static occonfig_code follow(occ_buffer *matches, occ_path_run *run, const occ_path_step *steps)
{
    occonfig_code code = OCCONFIG_OK;
    occ_buffer inputs = {0};

    for (; steps && code == OCCONFIG_OK; steps = steps->next) {
        occ_buffer spent = inputs;
        inputs = *matches;
        *matches = spent;
        matches->len = 0;
        if ((code = count_work(run)) == OCCONFIG_OK)
            code = take_step(matches, run, steps, &inputs);
    }
    occ_buffer_free(&inputs);
    return code;
}

occonfig_code occ_jsonpath_match(occ_buffer *matches, occ_path_run *run, const occ_path_step *steps,
                                 const occonfig_value *root)
{
    matches->len = 0;
    OCC_TRY(add(matches, run, root));
    return follow(matches, run, steps);
}

bool occ_jsonpath_first(const occonfig_value **match, const occonfig_value *root, const char *path)
{
    const occ_path_step *steps;
    occ_buffer matches = {0};
    occ_arena arena = {0};
    occonfig_code code = occ_jsonpath_parse_steps(&steps, &arena, path, NULL);

    /* A literal would not outlive the arena. */
    for (const occ_path_step *step = steps; step && code == OCCONFIG_OK; step = step->next)
        code = step->type == OCC_PATH_LITERAL ? OCCONFIG_ESYNTAX : code;
    if (code == OCCONFIG_OK)
        code = occ_jsonpath_match(&matches, &(occ_path_run){0}, steps, root);
    *match = code == OCCONFIG_OK && matches.len ? occ_match_at(&matches, 0) : NULL;
    occ_buffer_free(&matches);
    occ_arena_free(&arena);
    return code != OCCONFIG_ENOMEM;
}
