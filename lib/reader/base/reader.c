/* A reader's lifetime, and the limits that it puts on its calls. */
#include "reader/base/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/error.h"

static void cluster_free(occ_cluster *cluster)
{
    const occonfig_resource **discovered = (void *)cluster->discovered.data;

    for (size_t i = 0; i < cluster->discovered.len / sizeof *discovered; i++)
        occonfig_resource_free(discovered[i]);
    occ_buffer_free(&cluster->discovered);
    cluster->backend->close(cluster->self);
    pthread_mutex_destroy(&cluster->lock);
    free(cluster);
}

static occonfig_code reader_new(occonfig_reader **result, occ_cluster *cluster,
                                const occ_scope *outer, occonfig_error **error)
{
    int fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (fd < 0)
        return occ_fail_errno(error, NULL, "cannot make a descriptor to wait on", errno);

    occonfig_reader *reader = malloc(sizeof *reader);
    if (!reader) {
        close(fd);
        return occ_fail_nomem(error);
    }
    *reader = (occonfig_reader){.references = 1,
                                .cluster = cluster,
                                .cancel = {.fd = fd, .owner = getpid()},
                                .scope = *outer};
    reader->scope.cancels[reader->scope.depth++] = &reader->cancel;
    *result = reader;
    return OCCONFIG_OK;
}

occonfig_code occ_reader_new(occonfig_reader **reader, const occ_backend *backend, void *self,
                             const char *namespace_, occonfig_error **error)
{
    const char *name = occ_is_empty(namespace_) ? "default" : namespace_;
    size_t size = strlen(name) + 1;
    occ_cluster *cluster = malloc(sizeof *cluster + size);

    *reader = NULL;
    if (!cluster) {
        backend->close(self);
        return occ_fail_nomem(error);
    }
    *cluster = (occ_cluster){.backend = backend, .self = self, .lock = PTHREAD_MUTEX_INITIALIZER};
    memcpy(cluster->namespace_, name, size);

    occonfig_code code = reader_new(reader, cluster, &(occ_scope){.deadline = OCC_NEVER}, error);
    if (code != OCCONFIG_OK)
        cluster_free(cluster);
    return code;
}

static occonfig_code fail_depth(occonfig_error **error)
{
    return occ_fail(error, OCCONFIG_ELIMIT, "depth limit: readers are nested more than %d deep",
                    OCC_MAX_SCOPE_DEPTH - 1);
}

occonfig_code occonfig_reader_derive(occonfig_reader **derived, occonfig_reader *reader,
                                     int64_t timeout_ms, occonfig_error **error)
{
    OCC_RESULT(derived, error);
    OCC_REQUIRE(reader, error);

    occ_scope scope = reader->scope;
    if (scope.depth == OCC_MAX_SCOPE_DEPTH)
        return fail_depth(error);
    int64_t deadline = timeout_ms > 0 ? occ_deadline_in(timeout_ms) : OCC_NEVER;
    if (deadline < scope.deadline)
        scope.deadline = deadline;

    OCC_TRY(reader_new(derived, reader->cluster, &scope, error));
    (*derived)->parent = occ_reader_ref(reader);
    return OCCONFIG_OK;
}

occonfig_reader *occ_reader_ref(occonfig_reader *reader)
{
    atomic_fetch_add(&reader->references, 1);
    return reader;
}

void occonfig_reader_close(occonfig_reader *reader)
{
    while (reader && atomic_fetch_sub(&reader->references, 1) == 1) {
        occonfig_reader *parent = reader->parent;
        if (!parent)
            cluster_free(reader->cluster);
        close(reader->cancel.fd);
        free(reader);
        reader = parent;
    }
}

void occonfig_reader_cancel(occonfig_reader *reader)
{
    if (!reader)
        return;
    int saved = errno, fd = reader->cancel.fd;
    if (!atomic_exchange(&reader->cancel.fired, true) && reader->cancel.owner == getpid())
        eventfd_write(fd, 1);
    errno = saved;
}

occonfig_code occonfig_reader_sleep(occonfig_reader *reader, int64_t duration_ms,
                                    occonfig_error **error)
{
    OCC_REQUIRE(reader, error);
    return occ_scope_wait(&reader->scope, -1, occ_deadline_in(duration_ms), error);
}

const char *occonfig_reader_namespace(const occonfig_reader *reader)
{
    return reader ? reader->cluster->namespace_ : NULL;
}

const char *occonfig_reader_server(const occonfig_reader *reader)
{
    const occ_cluster *cluster = reader ? reader->cluster : NULL;
    return cluster && cluster->backend->server ? cluster->backend->server(cluster->self) : NULL;
}

void occonfig_reader_set_log(occonfig_reader *reader, occonfig_log_level level,
                             occonfig_log_fn callback, void *data)
{
    if (reader)
        reader->scope.logger = (occ_logger){callback, data, level};
}

void *occ_reader_self(const occonfig_reader *reader, const occ_backend *backend)
{
    return reader && reader->cluster->backend == backend ? reader->cluster->self : NULL;
}

const occ_scope *occ_reader_scope(const occonfig_reader *reader)
{
    return reader ? &reader->scope : NULL;
}

/* The limits of a reader together with those that a request brings along. */
static occonfig_code join_scopes(occ_scope *joined, const occ_scope *own, const occ_scope *other,
                                 occonfig_error **error)
{
    *joined = *own;
    if (other && other != own) {
        for (size_t i = 0; i < other->depth; i++) {
            if (i < own->depth && own->cancels[i] == other->cancels[i])
                continue;
            if (joined->depth == OCC_MAX_SCOPE_DEPTH)
                return fail_depth(error);
            joined->cancels[joined->depth++] = other->cancels[i];
        }
        if (other->deadline < joined->deadline)
            joined->deadline = other->deadline;
        joined->logger = other->logger;
    }
    return occ_scope_check(joined, error);
}

occonfig_code occ_reader_perform(occ_reply *reply, occonfig_reader *reader,
                                 const occ_request *request, occonfig_error **error)
{
    occ_request scoped = *request;
    occ_scope scope;

    *reply = (occ_reply){0};
    OCC_TRY(join_scopes(&scope, &reader->scope, request->scope, error));
    scoped.scope = &scope;
    return reader->cluster->backend->perform(reply, reader->cluster->self, &scoped, error);
}

occonfig_code occ_reader_open(occ_stream **stream, occonfig_reader *reader,
                              const occ_request *request, occonfig_error **error)
{
    occ_request scoped = *request;
    occ_scope scope;

    *stream = NULL;
    if (!reader->cluster->backend->open)
        return occ_fail(error, OCCONFIG_EUNSUPPORTED, "this reader cannot watch");
    OCC_TRY(join_scopes(&scope, &reader->scope, request->scope, error));
    scoped.scope = &scope;
    return reader->cluster->backend->open(stream, reader->cluster->self, &scoped, error);
}

occonfig_code occ_reader_open_channel(occ_channel **channel, occonfig_reader *reader,
                                      occonfig_error **error)
{
    const occ_cluster *cluster = reader->cluster;

    *channel = NULL;
    if (!cluster->backend->open_channel)
        return OCCONFIG_OK;
    return cluster->backend->open_channel(channel, cluster->self, error);
}
