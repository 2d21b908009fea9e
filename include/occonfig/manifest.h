/* Finding what to validate in a repository or an archive: its files, and the objects in each. */
#ifndef OCCONFIG_MANIFEST_H
#define OCCONFIG_MANIFEST_H

#include <occonfig/schema.h>

#if OCCONFIG_ABI_LEVEL >= 2

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_manifest_files {
    const occonfig_strings *paths;  /* in byte order of names */
    const occonfig_strings *faults; /* why each directory that is missed could not be read */
} occonfig_manifest_files;

/* The .yaml, .yml and .json files below a directory, and those in which Insights keeps an object.
 * Links are followed, and no directory is read twice. It skips names that start with a dot, and
 * paths whose end matches one of the shell patterns in `exclude`, which may be NULL.
 * OCCONFIG_EIO if there is no such directory. Release `*files` with
 * occonfig_manifest_files_free(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_manifest_files_find(const occonfig_manifest_files **files,
                                           const char *directory, const occonfig_strings *exclude,
                                           occonfig_error **error);
OCCONFIG_API_SINCE(2) void occonfig_manifest_files_free(const occonfig_manifest_files *files);

/* Whether a file at that relative path would be among them: for the entries of a packed archive. */
OCCONFIG_API_SINCE(2)
bool occonfig_manifest_files_match(const char *path, const occonfig_strings *exclude);

/* One object, and what occonfig_validate() is to be told of it. */
typedef struct occonfig_manifest {
    const occonfig_object *object; /* never a list; take a reference to keep it longer */
    const char *item;              /* its place in its document, "items[2]"; NULL for the whole */
    bool nested;                   /* its request is OCCONFIG_REQUEST_NESTED */
    bool masked;                   /* it is from Insights, and needs `allow_masked` */
    bool bears_on_others;          /* the checks of other objects look for it in `together` */
} occonfig_manifest;

typedef struct occonfig_manifests {
    size_t documents; /* that are not empty */
    size_t skipped;   /* documents that are not objects; or 1, if the whole file is skipped */
    const occonfig_strings *warnings; /* of nested text, patches and branches left unchecked */
    size_t len;
    const occonfig_manifest *const *items; /* in the order of the text */
} occonfig_manifests;

typedef struct occonfig_manifest_options {
    size_t size;
    const char *file;              /* the text's path, which gives an Insights file its kind */
    const occonfig_schema *schema; /* its groups matter as config.openshift.io does */

    /* The file was found in a directory, so it may be something else. A document with no
     * apiVersion and no kind is skipped, as is text that does not parse and mentions no group. */
    bool found;

    /* Also gives the objects and patches of config.openshift.io inside other documents. With
     * `file`, this reads other files for the kinds that are patched: those that a PolicyGenerator
     * names, and the kustomizations of the file's directory and the two above it. */
    bool nested;
} occonfig_manifest_options;

/* The objects in a file's text, of any group, with lists unwrapped. Fails as occonfig_parse_all()
 * does. Release `*manifests` with occonfig_manifests_free(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_manifests_parse(const occonfig_manifests **manifests, const char *text,
                                       size_t len, const occonfig_manifest_options *options,
                                       occonfig_error **error);
OCCONFIG_API_SINCE(2) void occonfig_manifests_free(const occonfig_manifests *manifests);

OCCONFIG_END_DECLS

#endif

#endif
