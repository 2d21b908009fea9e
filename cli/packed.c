#include "packed.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <occonfig/pack.h>
#ifdef CLI_HAS_LIBARCHIVE
#include "libarchive.h"
#endif

enum {
    HEAD_BYTES = 512,
    BLOCK_BYTES = 1 << 16,
};

struct cli_packed {
    FILE *stream;
    bool is_pipe;
    size_t pending; /* bytes of `block` that were read to tell the format, and not yet used */
    size_t entries;
    char fault[200];
    struct archive *archive; /* NULL for plain text */
    struct archive_entry *entry;
    char block[BLOCK_BYTES];
};

/* Plain text */

static ssize_t read_text(cli_packed *packed, char *into, size_t room)
{
    size_t len = packed->pending;

    memcpy(into, packed->block, len);
    packed->pending = 0;
    len += fread(into + len, 1, room - len, packed->stream);
    return ferror(packed->stream) ? -1 : (ssize_t)len;
}

/* Archives */

#ifdef CLI_HAS_LIBARCHIVE

static cli_libarchive libarchive;

static la_ssize_t read_block(struct archive *archive, void *data, const void **block)
{
    cli_packed *packed = data;
    size_t len = packed->pending;

    len += fread(packed->block + len, 1, sizeof packed->block - len, packed->stream);
    packed->pending = 0;
    *block = packed->block;
    if (!ferror(packed->stream))
        return (la_ssize_t)len;
    libarchive.archive_set_error(archive, errno, "%s", strerror(errno));
    return -1;
}

static const char *cause(const cli_packed *packed)
{
    const char *text = libarchive.archive_error_string(packed->archive);
    return text ? text : "the data is damaged";
}

static void end_early(cli_packed *packed, const char *why)
{
    if (!*packed->fault)
        snprintf(packed->fault, sizeof packed->fault, "%s", why);
}

/* Only a zip file is sought in. Seeking past the end of a tar file would hide that it is cut. */
static int start_reading(cli_packed *packed, const char *format)
{
    struct archive *archive = packed->archive;

    libarchive.archive_read_support_filter_gzip(archive);
    libarchive.archive_read_support_filter_xz(archive);
    libarchive.archive_read_support_filter_bzip2(archive);
    libarchive.archive_read_support_filter_zstd(archive);
    if (strcmp(format, "zip") != 0) {
        libarchive.archive_read_support_format_tar(archive);
    } else {
        libarchive.archive_read_support_format_zip(archive);
        if (!packed->is_pipe && lseek(fileno(packed->stream), 0, SEEK_SET) == 0)
            return libarchive.archive_read_open_fd(archive, fileno(packed->stream), BLOCK_BYTES);
    }
    return libarchive.archive_read_open(archive, packed, NULL, read_block, NULL);
}

static occonfig_code open_archive(cli_packed *packed, const char *format, const char *name,
                                  occonfig_error **error)
{
    const char *missing = cli_load_libarchive(&libarchive);

    if (missing)
        return occonfig_error_set(error, OCCONFIG_EUNSUPPORTED,
                                  "%s: install libarchive, or unpack it first: %s", name, missing);
    if (!(packed->archive = libarchive.archive_read_new()))
        return occonfig_error_set(error, OCCONFIG_ENOMEM, "out of memory");
    if (start_reading(packed, format) >= ARCHIVE_WARN)
        return OCCONFIG_OK;
    if (libarchive.archive_errno(packed->archive) == EILSEQ && strcmp(format, "tar") != 0)
        return occonfig_error_set(error, OCCONFIG_EUNSUPPORTED,
                                  "%s: this is compressed (%s), but no tar archive is found in it: "
                                  "unpack it first",
                                  name, format);
    end_early(packed, cause(packed));
    return OCCONFIG_OK;
}

/* libarchive lets a tar file end between two entries, without the blocks of zeros. */
static bool lacks_end_mark(struct archive *archive)
{
    return (libarchive.archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
           libarchive.archive_filter_bytes(archive, 0) ==
               libarchive.archive_read_header_position(archive);
}

static bool next_in_archive(cli_packed *packed, cli_entry *entry)
{
    int status = ARCHIVE_FATAL;

    while (!*packed->fault && ((status = libarchive.archive_read_next_header(
                                    packed->archive, &packed->entry)) == ARCHIVE_OK ||
                               status == ARCHIVE_WARN)) {
        entry->path = libarchive.archive_entry_pathname(packed->entry);
        entry->path =
            entry->path ? entry->path : libarchive.archive_entry_pathname_utf8(packed->entry);
        entry->size = (uint64_t)libarchive.archive_entry_size(packed->entry);
        if (entry->path && *entry->path &&
            libarchive.archive_entry_filetype(packed->entry) != AE_IFDIR)
            return true;
    }
    if (status != ARCHIVE_EOF)
        end_early(packed, cause(packed));
    else if (lacks_end_mark(packed->archive))
        end_early(packed, "its end is missing");
    return false;
}

static const char *read_in_archive(cli_packed *packed, char *into, size_t *len)
{
    if (libarchive.archive_entry_hardlink(packed->entry) ||
        libarchive.archive_entry_filetype(packed->entry) != AE_IFREG)
        return "in a packed archive, only regular files are read, and no links";

    la_ssize_t got = libarchive.archive_read_data(packed->archive, into, *len);
    *len = (size_t)got;
    if (got == ARCHIVE_FATAL)
        end_early(packed, cause(packed));
    return got < 0 ? cause(packed) : NULL;
}

static void close_archive(cli_packed *packed)
{
    if (packed->archive)
        libarchive.archive_read_free(packed->archive);
}

#else

/* The input is then taken for text, and refused with the advice to unpack it. */
#define open_archive(packed, format, name, error) OCCONFIG_OK
#define next_in_archive(packed, entry) false
#define read_in_archive(packed, into, len) NULL
#define close_archive(packed) (void)0

#endif

occonfig_code cli_packed_open(cli_packed **packed, const char *path, occonfig_error **error)
{
    bool is_stdin = strcmp(path, "-") == 0;
    struct stat status;

    *packed = NULL;
    if (!is_stdin && (stat(path, &status) != 0 || S_ISDIR(status.st_mode)))
        return OCCONFIG_OK;
    cli_packed *made = calloc(1, sizeof *made);
    if (!made)
        return occonfig_error_set(error, OCCONFIG_ENOMEM, "out of memory");
    made->is_pipe = is_stdin || !S_ISREG(status.st_mode);
    made->stream = is_stdin ? stdin : fopen(path, "rbe");
    made->pending = made->stream ? fread(made->block, 1, HEAD_BYTES, made->stream) : 0;

    const char *format = occonfig_pack_detect(made->block, made->pending);
    occonfig_code code =
        format ? open_archive(made, format, cli_input_name(path), error) : OCCONFIG_OK;
    if (code == OCCONFIG_OK && made->stream && (made->archive || made->is_pipe))
        *packed = made;
    else
        cli_packed_close(made);
    return code;
}

bool cli_packed_next(cli_packed *packed, cli_entry *entry)
{
    *entry = (cli_entry){.path = ""};
    return packed->archive ? next_in_archive(packed, entry) : packed->entries++ == 0;
}

/* `*len` is the room, and then how much of it was filled: 0 at the end. */
static const char *read_some(cli_packed *packed, char *into, size_t *len)
{
    if (packed->archive)
        return read_in_archive(packed, into, len);

    ssize_t got = read_text(packed, into, *len);
    *len = (size_t)got;
    return got < 0 ? strerror(errno) : NULL;
}

const char *cli_packed_read(cli_packed *packed, char **text, size_t *len, size_t most)
{
    const char *fault = NULL;
    size_t room = 0, got = 1;

    *text = NULL;
    for (*len = 0; !fault && got && *len < most; *len += fault ? 0 : got) {
        if (*len == room) {
            room = room < most / 4 ? room * 4 + 8 * HEAD_BYTES : most;
            room = room < most ? room : most;
            char *grown = realloc(*text, room + 1);
            if (!grown)
                return strerror(ENOMEM);
            *text = grown;
        }
        got = room - *len;
        fault = read_some(packed, *text + *len, &got);
    }
    if (*text)
        (*text)[*len] = '\0';
    return fault;
}

const char *cli_packed_fault(const cli_packed *packed)
{
    return *packed->fault ? packed->fault : NULL;
}

void cli_packed_close(cli_packed *packed)
{
    if (!packed)
        return;
    close_archive(packed);
    if (packed->stream && packed->stream != stdin)
        fclose(packed->stream);
    free(packed);
}
