#include "apply/managers.h"

#include <stdlib.h>

#include "codec/codec.h"

enum {
    SPARE_ENTRIES = 3, /* the writer's, before-first-apply and ancient-changes */
    MAX_UPDATERS = 10,
    MAX_LEVELS = OCC_MAX_DEPTH - 6, /* of a set, in an entry of an object in a list */
};

static const char *text_of(const occonfig_value *entry, const char *key)
{
    const char *text = occonfig_value_string(occonfig_value_get(entry, key));
    return text ? text : "";
}

static bool read_entry(occ_manager *manager, occ_merger *merger, const occonfig_value *entry)
{
    const occonfig_value *fields = occonfig_value_get(entry, "fieldsV1");
    const char *operation = text_of(entry, "operation");

    *manager = (occ_manager){
        .name = text_of(entry, "manager"),
        .api_version = text_of(entry, "apiVersion"),
        .subresource = text_of(entry, "subresource"),
        .time = occ_string_at(entry, "/time"),
        .applies = occ_streq(operation, "Apply"),
    };
    if (occonfig_value_len(fields)) {
        if (!occ_fields_are_valid(fields))
            return false;
        manager->fields = occ_fields_minus(
            &merger->graft, occ_fields_fitted(merger, merger->writer->model->root, fields),
            &occ_empty_map);
    }
    return (manager->applies || occ_streq(operation, "Update")) && *manager->api_version &&
           occ_streq(text_of(entry, "fieldsType"), "FieldsV1");
}

occ_managers occ_managers_read(occ_merger *merger, const occonfig_value *object)
{
    const occonfig_value *entries = occonfig_value_find(object, "/metadata/managedFields");
    occ_managers managers = {
        .items = occ_graft_alloc(&merger->graft, occonfig_value_len(entries) + SPARE_ENTRIES,
                                 sizeof *managers.items),
    };

    OCC_EACH_ITEM (entry, managers.items ? entries : NULL) {
        if (!read_entry(&managers.items[managers.len++], merger, entry))
            return (occ_managers){0, managers.items};
    }
    return managers;
}

occ_manager *occ_manager_entry(occ_managers *managers, occ_manager like)
{
    for (size_t i = 0; i < managers->len; i++) {
        occ_manager *entry = &managers->items[i];

        if (entry->applies == like.applies && occ_streq(entry->name, like.name) &&
            occ_streq(entry->subresource, like.subresource) &&
            (like.applies || occ_streq(entry->api_version, like.api_version)))
            return entry;
    }
    managers->items[managers->len] = like;
    return &managers->items[managers->len++];
}

/* Appliers first, and then by age. */
static int compare_managers(const void *left, const void *right)
{
    const occ_manager *a = left, *b = right;
    int order = b->applies - a->applies;

    order = order ? order : strcmp(a->time ? a->time : "", b->time ? b->time : "");
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : strcmp(a->api_version, b->api_version);
    return order ? order : strcmp(a->subresource, b->subresource);
}

void occ_managers_cap(occ_merger *merger, occ_managers *managers)
{
    size_t updaters = 0, count = managers->len;
    occ_manager *ancient = NULL;

    for (size_t i = 0; i < count; i++)
        updaters += managers->items[i].fields && !managers->items[i].applies;
    if (updaters <= MAX_UPDATERS)
        return;
    qsort(managers->items, count, sizeof *managers->items, compare_managers);
    for (size_t i = 0; i < count && updaters > MAX_UPDATERS; i++) {
        occ_manager *old = &managers->items[i];

        if (!old->fields || old->applies)
            continue;
        if (!ancient) {
            ancient =
                occ_manager_entry(managers, (occ_manager){"ancient-changes", old->api_version, ""});
            updaters += !ancient->fields;
        }
        if (old == ancient)
            continue;
        ancient->fields = occ_fields_union(&merger->graft, ancient->fields, old->fields);
        ancient->time = old->time;
        old->fields = NULL;
        updaters--;
    }
}

static const occonfig_value *write_entry(occ_graft *graft, const occ_manager *manager)
{
    size_t mark = occ_graft_mark(graft);

    if (*manager->name)
        occ_push_named(graft, "manager", occ_graft_string(graft, manager->name));
    occ_push_named(graft, "operation",
                   occ_graft_string(graft, manager->applies ? "Apply" : "Update"));
    occ_push_named(graft, "apiVersion", occ_graft_string(graft, manager->api_version));
    occ_push_named(graft, "time", occ_graft_string(graft, manager->time));
    occ_push_named(graft, "fieldsType", occ_graft_string(graft, "FieldsV1"));
    occ_push_named(graft, "fieldsV1", manager->fields);
    if (*manager->subresource)
        occ_push_named(graft, "subresource", occ_graft_string(graft, manager->subresource));
    return occ_pop_map(graft, mark, NULL);
}

static bool fits_in(const occ_fields *set, unsigned levels)
{
    OCC_EACH_MEMBER (below, set) {
        if (levels == 1 || !fits_in(&below->value, levels - 1))
            return false;
    }
    return true;
}

const occonfig_value *occ_managers_write(occ_merger *merger, const occonfig_value *object,
                                         occ_managers managers)
{
    occ_graft *graft = &merger->graft;
    size_t mark = occ_graft_mark(graft);

    if (managers.len)
        qsort(managers.items, managers.len, sizeof *managers.items, compare_managers);
    for (size_t i = 0; i < managers.len; i++)
        if (managers.items[i].fields && fits_in(managers.items[i].fields, MAX_LEVELS))
            occ_push_item(graft, write_entry(graft, &managers.items[i]));

    const occonfig_value *entries = occ_pop_list(graft, mark, NULL);
    return occ_graft_set_in(graft, object, "metadata", "managedFields",
                            entries->len ? entries : NULL);
}

/* `.name`, `[key="value"]` or `[="value"]`. */
static void add_step(occ_graft *graft, const occonfig_value *step)
{
    const char *rest = step->string + 2;
    const occonfig_value *keys = NULL;

    if (step->string[0] == 'f') {
        occ_buffer_printf(&graft->text, ".%s", rest);
        return;
    }
    if (step->string[0] != 'k') {
        occ_buffer_printf(&graft->text, "[%s%s]", step->string[0] == 'v' ? "=" : "", rest);
        return;
    }
    graft->failed |=
        occ_json_read(&keys, graft->arena, rest, step->len - 2U, NULL, NULL) == OCCONFIG_ENOMEM;
    OCC_EACH_MEMBER (key, keys) {
        occ_buffer_printf(&graft->text, "%c%s=", key == keys->members ? '[' : ',', key->key.string);
        occ_encode(&graft->text, &key->value, OCCONFIG_FORMAT_JSON);
    }
    occ_buffer_putc(&graft->text, ']');
}

static void add_conflicts(occ_merger *merger, const char *message, const char *path,
                          const occ_fields *fields)
{
    if (occ_fields_has_self(fields))
        occ_add_fault(merger, (occ_apply_fault){"FieldManagerConflict", path, message});
    OCC_EACH_MEMBER (below, fields) {
        if (occ_is_self_step(&below->key) || occ_has_enough_faults(merger))
            continue;
        occ_buffer_puts(&merger->graft.text, path);
        add_step(&merger->graft, &below->key);
        add_conflicts(merger, message, occ_graft_text(&merger->graft)->string, &below->value);
    }
}

void occ_add_conflicts(occ_merger *merger, const occ_manager *owner, const occ_fields *fields)
{
    occ_buffer *text = &merger->graft.text;

    if (!fields)
        return;
    occ_buffer_printf(text, "conflict with \"%s\"", owner->name);
    if (*owner->subresource)
        occ_buffer_printf(text, " with subresource \"%s\"", owner->subresource);
    if (!owner->applies)
        occ_buffer_printf(text, " using %s", owner->api_version);
    add_conflicts(merger, occ_graft_text(&merger->graft)->string, "", fields);
}
