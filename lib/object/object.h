/* What an object is made of, and how the rest of the library makes one. */
#ifndef OCC_OBJECT_OBJECT_H
#define OCC_OBJECT_OBJECT_H

#include <occonfig/object.h>

#include "value/builder.h"

struct occonfig_object {
    void *owner; /* the occ_shared block whose arena holds all of this */
    const occonfig_value *root;
    const char *api_version, *kind, *file;
    const occonfig_object *items; /* not NULL for a list, even an empty one */
    size_t item_count;

    /* What kubectl cannot read in a parsed document, up to a zeroed one; or NULL. A list's first
     * item has the list's. */
    const struct occ_quirk *quirks;

    /* Set by occ_view_bind(). */
    const void *view; /* the generated struct; NULL for a kind that is not built in */
    const occonfig_mismatch *mismatches;
    uint32_t mismatch_count, unlisted_mismatches;
};

/* Makes an object of `root`, which like `file` lives in the arena of `owner`. It takes no
 * reference: the object stands for the caller's reference to `owner`. */
OCC_PRIVATE occonfig_code occ_object_wrap(const occonfig_object **object, void *owner,
                                          const occonfig_value *root, const char *file,
                                          occonfig_error **error);

/* `root` with the apiVersion and kind that it lacks put first, sharing its other nodes. Either
 * name may be NULL. NULL if out of memory. */
const occonfig_value *occ_with_type(occ_arena *arena, const occonfig_value *root,
                                    const char *api_version, const char *kind);

/* A new object from an occ_builder: begin, put one root, finish. Neither needs checking but the
 * finish, which releases everything on failure. */
typedef struct occ_draft {
    void *owner;
    occ_builder builder;
} occ_draft;

OCC_PRIVATE occ_builder *occ_draft_begin(occ_draft *draft);
OCC_PRIVATE occonfig_code occ_draft_finish(const occonfig_object **object, occ_draft *draft,
                                           occonfig_error **error);
void occ_draft_discard(occ_draft *draft);

#endif
