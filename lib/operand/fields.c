/* A set of fields is a tree of maps. Its keys are "f:NAME" for a member, "k:{...}" for a list's
 * item with those keys, "v:VALUE" for an item of a set, and "." for the parent itself. */
#include "operand/fields.h"

#include "codec/codec.h"
#include "value/patch.h"

static bool is_operation(const occonfig_value *entry, const char *operation)
{
    return occ_streq(occ_text_at(entry, "/operation"), operation) &&
           !occ_text_at(entry, "/subresource");
}

bool occ_is_applied_by(const occonfig_value *entry, const char *manager)
{
    return is_operation(entry, "Apply") && occ_streq(occ_text_at(entry, "/manager"), manager);
}

static const occonfig_value *fields_of(const occonfig_value *entry)
{
    return occonfig_value_get(entry, "fieldsV1");
}

static const occonfig_value *applied_fields(const occonfig_value *live, const char *manager)
{
    OCC_EACH_ITEM (entry, occ_managed_fields(live))
        if (occ_is_applied_by(entry, manager))
            return fields_of(entry);
    return NULL;
}

/* Comparing */

static bool is_same(occ_task *task, const occonfig_value *wanted, const occonfig_value *live,
                    const occonfig_value *owned);

static bool has_keys(occ_task *task, const occonfig_value *item, const occonfig_value *name)
{
    const occonfig_value *keys;

    if (!occ_starts_with(name->string, "k:"))
        return false;
    occonfig_code code =
        occ_json_read(&keys, task->json.arena, name->string + 2, name->len - 2, NULL, NULL);
    if (code == OCCONFIG_ENOMEM)
        occ_task_nomem(task);
    if (code != OCCONFIG_OK)
        return false;
    OCC_EACH_MEMBER (key, keys)
        if (!occonfig_value_equal(&key->value, occonfig_value_get(item, key->key.string)))
            return false;
    return true;
}

static bool is_same_list(occ_task *task, const occonfig_value *wanted, const occonfig_value *live,
                         const occonfig_value *owned)
{
    if (!occ_is(live, OCCONFIG_TYPE_LIST) || live->len != wanted->len)
        return false;
    for (size_t i = 0; i < wanted->len; i++) {
        const occonfig_value *of_item = NULL;
        OCC_EACH_MEMBER (field, owned)
            if (!of_item && has_keys(task, &live->items[i], &field->key))
                of_item = &field->value;
        if (!is_same(task, &wanted->items[i], &live->items[i], of_item))
            return false;
    }
    return true;
}

static bool is_same_map(occ_task *task, const occonfig_value *wanted, const occonfig_value *live,
                        const occonfig_value *owned)
{
    OCC_EACH_MEMBER (field, owned)
        if (occ_starts_with(field->key.string, "f:") &&
            !occonfig_value_get(wanted, field->key.string + 2))
            return false; /* the apply would remove it */
    OCC_EACH_MEMBER (member, wanted) {
        const char *key = member->key.string;
        if (!is_same(task, &member->value, occonfig_value_get(live, key),
                     occonfig_value_get(owned, occ_task_format(task, "f:%s", key))))
            return false;
    }
    return true;
}

static bool is_empty(const occonfig_value *value)
{
    return occ_is_nothing(value) ||
           ((value->type == OCCONFIG_TYPE_MAP || value->type == OCCONFIG_TYPE_LIST) && !value->len);
}

static bool is_same(occ_task *task, const occonfig_value *wanted, const occonfig_value *live,
                    const occonfig_value *owned)
{
    bool is_owned_whole = owned && !owned->len;

    if (is_empty(wanted) && is_empty(live))
        return true;
    if (occ_is(wanted, OCCONFIG_TYPE_MAP) && !is_owned_whole)
        return is_same_map(task, wanted, live, owned);
    if (occ_is(wanted, OCCONFIG_TYPE_LIST) && !is_owned_whole)
        return is_same_list(task, wanted, live, owned);
    return live && occonfig_value_equal(wanted, live);
}

bool occ_is_applied_already(occ_task *task, const occonfig_value *wanted,
                            const occonfig_value *live, const char *manager)
{
    return live && is_same_map(task, wanted, live, applied_fields(live, manager));
}

/* Editing */

static bool has_more_than(const occonfig_value *theirs, const occonfig_value *ours)
{
    if (!ours)
        return true;
    if (!theirs->len)
        return ours->len && !occonfig_value_get(ours, ".");
    OCC_EACH_MEMBER (field, theirs)
        if (has_more_than(&field->value, occonfig_value_get(ours, field->key.string)))
            return true;
    return false;
}

static void put_difference(occ_builder *out, const char *key, const occonfig_value *theirs,
                           const occonfig_value *ours)
{
    occ_open_map(out, key);
    OCC_EACH_MEMBER (field, theirs) {
        const occonfig_value *shared = occonfig_value_get(ours, field->key.string);
        if (has_more_than(&field->value, shared))
            put_difference(out, field->key.string, &field->value, shared);
    }
    occ_close(out);
}

static bool is_of_kubectl_apply(const occonfig_value *entry)
{
    return occ_is_applied_by(entry, "kubectl") ||
           occ_streq(occ_text_at(entry, "/manager"), "kubectl-client-side-apply");
}

/* Another program that applies means to keep its fields. One that once wrote them does not. */
static bool must_yield(const occonfig_value *entry, const occonfig_value *live)
{
    return (is_operation(entry, "Update") || is_of_kubectl_apply(entry)) && fields_of(entry) &&
           occ_streq(occ_text_at(entry, "/apiVersion"), occ_text_at(live, "/apiVersion"));
}

static const occonfig_value *with_inherited(occ_task *task, const occonfig_value *ours,
                                            const occonfig_value *entry, const char *inherited)
{
    const occonfig_value *spec = occonfig_value_get(fields_of(entry), "f:spec");
    occ_builder out = {.arena = task->json.arena};

    if (!occonfig_value_get(spec, inherited))
        return ours;
    occ_open_map(&out, NULL);
    occ_open_map(&out, "f:spec");
    occ_put_borrowed(&out, inherited, occonfig_value_get(spec, inherited));
    occ_close(&out);
    occ_close(&out);

    const occonfig_value *more = occ_task_build(task, &out);
    if (more && occ_value_patch(&ours, task->json.arena, ours, more, NULL))
        occ_task_nomem(task);
    return ours;
}

/* Leaves the entry open for its fields. */
static void open_copy(occ_builder *out, const occonfig_value *entry)
{
    occ_open_map(out, NULL);
    OCC_EACH_MEMBER (member, entry)
        occ_put_borrowed(out, member->key.string, &member->value);
}

static void put_entries(occ_builder *out, const occonfig_value *live, const char *manager,
                        const occonfig_value *ours)
{
    OCC_EACH_ITEM (entry, occ_managed_fields(live)) {
        if (occ_is_applied_by(entry, manager)) {
            open_copy(out, entry);
            occ_put_borrowed(out, "fieldsV1", ours);
            occ_close(out);
        } else if (!must_yield(entry, live)) {
            occ_put_borrowed(out, NULL, entry);
        } else if (has_more_than(fields_of(entry), ours)) {
            open_copy(out, entry);
            put_difference(out, "fieldsV1", fields_of(entry), ours);
            occ_close(out);
        }
    }
    if (applied_fields(live, manager))
        return;
    occ_open_map(out, NULL);
    occ_put_string(out, "manager", manager);
    occ_put_string(out, "operation", "Apply");
    occ_put_string(out, "apiVersion", occ_text_at(live, "/apiVersion"));
    occ_put_string(out, "fieldsType", "FieldsV1");
    occ_put_borrowed(out, "fieldsV1", ours);
    occ_close(out);
}

const occonfig_value *occ_fields_taken_over(occ_task *task, const occonfig_value *live,
                                            const char *manager, const char *inherited)
{
    const occonfig_value *ours = applied_fields(live, manager);
    occ_builder out = {.arena = task->json.arena};

    OCC_EACH_ITEM (entry, occ_managed_fields(live))
        if (inherited && is_of_kubectl_apply(entry) && must_yield(entry, live))
            ours = with_inherited(task, ours, entry, inherited);
    if (!ours)
        return NULL;
    occ_open_list(&out, NULL);
    put_entries(&out, live, manager, ours);
    occ_close(&out);

    const occonfig_value *entries = occ_task_build(task, &out);
    return entries && !occonfig_value_equal(entries, occ_managed_fields(live)) ? entries : NULL;
}

void occ_fields_give_up(occ_builder *out, const occonfig_value *live, const char *manager)
{
    if (!applied_fields(live, manager))
        return;
    occ_open_list(out, "managedFields");
    OCC_EACH_ITEM (entry, occ_managed_fields(live))
        if (!occ_is_applied_by(entry, manager))
            occ_put_value(out, NULL, entry);

    /* The server ignores an empty list, and takes one empty entry for none. */
    if (occ_managed_fields(live)->len == 1) {
        occ_open_map(out, NULL);
        occ_close(out);
    }
    occ_close(out);
}
