/* One HTTP request on its way through a fake. A function here is called without the fake's lock
 * unless it says otherwise. It refuses a request by failing with an error that has an HTTP status,
 * which ends up as a Status. */
#ifndef OCC_FAKE_WIRE_WIRE_H
#define OCC_FAKE_WIRE_WIRE_H

#include <occonfig/http.h>

#include "fake/fake.h"
#include "table/table.h"

#define occ_refuse(error, status, ...) \
    occ_fail_at(error, OCCONFIG_ESERVER, (&(occ_place){.http_status = (status)}), __VA_ARGS__)
#define occ_refuse_option(error, name, cause)                                                  \
    occ_fail_at(error, OCCONFIG_EINVALID, (&(occ_place){.field = (name), .http_status = 422}), \
                cause)

#define OCC_JSON_TYPE "application/json"
#define OCC_BODY_TOO_LONG "size limit: the body is longer than 3 MiB"
#define OCC_FUTURE_VERSION "Too large resource version"

/* What the Accept header asks for in place of the objects. */
typedef enum occ_form {
    OCC_FORM_PLAIN,
    OCC_FORM_TABLE,
    OCC_FORM_METADATA,
} occ_form;

/* What describes a resource beyond its shelf. The values are NULL if no CRD does. */
typedef struct occ_described {
    const occonfig_value *names, *version; /* spec.names, and the item of spec.versions */
    const occonfig_object *holder;         /* the stored CRD that they are in, or NULL */
} occ_described;

/* In an occ_shared block, whose arena holds all the text. */
typedef struct occ_http {
    occonfig_http_response response; /* first, so that a response leads back here */
    occonfig_strings headers;
    occ_buffer out, warnings;
    const char *content_type;
    occonfig_fake *fake;

    const occonfig_http_request *given; /* only until the response is made */
    const char *path;                   /* unescaped */
    occ_buffer query;                   /* of const char *: names and values in turn */
    occ_user user;
    occonfig_strings groups;
    occ_request request;

    const occ_shelf *shelf;  /* NULL for what is not served */
    occ_described described; /* with a reference to its holder */
    occ_form form;
    occ_row_object include;

    /* A watch */
    occ_stream *stream; /* NULL once it has ended */
    bool ends_initial_events;
    int64_t next_bookmark, deadline;
} occ_http;

static inline occ_arena *occ_http_arena(occ_http *http)
{
    return occ_shared_arena(http);
}

static inline bool occ_http_is_get(const occ_http *http)
{
    return occ_streq(http->given->method, "GET") || occ_streq(http->given->method, "HEAD");
}

/* target.c */

/* Sets `path` and `query`. */
occonfig_code occ_http_read_target(occ_http *http, occonfig_error **error);

/* A query parameter's first value; NULL if it is absent or empty. */
const char *occ_http_param(const occ_http *http, const char *name);
bool occ_http_switch(const occ_http *http, const char *name);

/* The value of the header's `index`th line, or NULL. */
const char *occ_http_header(const occ_http *http, const char *name, size_t index);

/* request.c: sets `request` but for its body, and `form`. For a path that is no resource it sets
 * only `request.path`. */
occonfig_code occ_http_read_request(occ_http *http, occonfig_error **error);

/* body.c: sets what the body and its type decide of `request`. */
occonfig_code occ_http_read_body(occ_http *http, occonfig_error **error);

/* user.c: sets `user` to the caller, or to whom the caller may and does impersonate. */
occonfig_code occ_http_read_user(occ_http *http, occonfig_error **error);

/* The service account that the fake gave a token to, as a user's name in `arena`; or NULL. */
OCC_PRIVATE occonfig_code occ_http_token_user(const char **user, occ_arena *arena,
                                              occonfig_fake *fake, const char *token,
                                              occonfig_error **error);

/* namespaces.c: makes the namespaces that a cluster would have, once. */
occonfig_code occ_http_prepare(occonfig_fake *fake, bool read_only, occonfig_error **error);

/* present.c */

/* Gives the response its content type and its warnings. */
occonfig_code occ_http_set_headers(occ_http *http, occonfig_error **error);

/* Ends the build, and adds what it made to `out`. */
occonfig_code occ_http_write(occ_http *http, occ_builder *builder, occonfig_error **error);

/* Add to `out`, in the form that was asked for: one object, and some of a list's items. */
occonfig_code occ_http_write_object(occ_http *http, const occonfig_object *object,
                                    occonfig_error **error);
occonfig_code occ_http_write_page(occ_http *http, const occonfig_object *list, size_t first,
                                  size_t count, occonfig_error **error);

/* status.c: adds the Status that stands for an error, and gives its HTTP status. */
OCC_PRIVATE int occ_add_status(occ_buffer *out, const occonfig_error *cause);

/* pages.c: adds the page that was asked for. `list` is NULL for any but the first. */
occonfig_code occ_http_write_list(occ_http *http, const occonfig_object *list,
                                  occonfig_error **error);

/* watch.c: opens the stream, and gives its first answer. */
occonfig_code occ_http_open_watch(occ_reply *reply, occ_http *http, occonfig_error **error);

/* paths.c: answers for a path that is no resource. */
occonfig_code occ_http_serve_path(occ_http *http, occonfig_error **error);
OCC_PRIVATE bool occ_is_health_path(const char *path);

/* resources.c. The lock is held. */

/* A resource as discovery lists it. */
typedef struct occ_served {
    const occ_shelf *shelf;
    size_t group_len;
} occ_served;

/* Appends each occ_served: Kubernetes' own groups first, and in a group the stablest version. */
occonfig_code occ_list_served(occ_buffer *served, occonfig_fake *fake, occonfig_error **error);
occonfig_code occ_describe(occ_described *described, occonfig_fake *fake, const occ_shelf *shelf,
                           occonfig_error **error);

static inline bool occ_shelf_is(const occ_shelf *shelf, unsigned trait)
{
    return shelf && shelf->native && shelf->native->traits & trait;
}

/* discovery.c and openapi.c. The lock is held. Each puts one document, or fails with 404. */

typedef struct occ_catalog {
    occ_http *http;
    const occ_served *items;
    size_t len;
} occ_catalog;

occonfig_code occ_put_discovery(occ_builder *builder, const occ_catalog *catalog, const char *path,
                                occonfig_error **error);
occonfig_code occ_put_openapi(occ_builder *builder, const occ_catalog *catalog, const char *path,
                              occonfig_error **error);

/* "api" or "apis": where a resource's paths start. */
static inline const char *occ_root_of(const occ_served *served)
{
    return served->group_len ? "apis" : "api";
}

static inline const char *occ_version_of(const occ_served *served)
{
    return served->shelf->api_version + served->group_len + (served->group_len > 0);
}

/* Whether `path` is that of the resource's group and version, such as "/apis/apps/v1". */
bool occ_is_path_of(const char *path, const occ_served *served);

/* Whether the resource is the first of its version in the catalog. */
static inline bool occ_starts_version(const occ_catalog *catalog, const occ_served *served)
{
    return served == catalog->items ||
           !occ_streq(served[-1].shelf->api_version, served->shelf->api_version);
}

#define OCC_NO_SUCH_PATH "the server could not find the requested resource"

#endif
