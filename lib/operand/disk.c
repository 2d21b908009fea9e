#include "disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_MEBIBYTES = 64,
};

static occonfig_code fail_to_read(const char *path, occonfig_error **error)
{
    if (errno == ENOMEM)
        return occ_fail_nomem(error);

    char space[128] = "unknown error";
#ifdef __GLIBC__
    const char *cause = strerror_r(errno, space, sizeof space);
#else
    const char *cause = (strerror_r(errno, space, sizeof space), space);
#endif
    return occ_fail(error, OCCONFIG_EIO, "%s: cannot read: %s", path, cause);
}

bool occ_disk_is_directory(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static occonfig_code read_open_file(const char **text, size_t *len, occ_pool *pool, int fd,
                                    const char *path, occonfig_error **error)
{
    struct stat file;

    if (fstat(fd, &file) != 0)
        return fail_to_read(path, error);
    if (!S_ISREG(file.st_mode))
        return occ_fail(error, OCCONFIG_EIO, "%s: not a regular file", path);
    if (file.st_size > MAX_MEBIBYTES << 20)
        return occ_fail(error, OCCONFIG_ELIMIT, "%s: past the size limit of %d MiB", path,
                        MAX_MEBIBYTES);

    size_t size = (size_t)file.st_size;
    char *bytes = occ_pool_alloc(pool, size + 1);
    if (!bytes)
        return occ_fail_nomem(error);
    *text = bytes;
    for (*len = 0; *len < size;) {
        ssize_t got = read(fd, bytes + *len, size - *len);
        if (got == 0)
            break;
        if (got > 0)
            *len += (size_t)got;
        else if (errno != EINTR)
            return fail_to_read(path, error);
    }
    return OCCONFIG_OK;
}

occonfig_code occ_disk_read(const char **text, size_t *len, occ_pool *pool, const char *path,
                            occonfig_error **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* opening a pipe must not hang */
    if (fd < 0)
        return fail_to_read(path, error);

    occonfig_code code = read_open_file(text, len, pool, fd, path, error);
    close(fd);
    return code;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

occonfig_code occ_disk_list(occonfig_strings *names, occ_pool *pool, const char *path,
                            occonfig_error **error)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, by_name);

    if (count < 0)
        return fail_to_read(path, error);
    for (int i = 0; i < count; i++) {
        OCC_APPEND(pool, names, occ_pool_format(pool, "%s", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return OCCONFIG_OK;
}

const char *occ_disk_join(occ_pool *pool, const char *directory, const char *name)
{
    size_t len = strlen(directory);
    bool has_slash = len && directory[len - 1] == '/';

    return occ_pool_format(pool, "%s%s%s", directory, has_slash ? "" : "/", name);
}
