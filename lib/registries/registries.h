/* What objects say of image registries, and the table that the machine-config operator makes of it
 * for the nodes. The table has a row for each scope that is mirrored, blocked or insecure. */
#ifndef OCC_REGISTRIES_REGISTRIES_H
#define OCC_REGISTRIES_REGISTRIES_H

#include <occonfig/object.h>

#include "base/span.h"
#include "helper/task.h"

typedef enum occ_entry_sort {
    OCC_DIGEST_MIRRORS,
    OCC_TAG_MIRRORS,
    OCC_BLOCKED_SCOPE,
    OCC_INSECURE_SCOPE,
    OCC_ALLOWED_SCOPE,
    OCC_SIGNED_SCOPE, /* of an image policy */
} occ_entry_sort;

/* One item of a list in an object, from which all of it is borrowed. */
typedef struct occ_registry_entry {
    occ_entry_sort sort;
    const char *scope;             /* a mirror set's source, or the item itself */
    const occonfig_value *mirrors; /* of a mirror set */
    bool never_contact;            /* the mirror set forbids its source */

    const occonfig_value *object, *item;
    const char *list; /* "spec.imageTagMirrors" */
    size_t index;
} occ_registry_entry;

typedef struct occ_registries {
    size_t len;
    const occ_registry_entry *const *items;
} occ_registries;

/* entries.c */

/* Whether the object is of a kind that has entries. */
bool occ_registries_reads(const occonfig_object *object);

/* A warning if the object has mirrors or registries that nothing reads from its kind; or NULL. */
const char *occ_registries_misplaced(occ_task *task, const occonfig_object *object);

/* The number of an object's entries, at most, without reading them. */
size_t occ_registries_count(const occonfig_object *object);

/* Appends an object's entries. An Image that is not named "cluster" has none. */
void occ_registries_add(occ_task *task, occ_registries *entries, const occonfig_value *object);

/* A text that two copies of one object share, and no others. */
const char *occ_registries_key(occ_task *task, const occonfig_value *object);

/* "ImageTagMirrorSet/NAME spec.imageTagMirrors[0]", for messages. */
const char *occ_entry_describe(occ_task *task, const occ_registry_entry *entry);

static inline bool occ_entry_is_mirror_set(const occ_registry_entry *entry)
{
    return entry->sort == OCC_DIGEST_MIRRORS || entry->sort == OCC_TAG_MIRRORS;
}

/* Whether it has a mirror other than its source. If not, the table ignores it. */
bool occ_entry_has_mirror(const occ_registry_entry *entry);

/* table.c */

static inline bool occ_scope_is_wildcard(const char *scope)
{
    return occ_starts_with(scope, "*.");
}

/* How the operator compares two scopes. "h:5000" is not inside "h". */
bool occ_scope_is_inside(const char *inner, const char *outer);

/* How a node compares an image's name with a scope, for which "h" does match "h:5000/x". Returns
 * the length of the text that a mirror replaces, or 0. */
size_t occ_scope_match(const char *scope, occ_span name);

/* Each of these gives the entry that decides, or NULL. */

const occ_registry_entry *occ_registries_first(const occ_registries *entries, occ_entry_sort sort);

/* The first of that sort which `scope` is inside. */
const occ_registry_entry *occ_registries_around(const occ_registries *entries, occ_entry_sort sort,
                                                const char *scope);

/* One that makes the only row that counts for an image's name. */
const occ_registry_entry *occ_registries_row(const occ_registries *entries, occ_span name);

/* One that blocks the row of `scope`. */
const occ_registry_entry *occ_registries_blocker(const occ_registries *entries, const char *scope);

/* A mirror set of the source whose mirrors the row of `scope` has: its own, or else the outermost
 * that it is inside. */
const occ_registry_entry *occ_registries_mirrored(const occ_registries *entries, const char *scope);

/* Whether the operator drops a blocked entry, since nodes could no longer pull the release image,
 * which may be NULL. */
bool occ_registries_spare_release(const occ_registries *entries, const occ_registry_entry *blocked,
                                  const char *release_image, occ_task *task);

/* merge.c */

/* The mirrors of all sets of one sort and source, in the order that nodes try them. */
occonfig_strings occ_registries_merge(const occ_registries *entries, occ_entry_sort sort,
                                      const char *source, occ_task *task);

#endif
