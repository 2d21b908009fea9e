/* A source that is a packed archive.
 *
 * Its files come in any order, so a must-gather may be recognized only after most of it has gone
 * by. Each file is therefore judged twice: on arrival, whether it may matter, and at the end, in
 * the order of a directory walk and with all the must-gathers known, whether it does.
 */
#ifndef OCC_READER_PACK_H
#define OCC_READER_PACK_H

#include "reader/archive/files.h"

typedef struct occ_pack_entry {
    const char *path; /* with a slash in front */
    const char *data, *cause;
    size_t len, order;
    bool is_too_long;
} occ_pack_entry;

struct occonfig_pack {
    occ_arena arena;
    const char *name;
    occonfig_strings groups;
    occ_layout layout;
    occ_buffer gathers, entries;
    size_t files, gather_count, held_bytes;
    uint64_t unpacked_bytes;
    const char *inner_archive, *end_cause;

    /* The file that was offered last. It is OCC_UNRELATED once it has been dealt with. */
    occ_buffer path;
    occ_relevance relevance;
    bool is_settled; /* nothing that comes later can change its relevance */
};

/* The error for a file that is too long. */
occonfig_code occ_pack_refuse(const occonfig_pack *pack, const char *path, occonfig_error **error);

#endif
