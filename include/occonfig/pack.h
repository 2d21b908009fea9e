/* A packed archive, such as a .tar.gz, as a source for occonfig_archive_open().
 *
 * The library unpacks nothing. The caller does, and offers each file in the archive's own order.
 * The pack keeps in memory the few that matter, and is then read as the unpacked directory would
 * be. One thread at a time may fill a pack.
 */
#ifndef OCCONFIG_PACK_H
#define OCCONFIG_PACK_H

#include <occonfig/error.h>

OCCONFIG_BEGIN_DECLS

#if OCCONFIG_ABI_LEVEL >= 2

typedef struct occonfig_pack occonfig_pack;

typedef struct occonfig_packs {
    size_t len;
    const occonfig_pack *const *items;
} occonfig_packs;

/* "tar", "zip", "gzip", "xz", "bzip2" or "zstd" by a file's first 512 bytes, or all of a shorter
 * one; NULL if it is none of them. The string is static. */
OCCONFIG_API_SINCE(2) const char *occonfig_pack_detect(const char *head, size_t len);

/* `name` is the path that the pack will stand for, and `groups`, which may be NULL, are those of
 * the archive's options. Both are copied. Release `*pack` with occonfig_pack_free(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_pack_new(occonfig_pack **pack, const char *name,
                                const occonfig_strings *groups, occonfig_error **error);

/* Offers the next file, by its path in the archive and its unpacked size, or 0 if that is unknown.
 * If `*wanted` is 0, skip the file. Otherwise read it, up to that many bytes, for
 * occonfig_pack_add(). The path "" stands for the input itself, for a pipe that turned out to hold
 * no archive. OCCONFIG_ELIMIT for a file or a total past its limit, after which the pack is only to
 * be freed. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_pack_offer(size_t *wanted, occonfig_pack *pack, const char *path,
                                  uint64_t size, occonfig_error **error);

/* Copies the content of the file that was just offered. OCCONFIG_EARGUMENT if none is wanted, and
 * OCCONFIG_ELIMIT as above. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_pack_add(occonfig_pack *pack, const char *data, size_t len,
                                occonfig_error **error);

/* Says why the wanted file that was just offered cannot be read; or, if there is none, why the
 * archive ends early. `cause` is copied, and becomes a fault in the archive's summary. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_pack_fault(occonfig_pack *pack, const char *cause, occonfig_error **error);

/* Releases a pack. A reader that was opened on it keeps working. */
OCCONFIG_API_SINCE(2) void occonfig_pack_free(occonfig_pack *pack);

#endif

OCCONFIG_END_DECLS

#endif
