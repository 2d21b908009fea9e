/* A read-only reader of files: manifests, a must-gather, or an Insights archive.
 *
 * Of two copies of one object, the one from the later path is used. Below one path it is the one
 * with the higher resourceVersion, or else the one whose file name sorts last.
 */
#ifndef OCCONFIG_ARCHIVE_H
#define OCCONFIG_ARCHIVE_H

#include <occonfig/pack.h>
#include <occonfig/parse.h>
#include <occonfig/reader.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_archive_options {
    size_t size;
    const occonfig_strings *paths;   /* more files and directories, read after `path` */
    const occonfig_objects *objects; /* already in memory; they count as the last path */

    /* API groups to serve besides config.openshift.io: "" is the core group and "*" every group.
     * The ConfigMap kube-system/cluster-config-v1, which holds the install-config, is always kept.
     */
    const occonfig_strings *groups;

#if OCCONFIG_ABI_LEVEL >= 2
    /* A path that is the name of one of these is read from it, and not from the disk. */
    const occonfig_packs *packs;
#endif
} occonfig_archive_options;

/* Reads a file, or the JSON and YAML files below a directory, once. `path` may be NULL.
 *
 * A file below a directory that cannot be read is a fault in the summary. A get that misses, or a
 * list that is empty, because of it fails with that fault. The call itself fails only for a path
 * that does not exist (OCCONFIG_EIO) or is itself such a file, for a packed archive that is not
 * among the packs (OCCONFIG_EUNSUPPORTED), and with the first fault if nothing else was found.
 * Release `*reader` with occonfig_reader_close(). */
OCCONFIG_API occonfig_code occonfig_archive_open(occonfig_reader **reader, const char *path,
                                                 const occonfig_archive_options *options,
                                                 occonfig_error **error);

typedef struct occonfig_archive_faults {
    size_t len;
    const occonfig_error *const *items;
} occonfig_archive_faults;

typedef struct occonfig_archive_summary {
    /* {"objects", "skipped", "partial", "faults": [{"file", "message"}], "warnings", "captured"} */
    const occonfig_value *raw;
    size_t objects; /* that the reader serves */
    size_t skipped; /* documents of other groups, in the files that were opened */
    bool partial;   /* there are faults, so objects may be missing */
    const occonfig_archive_faults *faults;
    const occonfig_strings *warnings; /* copies that differ in uid, or that order decided */

#if OCCONFIG_ABI_LEVEL >= 2
    /* When a must-gather or an Insights archive was made, in Unix seconds; 0 for other files. Where
     * the archive does not say, it is the latest time that its objects record. */
    int64_t captured;

    /* Every object, in an order in which a server takes them: CRDs, Namespaces, then the rest. */
    const occonfig_objects *contents;
#endif
} occonfig_archive_summary;

/* What was found, which lives as long as the reader. NULL if the reader is not an archive. */
OCCONFIG_API const occonfig_archive_summary *
occonfig_archive_describe(const occonfig_reader *reader);

#if OCCONFIG_ABI_LEVEL >= 2
/* Fails with the fault of a file that could not be read and may hold objects of the resource, so
 * that a list of them may be incomplete. Succeeds for a reader that is not an archive. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_archive_check(const occonfig_reader *reader, const char *api_version,
                                     const char *resource, occonfig_error **error);
#endif

OCCONFIG_END_DECLS

#endif
