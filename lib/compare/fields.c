#include "compare/fields.h"

#include "codec/codec.h"
#include "formats/mask.h"
#include "formats/url.h"
#include "helper/index.h"
#include "object/object.h"
#include "object/redact.h"
#include "reader/archive/layout.h"

typedef struct walk {
    occ_task *task, *scratch;
    occonfig_comparison_differences *differences;
    const occonfig_object *object; /* either side */
    occ_buffer field;
    bool may_be_masked;
    bool is_silent; /* only `differs` is wanted */
    bool differs;
} walk;

typedef struct sides {
    const occonfig_value *from, *to;
} sides;

static sides members_of(sides maps, const occonfig_value *key)
{
    const occ_member *from = occ_map_find(maps.from, key->string, key->len);
    const occ_member *to = occ_map_find(maps.to, key->string, key->len);

    return (sides){from ? &from->value : NULL, to ? &to->value : NULL};
}

static void put_side(occ_builder *out, const char *key, const occonfig_value *value,
                     const walk *self)
{
    if (occ_is_nothing(value))
        occ_put_null(out, key);
    else
        occ_put_redacted(out, key, value, occ_streq(self->object->kind, "Proxy"));
}

static const occonfig_value *side_of(const occonfig_value *raw, const char *key)
{
    return occ_is_nothing(occonfig_value_get(raw, key)) ? NULL : occonfig_value_get(raw, key);
}

static void report(walk *self, sides values)
{
    occ_builder out = {.arena = self->task->json.arena};

    self->differs = true;
    if (self->is_silent)
        return;
    occ_open_map(&out, NULL);
    occ_put_string(&out, "kind", self->object->kind);
    occ_put_string(&out, "name", occonfig_object_name(self->object));
    occ_put_string(&out, "namespace", occonfig_object_namespace(self->object));
    occ_put_string(&out, "field", occ_buffer_text(&self->field));
    put_side(&out, "from", values.from, self);
    put_side(&out, "to", values.to, self);
    occ_close(&out);

    const occonfig_value *raw = occ_task_build(self->task, &out);
    occonfig_comparison_difference *difference = occ_task_alloc(self->task, 1, sizeof *difference);
    if (!raw || !difference)
        return;
    *difference = (occonfig_comparison_difference){raw,
                                                   occ_string_at(raw, "/kind"),
                                                   occ_string_at(raw, "/name"),
                                                   occ_string_at(raw, "/namespace"),
                                                   occ_string_at(raw, "/field"),
                                                   side_of(raw, "from"),
                                                   side_of(raw, "to")};
    occ_put_borrowed(&self->task->json, NULL, raw);
    OCC_APPEND(self->task, self->differences, difference);
}

static void compare(walk *self, const occ_node *node, sides values);

/* Maps */

/* Go writes these for a field that is not set. */
static bool is_blank(const occonfig_value *value)
{
    return occ_is_nothing(value) || (value->type == OCCONFIG_TYPE_STRING && !value->len) ||
           (value->type == OCCONFIG_TYPE_BOOL && !value->boolean);
}

static void compare_member(walk *self, const occ_node *map, sides maps, const occonfig_value *key)
{
    const occ_node *property = map ? occ_node_property(map, key->string, key->len) : NULL;
    sides values = members_of(maps, key);
    size_t len = self->field.len;

    if (property && property->default_value) {
        values.from = occ_is_nothing(values.from) ? property->default_value : values.from;
        values.to = occ_is_nothing(values.to) ? property->default_value : values.to;
    }
    if (property && is_blank(values.from) && is_blank(values.to))
        return;
    occ_buffer_printf(&self->field, "%s%s", len ? "." : "", key->string);
    compare(self, map ? occ_node_member(map, key->string, key->len) : NULL, values);
    self->field.len = len;
}

static bool is_any_key(const occonfig_value *key)
{
    return key;
}

static void compare_maps(walk *self, const occ_node *node, sides maps,
                         bool counts(const occonfig_value *key))
{
    OCC_EACH_MEMBER (member, maps.from) {
        if (counts(&member->key))
            compare_member(self, node, maps, &member->key);
    }
    OCC_EACH_MEMBER (member, maps.to) {
        if (counts(&member->key) && !members_of(maps, &member->key).from)
            compare_member(self, node, maps, &member->key);
    }
}

/* Lists */

typedef struct keyed_list {
    occonfig_strings labels; /* "name=ldap", in the items' order */
    occ_index items;
} keyed_list;

/* With no keys, the item is its own. */
static const char *label_of(walk *self, const occonfig_value *item, const occonfig_strings *keys)
{
    occ_buffer label = {0};

    if (!keys->len)
        occ_encode(&label, item, OCCONFIG_FORMAT_JSON);
    for (size_t i = 0; i < keys->len; i++) {
        const occonfig_value *key = occonfig_value_get(item, keys->items[i]);
        occ_buffer_printf(&label, "%s%s=", i ? "," : "", keys->items[i]);
        if (occonfig_value_string(key))
            occ_add_redacted(&label, key->string, key->len);
        else if (key)
            occ_encode(&label, key, OCCONFIG_FORMAT_JSON);
    }
    return occ_task_take(self->scratch, &label);
}

/* False if the keys do not tell the items apart. */
static bool index_items(keyed_list *list, walk *self, const occonfig_value *items,
                        const occonfig_strings *keys)
{
    *list = (keyed_list){0};
    OCC_EACH_ITEM (item, items) {
        const char *label = label_of(self, item, keys);
        if (occ_index_get(&list->items, label) ||
            (keys->len && !occonfig_value_get(item, keys->items[0])))
            return false;
        occ_index_put(self->scratch, &list->items, label, item);
        OCC_APPEND(self->scratch, &list->labels, label);
    }
    return true;
}

static void compare_item(walk *self, const occ_node *node, const char *label, sides items)
{
    size_t len = self->field.len;

    occ_buffer_printf(&self->field, "[%s]", label);
    if (items.from && items.to)
        compare(self, node, items);
    else
        report(self, items);
    self->field.len = len;
}

static const occonfig_value *as_value(walk *self, const occonfig_strings *labels)
{
    occ_builder list = {.arena = self->scratch->json.arena};

    occ_put_strings(&list, NULL, labels);
    return occ_task_build(self->scratch, &list);
}

/* Whether the items that both lists have come in the same order. */
static bool is_in_order(const keyed_list *from, const keyed_list *to)
{
    const occonfig_value *last = NULL;

    for (size_t i = 0; i < from->labels.len; i++) {
        const occonfig_value *twin = occ_index_get(&to->items, from->labels.items[i]);
        if (twin && last && twin < last)
            return false;
        last = twin ? twin : last;
    }
    return true;
}

static bool compare_by_keys(walk *self, const occ_node *item, sides lists,
                            const occonfig_strings *keys, bool is_ordered)
{
    keyed_list from, to;

    if (!index_items(&from, self, lists.from, keys) || !index_items(&to, self, lists.to, keys))
        return false;
    if (is_ordered && !is_in_order(&from, &to))
        report(self, (sides){as_value(self, &from.labels), as_value(self, &to.labels)});
    for (size_t i = 0; i < from.labels.len; i++) {
        const char *label = from.labels.items[i];
        compare_item(self, item, label,
                     (sides){&lists.from->items[i], occ_index_get(&to.items, label)});
    }
    for (size_t i = 0; i < to.labels.len; i++) {
        if (!occ_index_get(&from.items, to.labels.items[i]))
            compare_item(self, item, to.labels.items[i], (sides){NULL, &lists.to->items[i]});
    }
    return true;
}

/* A list whose items have no keys differs as a whole. */
static void compare_whole(walk *self, const occ_node *node, sides lists)
{
    static const occonfig_strings no_keys;
    size_t len = occonfig_value_len(lists.from);
    walk trial = *self;

    trial.field = (occ_buffer){0};
    trial.is_silent = true;
    trial.differs = len != occonfig_value_len(lists.to);
    if (!node || node->cel.shape != OCC_CEL_SET ||
        !compare_by_keys(&trial, NULL, lists, &no_keys, false)) {
        for (size_t i = 0; i < len && !trial.differs; i++)
            compare(&trial, node ? occ_node_item(node) : NULL,
                    (sides){&lists.from->items[i], &lists.to->items[i]});
    }
    self->field.failed |= trial.field.failed;
    occ_buffer_free(&trial.field);
    if (trial.differs)
        report(self, lists);
}

/* Most of the CRDs' lists declare no keys, though their items have one of these. Their order may
 * matter, except in a status. */
static void compare_lists(walk *self, const occ_node *node, sides lists)
{
    static const char usual_keys[][12] = {"name",       "type", "source", "version",
                                          "domainName", "cidr", "key"};
    const occ_node *item = node ? occ_node_item(node) : NULL;
    bool is_ordered = !occ_starts_with(occ_buffer_text(&self->field), "status.");

    if (node && node->cel.shape == OCC_CEL_KEYED &&
        compare_by_keys(self, item, lists, &node->cel.keys, false))
        return;
    for (size_t i = 0; i < OCC_COUNT(usual_keys); i++) {
        if (compare_by_keys(self, item, lists,
                            &(occonfig_strings){1, &(const char *){usual_keys[i]}}, is_ordered))
            return;
    }
    compare_whole(self, node, lists);
}

/* Any value */

static bool is_or_lacks(const occonfig_value *value, occonfig_type type)
{
    return !value || value->type == OCCONFIG_TYPE_NULL || value->type == type;
}

static bool are_or_lack(sides values, occonfig_type type)
{
    return is_or_lacks(values.from, type) && is_or_lacks(values.to, type);
}

static bool differ_by_masks(const walk *self, sides values)
{
    return self->may_be_masked &&
           occ_masks_agree(occonfig_value_string(values.from), occonfig_value_string(values.to));
}

static void compare(walk *self, const occ_node *node, sides values)
{
    if (are_or_lack(values, OCCONFIG_TYPE_MAP))
        compare_maps(self, node, values, is_any_key);
    else if (are_or_lack(values, OCCONFIG_TYPE_LIST))
        compare_lists(self, node, values);
    else if (!occonfig_value_equal(values.from, values.to) && !differ_by_masks(self, values))
        report(self, values);
}

static bool is_content(const occonfig_value *key)
{
    return !occ_streq(key->string, "apiVersion") && !occ_streq(key->string, "kind") &&
           !occ_streq(key->string, "metadata");
}

static bool is_content_but_status(const occonfig_value *key)
{
    return is_content(key) && !occ_streq(key->string, "status");
}

/* kubectl keeps a copy of the whole object in this one. */
static bool is_own_annotation(const occonfig_value *key)
{
    return !occ_streq(key->string, "kubectl.kubernetes.io/last-applied-configuration");
}

static void compare_metadata(walk *self, sides roots, const char *pointer, const char *field)
{
    occ_buffer_puts(&self->field, field);
    compare_maps(
        self, NULL,
        (sides){occonfig_value_find(roots.from, pointer), occonfig_value_find(roots.to, pointer)},
        is_own_annotation);
    self->field.len = 0;
}

/* What stands for an object that only one side has: its spec. */
static const occonfig_value *content_of(const occonfig_object *object)
{
    static const occonfig_value empty = {.type = OCCONFIG_TYPE_MAP};
    const occonfig_value *spec = occonfig_value_get(occonfig_object_value(object), "spec");

    return !object ? NULL : occ_is_nothing(spec) ? &empty : spec;
}

void occ_compare_objects(occ_task *task, occ_task *scratch,
                         occonfig_comparison_differences *differences, const occ_node *root,
                         const occonfig_object *from, const occonfig_object *to, bool with_status)
{
    walk self = {task, scratch, differences, from ? from : to};

    self.may_be_masked = occ_is_from_insights(from) || occ_is_from_insights(to);
    if (from && to) {
        sides roots = {from->root, to->root};
        compare_metadata(&self, roots, "/metadata/labels", "metadata.labels");
        compare_metadata(&self, roots, "/metadata/annotations", "metadata.annotations");
        compare_maps(&self, root, roots, with_status ? is_content : is_content_but_status);
    } else {
        report(&self, (sides){content_of(from), content_of(to)});
    }
    if (self.field.failed)
        occ_task_nomem(task);
    occ_buffer_free(&self.field);
}
