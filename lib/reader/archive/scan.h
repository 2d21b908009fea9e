/* From files to a store: gathering every copy of every object, then choosing among copies. */
#ifndef OCC_READER_SCAN_H
#define OCC_READER_SCAN_H

#include <occonfig/parse.h>

#include "reader/archive/capture.h"
#include "reader/archive/layout.h"
#include "reader/store/store.h"

/* A kind that the text of a faulty file names, so the file may have held one. */
typedef struct occ_lost_kind {
    const occonfig_error *fault;
    const char *plural; /* NULL for every kind */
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
    occ_capture capture;

    occ_buffer copies;
    size_t source;        /* counts the paths */
    const char *packed;   /* the first file passed over that looks like a packed archive */
    bool is_packed_twice; /* that file is inside another */
} occ_scan;

/* Adds objects as a source of their own, or to the present one. */
occonfig_code occ_scan_objects(occ_scan *scan, const occonfig_objects *objects,
                               occonfig_error **error);
occonfig_code occ_scan_add(occ_scan *scan, const occonfig_objects *objects, occonfig_error **error);

/* Takes over `fault`, which may be NULL, and lets the scan go on unless memory ran out. */
occonfig_code occ_scan_note(occ_scan *scan, occonfig_error *fault, occonfig_error **error);

/* Says that a noted fault may hide objects of the kind, or with NULL of any. */
occonfig_code occ_scan_note_lost(occ_scan *scan, const occonfig_error *fault,
                                 const occonfig_kind *kind, occonfig_error **error);

occonfig_code occ_fail_packed(const char *path, occonfig_error **error);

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
