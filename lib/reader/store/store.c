#include "reader/store/store.h"

#include <stdlib.h>

enum {
    MAX_SHELVES = 4096, /* they are searched one by one */
};

occonfig_code occ_append(occ_buffer *array, const void *item, size_t size, occonfig_error **error)
{
    occ_buffer_add(array, item, size);
    if (!array->failed)
        return OCCONFIG_OK;
    array->failed = false;
    return occ_fail_nomem(error);
}

uint64_t occ_resource_version(const occonfig_object *object)
{
    const char *text = occ_string_at(object->root, "/metadata/resourceVersion");
    return text && !text[strspn(text, "0123456789")] ? strtoull(text, NULL, 10) : 0;
}

void occ_store_free(occ_store *store)
{
    for (occ_shelf *shelf = store->shelves; shelf; shelf = shelf->next) {
        for (size_t i = 0; i < occ_shelf_len(shelf); i++)
            occonfig_object_unref(occ_shelf_at(shelf, i)->object);
        occ_buffer_free(&shelf->entries);
    }
    occ_arena_free(&store->arena);
    *store = (occ_store){0};
}

occonfig_code occ_store_add(occ_shelf **shelf, occ_store *store, const occ_shelf *model,
                            occonfig_error **error)
{
    if (store->shelf_count == MAX_SHELVES)
        return occ_fail(error, OCCONFIG_ELIMIT, "size limit: more than %d kinds", MAX_SHELVES);
    if (!(*shelf = occ_memdup(&store->arena, model, sizeof *model)))
        return occ_fail_nomem(error);
    (*shelf)->next = store->shelves;
    store->shelves = *shelf;
    store->shelf_count++;
    return OCCONFIG_OK;
}

occ_shelf *occ_store_find_kind(const occ_store *store, const char *api_version, const char *kind)
{
    for (occ_shelf *shelf = store->shelves; shelf; shelf = shelf->next) {
        if (occ_streq(shelf->kind, kind) && occ_streq(shelf->api_version, api_version))
            return shelf;
    }
    return NULL;
}

occ_shelf *occ_store_find(const occ_store *store, const char *api_version, const char *resource)
{
    for (occ_shelf *shelf = store->shelves; shelf; shelf = shelf->next) {
        if (!shelf->hidden && occ_streq(shelf->resource, resource) &&
            occ_streq(shelf->api_version, api_version))
            return shelf;
    }
    return NULL;
}

static occ_entry key_of(const occ_shelf *shelf, const char *namespace_, const char *name)
{
    return (occ_entry){shelf->namespaced && namespace_ ? namespace_ : "", name ? name : "", NULL};
}

occ_entry occ_entry_of(const occ_shelf *shelf, const occonfig_object *object)
{
    occ_entry entry =
        key_of(shelf, occonfig_object_namespace(object), occonfig_object_name(object));
    entry.object = object;
    return entry;
}

int occ_entry_compare(const occ_entry *a, const occ_entry *b)
{
    int order = strcmp(a->namespace_, b->namespace_);
    return order ? order : strcmp(a->name, b->name);
}

/* Whether the key is there. `*index` is where it is, or belongs. */
static bool locate(size_t *index, const occ_shelf *shelf, const occ_entry *key)
{
    size_t low = 0, high = occ_shelf_len(shelf);

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (occ_entry_compare(occ_shelf_at(shelf, middle), key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < occ_shelf_len(shelf) && occ_entry_compare(occ_shelf_at(shelf, low), key) == 0;
}

const occonfig_object *occ_shelf_get(const occ_shelf *shelf, const char *namespace_,
                                     const char *name)
{
    occ_entry key = key_of(shelf, namespace_, name);
    size_t index;
    return locate(&index, shelf, &key) ? occ_shelf_at(shelf, index)->object : NULL;
}

occonfig_code occ_shelf_put(occ_shelf *shelf, const occonfig_object *object, occonfig_error **error)
{
    occ_entry entry = occ_entry_of(shelf, object);
    const occonfig_object *replaced = NULL;
    size_t index;

    if (locate(&index, shelf, &entry)) {
        replaced = occ_shelf_at(shelf, index)->object;
    } else {
        OCC_TRY(occ_append(&shelf->entries, &entry, sizeof entry, error));
        memmove(occ_shelf_at(shelf, index + 1), occ_shelf_at(shelf, index),
                (occ_shelf_len(shelf) - 1 - index) * sizeof entry);
    }
    *occ_shelf_at(shelf, index) = entry;
    occonfig_object_ref(object);
    occonfig_object_unref(replaced);
    return OCCONFIG_OK;
}

void occ_shelf_remove(occ_shelf *shelf, const occonfig_object *object)
{
    occ_entry key = occ_entry_of(shelf, object);
    size_t index;

    if (!locate(&index, shelf, &key))
        return;
    occonfig_object_unref(occ_shelf_at(shelf, index)->object);
    shelf->entries.len -= sizeof key;
    memmove(occ_shelf_at(shelf, index), occ_shelf_at(shelf, index + 1),
            (occ_shelf_len(shelf) - index) * sizeof key);
}
