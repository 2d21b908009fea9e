#include "reader/base/cache.h"

#include <stdlib.h>

#include "object/object.h"

enum {
    MAX_IDLE_CHANGES = 64,
    SMALLEST_WASTE = 1 << 16, /* that is worth a copy */
};

typedef struct occ_entry {
    const char *namespace_, *name; /* borrowed from the object */
    const occonfig_object *object;
} occ_entry;

static occ_entry entry_of(const occonfig_object *object)
{
    const char *namespace_ = occonfig_object_namespace(object);
    return (occ_entry){namespace_ ? namespace_ : "", occonfig_object_name(object), object};
}

static int compare_entries(const void *left, const void *right)
{
    const occ_entry *a = left, *b = right;
    int order = strcmp(a->namespace_, b->namespace_);
    return order ? order : strcmp(a->name, b->name);
}

static bool belongs(const occ_cache *cache, const occ_entry *entry)
{
    return entry->name && (!cache->name || occ_streq(entry->name, cache->name));
}

/* Whether the key is there. Either way, `*index` is its place. */
static bool locate(size_t *index, const occ_cache *cache, const occ_entry *key)
{
    size_t low = 0, high = cache->len;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_entries(&cache->entries[middle], key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < cache->len && compare_entries(&cache->entries[low], key) == 0;
}

static void free_entries(occ_entry *entries, size_t len)
{
    for (size_t i = 0; i < len; i++)
        occonfig_object_unref(entries[i].object);
    free(entries);
}

void occ_cache_init(occ_cache *cache, const char *name)
{
    *cache = (occ_cache){.name = name, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void occ_cache_free(occ_cache *cache)
{
    for (occ_change change; occ_cache_take(&change, cache);) {
        occonfig_object_unref(change.before);
        occonfig_object_unref(change.after);
    }
    free(cache->changes);
    free_entries(cache->entries, cache->len);
    pthread_mutex_destroy(&cache->lock);
}

/* Changes */

static bool reserve_changes(occ_cache *cache, size_t more)
{
    size_t needed = cache->changes_len + more;

    if (needed > cache->changes_capacity) {
        occ_change *changes = reallocarray(cache->changes, needed, sizeof *changes);
        if (!changes)
            return false;
        cache->changes = changes;
        cache->changes_capacity = needed;
    }
    return true;
}

static void push_change(occ_cache *cache, const occonfig_object *before,
                        const occonfig_object *after)
{
    cache->changes[cache->changes_len++] =
        (occ_change){occonfig_object_ref(before), occonfig_object_ref(after)};
}

static bool same_at(const occonfig_object *a, const occonfig_object *b, const char *pointer)
{
    return occ_streq(occ_string_at(a->root, pointer), occ_string_at(b->root, pointer));
}

/* Queues the up to two changes that lead from one to the other, and says whether there are any. */
static bool record(occ_cache *cache, const occonfig_object *before, const occonfig_object *after)
{
    if (before && after) {
        bool same_uid = same_at(before, after, "/metadata/uid");
        if ((same_uid && same_at(before, after, "/metadata/resourceVersion")) ||
            occonfig_object_equal(before, after))
            return false;

        /* It was deleted and created again between two reads. */
        if (!same_uid && occ_string_at(before->root, "/metadata/uid")) {
            push_change(cache, before, NULL);
            before = NULL;
        }
    }
    push_change(cache, before, after);
    return true;
}

bool occ_cache_take(occ_change *change, occ_cache *cache)
{
    if (cache->changes_taken == cache->changes_len)
        return false;
    *change = cache->changes[cache->changes_taken++];
    if (cache->changes_taken < cache->changes_len)
        return true;

    cache->changes_taken = cache->changes_len = 0;
    if (cache->changes_capacity > MAX_IDLE_CHANGES) {
        free(cache->changes);
        cache->changes = NULL;
        cache->changes_capacity = 0;
    }
    return true;
}

/* Writing */

static void publish_and_unlock(occ_cache *cache)
{
    if (cache->name)
        atomic_store(&cache->only, cache->len ? cache->entries[0].object : NULL);
    pthread_mutex_unlock(&cache->lock);
}

/* About the bytes that a value takes. */
static size_t weigh(const occonfig_value *value)
{
    size_t weight = sizeof *value + (value->type == OCCONFIG_TYPE_STRING ? value->len : 0);

    OCC_EACH_ITEM (item, value)
        weight += weigh(item);
    OCC_EACH_MEMBER (member, value)
        weight += weigh(&member->key) + weigh(&member->value);
    return weight;
}

/* Takes over the entries, whose objects are the items of one list. */
static void set_entries(occ_cache *cache, occ_entry *entries, size_t len)
{
    occ_entry *old_entries = cache->entries;
    size_t old_len = cache->len;

    cache->list_owner = len ? entries[0].object->owner : NULL;
    cache->list_weight = 0;
    for (size_t i = 0; i < len; i++)
        cache->list_weight += weigh(entries[i].object->root);
    cache->kept_weight = cache->list_weight;

    pthread_mutex_lock(&cache->lock);
    cache->entries = entries;
    cache->len = cache->capacity = len;
    publish_and_unlock(cache);
    free_entries(old_entries, old_len);
}

/* Fills `entries` in order, with a reference each and no key twice, and returns their number. */
static size_t collect(occ_entry *entries, const occ_cache *cache, const occonfig_object *objects,
                      size_t count)
{
    size_t found = 0, kept = 0;

    for (size_t i = 0; i < count; i++) {
        entries[found] = entry_of(&objects[i]);
        found += belongs(cache, &entries[found]);
    }
    qsort(entries, found, sizeof *entries, compare_entries);
    for (size_t i = 0; i < found; i++) {
        if (kept == 0 || compare_entries(&entries[kept - 1], &entries[i]) != 0) {
            occonfig_object_ref(entries[i].object);
            entries[kept++] = entries[i];
        }
    }
    return kept;
}

static bool record_differences(occ_cache *cache, const occ_entry *fresh, size_t len)
{
    bool changed = false;

    for (size_t i = 0, j = 0; i < cache->len || j < len;) {
        int order = i == cache->len ? 1
                    : j == len      ? -1
                                    : compare_entries(&cache->entries[i], &fresh[j]);
        const occonfig_object *before = order <= 0 ? cache->entries[i++].object : NULL;
        const occonfig_object *after = order >= 0 ? fresh[j++].object : NULL;
        changed |= record(cache, before, after);
    }
    return changed;
}

occonfig_code occ_cache_replace(occ_cache *cache, const occonfig_object *objects, size_t count,
                                occonfig_error **error)
{
    occ_entry *entries = calloc(count + 1, sizeof *entries);
    if (!entries || !reserve_changes(cache, cache->len + count)) {
        free(entries);
        return occ_fail_nomem(error);
    }
    size_t len = collect(entries, cache, objects, count);
    cache->filled = true;

    /* Items keep their whole list in memory, so if one is replaced, all are. */
    if (record_differences(cache, entries, len))
        set_entries(cache, entries, len);
    else
        free_entries(entries, len);
    return OCCONFIG_OK;
}

/* Once half of a list is no longer used, moves the objects to a new one, so that it is freed. With
 * no memory for that, the next change tries again. */
static void release_list(occ_cache *cache, const occonfig_object *dropped)
{
    const occonfig_object *list = NULL;

    if (!dropped || dropped->owner != cache->list_owner)
        return;
    cache->kept_weight -= weigh(dropped->root);
    if (!cache->kept_weight)
        cache->list_owner = NULL;

    size_t waste = cache->list_weight - cache->kept_weight;
    if (waste < SMALLEST_WASTE || waste < cache->kept_weight)
        return;
    occ_entry *entries = calloc(cache->len + 1, sizeof *entries);
    if (entries && occ_cache_list(&list, cache, NULL) == OCCONFIG_OK)
        set_entries(cache, entries, collect(entries, cache, list->items, list->item_count));
    else
        free(entries);
    occonfig_object_unref(list);
}

static bool reserve_entry(occ_cache *cache)
{
    if (cache->len < cache->capacity)
        return true;

    pthread_mutex_lock(&cache->lock);
    occ_entry *entries = reallocarray(cache->entries, 2 * cache->len + 1, sizeof *entries);
    if (entries) {
        cache->entries = entries;
        cache->capacity = 2 * cache->len + 1;
    }
    pthread_mutex_unlock(&cache->lock);
    return entries;
}

occonfig_code occ_cache_update(occ_cache *cache, const occonfig_object *object, bool deleted,
                               occonfig_error **error)
{
    occ_entry entry = entry_of(object);
    size_t index;

    if (!belongs(cache, &entry))
        return OCCONFIG_OK;
    if (!reserve_changes(cache, 2) || !reserve_entry(cache))
        return occ_fail_nomem(error);

    const occonfig_object *before =
        locate(&index, cache, &entry) ? cache->entries[index].object : NULL;
    const occonfig_object *after = deleted ? NULL : object;
    if ((!before && !after) || !record(cache, before, after))
        return OCCONFIG_OK;

    size_t rest = index + (before != NULL), rest_goes_to = index + (after != NULL);
    pthread_mutex_lock(&cache->lock);
    if (rest != rest_goes_to)
        memmove(&cache->entries[rest_goes_to], &cache->entries[rest],
                (cache->len - rest) * sizeof entry);
    cache->len = cache->len - rest + rest_goes_to;
    if (occonfig_object_ref(after))
        cache->entries[index] = entry;
    publish_and_unlock(cache);
    release_list(cache, before);
    occonfig_object_unref(before);
    return OCCONFIG_OK;
}

/* Reading */

bool occ_cache_refresh(const occonfig_object **held, occ_cache *cache)
{
    /* The caller's reference keeps that address from being used again, so equal means the same. */
    const occonfig_object *old = *held;
    if (OCC_LIKELY(atomic_load_explicit(&cache->only, memory_order_acquire) == old))
        return false;

    pthread_mutex_lock(&cache->lock);
    *held = occonfig_object_ref(atomic_load(&cache->only));
    pthread_mutex_unlock(&cache->lock);

    bool changed = *held != old;
    occonfig_object_unref(old);
    return changed;
}

const occonfig_object *occ_cache_get(occ_cache *cache, const char *namespace_, const char *name)
{
    occ_entry key = {namespace_ ? namespace_ : "", name, NULL};
    size_t index;

    pthread_mutex_lock(&cache->lock);
    if (locate(&index, cache, &key))
        key.object = occonfig_object_ref(cache->entries[index].object);
    pthread_mutex_unlock(&cache->lock);
    return key.object;
}

occonfig_code occ_cache_list(const occonfig_object **list, occ_cache *cache, occonfig_error **error)
{
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);

    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", "v1");
    occ_put_string(builder, "kind", "List");
    occ_open_list(builder, "items");
    pthread_mutex_lock(&cache->lock);
    for (size_t i = 0; i < cache->len; i++)
        occ_put_value(builder, NULL, cache->entries[i].object->root);
    pthread_mutex_unlock(&cache->lock);
    occ_close(builder);
    occ_close(builder);
    return occ_draft_finish(list, &draft, error);
}
