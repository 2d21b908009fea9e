/* The files of a scan, whether they are on a disk or came out of a packed archive. */
#ifndef OCC_READER_FILES_H
#define OCC_READER_FILES_H

#include <occonfig/archive.h>

#include "reader/archive/scan.h"

typedef struct occ_scanned_file {
    const char *path;      /* for messages */
    const char *real_path; /* absolute, for the layout */
    occ_relevance relevance;
} occ_scanned_file;

/* How long a file that is to be read may be. */
static inline size_t occ_size_limit(occ_relevance relevance)
{
    return relevance >= OCC_RELEVANT ? OCC_MAX_BYTES : 4 << 20;
}

/* Adds the objects of a file. Takes over `fault`, which is why it could not be read, or NULL. */
occonfig_code occ_scan_text(occ_scan *scan, const occ_scanned_file *file, const occ_buffer *text,
                            occonfig_error *fault, occonfig_error **error);

/* Each call is one source. These fail as occonfig_archive_open() does. */
occonfig_code occ_scan_path(occ_scan *scan, const char *path, occonfig_error **error);
occonfig_code occ_scan_pack(occ_scan *scan, const occonfig_pack *pack, occonfig_error **error);

/* The pack of that name, or NULL. */
const occonfig_pack *occ_pack_named(const occonfig_packs *packs, const char *name);

#endif
