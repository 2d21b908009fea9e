#include "pool.h"

#include <json-c/linkhash.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct occ_holding {
    struct occ_holding *older;
    void *thing;
    void (*release)(void *);
} occ_holding;

/* Returns `thing`, or NULL if either it or the note of it could not be allocated. */
static void *hold(occ_pool *pool, void *thing, void (*release)(void *))
{
    occ_holding *holding = thing ? malloc(sizeof *holding) : NULL;

    if (!holding) {
        if (thing)
            release(thing);
        pool->failed = true;
        return NULL;
    }
    *holding = (occ_holding){pool->newest, thing, release};
    pool->newest = holding;
    return thing;
}

void occ_pool_free(occ_pool *pool)
{
    for (occ_holding *holding = pool->newest, *older; holding; holding = older) {
        older = holding->older;
        holding->release(holding->thing);
        free(holding);
    }
    *pool = (occ_pool){0};
}

occonfig_code occ_pool_check(const occ_pool *pool, occonfig_code code, occonfig_error **error)
{
    if (!pool->failed)
        return code;
    if (code != OCCONFIG_OK)
        occonfig_error_free(*error);
    return occ_fail_nomem(error);
}

void *occ_pool_alloc(occ_pool *pool, size_t size)
{
    return hold(pool, calloc(1, size), free);
}

void *occ_pool_copy(occ_pool *pool, const void *original, size_t size)
{
    void *copy = occ_pool_alloc(pool, size);
    return copy ? memcpy(copy, original, size) : NULL;
}

const char *occ_pool_format(occ_pool *pool, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int len = vasprintf(&text, format, arguments);
    va_end(arguments);

    text = hold(pool, len < 0 ? NULL : text, free);
    return text ? text : "";
}

occonfig_code occ_pool_adopt(occ_pool *pool, void *thing, void (*release)(void *),
                             occonfig_error **error)
{
    return hold(pool, thing, release) ? OCCONFIG_OK : occ_fail_nomem(error);
}

static void release_object(void *object)
{
    occonfig_object_unref(object);
}

occonfig_code occ_pool_adopt_object(occ_pool *pool, const occonfig_object *object,
                                    occonfig_error **error)
{
    return occ_pool_adopt(pool, (void *)object, release_object, error);
}

/* A list is full when its length is a power of two, so it needs no capacity. Pointers are copied
 * as bytes because their types vary. */
void occ_pool_append(occ_pool *pool, void *items, size_t *len, const void *item)
{
    char *array;

    if (!item)
        return;
    memcpy(&array, items, sizeof array);
    if ((*len & (*len - 1)) == 0) {
        char *larger = occ_pool_alloc(pool, (*len ? 2 * *len : 1) * sizeof item);
        if (!larger)
            return;
        array = *len ? memcpy(larger, array, *len * sizeof item) : larger;
        memcpy(items, &array, sizeof array);
    }
    memcpy(array + (*len)++ * sizeof item, &item, sizeof item);
}

static void release_table(void *table)
{
    lh_table_free(table);
}

void occ_lookup_put(occ_pool *pool, occ_lookup *lookup, const char *key, const void *value)
{
    if (!lookup->table)
        lookup->table = hold(pool, lh_kchar_table_new(16, NULL), release_table);
    if (!lookup->table)
        return;

    struct lh_entry *entry = lh_table_lookup_entry(lookup->table, key);
    if (entry)
        entry->v = value;
    else if (lh_table_insert(lookup->table, key, value) != 0)
        pool->failed = true;
}

void *occ_lookup_get(const occ_lookup *lookup, const char *key)
{
    void *value;
    return lookup->table && lh_table_lookup_ex(lookup->table, key, &value) ? value : NULL;
}
