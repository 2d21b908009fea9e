/* A shelf's entries are a treap: a search tree that hashes of the keys keep balanced, whatever the
 * order of insertion. Each node counts those below it, so that an entry has an index. */
#include <stdlib.h>

#include "reader/store/store.h"

typedef struct occ_slot {
    occ_entry entry;
    struct occ_slot *sides[2];
    size_t count;
    uint64_t priority;
} slot;

static size_t count_of(const slot *tree)
{
    return tree ? tree->count : 0;
}

static slot *recounted(slot *tree)
{
    tree->count = count_of(tree->sides[0]) + 1 + count_of(tree->sides[1]);
    return tree;
}

size_t occ_shelf_len(const occ_shelf *shelf)
{
    return count_of(shelf->entries);
}

const occ_entry *occ_shelf_at(const occ_shelf *shelf, size_t index)
{
    const slot *tree = shelf->entries;

    for (size_t before; index != (before = count_of(tree->sides[0]));) {
        tree = tree->sides[index > before];
        index -= index > before ? before + 1 : 0;
    }
    return &tree->entry;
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

static slot *find(slot *tree, const occ_entry *key)
{
    for (int order; tree && (order = occ_entry_compare(key, &tree->entry));)
        tree = tree->sides[order > 0];
    return tree;
}

const occonfig_object *occ_shelf_get(const occ_shelf *shelf, const char *namespace_,
                                     const char *name)
{
    occ_entry key = key_of(shelf, namespace_, name);
    const slot *found = find(shelf->entries, &key);
    return found ? found->entry.object : NULL;
}

size_t occ_shelf_seek(const occ_shelf *shelf, const char *namespace_, const char *name)
{
    occ_entry key = key_of(shelf, namespace_, name);
    size_t index = 0;

    for (const slot *tree = shelf->entries; tree;) {
        bool is_after = occ_entry_compare(&key, &tree->entry) > 0;

        index += is_after ? count_of(tree->sides[0]) + 1 : 0;
        tree = tree->sides[is_after];
    }
    return index;
}

static slot *with_slot(slot *tree, slot *added)
{
    if (!tree)
        return added;

    bool side = occ_entry_compare(&added->entry, &tree->entry) > 0;
    slot *child = tree->sides[side] = with_slot(tree->sides[side], added);
    if (child->priority <= tree->priority)
        return recounted(tree);
    tree->sides[side] = child->sides[!side];
    child->sides[!side] = recounted(tree);
    return recounted(child);
}

occonfig_code occ_shelf_put(occ_shelf *shelf, const occonfig_object *object, occonfig_error **error)
{
    occ_entry entry = occ_entry_of(shelf, object);
    slot *place = find(shelf->entries, &entry);
    const occonfig_object *replaced = place ? place->entry.object : NULL;

    if (!place) {
        if (!(place = malloc(sizeof *place)))
            return occ_fail_nomem(error);
        *place = (slot){
            .entry = entry,
            .count = 1,
            .priority = occ_hash_bytes(entry.name, strlen(entry.name)) +
                        3 * occ_hash_bytes(entry.namespace_, strlen(entry.namespace_)),
        };
        shelf->entries = with_slot(shelf->entries, place);
    }
    place->entry = entry;
    occonfig_object_ref(object);
    occonfig_object_unref(replaced);
    return OCCONFIG_OK;
}

static slot *joined(slot *left, slot *right)
{
    if (!left || !right)
        return left ? left : right;
    if (left->priority > right->priority) {
        left->sides[1] = joined(left->sides[1], right);
        return recounted(left);
    }
    right->sides[0] = joined(left, right->sides[0]);
    return recounted(right);
}

static slot *without_key(slot *tree, const occ_entry *key)
{
    if (!tree)
        return NULL;

    int order = occ_entry_compare(key, &tree->entry);
    if (order) {
        tree->sides[order > 0] = without_key(tree->sides[order > 0], key);
        return recounted(tree);
    }
    slot *rest = joined(tree->sides[0], tree->sides[1]);
    occonfig_object_unref(tree->entry.object);
    free(tree);
    return rest;
}

void occ_shelf_remove(occ_shelf *shelf, const occonfig_object *object)
{
    occ_entry key = occ_entry_of(shelf, object);
    shelf->entries = without_key(shelf->entries, &key);
}

static void free_slots(slot *tree)
{
    if (!tree)
        return;
    free_slots(tree->sides[0]);
    free_slots(tree->sides[1]);
    occonfig_object_unref(tree->entry.object);
    free(tree);
}

void occ_shelf_clear(occ_shelf *shelf)
{
    free_slots(shelf->entries);
    shelf->entries = NULL;
}
