/* The search of one file for objects. Private to this folder. */
#ifndef OCC_MANIFEST_SEARCH_H
#define OCC_MANIFEST_SEARCH_H

#include <occonfig/kind.h>
#include <occonfig/manifest.h>

#include "base/span.h"
#include "value/graft.h"
#include "value/trail.h"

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

    size_t bytes_read; /* of nested text and of other files */
    unsigned levels;   /* of text inside text */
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

/* These add the objects at and below a value, or only below a map. */
occonfig_code occ_search_members(occ_search *search, const occonfig_value *map,
                                 const occ_trail *trail);
occonfig_code occ_search_value(occ_search *search, const occonfig_value *value,
                               const occ_trail *trail);

/* Adds a nested object that is a copy of `root`. */
occonfig_code occ_add_nested(occ_search *search, const occonfig_value *root,
                             const occ_trail *trail);

/* patches.c */

/* If the map holds patches for an object of ours, adds them and sets `*is_patch`. */
occonfig_code occ_search_patches(bool *is_patch, occ_search *search, const occonfig_value *map,
                                 const occ_trail *trail);

/* Adds each of a list of merge patches and JSON patches. */
occonfig_code occ_add_patches(occ_search *search, const occonfig_value *patches,
                              const occ_target *target, const occ_trail *trail);

/* `*object` stays NULL unless the path is a file of one object. */
occonfig_code occ_load_other_file(const occonfig_object **object, occ_search *search,
                                  const char *path);

/* kustomize.c */

/* False unless the `target` of a kustomization's patch is surely of our group. */
bool occ_read_kustomize_target(occ_target *target, occ_graft *graft, const occonfig_value *given);

/* If a kustomization lists the file as a patch for objects of ours, adds what it holds. */
occonfig_code occ_search_patch_file(occ_search *search);

/* templates.c */

/* Adds the text with each {{ }} made harmless to YAML. Everything stays in its place. */
void occ_add_without_actions(occ_buffer *out, occ_span text);

/* inline.c */

/* Counts bytes that are read besides the file's own. OCCONFIG_ELIMIT once they, or the result,
 * are too large. */
occonfig_code occ_count_read(occ_search *search, size_t bytes);

/* The documents in a string, as a list, with their positions in the file. If the string is not
 * YAML that is an error if `is_required`, and otherwise NULL with a warning. */
occonfig_code occ_read_inline(const occonfig_value **documents, occ_search *search,
                              const occonfig_value *string, bool is_required);

#endif
