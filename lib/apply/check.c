/* What a server's field manager cannot take, which is less than what validation refuses. */
#include "apply/typed.h"
#include "value/trail.h"

typedef struct checking {
    occ_merger *merger;
    bool allows_repeats;
    bool keeps_unknown; /* which here reaches all that is below */
} checking;

void occ_add_fault(occ_merger *merger, occ_apply_fault fault)
{
    occ_buffer_add(&merger->faults, &fault, sizeof fault);
    merger->graft.failed |= merger->faults.failed;
}

static void refuse(occ_merger *merger, const occ_trail *trail, const occonfig_value *at,
                   const char *reason, const char *message)
{
    if (occ_has_enough_faults(merger))
        return;
    occ_add_trail(&merger->graft.text, trail);
    occ_add_fault(merger,
                  (occ_apply_fault){reason, occ_graft_text(&merger->graft)->string, message, at});
}

static const char *wanted_phrase(const occ_node *node)
{
    static const char phrases[][24] = {
        [OCC_NODE_BOOLEAN] = "a boolean",
        [OCC_NODE_INTEGER] = "an integer",
        [OCC_NODE_NUMBER] = "a number",
        [OCC_NODE_STRING] = "a string",
        [OCC_NODE_ARRAY] = "a list",
        [OCC_NODE_OBJECT] = "a map",
        [OCC_NODE_INT_OR_STRING] = "an integer or a string",
    };
    return phrases[node->type];
}

static bool fits(const occ_node *node, const occonfig_value *value)
{
    switch (node->type) {
    case OCC_NODE_BOOLEAN:
        return value->type == OCCONFIG_TYPE_BOOL;
    case OCC_NODE_INTEGER:
    case OCC_NODE_NUMBER:
        return value->type == OCCONFIG_TYPE_INT || value->type == OCCONFIG_TYPE_FLOAT;
    case OCC_NODE_STRING: /* one with a format may be any scalar as yet */
        return value->type == OCCONFIG_TYPE_STRING ||
               (node->has_format && node->cel.shape != OCC_CEL_BYTES &&
                value->type < OCCONFIG_TYPE_LIST);
    case OCC_NODE_ARRAY:
        return value->type == OCCONFIG_TYPE_LIST;
    case OCC_NODE_OBJECT:
        return value->type == OCCONFIG_TYPE_MAP;
    default:
        return true;
    }
}

static void check(checking job, const occ_node *node, const occonfig_value *value,
                  const occ_trail *trail);

static void check_members(checking job, const occ_node *node, const occonfig_value *map,
                          const occ_trail *trail)
{
    bool is_open =
        !node->is_closed && (job.keeps_unknown || (!node->properties && !node->is_resource));

    OCC_EACH_MEMBER (member, map) {
        const occonfig_value *key = &member->key;
        const occ_node *child = occ_member_node(NULL, job.merger, node, key->string, key->len);
        const occ_trail below = {trail, key->string, key->len};
        checking inside = job;

        inside.keeps_unknown &= child != job.merger->writer->model->metadata;
        if (child)
            check(inside, child, &member->value, &below);
        else if (!is_open)
            refuse(job.merger, &below, key, "UnknownField",
                   occ_graft_format(&job.merger->graft, "unknown field \"%s\"", key->string));
    }
}

static void check_items(checking job, const occ_node *node, const occonfig_value *list,
                        const occ_trail *trail)
{
    occ_known_items known = {0};

    if (occ_form_of(node, list) == OCC_BY_ITEM)
        known = occ_know_items(job.merger, node, list);
    OCC_EACH_ITEM (item, list) {
        const occ_trail below = {trail, NULL, (size_t)(item - list->items)};
        const occ_known_item *own = known.len ? &known.items[below.number] : NULL;

        if (own && own->step->string[0] == 'i')
            refuse(job.merger, &below, item, "FieldValueRequired",
                   node->cel.shape == OCC_CEL_SET
                       ? "must be a scalar, as an item of a set"
                       : occ_graft_format(&job.merger->graft, "must be a map with the key \"%s\"",
                                          node->cel.keys.items[0]));
        else if (own && own->is_repeated && !job.allows_repeats &&
                 own == occ_find_item(&known, own->step))
            refuse(job.merger, &below, item, "FieldValueDuplicate",
                   "repeats the key of an earlier item");
        else if (node->element)
            check(job, node->element, item, &below);
    }
}

static void check(checking job, const occ_node *node, const occonfig_value *value,
                  const occ_trail *trail)
{
    job.keeps_unknown |= node->keeps_unknown;
    if (value->type == OCCONFIG_TYPE_NULL)
        return;
    if (!fits(node, value))
        refuse(job.merger, trail, value, "FieldValueTypeInvalid",
               occ_graft_format(&job.merger->graft, "must be %s, not %s", wanted_phrase(node),
                                occ_type_phrase(value->type)));
    else if (value->type == OCCONFIG_TYPE_MAP)
        check_members(job, node, value, trail);
    else if (node->type == OCC_NODE_ARRAY)
        check_items(job, node, value, trail);
}

void occ_check_types(occ_merger *merger, const occonfig_value *object, bool allows_repeats)
{
    check((checking){merger, allows_repeats}, merger->writer->model->root, object, NULL);
}

static void check_nulls(occ_merger *merger, const occ_node *node, const occonfig_value *value,
                        const occ_trail *trail)
{
    if (!node || node == merger->writer->model->metadata)
        return;
    if (value->type == OCCONFIG_TYPE_NULL && trail->key && node->type != OCC_NODE_ANY &&
        !node->nullable && !node->default_value)
        refuse(merger, trail, value, "FieldValueTypeInvalid",
               occ_graft_format(&merger->graft, "must be %s, not null: %s", wanted_phrase(node),
                                value->position ? "an apply keeps a null, so leave the key out"
                                                : "the apply removes all that it holds"));
    OCC_EACH_MEMBER (member, value) {
        const occonfig_value *key = &member->key;
        check_nulls(merger, occ_member_node(NULL, merger, node, key->string, key->len),
                    &member->value, &(occ_trail){trail, key->string, key->len});
    }
    OCC_EACH_ITEM (item, value)
        check_nulls(merger, node->element, item,
                    &(occ_trail){trail, NULL, (size_t)(item - value->items)});
}

void occ_check_nulls(occ_merger *merger, const occonfig_value *object)
{
    const occ_model *model = merger->writer->model;
    bool writes_status = occ_streq(merger->writer->subresource, "status");

    OCC_EACH_MEMBER (member, object) {
        const occonfig_value *key = &member->key;

        if (!model->has_status || writes_status == occ_streq(key->string, "status"))
            check_nulls(merger, occ_member_node(NULL, merger, model->root, key->string, key->len),
                        &member->value, &(occ_trail){NULL, key->string, key->len});
    }
}
