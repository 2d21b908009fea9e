/* From files to a store: gathering every copy of every object, then choosing among copies. */
#ifndef OCC_READER_SCAN_H
#define OCC_READER_SCAN_H

#include <occonfig/parse.h>

#include "reader/archive/layout.h"
#include "reader/store/store.h"

/* A kind that the text of a faulty file names, so the file may have held one. */
typedef struct occ_lost_kind {
    const occonfig_error *fault;
    const char *plural;
} occ_lost_kind;

/* Zeroed but for `store`, `arena` and `layout.groups` at first. */
typedef struct occ_scan {
    occ_store *store;
    occ_arena *arena; /* for the warnings' text */
    occ_layout layout;

    occ_buffer faults;   /* of occonfig_error * */
    occ_buffer lost;     /* of occ_lost_kind */
    occ_buffer warnings; /* of const char * */
    size_t objects, skipped;

    occ_buffer copies;
    size_t source;      /* counts the paths */
    const char *packed; /* the first file passed over that looks like a packed archive */
} occ_scan;

/* Each call is one source. These fail as occonfig_archive_open() does. */
occonfig_code occ_scan_path(occ_scan *scan, const char *path, occonfig_error **error);
occonfig_code occ_scan_objects(occ_scan *scan, const occonfig_objects *objects,
                               occonfig_error **error);

/* Puts the chosen copies in the store. */
occonfig_code occ_scan_finish(occ_scan *scan, occonfig_error **error);

void occ_scan_free(occ_scan *scan);

static inline size_t occ_scan_fault_count(const occ_scan *scan)
{
    return scan->faults.len / sizeof(occonfig_error *);
}

static inline occonfig_error **occ_scan_faults(const occ_scan *scan)
{
    return (occonfig_error **)(void *)scan->faults.data;
}

#endif
