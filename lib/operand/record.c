#include "record.h"

const occ_content *occ_record_aim(const occ_record *record)
{
    return record->pending.version ? &record->pending : &record->installed;
}

bool occ_content_equal(const occ_content *a, const occ_content *b)
{
    if (!occ_is(a->version, b->version) || a->manifests.len != b->manifests.len)
        return false;
    for (size_t i = 0; i < a->manifests.len; i++)
        if (!occ_is(a->manifests.items[i]->url, b->manifests.items[i]->url) ||
            !occ_is(a->manifests.items[i]->checksum, b->manifests.items[i]->checksum))
            return false;
    return true;
}

bool occ_record_covers(const occ_record *record, const occ_step *step)
{
    for (size_t i = 0; i < step->apply.len; i++)
        if (!occ_inventory_find(&record->resources, step->apply.items[i]))
            return false;
    return occ_content_equal(occ_record_aim(record), &step->content);
}

static void put_all(occ_inventory *inventory, occ_pool *pool, const occ_inventory *more)
{
    for (size_t i = 0; i < more->len; i++)
        occ_inventory_put(inventory, pool, more->items[i]);
}

static occ_record with_pending(occ_pool *pool, const occ_record *record, const occ_content *content)
{
    occ_record next = {record->revision, record->installed, *content};

    for (size_t i = 0; i < record->started.len; i++)
        if (!occ_is(record->started.items[i], content->version))
            OCC_APPEND(pool, &next.started, record->started.items[i]);
    OCC_APPEND(pool, &next.started, content->version);
    put_all(&next.resources, pool, &record->resources);
    return next;
}

occ_record occ_record_start(occ_pool *pool, const occ_record *record, const occ_step *step)
{
    occ_record next = with_pending(pool, record, &step->content);

    put_all(&next.resources, pool, &step->apply);
    return next;
}

occ_record occ_record_finish(occ_pool *pool, const occ_record *record, const occ_step *step)
{
    occ_record next = {record->revision, step->content};

    put_all(&next.resources, pool, &step->apply);
    for (size_t i = 0; i < record->resources.len; i++) {
        const occ_item *item = record->resources.items[i];
        if (occ_step_wants(step, item) && !occ_inventory_find(&step->apply, item))
            occ_inventory_put(&next.resources, pool, item);
    }
    return next;
}

occ_record occ_record_disturb(occ_pool *pool, const occ_record *record, const occ_item *item)
{
    occ_record next = with_pending(pool, record, occ_record_aim(record));

    next.disturbances = record->disturbances < INT64_MAX ? record->disturbances + 1 : 0;
    if (!occ_inventory_find(&next.resources, item))
        occ_inventory_put(&next.resources, pool, item);
    return next;
}

occ_obsolete occ_record_obsolete(occ_pool *pool, const occ_record *record, const occ_step *step)
{
    occ_obsolete obsolete = {0};

    for (size_t i = record->resources.len; i-- > 0;) {
        const occ_item *item = record->resources.items[i];
        bool is_kept = item->phase == OCC_PHASE_FOUNDATION;

        if (!occ_step_wants(step, item))
            occ_inventory_put(is_kept ? &obsolete.keep : &obsolete.delete, pool, item);
    }
    return obsolete;
}

void occ_content_write(occ_pool *pool, json_object *map, const occ_content *content)
{
    occ_tree_text_or_null(pool, map, "version", content->version);

    json_object *list = occ_tree_list(pool, map, "manifests");
    for (size_t i = 0; i < content->manifests.len; i++) {
        json_object *manifest = occ_tree_map(pool, list, NULL);
        occ_tree_text(pool, manifest, "url", content->manifests.items[i]->url);
        occ_tree_text(pool, manifest, "checksum", content->manifests.items[i]->checksum);
    }
}
