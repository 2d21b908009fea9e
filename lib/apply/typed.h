/* Walks of a value beside its schema, which says what is merged by parts and what is one whole. */
#ifndef OCC_APPLY_TYPED_H
#define OCC_APPLY_TYPED_H

#include "apply/apply.h"
#include "apply/fields.h"

/* What the steps of one write share. */
typedef struct occ_merger {
    occ_graft graft;
    const occ_writer *writer;
    occ_buffer faults; /* of occ_apply_fault */
} occ_merger;

/* typed.c. A node that is NULL takes any value. */

typedef enum occ_form {
    OCC_WHOLE,
    OCC_BY_MEMBER,
    OCC_BY_ITEM,
} occ_form;

occ_form occ_form_of(const occ_node *node, const occonfig_value *value);

/* The node of a map's member. `declared`, which may be NULL, tells a field from a map's key. */
const occ_node *occ_member_node(bool *declared, const occ_merger *merger, const occ_node *node,
                                const char *key, size_t len);

/* The step to a member. */
const occonfig_value *occ_member_step(occ_merger *merger, const occonfig_value *key);

/* The step to an item of a set or a keyed list; NULL if it has nothing to be known by. */
const occonfig_value *occ_item_step(occ_merger *merger, const occ_node *node,
                                    const occonfig_value *item);

typedef struct occ_known_item {
    const occonfig_value *step, *value;
    bool is_repeated; /* another item has the same step */
} occ_known_item;

typedef struct occ_known_items {
    size_t len;
    const occ_known_item *items;
    const occonfig_value *by_step; /* the index of the last item with each */
} occ_known_items;

/* The items of a list, or none if `list` is something else. */
occ_known_items occ_know_items(occ_merger *merger, const occ_node *node,
                               const occonfig_value *list);
const occ_known_item *occ_find_item(const occ_known_items *known, const occonfig_value *step);

/* check.c */

/* Once a write has that many faults, no more are looked for. */
static inline bool occ_has_enough_faults(const occ_merger *merger)
{
    return merger->faults.len >= 1000 * sizeof(occ_apply_fault);
}

void occ_add_fault(occ_merger *merger, occ_apply_fault fault);

/* Adds a fault for each unknown field, wrong type and item with no key. */
void occ_check_types(occ_merger *merger, const occonfig_value *object, bool allows_repeats);

/* Adds a fault for each null that validation would meet in what the request writes. */
void occ_check_nulls(occ_merger *merger, const occonfig_value *object);

/* compare.c */

/* The fields that an apply of `value` claims. */
const occ_fields *occ_fields_of(occ_merger *merger, const occ_node *node,
                                const occonfig_value *value);

/* The fields that `to` has and `from` lacks and, if asked, those that they differ in. */
const occ_fields *occ_fields_gained(occ_merger *merger, const occ_node *node,
                                    const occonfig_value *from, const occonfig_value *to,
                                    bool with_changes);

/* `set` with each declared field that has a part in it. */
const occ_fields *occ_fields_with_parents(occ_merger *merger, const occ_node *node,
                                          const occ_fields *set);

/* `set` with the parts of what is one whole, which an older schema allowed, replaced by that. */
const occ_fields *occ_fields_fitted(occ_merger *merger, const occ_node *node,
                                    const occ_fields *set);

/* merge.c */

const occonfig_value *occ_merge(occ_merger *merger, const occ_node *node,
                                const occonfig_value *live, const occonfig_value *config);

/* `value` without the fields in `set`. What that empties becomes null, as on a server. */
const occonfig_value *occ_remove_fields(occ_merger *merger, const occ_node *node,
                                        const occonfig_value *value, const occ_fields *set);

#endif
