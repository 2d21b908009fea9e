#include "kube/pem.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"

#if !CURL_AT_LEAST_VERSION(7, 77, 0) /* the libcurl that runs may be newer */
#define CURLOPT_CAINFO_BLOB ((CURLoption)(CURLOPTTYPE_BLOB + 309))
#define CURLOPT_PROXY_CAINFO_BLOB ((CURLoption)(CURLOPTTYPE_BLOB + 310))
#endif

enum {
    PATH_SIZE = 128,
};

static const struct {
    CURLoption blob, path;
} options[] = {
    [OCC_PEM_AUTHORITIES] = {CURLOPT_CAINFO_BLOB, CURLOPT_CAINFO},
    [OCC_PEM_PROXY_AUTHORITIES] = {CURLOPT_PROXY_CAINFO_BLOB, CURLOPT_PROXY_CAINFO},
    [OCC_PEM_CERTIFICATE] = {CURLOPT_SSLCERT_BLOB, CURLOPT_SSLCERT},
    [OCC_PEM_KEY] = {CURLOPT_SSLKEY_BLOB, CURLOPT_SSLKEY},
};

/* Trying would not tell: on GnuTLS, libcurl takes a client's certificate and then ignores it. */
static bool takes_blobs(const occ_pool *pool, occ_pem_use use)
{
    return pool->on_openssl &&
           (use >= OCC_PEM_CERTIFICATE || pool->curl_version >= CURL_VERSION_BITS(7, 77, 0));
}

/* The descriptor keeps its number, since transfers that have yet to connect hold its path. */
static occonfig_code replace(struct occ_pem_file *file, const char *pem, occonfig_error **error)
{
    char *text = strdup(pem);
    if (!text)
        return occ_fail_nomem(error);

    int fd = memfd_create("occonfig-pem", MFD_CLOEXEC);
    bool written = fd >= 0 && dprintf(fd, "%s\n", pem) >= 0 &&
                   (!file->text || dup3(fd, file->fd, O_CLOEXEC) >= 0);
    int errnum = errno;

    if (fd >= 0 && (!written || file->text))
        close(fd);
    if (!written) {
        free(text);
        return occ_fail_errno(error, NULL, "cannot keep a certificate in memory", errnum);
    }
    if (!file->text)
        file->fd = fd;
    free(file->text);
    file->text = text;
    file->version++;
    return OCCONFIG_OK;
}

/* libcurl reuses a connection that was made with the same path, so each version has a spelling of
 * its own: "/" for each zero bit, and "/." for each one. */
static void spell_path(char path[PATH_SIZE], const struct occ_pem_file *file)
{
    char *end = stpcpy(path, "/proc/self/fd");

    for (unsigned bits = file->version; bits; bits >>= 1)
        end = stpcpy(end, bits & 1 ? "/." : "/");
    snprintf(end, (size_t)(path + PATH_SIZE - end), "/%d", file->fd);
}

static occonfig_code set_path(occ_http *http, occ_pem_files *files, occ_pem_use use,
                              const char *pem, occonfig_error **error)
{
    struct occ_pem_file *file = &files->files[use];
    char path[PATH_SIZE];

    pthread_mutex_lock(&files->lock);
    occonfig_code code = occ_streq(file->text, pem) ? OCCONFIG_OK : replace(file, pem, error);
    spell_path(path, file);
    pthread_mutex_unlock(&files->lock);

    if (code == OCCONFIG_OK)
        OCC_HTTP_SET(http, options[use].path, path);
    return code;
}

occonfig_code occ_pem_set(occ_http *http, occ_pem_files *files, occ_pem_use use, const char *pem,
                          occonfig_error **error)
{
    struct curl_blob blob = {(char *)pem, pem ? strlen(pem) : 0, CURL_BLOB_NOCOPY};

    OCC_HTTP_SET(http, options[use].path, NULL);
    if (!takes_blobs(http->pool, use))
        return pem ? set_path(http, files, use, pem, error) : OCCONFIG_OK;
    OCC_HTTP_SET(http, options[use].blob, pem ? &blob : NULL);
    return OCCONFIG_OK;
}

void occ_pem_files_free(occ_pem_files *files)
{
    for (size_t i = 0; i < OCC_COUNT(files->files); i++) {
        if (files->files[i].text)
            close(files->files[i].fd);
        free(files->files[i].text);
    }
    pthread_mutex_destroy(&files->lock);
}
