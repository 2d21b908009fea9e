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

void occ_shelf_forget_kind(occ_shelf *shelf)
{
    occonfig_schema_unref(shelf->schema);
    shelf->schema = NULL;
    shelf->model = NULL;
}

void occ_store_free(occ_store *store)
{
    for (occ_shelf *shelf = store->shelves; shelf; shelf = shelf->next) {
        occ_shelf_clear(shelf);
        occ_shelf_forget_kind(shelf);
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
