#include "codec/yaml_anchors.h"

/* The link that points at the anchor of that name, or the empty one at the end of its chain. */
static occ_anchor **link_to(const occ_anchors *anchors, const char *name)
{
    occ_anchor **link = &anchors->buckets[occ_hash_bytes(name, strlen(name)) % anchors->capacity];
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

static bool grow(occ_anchors *anchors)
{
    occ_anchor **old = anchors->buckets;
    size_t old_capacity = anchors->capacity, capacity = 4 * old_capacity + 16;
    occ_anchor **buckets = occ_calloc(&anchors->arena, capacity, sizeof *buckets);

    if (!buckets)
        return false;
    anchors->buckets = buckets;
    anchors->capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++) {
        for (occ_anchor *anchor = old[i], *next; anchor; anchor = next) {
            next = anchor->next;
            anchor->next = NULL;
            *link_to(anchors, anchor->name) = anchor;
        }
    }
    return true;
}

occ_anchor *occ_anchors_add(occ_anchors *anchors, const char *name)
{
    if (anchors->count == anchors->capacity && !grow(anchors))
        return NULL;

    occ_anchor *anchor = occ_calloc(&anchors->arena, 1, sizeof *anchor);
    if (!anchor || !(anchor->name = occ_strdup(&anchors->arena, name)))
        return NULL;
    occ_anchor **link = link_to(anchors, name);
    anchor->next = *link ? (*link)->next : NULL;
    anchors->count += !*link;
    return *link = anchor;
}

const occ_anchor *occ_anchors_find(const occ_anchors *anchors, const char *name)
{
    return anchors->count ? *link_to(anchors, name) : NULL;
}

void occ_anchors_clear(occ_anchors *anchors)
{
    occ_arena_free(&anchors->arena);
    *anchors = (occ_anchors){0};
}
