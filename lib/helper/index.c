#include "helper/index.h"

typedef struct occ_index_slot {
    const char *key;
    const void *value;
} slot;

/* The slot that has the key, or the free one where it belongs. */
static slot *find(const occ_index *index, const char *key)
{
    for (size_t at = occ_hash_bytes(key, strlen(key));; at++) {
        slot *candidate = &index->slots[at & (index->capacity - 1)];
        if (!candidate->key || occ_streq(candidate->key, key))
            return candidate;
    }
}

static bool grow(occ_task *task, occ_index *index)
{
    occ_index larger = {.len = index->len, .capacity = index->len ? 2 * index->capacity : 8};

    if (!(larger.slots = occ_task_alloc(task, larger.capacity, sizeof *larger.slots)))
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].key)
            *find(&larger, index->slots[i].key) = index->slots[i];
    *index = larger;
    return true;
}

void occ_index_put(occ_task *task, occ_index *index, const char *key, const void *value)
{
    if (2 * index->len >= index->capacity && !grow(task, index))
        return;

    slot *place = find(index, key);
    index->len += !place->key;
    *place = (slot){key, value};
}

void *occ_index_get(const occ_index *index, const char *key)
{
    return index->len ? (void *)find(index, key)->value : NULL;
}
