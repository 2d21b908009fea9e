/* From where a cluster's nodes would pull an image, by its mirror sets, its
 * ImageContentSourcePolicies and its Image. No registry is contacted. */
#ifndef OCCONFIG_MIRRORS_H
#define OCCONFIG_MIRRORS_H

#include <occonfig/parse.h>
#include <occonfig/reader.h>

#if OCCONFIG_ABI_LEVEL >= 2

OCCONFIG_BEGIN_DECLS

/* An item of a list in one of those objects. */
typedef struct occonfig_mirror_entry {
    const char *kind, *name; /* "ImageDigestMirrorSet", and its name or NULL */
    const char *field;       /* "spec.imageDigestMirrors[0]" */
    const char *scope;       /* the source or registry that it is about */
} occonfig_mirror_entry;

typedef struct occonfig_mirror_candidate {
    const char *reference;
    const occonfig_mirror_entry *given_by;   /* lists the mirror; NULL for the image itself */
    const occonfig_mirror_entry *blocked_by; /* NULL if a node would try it */
} occonfig_mirror_candidate;

typedef struct occonfig_mirror_candidates {
    size_t len;
    const occonfig_mirror_candidate *const *items;
} occonfig_mirror_candidates;

typedef struct occonfig_mirrors {
    /* {"image", "sources", "decidedBy", "candidates": [{"reference", "givenBy", "blockedBy"}],
     * "warnings"}. An entry is {"kind", "name", "field", "scope"}, or null. */
    const occonfig_value *raw;
    const char *image;               /* in full: "docker.io/library/redis:latest" */
    const occonfig_strings *sources; /* the references that a node would try, in order; or none */
    const occonfig_mirror_entry *decided_by;      /* has the closest scope; NULL if none matches */
    const occonfig_mirror_candidates *candidates; /* the sources, and those that are blocked */
    const occonfig_strings *warnings;             /* such as other reasons for the pull to fail */
} occonfig_mirrors;

/* Resolves an image by the objects and the items of lists among them. Other kinds are passed over,
 * but for a ClusterVersion, whose release image cannot be blocked. Of two with one name the later
 * counts.
 *
 * OCCONFIG_EARGUMENT unless `image` is a reference that starts with its registry's host,
 * OCCONFIG_ETYPE for a field of the wrong type, OCCONFIG_ELIMIT for over 1,000 mirrors, and
 * OCCONFIG_EINVALID if the machine-config operator refuses the objects, so that nodes keep whatever
 * they had. Release `*mirrors` with occonfig_mirrors_free(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_mirrors_of(const occonfig_mirrors **mirrors, const occonfig_objects *objects,
                                  const char *image, occonfig_error **error);

/* Likewise by what a reader holds, with the rights of OCCONFIG_NEEDS_MIRRORS(). A kind that is not
 * served has no objects, so an archive needs operator.openshift.io in its groups. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_mirrors_read(const occonfig_mirrors **mirrors, occonfig_reader *reader,
                                    const char *image, occonfig_error **error);

/* Releases a result, and all that was read from it. */
OCCONFIG_API_SINCE(2)
void occonfig_mirrors_free(const occonfig_mirrors *mirrors);

OCCONFIG_END_DECLS

#endif

#endif
