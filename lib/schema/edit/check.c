#include "schema/edit/check.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "object/layout.h"
#include "object/object.h"
#include "schema/model/schema.h"
#include "value/trail.h"

/* What a value should be, by a schema's node or else by a built-in struct's layout. */
typedef struct guide {
    occ_shape shape;
    const occ_node *node;
    const occ_layout *layout;
} guide;

typedef struct checker {
    const occonfig_edit_options *options;
    const occ_model *model;
    occonfig_error **error;
} checker;

static guide node_guide(const occ_node *node)
{
    static const occ_shape shapes[] = {
        [OCC_NODE_ANY] = OCC_SHAPE_VALUE,
        [OCC_NODE_BOOLEAN] = OCC_SHAPE_BOOL,
        [OCC_NODE_INTEGER] = OCC_SHAPE_INT,
        [OCC_NODE_NUMBER] = OCC_SHAPE_VALUE,
        [OCC_NODE_STRING] = OCC_SHAPE_STRING,
        [OCC_NODE_INT_OR_STRING] = OCC_SHAPE_INT_OR_STRING,
        [OCC_NODE_ARRAY] = OCC_SHAPE_STRUCT_LIST,
        [OCC_NODE_OBJECT] = OCC_SHAPE_STRUCT,
    };
    return (guide){node ? shapes[node->type] : OCC_SHAPE_VALUE, node, NULL};
}

static guide element_guide(guide parent)
{
    if (parent.node)
        return node_guide(occ_node_item(parent.node));
    return (guide){occ_element_shape(parent.shape), NULL, parent.layout};
}

/* False for a member that the schema lacks. */
static bool member_guide(guide *member, const checker *check, guide parent,
                         const occonfig_value *key)
{
    if (parent.node) {
        const char *name = parent.node->is_resource ? occonfig_value_string(key) : NULL;
        const occ_node *node = occ_streq(name, "metadata")
                                   ? check->model->metadata
                                   : occ_node_member(parent.node, key->string, key->len);
        *member = node_guide(node);
        return node || parent.node->keeps_unknown || occ_streq(name, "apiVersion") ||
               occ_streq(name, "kind");
    }
    if (parent.shape != OCC_SHAPE_STRUCT) {
        *member = element_guide(parent);
        return true;
    }
    const occ_field *field = occ_layout_field(parent.layout, key);
    if (field)
        *member = (guide){field->shape, NULL, &occ_layouts[field->layout]};
    return field;
}

static bool wants_number(guide want)
{
    return want.node && want.node->type == OCC_NODE_NUMBER;
}

static bool accepts(guide want, const occonfig_value *value)
{
    if (value->type == OCCONFIG_TYPE_NULL && want.node && want.node->nullable)
        return true;
    if (wants_number(want))
        return value->type == OCCONFIG_TYPE_INT || value->type == OCCONFIG_TYPE_FLOAT;
    return want.shape == OCC_SHAPE_VALUE || occ_shape_shows(want.shape, value);
}

/* Faults */

static occonfig_code fail(const checker *check, occonfig_code code, const occ_trail *trail,
                          occ_buffer *cause)
{
    occ_buffer field = {0};
    occ_add_trail(&field, trail);
    occ_place place = {.field = trail ? occ_buffer_text(&field) : NULL};
    code = field.failed || cause->failed
               ? occ_fail_nomem(check->error)
               : occ_fail_at(check->error, code, &place, "%s", occ_buffer_text(cause));
    occ_buffer_free(&field);
    occ_buffer_free(cause);
    return code;
}

static occonfig_code fail_type(const checker *check, guide want, const occonfig_value *value,
                               const occ_trail *trail)
{
    occ_buffer cause = {0};
    if (wants_number(want))
        occ_buffer_printf(&cause, "expected a number, found %s", occ_type_phrase(value->type));
    else
        occ_add_mismatch(&cause, want.shape, value);
    return fail(check, OCCONFIG_ETYPE, trail, &cause);
}

static occonfig_code fail_unknown(const checker *check, guide parent, const occ_trail *trail)
{
    occ_suggestion suggestion = {.word = trail->key};
    if (parent.node) {
        OCC_EACH_MEMBER (property, parent.node->properties)
            occ_suggest(&suggestion, property->key.string);
    } else {
        for (size_t i = 0; i < parent.layout->field_count; i++)
            occ_suggest(&suggestion, &occ_keys[occ_fields[parent.layout->first_field + i].key]);
    }
    occ_buffer cause = {0};
    occ_buffer_puts(&cause, "unknown field");
    if (suggestion.best)
        occ_buffer_printf(&cause, "; did you mean \"%s\"?", suggestion.best);
    return fail(check, OCCONFIG_EINVALID, trail, &cause);
}

/* The items that a list had, by hash, since an edit may move them. */

typedef struct old_item {
    uint64_t hash;
    const occonfig_value *value;
} old_item;

static int compare_hashes(const void *a, const void *b)
{
    uint64_t x = ((const old_item *)a)->hash, y = ((const old_item *)b)->hash;
    return (x > y) - (x < y);
}

static old_item *index_items(const occonfig_value *list, size_t count)
{
    old_item *items = calloc(count + 1, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = (old_item){occ_value_hash(&list->items[i]), &list->items[i]};
    if (items)
        qsort(items, count, sizeof *items, compare_hashes);
    return items;
}

static const occonfig_value *find_item(const old_item *items, size_t count,
                                       const occonfig_value *value)
{
    old_item wanted = {occ_value_hash(value), NULL};
    const old_item *found = bsearch(&wanted, items, count, sizeof *items, compare_hashes);
    return found ? found->value : NULL;
}

/* The walk, where `old` is what stood in the place of `value`, or NULL. */

static occonfig_code check_value(const checker *check, guide want, const occonfig_value *value,
                                 const occonfig_value *old, const occ_trail *trail);

static occonfig_code check_items(const checker *check, guide want, const occonfig_value *list,
                                 const occonfig_value *old, const occ_trail *trail)
{
    size_t count = old && old->type == OCCONFIG_TYPE_LIST ? old->len : 0;
    old_item *items = index_items(old, count);
    occonfig_code code = items ? OCCONFIG_OK : occ_fail_nomem(check->error);
    for (occ_trail at = {trail, NULL, 0}; !code && at.number < list->len; at.number++) {
        const occonfig_value *item = &list->items[at.number], *was = find_item(items, count, item);
        if (!was && at.number < count)
            was = &old->items[at.number];
        code = check_value(check, element_guide(want), item, was, &at);
    }
    free(items);
    return code;
}

static occonfig_code check_members(const checker *check, guide want, const occonfig_value *map,
                                   const occonfig_value *old, const occ_trail *trail)
{
    OCC_EACH_MEMBER (member, map) {
        occ_trail at = {trail, member->key.string, member->key.len};
        const occ_member *was = occ_map_find(old, member->key.string, member->key.len);
        guide child;
        if (!member_guide(&child, check, want, &member->key)) {
            if (!was && !check->options->allow_unknown_fields)
                return fail_unknown(check, want, &at);
        } else if (member->value.type != OCCONFIG_TYPE_NULL) {
            OCC_TRY(check_value(check, child, &member->value, was ? &was->value : NULL, &at));
        }
    }
    return OCCONFIG_OK;
}

static occonfig_code check_value(const checker *check, guide want, const occonfig_value *value,
                                 const occonfig_value *old, const occ_trail *trail)
{
    if (occonfig_value_equal(value, old))
        return OCCONFIG_OK;
    if (!accepts(want, value))
        return fail_type(check, want, value, trail);
    if (want.shape == OCC_SHAPE_VALUE)
        return OCCONFIG_OK;
    if (value->type == OCCONFIG_TYPE_LIST)
        return check_items(check, want, value, old, trail);
    return check_members(check, want, value, old, trail);
}

static occonfig_code root_guide(guide *root, checker *check, const char *api_version,
                                const char *kind)
{
    if (!check->options->schema) {
        const occonfig_kind *builtin = occonfig_kind_get(api_version, kind);
        *root =
            builtin ? (guide){OCC_SHAPE_STRUCT, NULL, occ_kind_layout(builtin)} : node_guide(NULL);
        return OCCONFIG_OK;
    }
    check->model = NULL;
    if (api_version && kind)
        OCC_TRY(occ_schema_find(&check->model, check->options->schema, api_version, kind,
                                check->error));
    if (!check->model)
        return occ_fail(check->error, OCCONFIG_ENOTSERVED, "the schema has no %s of %s",
                        kind ? kind : "kindless object", api_version ? api_version : "any group");
    *root = node_guide(check->model->root);
    return OCCONFIG_OK;
}

static occonfig_code check_object(checker *check, const occonfig_object *edited,
                                  const occonfig_object *base, const occ_trail *trail)
{
    if (edited->items) {
        occ_trail items = {trail, "items", strlen("items")};
        for (occ_trail at = {&items, NULL, 0}; at.number < edited->item_count; at.number++)
            OCC_TRY(check_object(check, &edited->items[at.number],
                                 occonfig_object_item(base, at.number), &at));
        return OCCONFIG_OK;
    }
    if (occonfig_object_equal(edited, base))
        return OCCONFIG_OK;

    /* An edit that breaks the kind is held to the old one. One that changes it is all new. */
    const char *old_version = occonfig_object_api_version(base);
    const char *old_kind = occonfig_object_kind(base);
    const char *api_version = edited->api_version ? edited->api_version : old_version;
    const char *kind = edited->kind ? edited->kind : old_kind;
    bool same_kind = occ_streq(api_version, old_version) && occ_streq(kind, old_kind);

    guide root;
    OCC_TRY(root_guide(&root, check, api_version, kind));
    return check_value(check, root, edited->root, same_kind ? base->root : NULL, trail);
}

occonfig_code occ_edit_check(const occonfig_object *edited, const occonfig_object *base,
                             const occonfig_edit_options *options, occonfig_error **error)
{
    checker check = {.options = options, .error = error};
    return check_object(&check, edited, base, NULL);
}
