/* What a back end is: something that answers single requests as an API server would. Paging,
 * retries, errors, watching and caching are built on that, once, in this folder. */
#ifndef OCC_READER_BACKEND_H
#define OCC_READER_BACKEND_H

#include <occonfig/reader.h>

#include "base/buffer.h"
#include "reader/base/scope.h"

typedef enum occ_verb {
    OCC_GET,
    OCC_LIST,
    OCC_WATCH,
    OCC_CREATE,
    OCC_UPDATE,
    OCC_PATCH, /* of the request's `patch_type` */
    OCC_APPLY, /* server-side apply, which RBAC knows as "patch" */
    OCC_DELETE,
} occ_verb;

/* What a write's unknown and repeated fields lead to. */
typedef enum occ_field_validation {
    OCC_FIELDS_WARN,
    OCC_FIELDS_STRICT,
    OCC_FIELDS_IGNORE,
} occ_field_validation;

/* The verb as RBAC spells it. */
const char *occ_verb_name(occ_verb verb);

/* Connections that many streams share. It is the first member of a back end's own, and one thread
 * at a time uses it and its streams, which are closed before it is. */
typedef struct occ_channel occ_channel;
struct occ_channel {
    int fd;                             /* readable when there is something to pump */
    void (*pump)(occ_channel *channel); /* takes in what has come, and sets streams `ready` */
    void (*close)(occ_channel *channel);
};

/* Text that is not given is NULL, never empty. All of it is borrowed for the call. */
typedef struct occ_request {
    occ_verb verb;
    const char *path; /* for a get of what is no resource, such as discovery's "/apis/apps/v1" */

    const char *api_version; /* "apps/v1" */
    const char *group;       /* "apps", or "" for the core group */
    const char *version;     /* "v1" */
    const char *resource, *subresource, *namespace_;
    bool scope_known; /* a NULL `namespace_` is meant, and is not to become the reader's */

    /* The name that RBAC sees. A create has one only with a subresource. A list or a watch has one
     * when it selects by metadata.name alone, and then `field_selector` says so too. */
    const char *name;

    /* Lists and watches. A back end may ignore `limit` and answer in one page. */
    const char *label_selector, *field_selector;
    size_t limit;
    const char *continue_token;
    const char *resource_version; /* watch from here; with NULL, first ADDED for all that exists */
    bool from_now;                /* with no version: those first events may be left out */
    int64_t watch_seconds;        /* after which the server should end the watch */

    /* Writes. */
    const occonfig_value *body; /* for a delete, its DeleteOptions or NULL */
    const char *field_manager;
    bool force, dry_run;
    occonfig_patch_type patch_type;
    occ_field_validation field_validation;

    const occ_scope *scope; /* ends any wait */
    occ_channel *channel;   /* for a stream; NULL gives it a descriptor of its own */
    occ_buffer *warnings;   /* takes terminated texts; it may be NULL, and outlives a stream */
} occ_request;

/* The name in a selector that is just "metadata.name=NAME", which RBAC lets stand for it. */
const char *occ_selected_name(const char *selector);

/* Adds one of the server's warnings to those of a request. */
void occ_request_warn(const occ_request *request, const char *format, ...) OCCONFIG_PRINTF(2, 3);

typedef enum occ_reply_type {
    OCC_REPLY_PENDING, /* nothing yet: wait for the stream's descriptor */
    OCC_REPLY_ANSWER,  /* an HTTP status. A watch's first reply, and its ERROR events, are these */
    OCC_REPLY_ADDED,
    OCC_REPLY_MODIFIED,
    OCC_REPLY_DELETED,
    OCC_REPLY_BOOKMARK,
    OCC_REPLY_END, /* the server ended the watch */
} occ_reply_type;

/* Handed to a back end zeroed. The receiver releases `object`. */
typedef struct occ_reply {
    occ_reply_type type;
    int status;
    const occonfig_object *object; /* the result, or a refusal's Status, or NULL */
    int64_t retry_after_ms;        /* positive if the server asks for another try */
} occ_reply;

/* The first member of a back end's own stream. One thread at a time uses it. */
typedef struct occ_stream occ_stream;
struct occ_stream {
    int fd;      /* readable when a read that gave OCC_REPLY_PENDING is worth repeating */
    bool ready;  /* the same on a channel, where `fd` is -1. The reader clears it */
    bool silent; /* set before it is closed because nothing came for too long */
    occonfig_code (*read)(occ_reply *reply, occ_stream *stream, occonfig_error **error);
    void (*close)(occ_stream *stream);
};

/* A refusal is a reply. These calls fail only when there is no answer at all, or with an error
 * that is to reach the caller as it is. Several threads call them at once. */
typedef struct occ_backend {
    /* Answers any request but a watch. */
    occonfig_code (*perform)(occ_reply *reply, void *self, const occ_request *request,
                             occonfig_error **error);

    /* Starts a watch, whose stream gives an answer and, after a 200, events. It is closed before
     * the back end is. If this is NULL or fails with OCCONFIG_EUNSUPPORTED, watches poll. */
    occonfig_code (*open)(occ_stream **stream, void *self, const occ_request *request,
                          occonfig_error **error);

    void (*close)(void *self);

    /* `open` also takes a get or a list, and gives its one answer without blocking. */
    bool streams_reads;

    /* May be NULL, or leave `*channel` NULL. */
    occonfig_code (*open_channel)(occ_channel **channel, void *self, occonfig_error **error);

    /* What occonfig_reader_server() returns. NULL in a back end that has no server. */
    const char *(*server)(void *self);
} occ_backend;

/* Makes a reader that owns `self`, and closes it even on failure. `namespace_` may be NULL. */
OCC_PRIVATE occonfig_code occ_reader_new(occonfig_reader **reader, const occ_backend *backend,
                                         void *self, const char *namespace_,
                                         occonfig_error **error);

/* Takes another reference, for occonfig_reader_close(), and returns `reader`. */
occonfig_reader *occ_reader_ref(occonfig_reader *reader);

/* The `self` of a reader with that back end; NULL for any other reader. */
OCC_PRIVATE void *occ_reader_self(const occonfig_reader *reader, const occ_backend *backend);

OCC_PRIVATE const occ_scope *occ_reader_scope(const occonfig_reader *reader);

#define occ_reader_log(reader, ...) occ_log(&occ_reader_scope(reader)->logger, __VA_ARGS__)

/* Sends a request and turns a refusal into an error. `group`, `version` and, if it is NULL,
 * `scope` are filled in. `object` may be NULL. */
occonfig_code occ_reader_call(const occonfig_object **object, occonfig_reader *reader,
                              const occ_request *request, occonfig_error **error);

/* Changes `*resource` to a former name, which is static, if the cluster serves it under that. Only
 * a resource that some release renamed costs a request. */
occonfig_code occ_reader_served_name(const char **resource, occonfig_reader *reader,
                                     const char *group, occonfig_error **error);

/* For a back end that wraps a reader: passes a request on as it is, within the limits of both. */
occonfig_code occ_reader_perform(occ_reply *reply, occonfig_reader *reader,
                                 const occ_request *request, occonfig_error **error);
occonfig_code occ_reader_open(occ_stream **stream, occonfig_reader *reader,
                              const occ_request *request, occonfig_error **error);
occonfig_code occ_reader_open_channel(occ_channel **channel, occonfig_reader *reader,
                                      occonfig_error **error);

/* reply.c: answers worded as the server's are. They fail only for lack of memory. */

/* A success that takes over the reference to `object`. */
static inline occonfig_code occ_reply_object(occ_reply *reply, const occonfig_object *object)
{
    *reply = (occ_reply){.type = OCC_REPLY_ANSWER, .status = 200, .object = object};
    return OCCONFIG_OK;
}

/* A Status. Of 409s, the reason "AlreadyExists" is OCCONFIG_EEXISTS. For an error with a field,
 * make the Status yourself, with details.causes. */
occonfig_code occ_reply_refuse(occ_reply *reply, int status, const char *reason,
                               occonfig_error **error, const char *format, ...)
    OCCONFIG_PRINTF(5, 6);
occonfig_code occ_reply_forbidden(occ_reply *reply, const occ_request *request, const char *user,
                                  occonfig_error **error);
occonfig_code occ_reply_not_found(occ_reply *reply, const occ_request *request,
                                  occonfig_error **error);
occonfig_code occ_reply_not_served(occ_reply *reply, occonfig_error **error);

/* The code that an answer stands for, and with `error` its whole message. */
occonfig_code occ_reply_check(const occ_reply *reply, const occ_request *request,
                              occonfig_error **error);

#endif
