/* The search of one file for objects. Private to this folder. */
#ifndef OCC_MANIFEST_SEARCH_H
#define OCC_MANIFEST_SEARCH_H

#include <occonfig/kind.h>
#include <occonfig/manifest.h>

#include "base/span.h"
#include "value/graft.h"
#include "value/trail.h"

/* What kustomizations say of a file that they list as a patch. */
typedef struct occ_listing {
    occ_buffer targets;    /* of occ_target: those that are surely ours */
    bool lacks_target;     /* in some entry, so the patch says what it is for */
    bool has_other_target; /* in some entry */
} occ_listing;

typedef struct occ_search {
    occonfig_manifest_options options;
    occ_span source;  /* the file's text */
    occ_buffer lines; /* the offset of each of its lines; made when first needed */

    void *owner;      /* of the result, and of the nested objects */
    occ_arena *arena; /* the owner's */
    occ_graft graft;  /* into that arena */
    const char *file; /* in it */
    occ_buffer found; /* of occonfig_manifest */
    occ_buffer warnings;
    occ_listing listing;

    size_t bytes_read; /* of nested text and of other files */
    unsigned levels;   /* of text inside text */
    bool templated;    /* the file was parsed without its actions */
    bool in_generator; /* the document is a PolicyGenerator */
    occonfig_error **error;
} occ_search;

/* What a patch is for. */
typedef struct occ_target {
    const char *api_version, *kind;
    const occonfig_value *name; /* may be NULL */
} occ_target;

/* manifests.c */

/* Moves an array of strings into the arena. False if out of memory. */
bool occ_keep_strings(occonfig_strings *strings, occ_arena *arena, occ_buffer *array);

/* The kind that an Insights archive keeps at a path, or NULL. */
occonfig_code occ_kind_at_insights_path(const occonfig_kind **kind, const char *path,
                                        occonfig_error **error);

occonfig_code occ_add_manifest(occ_search *search, occonfig_manifest manifest,
                               const occ_trail *trail);

/* nested.c */

bool occ_is_ours(const char *api_version);
bool occ_is_object(const occonfig_value *map);

/* These add the objects at and below a value, or only below a map. */
occonfig_code occ_search_members(occ_search *search, const occonfig_value *map,
                                 const occ_trail *trail);
occonfig_code occ_search_value(occ_search *search, const occonfig_value *value,
                               const occ_trail *trail);

/* Copies `value` into the arena, with the duplicate keys of `written`, which is NULL or the tree
 * that `value` was made from. */
occonfig_code occ_copy_as_written(const occonfig_value **copy, occ_search *search,
                                  const occonfig_value *value, const occonfig_value *written);

/* Adds a nested object that is such a copy of `root`. */
occonfig_code occ_add_nested(occ_search *search, const occonfig_value *root,
                             const occonfig_value *written, const occ_trail *trail);

/* patches.c */

/* If the map holds patches for an object of ours, adds them and sets `*is_patch`. */
occonfig_code occ_search_patches(bool *is_patch, occ_search *search, const occonfig_value *map,
                                 const occ_trail *trail);

/* Adds a merge patch, or the parts of a JSON patch. */
occonfig_code occ_add_patch(occ_search *search, const occonfig_value *patch,
                            const occ_target *target, const occ_trail *trail);

/* `*object` stays NULL unless the path is a file of one object. */
occonfig_code occ_load_other_file(const occonfig_object **object, occ_search *search,
                                  const char *path);

/* kustomize.c */

/* False unless the `target` of a kustomization's patch is surely of our group. */
bool occ_read_kustomize_target(occ_target *target, occ_graft *graft, const occonfig_value *given);

/* Fills `search->listing`. */
occonfig_code occ_find_listing(occ_search *search);

/* Adds a document of the file for each target in the listing. */
occonfig_code occ_add_listed_patch(occ_search *search, const occonfig_value *patch);

/* templates.c */

#define OCC_BRANCH_LEFT_OUT \
    "the branch after {{ else }} is not checked, here or below, unless it is a whole document"

/* Adds the text with each {{ }} made harmless to YAML. Everything stays in its place. Returns the
 * line of the first {{ else }} whose branch is left out and may be of our group, or 0. */
size_t occ_add_without_actions(occ_buffer *out, occ_span text);

/* inline.c */

/* Counts bytes that are read besides the file's own. OCCONFIG_ELIMIT once they, or the result,
 * are too large. */
occonfig_code occ_count_read(occ_search *search, size_t bytes);

/* Adds a warning about that position of the file. */
void occ_warn_at(occ_search *search, uint32_t position, const char *text);

/* The documents in a string, as a list, with their positions in the file. If the string is not
 * YAML that is an error if `is_required`, and otherwise NULL with a warning. */
occonfig_code occ_read_inline(const occonfig_value **documents, occ_search *search,
                              const occonfig_value *string, bool is_required);

#endif
