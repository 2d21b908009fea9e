/* What the server does to an object as it decodes it: drops unknown fields and nulls, and fills
 * in defaults. A container is copied only from the first change in it. */
#include "validate/run.h"

typedef struct shaping {
    unsigned work : 8;
    unsigned keeps_unknown : 1;
    unsigned depth : 16;
} shaping;

static bool shape(occonfig_value *out, occ_run *run, occ_step *step, shaping job);

/* Makes a map of the members that were pushed since `mark`. */
static occonfig_value pop_map(occ_run *run, size_t mark, uint32_t position)
{
    size_t count = (run->stack.len - mark) / sizeof(occ_member);
    occonfig_value map = {.type = OCCONFIG_TYPE_MAP};
    if (count &&
        !occ_map_make(&map, run->arena, (const occ_member *)(run->stack.data + mark), count)) {
        run->code = OCCONFIG_ENOMEM;
        map = (occonfig_value){.type = OCCONFIG_TYPE_MAP};
    }
    run->stack.len = mark;
    map.position = position;
    return map;
}

/* Defaults inside defaults multiply, so a small schema could otherwise fill all memory. */
static bool has_room_for(occ_run *run, const occonfig_value *value)
{
    run->defaulted += sizeof(*value) + (value->type == OCCONFIG_TYPE_STRING ? value->len : 0);
    if (run->defaulted > OCC_MAX_DEFAULTED && run->code == OCCONFIG_OK)
        run->code = OCCONFIG_ELIMIT;
    return run->code == OCCONFIG_OK;
}

/* A default is copied out of the schema, and leaves its positions in the CRD behind. */
static occonfig_value adopt(occ_run *run, const occonfig_value *value)
{
    static const occonfig_value blank = {.type = OCCONFIG_TYPE_STRING, .string = ""};
    occonfig_value copy = *value;
    size_t mark = run->stack.len;
    bool copied = true;
    if (!has_room_for(run, value))
        return blank;
    if (value->type == OCCONFIG_TYPE_STRING) {
        copied = (copy.string = occ_strndup(run->arena, value->string, value->len)) != NULL;
    } else if (value->type == OCCONFIG_TYPE_LIST && value->len) {
        occonfig_value *items = occ_calloc(run->arena, value->len, sizeof(*items));
        for (size_t i = 0; items && i < value->len; i++)
            items[i] = adopt(run, &value->items[i]);
        copied = (copy.items = items) != NULL;
    } else if (value->type == OCCONFIG_TYPE_MAP) {
        OCC_EACH_MEMBER (member, value) {
            occ_member adopted = {adopt(run, &member->key), adopt(run, &member->value)};
            occ_buffer_add(&run->stack, &adopted, sizeof(adopted));
        }
        return pop_map(run, mark, 0);
    }
    copy.position = 0;
    if (copied)
        return copy;
    run->code = OCCONFIG_ENOMEM;
    return blank;
}

static void report_duplicates(occ_run *run, occ_step *map)
{
    occ_findings *list = run->options.allow_unknown_fields ? &run->warnings : &run->causes;
    const occonfig_value *repeated = occ_map_duplicates(map->value);
    OCC_EACH_ITEM (key, repeated) {
        occ_step place = {.parent = map, .key = key};
        occ_report_lazily(run, list, &place, NULL, "DuplicateKey", NULL,
                          "duplicate key %s; only the last one counts", occ_show(run, key));
    }
}

static bool is_zero(const occonfig_value *value)
{
    OCC_EACH_MEMBER (member, value) {
        if (!is_zero(&member->value))
            return false;
    }
    if (value->type == OCCONFIG_TYPE_BOOL || value->type == OCCONFIG_TYPE_INT)
        return !occonfig_value_bool(value).value && !occonfig_value_int(value).value;
    return value->type != OCCONFIG_TYPE_FLOAT && (value->type == OCCONFIG_TYPE_MAP || !value->len);
}

static void report_unknown(occ_run *run, const occ_step *step)
{
    /* In a map that should be something else, the type is the fault and not each key. */
    const occ_node *holder = step->parent->node;
    if (!holder || (holder->type != OCC_NODE_OBJECT && holder->type != OCC_NODE_ANY))
        return;
    if (step->key->len && occ_is_placeholder(run, step->key))
        return;
    /* Insights writes every field that its Go types have, gated ones too. */
    if (run->options.allow_masked && is_zero(step->value))
        return;
    /* A strategic merge patch has directives among its fields, such as $patch. */
    if (run->options.request == OCCONFIG_REQUEST_NESTED && step->key->string[0] == '$')
        return;

    bool allowed =
        run->options.allow_unknown_fields && run->options.request != OCCONFIG_REQUEST_APPLY;
    occ_findings *list = allowed ? &run->warnings : &run->causes;
    occ_step place = {.parent = step->parent, .key = step->key};
    occ_report_lazily(run, list, &place, NULL, "UnknownField", occ_hint_for_key(run, step),
                      "unknown field %s", occ_show(run, step->key));
}

static bool is_idle_null(const occ_step *step)
{
    return step->value->type == OCCONFIG_TYPE_NULL && step->node && !step->node->nullable;
}

/* Most values are scalars, and only a null among those is ever replaced. */
static bool is_plain_scalar(const occonfig_value *value)
{
    return value->type != OCCONFIG_TYPE_NULL && value->type < OCCONFIG_TYPE_LIST;
}

/* Shapes a member's value or an item, or the default that takes the place of its null. */
static bool shape_child(occonfig_value *out, occ_run *run, occ_step *step, shaping job)
{
    const occ_node *node = step->node;
    job.depth++;
    job.keeps_unknown |= node && node->keeps_unknown;
    if (!(job.work & OCC_DEFAULT) || !node || !node->default_value ||
        (step->value && !is_idle_null(step)))
        return shape(out, run, step, job);

    occonfig_value filled = adopt(run, node->default_value);
    occ_step inside = *step;
    inside.value = &filled;
    job.work = OCC_DEFAULT;
    shape(out, run, &inside, job);
    return true;
}

typedef enum member_fate {
    KEPT,
    CHANGED,
    DROPPED,
} member_fate;

static member_fate shape_member(occonfig_value *out, occ_run *run, occ_step *step, shaping job)
{
    const occ_node *holder = step->parent->node;
    bool implied = false;
    if (holder && holder->is_resource) {
        if (occ_key_is(step->key, "metadata"))
            step->node = run->model->metadata;
        implied = occ_key_is(step->key, "apiVersion") || occ_key_is(step->key, "kind");
    }
    if (job.work & OCC_PRUNE) {
        if (!step->node && !job.keeps_unknown && !implied) {
            if (job.work & OCC_REPORT_KEYS)
                report_unknown(run, step);
            return DROPPED;
        }
        if (is_idle_null(step) && !step->node->default_value)
            return DROPPED;
    }
    job.keeps_unknown = !step->node;
    return shape_child(out, run, step, job) ? CHANGED : KEPT;
}

static void push_members(occ_run *run, const occonfig_value *map, size_t count)
{
    occ_buffer_add(&run->stack, map->members, count * sizeof(occ_member));
}

/* Pushes the absent members that have a default, after the others unless those are `pushed`. */
static bool push_defaults(occ_run *run, occ_step *step, shaping job, bool pushed)
{
    const occ_node *node = step->node;
    job.keeps_unknown = false;
    for (size_t i = 0; i < node->properties->len; i++) {
        const occonfig_value *name = &node->properties->members[i].key;
        if (!node->children[i].default_value || occ_map_find(step->value, name->string, name->len))
            continue;
        occ_member member = {.key = adopt(run, name)};
        occ_step child = {.parent = step, .key = name, .node = &node->children[i]};
        shape_child(&member.value, run, &child, job);
        if (!pushed)
            push_members(run, step->value, step->value->len);
        occ_buffer_add(&run->stack, &member, sizeof(member));
        pushed = true;
    }
    return pushed;
}

static bool shape_map(occonfig_value *out, occ_run *run, occ_step *step, shaping job)
{
    const occonfig_value *map = step->value;
    size_t mark = run->stack.len;
    bool changed = false;
    if (map->flag && job.work & OCC_REPORT_KEYS)
        report_duplicates(run, step);

    for (size_t i = 0; i < map->len; i++) {
        occ_step child = occ_step_to_member(step, &map->members[i]);
        if (!changed && is_plain_scalar(child.value) && (child.node || job.keeps_unknown))
            continue;
        occ_member member = {.key = *child.key};
        member_fate fate = shape_member(&member.value, run, &child, job);
        if (fate != KEPT && !changed)
            push_members(run, map, i);
        changed |= fate != KEPT;
        if (changed && fate != DROPPED)
            occ_buffer_add(&run->stack, &member, sizeof(member));
    }
    if (job.work & OCC_DEFAULT && step->node && step->node->has_defaults && !occ_is_open(run, step))
        changed = push_defaults(run, step, job, changed);
    if (changed)
        *out = pop_map(run, mark, map->position);
    return changed;
}

static bool shape_list(occonfig_value *out, occ_run *run, occ_step *step, shaping job)
{
    const occonfig_value *list = step->value;
    occonfig_value *items = NULL, item;
    for (size_t i = 0; i < list->len; i++) {
        if (is_plain_scalar(&list->items[i]))
            continue;
        occ_step child = occ_step_to_item(step, i);
        if (!shape_child(&item, run, &child, job))
            continue;
        if (!items)
            items = occ_memdup(run->arena, list->items, list->len * sizeof(item));
        if (!occ_run_need(run, items))
            return false;
        items[i] = item;
    }
    if (items)
        out->items = items;
    return items != NULL;
}

/* Always sets `*out`, and returns whether that differs from the step's value. */
static bool shape(occonfig_value *out, occ_run *run, occ_step *step, shaping job)
{
    *out = *step->value;
    if (out->type != OCCONFIG_TYPE_MAP && out->type != OCCONFIG_TYPE_LIST)
        return false;
    if (job.depth + 1 >= OCC_MAX_DEPTH) { /* the verdict takes a level */
        run->code = OCCONFIG_ELIMIT;
        return false;
    }
    return out->type == OCCONFIG_TYPE_MAP ? shape_map(out, run, step, job)
                                          : shape_list(out, run, step, job);
}

occonfig_value occ_reshape(occ_run *run, occ_step *step, unsigned work)
{
    occonfig_value shaped;
    shape(&shaped, run, step, (shaping){work, !step->node || step->node->keeps_unknown});
    return shaped;
}

occonfig_value occ_with_member(occ_run *run, const occonfig_value *map, const char *name,
                               const occ_member *member)
{
    const occ_member *present = occ_map_find(map, name, strlen(name));
    size_t mark = run->stack.len;
    if (!present && !member)
        return *map;
    OCC_EACH_MEMBER (other, map) {
        const occ_member *kept = other == present ? member : other;
        if (kept)
            occ_buffer_add(&run->stack, kept, sizeof(*kept));
    }
    if (!present)
        occ_buffer_add(&run->stack, member, sizeof(*member));
    return pop_map(run, mark, map->position);
}
