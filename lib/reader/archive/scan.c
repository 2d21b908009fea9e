#include "reader/archive/scan.h"

#include <stdlib.h>

#include "base/text.h"
#include "value/patch.h"

typedef struct copy {
    occ_shelf *shelf;
    occ_entry entry; /* holds a reference */
    size_t source, sequence;
    uint64_t version; /* 0 if it has none */
    bool nameless;    /* a pattern or a patch, more likely than the object itself */
} copy;

static size_t copy_count(const occ_scan *scan)
{
    return scan->copies.len / sizeof(copy);
}

static copy *copies(const occ_scan *scan)
{
    return (copy *)(void *)scan->copies.data;
}

void occ_scan_free(occ_scan *scan)
{
    for (size_t i = 0; i < copy_count(scan); i++)
        occonfig_object_unref(copies(scan)[i].entry.object);
    for (size_t i = 0; i < occ_scan_fault_count(scan); i++)
        occonfig_error_free(occ_scan_faults(scan)[i]);
    occ_buffer_free(&scan->copies);
    occ_buffer_free(&scan->faults);
    occ_buffer_free(&scan->lost);
    occ_buffer_free(&scan->warnings);
    occ_buffer_free(&scan->layout.gather);
}

occonfig_code occ_scan_note(occ_scan *scan, occonfig_error *fault, occonfig_error **error)
{
    if (!fault)
        return OCCONFIG_OK;
    if (occonfig_error_code(fault) == OCCONFIG_ENOMEM ||
        !occ_buffer_reserve(&scan->faults, sizeof(occonfig_error *))) {
        occonfig_error_free(fault);
        return occ_fail_nomem(error);
    }
    occ_buffer_add(&scan->faults, &fault, sizeof(occonfig_error *));
    return OCCONFIG_OK;
}

occonfig_code occ_scan_note_lost(occ_scan *scan, const occonfig_error *fault,
                                 const occonfig_kind *kind, occonfig_error **error)
{
    occ_lost_kind lost = {fault, kind ? kind->plural : NULL};
    return occ_append(&scan->lost, &lost, sizeof lost, error);
}

occonfig_code occ_fail_packed(const char *path, occonfig_error **error)
{
    return occ_fail_at(error, OCCONFIG_EUNSUPPORTED, &(occ_place){.file = path},
                       "this archive is packed: give the command this file itself, or unpack it "
                       "(tar -xf, or unzip) and give the directory");
}

/* Objects */

/* Replaces the reference `*object` by one to a copy with that member, if it has none. */
static occonfig_code supply(const occonfig_object **object, const char *pointer, const char *text,
                            occonfig_error **error)
{
    const occonfig_object *old = *object, *made = NULL;
    const occonfig_value *root;
    occonfig_value value;

    if (!occ_is_empty(occ_string_at(old->root, pointer)))
        return OCCONFIG_OK;
    void *owner = occ_shared_new(0);
    if (!owner)
        return occ_fail_nomem(error);

    occ_arena *arena = occ_shared_arena(owner);
    const char *file = old->file ? occ_strdup(arena, old->file) : NULL;
    occonfig_code code = (file || !old->file) && occ_string_make(&value, arena, text, strlen(text))
                             ? occ_value_set(&root, arena, old->root, pointer, &value, error)
                             : occ_fail_nomem(error);
    if (code == OCCONFIG_OK)
        code = occ_object_wrap(&made, owner, root, file, error);
    if (code != OCCONFIG_OK) {
        occ_shared_unref(owner);
        return code;
    }
    occonfig_object_unref(old);
    *object = made;
    return OCCONFIG_OK;
}

static occonfig_code keep(occ_scan *scan, const occonfig_object *object, const char *name,
                          occonfig_error **error)
{
    copy found = {
        .source = scan->source,
        .sequence = copy_count(scan),
        .version = occ_resource_version(object),
        .nameless = occ_is_empty(occonfig_object_name(object)),
    };

    if (occ_is_crd(object))
        OCC_TRY(occ_store_add_crd(scan->store, object->root, error));
    OCC_TRY(occ_store_shelf_for(&found.shelf, scan->store, object, error));
    if (!occ_buffer_reserve(&scan->copies, sizeof found))
        return occ_fail_nomem(error);

    occonfig_object_ref(object);
    occonfig_code code = supply(&object, "/metadata/name", name, error);
    if (code == OCCONFIG_OK && found.shelf->namespaced)
        code = supply(&object, "/metadata/namespace", "default", error);
    if (code != OCCONFIG_OK) {
        occonfig_object_unref(object);
        return code;
    }
    found.entry = occ_entry_of(found.shelf, object);
    occ_buffer_add(&scan->copies, &found, sizeof found);
    return OCCONFIG_OK;
}

static bool is_wanted(const occ_scan *scan, const occonfig_object *object)
{
    if (!object->api_version)
        return false;
    const char *slash = strchr(object->api_version, '/');
    size_t len = slash ? (size_t)(slash - object->api_version) : 0;

    return occ_layout_wants(&scan->layout, object->api_version, len) ||
           (occ_streq(object->api_version, "v1") && occ_streq(object->kind, "ConfigMap") &&
            occ_streq(occonfig_object_namespace(object), "kube-system") &&
            occ_streq(occonfig_object_name(object), "cluster-config-v1"));
}

static occonfig_code admit(occ_scan *scan, const occonfig_object *object, occonfig_error **error)
{
    const occonfig_value *metadata = occonfig_value_get(object->root, "metadata");
    const occonfig_value *given = occonfig_value_get(metadata, "name");
    const occonfig_kind *kind = occonfig_kind_get(object->api_version, object->kind);
    const char *name = occonfig_value_string(given);
    occ_place place = occ_place_of(object->file, object->root, NULL);

    /* Keys are often sorted, so a list that is cut short can lose its kind and still be YAML. */
    if (occ_is_empty(object->kind))
        return occ_fail_at(error, OCCONFIG_ESYNTAX, &place,
                           "the document has no kind; the file may be cut short");
    if (!name && !occ_is_nothing(given))
        return occ_fail_at(error, OCCONFIG_ETYPE, &place,
                           "the name of the %s is no string; quote it", object->kind);
    if (occ_is_empty(name) && kind &&
        (occ_is_nothing(metadata) || occ_is(metadata, OCCONFIG_TYPE_MAP)))
        name = kind->singleton;
    if (occ_is_empty(name) && metadata)
        return occ_fail_at(error, OCCONFIG_ESYNTAX, &place,
                           "the %s has no metadata.name; the file may be cut short", object->kind);
    if (occ_is_empty(name))
        return occ_fail_at(error, OCCONFIG_EABSENT, &place, "the %s has no metadata.name",
                           object->kind);
    return keep(scan, object, name, error);
}

/* The kind of ours that a refused document was meant to be or to list. One with no metadata is a
 * pattern, and stands for no object. */
static const occonfig_kind *kind_meant(const occonfig_object *object, const occonfig_error *fault)
{
    if (occonfig_error_code(fault) == OCCONFIG_EABSENT ||
        !occ_in_group(object->api_version, OCCONFIG_GROUP))
        return NULL;
    return occonfig_kind_find(
        occ_is_empty(object->kind) ? occ_string_at(object->root, "/items/0/kind") : object->kind);
}

static occonfig_code add_object(occ_scan *scan, const occonfig_object *object,
                                occonfig_error **error)
{
    occonfig_error *fault = NULL;

    if (object->items) {
        for (size_t i = 0; i < object->item_count; i++)
            OCC_TRY(add_object(scan, &object->items[i], error));
    } else if (is_wanted(scan, object)) {
        admit(scan, object, &fault);
    } else {
        scan->skipped++;
    }
    OCC_TRY(occ_scan_note(scan, fault, error));

    const occonfig_kind *meant = fault ? kind_meant(object, fault) : NULL;
    return meant ? occ_scan_note_lost(scan, fault, meant, error) : OCCONFIG_OK;
}

occonfig_code occ_scan_add(occ_scan *scan, const occonfig_objects *objects, occonfig_error **error)
{
    for (size_t i = 0; objects && i < objects->len; i++) {
        OCC_REQUIRE(objects->items[i], error);
        OCC_TRY(add_object(scan, objects->items[i], error));
    }
    return OCCONFIG_OK;
}

occonfig_code occ_scan_objects(occ_scan *scan, const occonfig_objects *objects,
                               occonfig_error **error)
{
    scan->source++;
    return occ_scan_add(scan, objects, error);
}

/* Choosing */

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_keys(const copy *a, const copy *b)
{
    int order = compare_numbers((uintptr_t)a->shelf, (uintptr_t)b->shelf);
    return order ? order : occ_entry_compare(&a->entry, &b->entry);
}

/* Of the copies of one object, the best comes last. */
static int compare_copies(const void *left, const void *right)
{
    const copy *a = left, *b = right;
    int order = compare_keys(a, b);

    order = order ? order : b->nameless - a->nameless;
    order = order ? order : compare_numbers(a->source, b->source);
    order = order ? order : compare_numbers(a->version, b->version);
    return order ? order : compare_numbers(a->sequence, b->sequence);
}

static const char *origin(const copy *found)
{
    return found->entry.object->file ? found->entry.object->file : "memory";
}

static occonfig_code warn(occ_scan *scan, const copy *loser, const copy *winner, const char *how,
                          occonfig_error **error)
{
    const occonfig_object *lost = loser->entry.object, *used = winner->entry.object;
    occ_buffer plain = {0}, printable = {0};

    occ_buffer_printf(&plain, "%s \"%s\" differs between %s:%zu and %s:%zu%s; the second is used",
                      used->kind, winner->entry.name, origin(loser),
                      occonfig_value_line(lost->root), origin(winner),
                      occonfig_value_line(used->root), how);
    occ_add_printable(&printable, plain.data, plain.len);
    const char *warning = occ_strdup(scan->arena, occ_buffer_text(&printable));
    occ_buffer_add(&scan->warnings, &warning, sizeof warning);

    bool failed = plain.failed || printable.failed || !warning || scan->warnings.failed;
    occ_buffer_free(&plain);
    occ_buffer_free(&printable);
    return failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

static bool uids_differ(const copy *a, const copy *b)
{
    const char *x = occ_string_at(a->entry.object->root, "/metadata/uid");
    const char *y = occ_string_at(b->entry.object->root, "/metadata/uid");

    return !occ_is_empty(x) && !occ_is_empty(y) && !occ_streq(x, y);
}

/* The copies from `first` to `winner` are of one name. The versions of two clusters have no order,
 * so a choice by them is as arbitrary as a tie. */
static occonfig_code warn_of_choice(occ_scan *scan, const copy *first, const copy *winner,
                                    occonfig_error **error)
{
    for (const copy *other = first; other < winner; other++)
        if (uids_differ(other, winner))
            return warn(scan, other, winner, " in its uid, so they may be of two clusters", error);

    const copy *next = winner > first ? winner - 1 : NULL;
    if (!next || next->source != winner->source || next->version != winner->version ||
        occonfig_object_equal(next->entry.object, winner->entry.object))
        return OCCONFIG_OK;
    return warn(scan, next, winner, "", error);
}

occonfig_code occ_scan_finish(occ_scan *scan, occonfig_error **error)
{
    size_t count = copy_count(scan);
    copy *all = copies(scan);

    if (!count && occ_scan_fault_count(scan))
        return occ_error_copy(error, occ_scan_faults(scan)[0]);
    if (!count && scan->is_packed_twice)
        return occ_fail_at(error, OCCONFIG_EUNSUPPORTED, &(occ_place){.file = scan->packed},
                           "an archive inside an archive is not opened: unpack the outer one");
    if (!count)
        return scan->packed ? occ_fail_packed(scan->packed, error) : OCCONFIG_OK;

    qsort(all, count, sizeof *all, compare_copies);
    for (size_t first = 0, i = 0; i < count; i++) {
        if (i + 1 < count && compare_keys(&all[i], &all[i + 1]) == 0)
            continue;
        OCC_TRY(warn_of_choice(scan, &all[first], &all[i], error));
        first = i + 1;
        OCC_TRY(occ_shelf_put(all[i].shelf, all[i].entry.object, error));
        occ_capture_see(&scan->capture, all[i].entry.object->root);
        scan->objects++;
    }
    for (size_t i = 0; i < count; i++)
        occonfig_object_unref(all[i].entry.object);
    occ_buffer_free(&scan->copies);
    return OCCONFIG_OK;
}
