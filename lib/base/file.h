/* Whole files. */
#ifndef OCC_BASE_FILE_H
#define OCC_BASE_FILE_H

#include "base/buffer.h"

/* Appends a file's content to `out`. OCCONFIG_ELIMIT if it is longer than `max_bytes`. */
OCC_PRIVATE occonfig_code occ_file_read(occ_buffer *out, const char *path, size_t max_bytes,
                                        occonfig_error **error);

/* Replaces a file in one step, keeping its permissions. */
occonfig_code occ_file_write(const char *path, const char *data, size_t len,
                             occonfig_error **error);

/* Likewise for a credential: the mode is 0600, whatever it was. */
OCC_PRIVATE occonfig_code occ_file_write_private(const char *path, const char *data, size_t len,
                                                 occonfig_error **error);

/* The error for input longer than `max_bytes`. */
OCC_PRIVATE void occ_error_store_size(occonfig_error **error, const char *file, size_t max_bytes);
#define occ_fail_size(error, file, max_bytes) \
    (occ_error_store_size(error, file, max_bytes), OCCONFIG_ELIMIT)

#endif
