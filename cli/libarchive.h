/* libarchive, loaded on first use. Linked in, it and what it needs would add 3 MiB and half as much
 * work again to the start of every command. */
#ifndef CLI_LIBARCHIVE_H
#define CLI_LIBARCHIVE_H

#include <archive.h>
#include <archive_entry.h>

#define CLI_LIBARCHIVE_FUNCTIONS(each)       \
    each(archive_entry_filetype);            \
    each(archive_entry_hardlink);            \
    each(archive_entry_pathname);            \
    each(archive_entry_pathname_utf8);       \
    each(archive_entry_size);                \
    each(archive_errno);                     \
    each(archive_error_string);              \
    each(archive_filter_bytes);              \
    each(archive_format);                    \
    each(archive_read_data);                 \
    each(archive_read_free);                 \
    each(archive_read_header_position);      \
    each(archive_read_new);                  \
    each(archive_read_next_header);          \
    each(archive_read_open);                 \
    each(archive_read_open_fd);              \
    each(archive_read_support_filter_bzip2); \
    each(archive_read_support_filter_gzip);  \
    each(archive_read_support_filter_xz);    \
    each(archive_read_support_filter_zstd);  \
    each(archive_read_support_format_tar);   \
    each(archive_read_support_format_zip);   \
    each(archive_set_error)

typedef struct cli_libarchive {
#define CLI_MEMBER(name) __typeof__(name) *(name) /* NOLINT(bugprone-macro-parentheses) */
    CLI_LIBARCHIVE_FUNCTIONS(CLI_MEMBER);
#undef CLI_MEMBER
} cli_libarchive;

/* Returns NULL, or why it cannot be loaded. */
const char *cli_load_libarchive(cli_libarchive *library);

#endif
