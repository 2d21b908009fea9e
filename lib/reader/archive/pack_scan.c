/* Reading a full pack as the unpacked directory would be read. */
#include <stdlib.h>

#include "reader/archive/pack.h"

const occonfig_pack *occ_pack_named(const occonfig_packs *packs, const char *name)
{
    for (size_t i = 0; packs && i < packs->len; i++)
        if (packs->items[i] && occ_streq(packs->items[i]->name, name))
            return packs->items[i];
    return NULL;
}

/* A walk takes names in order, so the end of one comes before any character. */
static int walk_rank(char byte)
{
    return byte == '/' ? 1 : byte ? (unsigned char)byte + 1 : 0;
}

static int compare_entries(const void *left, const void *right)
{
    const occ_pack_entry *a = left, *b = right;
    size_t i = 0;

    while (a->path[i] && a->path[i] == b->path[i])
        i++;
    int order = walk_rank(a->path[i]) - walk_rank(b->path[i]);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

static occonfig_code scan_entry(occ_scan *scan, const occonfig_pack *pack, occ_layout *layout,
                                const occ_pack_entry *held, occ_buffer *shown,
                                occonfig_error **error)
{
    occ_scanned_file file = {pack->name, pack->name, OCC_CHOSEN};
    occ_buffer text = {.data = (char *)held->data, .len = held->len};
    occonfig_error *fault = NULL;

    if (*held->path) {
        shown->len = 0;
        occ_buffer_printf(shown, "%s%s", pack->name, held->path);
        file = (occ_scanned_file){occ_buffer_text(shown), held->path,
                                  occ_layout_judge(layout, held->path, 0)};
    }
    if (shown->failed || layout->gather.failed)
        return occ_fail_nomem(error);
    if (held->is_too_long && file.relevance >= OCC_RELEVANT)
        return occ_pack_refuse(pack, held->path, error);
    if (file.relevance == OCC_UNRELATED || held->is_too_long ||
        held->len > occ_size_limit(file.relevance))
        return OCCONFIG_OK;
    if (held->cause)
        occ_error_store(&fault, OCCONFIG_EIO, &(occ_place){.file = file.path}, "cannot read: %s",
                        held->cause);
    return occ_scan_text(scan, &file, &text, fault, error);
}

static occonfig_code scan_entries(occ_scan *scan, const occonfig_pack *pack, occonfig_error **error)
{
    occ_layout layout = {.groups = scan->layout.groups, .gathers = &pack->gathers};
    size_t count = pack->entries.len / sizeof(occ_pack_entry);
    occ_buffer sorted = {0}, shown = {0};

    occ_buffer_add(&sorted, pack->entries.data, pack->entries.len);
    occonfig_code code = sorted.failed ? occ_fail_nomem(error) : OCCONFIG_OK;
    occ_pack_entry *all = (occ_pack_entry *)(void *)sorted.data;
    if (all)
        qsort(all, count, sizeof *all, compare_entries);

    /* Of two entries with one path, unpacking would leave the later. */
    for (size_t i = 0; all && code == OCCONFIG_OK && i < count; i++)
        if (i + 1 == count || !occ_streq(all[i].path, all[i + 1].path))
            code = scan_entry(scan, pack, &layout, &all[i], &shown, error);
    occ_buffer_free(&layout.gather);
    occ_buffer_free(&sorted);
    occ_buffer_free(&shown);
    return code;
}

static occonfig_code note_early_end(occ_scan *scan, const occonfig_pack *pack,
                                    occonfig_error **error)
{
    occonfig_error *fault;

    occ_error_store(&fault, OCCONFIG_EIO, &(occ_place){.file = pack->name},
                    "the archive is cut short or damaged after %zu file%s: %s", pack->files,
                    pack->files == 1 ? "" : "s", pack->end_cause);
    OCC_TRY(occ_scan_note(scan, fault, error));
    return occ_scan_note_lost(scan, fault, NULL, error);
}

occonfig_code occ_scan_pack(occ_scan *scan, const occonfig_pack *pack, occonfig_error **error)
{
    scan->source++;
    if (pack->end_cause)
        OCC_TRY(note_early_end(scan, pack, error));
    scan->is_packed_twice |= pack->inner_archive && !scan->packed;
    if (pack->inner_archive && !scan->packed &&
        !(scan->packed = occ_sprintf(scan->arena, "%s%s", pack->name, pack->inner_archive)))
        return occ_fail_nomem(error);
    return scan_entries(scan, pack, error);
}
