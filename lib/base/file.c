#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

void occ_error_store_size(occonfig_error **error, const char *file, size_t max_bytes)
{
    bool whole = max_bytes % (1 << 20) == 0;
    occ_error_store(error, OCCONFIG_ELIMIT, &(occ_place){.file = file},
                    "size limit: the input is larger than %zu %s",
                    whole ? max_bytes >> 20 : max_bytes, whole ? "MiB" : "bytes");
}

static occonfig_code read_all(occ_buffer *out, int descriptor, const char *path, size_t max_bytes,
                              occonfig_error **error)
{
    struct stat status;
    size_t start = out->len;
    size_t expected =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;

    if (expected > max_bytes)
        return occ_fail_size(error, path, max_bytes);
    /* One byte more, so that the read which finds the end needs no growth. */
    for (size_t room = expected + 1; occ_buffer_reserve(out, room); room = 1) {
        ssize_t got = read(descriptor, out->data + out->len, out->capacity - out->len - 1);
        if (got == 0)
            return OCCONFIG_OK;
        if (got < 0 && errno != EINTR)
            return occ_fail_errno(error, path, "cannot read", errno);
        out->len += got > 0 ? (size_t)got : 0;
        if (out->len - start > max_bytes)
            return occ_fail_size(error, path, max_bytes);
    }
    return occ_fail_nomem(error);
}

occonfig_code occ_file_read(occ_buffer *out, const char *path, size_t max_bytes,
                            occonfig_error **error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return occ_fail_errno(error, path, "cannot open", errno);
    occonfig_code code = read_all(out, descriptor, path, max_bytes, error);
    close(descriptor);
    return code;
}

/* These return 0 or an errno. */

static int write_all(int descriptor, const char *data, size_t len)
{
    while (len) {
        ssize_t written = write(descriptor, data, len);
        if (written < 0 && errno != EINTR)
            return errno;
        data += written > 0 ? written : 0;
        len -= written > 0 ? (size_t)written : 0;
    }
    return fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
}

/* Not mkstemp(), whose mode ignores the umask. */
static int create_beside(int *descriptor, occ_buffer *name, const char *path, mode_t mode)
{
    const char *slash = strrchr(path, '/');

    for (unsigned attempt = 0; attempt < 1000; attempt++) {
        name->len = 0;
        occ_buffer_add(name, path, slash ? (size_t)(slash + 1 - path) : 0);
        occ_buffer_printf(name, ".occonfig-%ld-%u.tmp", (long)getpid(), attempt);
        if (name->failed)
            return ENOMEM;
        *descriptor = open(occ_buffer_text(name), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (*descriptor >= 0 || errno != EEXIST)
            return *descriptor >= 0 ? 0 : errno;
    }
    return EEXIST;
}

static int replace(const char *path, const struct stat *old, const char *data, size_t len)
{
    occ_buffer name = {0};
    int descriptor = -1;
    int fault = create_beside(&descriptor, &name, path, old ? 0600 : 0666);

    if (!fault) {
        fault = old && fchmod(descriptor, old->st_mode & 0777) != 0
                    ? errno
                    : write_all(descriptor, data, len);
        if (close(descriptor) != 0 && !fault)
            fault = errno;
        if (!fault && rename(occ_buffer_text(&name), path) != 0)
            fault = errno;
        if (fault)
            unlink(occ_buffer_text(&name));
    }
    occ_buffer_free(&name);
    return fault;
}

static occonfig_code write_file(const char *path, const char *data, size_t len, bool is_private,
                                occonfig_error **error)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;

    if (exists && !S_ISREG(old.st_mode))
        return occ_fail_at(error, OCCONFIG_EIO, &(occ_place){.file = path},
                           "cannot write: not a regular file");

    if (is_private)
        old.st_mode = 0600;

    /* A symbolic link keeps pointing at the file that it named. */
    char *target = exists ? realpath(path, NULL) : NULL;
    int fault = exists && !target ? errno
                                  : replace(exists ? target : path,
                                            exists || is_private ? &old : NULL, data, len);
    free(target);
    if (fault == ENOMEM)
        return occ_fail_nomem(error);
    return fault ? occ_fail_errno(error, path, "cannot write", fault) : OCCONFIG_OK;
}

occonfig_code occ_file_write(const char *path, const char *data, size_t len, occonfig_error **error)
{
    return write_file(path, data, len, false, error);
}

occonfig_code occ_file_write_private(const char *path, const char *data, size_t len,
                                     occonfig_error **error)
{
    return write_file(path, data, len, true, error);
}
