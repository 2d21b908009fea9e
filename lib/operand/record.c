#include "operand/record.h"

const occ_content *occ_record_aim(const occ_record *record)
{
    return record->pending.version ? &record->pending : &record->installed;
}

bool occ_content_equal(const occ_content *a, const occ_content *b)
{
    if (!occ_streq(a->version, b->version) || a->manifests.len != b->manifests.len)
        return false;
    for (size_t i = 0; i < a->manifests.len; i++)
        if (!occ_streq(a->manifests.items[i]->url, b->manifests.items[i]->url) ||
            !occ_streq(a->manifests.items[i]->checksum, b->manifests.items[i]->checksum))
            return false;
    return true;
}

bool occ_record_covers(const occ_record *record, const occ_plan_step *step)
{
    for (size_t i = 0; i < step->apply.len; i++)
        if (!occ_inventory_find(&record->resources, step->apply.items[i]))
            return false;
    return occ_content_equal(occ_record_aim(record), &step->content);
}

static void put_all(occ_inventory *inventory, occ_task *task, const occ_inventory *more)
{
    for (size_t i = 0; i < more->len; i++)
        occ_inventory_put(inventory, task, more->items[i]);
}

static occ_record with_pending(occ_task *task, const occ_record *record, const occ_content *content)
{
    occ_record next = {record->revision, record->installed, *content};

    for (size_t i = 0; i < record->started.len; i++)
        if (!occ_streq(record->started.items[i], content->version))
            OCC_APPEND(task, &next.started, record->started.items[i]);
    OCC_APPEND(task, &next.started, content->version);
    put_all(&next.resources, task, &record->resources);
    return next;
}

occ_record occ_record_start(occ_task *task, const occ_record *record, const occ_plan_step *step)
{
    occ_record next = with_pending(task, record, &step->content);

    put_all(&next.resources, task, &step->apply);
    return next;
}

occ_record occ_record_finish(occ_task *task, const occ_record *record, const occ_plan_step *step)
{
    occ_record next = {record->revision, step->content};

    put_all(&next.resources, task, &step->apply);
    for (size_t i = 0; i < record->resources.len; i++) {
        const occ_asset *asset = record->resources.items[i];
        if (occ_step_wants(step, asset) && !occ_inventory_find(&step->apply, asset))
            occ_inventory_put(&next.resources, task, asset);
    }
    return next;
}

occ_record occ_record_disturb(occ_task *task, const occ_record *record, const occ_inventory *late)
{
    occ_record next = with_pending(task, record, occ_record_aim(record));

    next.disturbances = record->disturbances < INT64_MAX ? record->disturbances + 1 : 0;
    for (size_t i = 0; i < late->len; i++)
        if (!occ_inventory_find(&next.resources, late->items[i]))
            occ_inventory_put(&next.resources, task, late->items[i]);
    return next;
}

occ_obsolete occ_record_obsolete(occ_task *task, const occ_record *record,
                                 const occ_plan_step *step)
{
    occ_obsolete obsolete = {0};

    for (size_t i = record->resources.len; i-- > 0;) {
        const occ_asset *asset = record->resources.items[i];
        bool is_kept = asset->phase == OCC_PHASE_FOUNDATION;

        if (!occ_step_wants(step, asset))
            occ_inventory_put(is_kept ? &obsolete.keep : &obsolete.delete, task, asset);
    }
    return obsolete;
}

void occ_content_write(occ_builder *out, const occ_content *content)
{
    if (content->version)
        occ_put_string(out, "version", content->version);
    else
        occ_put_null(out, "version");
    occ_open_list(out, "manifests");
    for (size_t i = 0; i < content->manifests.len; i++) {
        occ_open_map(out, NULL);
        occ_put_string(out, "url", content->manifests.items[i]->url);
        occ_put_string(out, "checksum", content->manifests.items[i]->checksum);
        occ_close(out);
    }
    occ_close(out);
}
