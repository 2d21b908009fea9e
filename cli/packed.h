/* The files of a packed archive, one after another, with nothing written to a disk. */
#ifndef CLI_PACKED_H
#define CLI_PACKED_H

#include "cli.h"

typedef struct cli_packed cli_packed;

typedef struct cli_entry {
    const char *path; /* until the next entry */
    uint64_t size;    /* 0 if it is not known */
} cli_entry;

/* `*packed` is NULL if `path` is to be opened in the usual way. A pipe, which "-" is too, cannot be
 * looked at twice: if it holds no archive, it gives its text as one entry with the path "". */
occonfig_code cli_packed_open(cli_packed **packed, const char *path, occonfig_error **error);

/* False at the end, early or not. */
bool cli_packed_next(cli_packed *packed, cli_entry *entry);

/* Reads up to `most` bytes of the entry into `*text`, which is terminated, for free(). Returns
 * NULL, or why it cannot be read. */
const char *cli_packed_read(cli_packed *packed, char **text, size_t *len, size_t most);

/* Why the archive ended early, or NULL. */
const char *cli_packed_fault(const cli_packed *packed);

void cli_packed_close(cli_packed *packed);

#endif
