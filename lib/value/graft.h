/* New trees that share nodes with old ones, for work of many small edits. Nothing is copied that
 * does not change, so what is given must outlive what is made.
 *
 * NULL stands for a value that is absent. Running out of memory sticks, and the calls go on with
 * empty values until occ_graft_finish() reports it.
 */
#ifndef OCC_VALUE_GRAFT_H
#define OCC_VALUE_GRAFT_H

#include "base/buffer.h"
#include "value/value.h"

typedef struct occ_graft {
    occ_arena *arena;
    occ_buffer stack; /* the members or items of the containers that are being made */
    occ_buffer text;  /* scratch for one string */
    bool failed;
} occ_graft;

extern const occonfig_value occ_null, occ_empty_map;

/* Releases the scratch space. The arena is the caller's. */
occonfig_code occ_graft_finish(occ_graft *graft, occonfig_error **error);

/* Zeroed memory, or NULL. */
void *occ_graft_alloc(occ_graft *graft, size_t count, size_t size);

const char *occ_graft_format(occ_graft *graft, const char *format, ...) OCCONFIG_PRINTF(2, 3);

/* Empties `graft->text` into a string. */
const occonfig_value *occ_graft_text(occ_graft *graft);

/* Text is borrowed, and must be UTF-8. NULL gives NULL. */
const occonfig_value *occ_graft_string(occ_graft *graft, const char *text);
const occonfig_value *occ_graft_int(occ_graft *graft, int64_t number);
const occonfig_value *occ_graft_bool(occ_graft *graft, bool truth);

/* To make a container, take a mark, push what it holds, and pop it. Pushing NULL does nothing. */
static inline size_t occ_graft_mark(const occ_graft *graft)
{
    return graft->stack.len;
}

void occ_push_item(occ_graft *graft, const occonfig_value *item);
void occ_push_member(occ_graft *graft, const occonfig_value *key, const occonfig_value *value);
void occ_push_named(occ_graft *graft, const char *key, const occonfig_value *value);

/* Sorts the members that were pushed since `mark` by key. */
void occ_graft_sort(occ_graft *graft, size_t mark);

/* The container takes the position of `like`, which may be NULL. */
const occonfig_value *occ_pop_list(occ_graft *graft, size_t mark, const occonfig_value *like);
const occonfig_value *occ_pop_map(occ_graft *graft, size_t mark, const occonfig_value *like);

/* `map` with one member set, or removed if `value` is NULL. What is no map counts as an empty one.
 */
const occonfig_value *occ_graft_set(occ_graft *graft, const occonfig_value *map, const char *key,
                                    const occonfig_value *value);

/* The same for a member of the map that is `root`'s member `parent`. */
const occonfig_value *occ_graft_set_in(occ_graft *graft, const occonfig_value *root,
                                       const char *parent, const char *key,
                                       const occonfig_value *value);

/* The member of `map` whose key is the string `key`, or NULL. */
static inline const occonfig_value *occ_map_at(const occonfig_value *map, const occonfig_value *key)
{
    const occ_member *member = occ_map_find(map, key->string, key->len);
    return member ? &member->value : NULL;
}

#endif
