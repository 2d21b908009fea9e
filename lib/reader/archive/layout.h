/* What a file's path says of its content, in a must-gather or an Insights archive. */
#ifndef OCC_READER_LAYOUT_H
#define OCC_READER_LAYOUT_H

#include <occonfig/kind.h>
#include <occonfig/object.h>

#include "base/buffer.h"

typedef enum occ_relevance {
    OCC_UNRELATED, /* not to be opened */
    OCC_DATING,    /* has no objects, but says when they were gathered */
    OCC_DOUBTFUL,  /* gathered with the objects, but at no place for them */
    OCC_RELEVANT,
    OCC_CHOSEN, /* given by the caller, not found in a directory */
} occ_relevance;

/* Zeroed but for `groups` at first. Paths given with it are absolute. */
typedef struct occ_layout {
    const occonfig_strings *groups; /* wanted besides our own; may be NULL */
    occ_buffer gather;              /* the last must-gather met, with a slash at the end */

    /* In a packed archive, all its must-gathers in that form, each terminated. NULL on a disk. */
    const occ_buffer *gathers;
} occ_layout;

/* Whether objects of the group, which is `len` bytes, are wanted. */
bool occ_layout_wants(const occ_layout *layout, const char *group, size_t len);

/* For a file that was found in a directory, whose own path is the first `root_len` bytes. Check
 * `gather.failed` afterwards. */
occ_relevance occ_layout_judge(occ_layout *layout, const char *path, size_t root_len);

/* False for a directory of a must-gather in which no file could be relevant. */
bool occ_layout_enters(occ_layout *layout, const char *path);

/* The length, slash included, of the must-gather whose cluster-scoped files `path` is among; or 0.
 */
size_t occ_gather_len(const char *path);

/* Whether the path is one that only a must-gather or an Insights archive has. */
bool occ_is_gathered(const char *path);

/* Where Insights keeps the cluster's install-config: as text, and before 4.13 as a ConfigMap with
 * no kind. */
#define OCC_INSIGHTS_INSTALL_TEXT "/config/configmaps/kube-system/cluster-config-v1/install-config"
#define OCC_INSIGHTS_INSTALL_MAP "/config/configmaps/kube-system/cluster-config-v1.json"

/* The kind that Insights keeps at this path, where it leaves out apiVersion and kind; or NULL. */
const occonfig_kind *occ_insights_kind(const char *path);

/* Likewise for a file that was taken out of Insights' config directory. */
const occonfig_kind *occ_insights_kind_by_name(const char *path);

/* Whether the object was read from such a path. False for NULL. */
bool occ_is_from_insights(const occonfig_object *object);

/* The kind that the file or its directory is named after, or NULL. */
const occonfig_kind *occ_kind_named_by(const char *path);

/* Whether a file that is named for `kind` is that of all its objects, or of the one so named. */
bool occ_path_may_hold(const char *path, const occonfig_kind *kind, const char *name);

bool occ_is_packed_name(const char *path);

#endif
