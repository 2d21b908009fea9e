/* Objects in memory, by resource, namespace and name: what an archive and a fake serve from. */
#ifndef OCC_READER_STORE_STORE_H
#define OCC_READER_STORE_STORE_H

#include <occonfig/schema.h>

#include "native/native.h"
#include "object/object.h"
#include "reader/base/backend.h"

typedef struct occ_entry {
    const char *namespace_, *name; /* the object's; the first is "" unless it is namespaced */
    const occonfig_object *object;
} occ_entry;

/* One resource in one version. It lives as long as its store. */
typedef struct occ_shelf {
    const char *api_version, *kind, *resource;
    bool namespaced, has_status;
    bool hidden;                   /* not served */
    const occ_native_kind *native; /* NULL for a custom resource */
    const char *selectable;        /* what a field selector may name, as in occ_native_kind */

    /* What a fake has learnt of the kind, until its CRD changes. */
    const struct occ_model *model;
    const occonfig_schema *schema;

    struct occ_slot *entries;
    struct occ_shelf *next;
} occ_shelf;

/* Zeroed is empty. */
typedef struct occ_store {
    occ_arena arena;
    occ_shelf *shelves;
    size_t shelf_count;
} occ_store;

#define OCC_CRD_API_VERSION "apiextensions.k8s.io/v1"
#define OCC_CRD_KIND "CustomResourceDefinition"

static inline bool occ_is_crd(const occonfig_object *object)
{
    return occ_streq(object->kind, OCC_CRD_KIND) &&
           occ_streq(object->api_version, OCC_CRD_API_VERSION);
}

/* store.c */

/* Appends to an array that outlives the call, and that a failure must therefore leave usable. */
occonfig_code occ_append(occ_buffer *array, const void *item, size_t size, occonfig_error **error);

/* An object's resourceVersion as a number; 0 if it has none. */
uint64_t occ_resource_version(const occonfig_object *object);

void occ_store_free(occ_store *store);

/* Adds an empty shelf like `model`, whose text must live as long as the store. */
occonfig_code occ_store_add(occ_shelf **shelf, occ_store *store, const occ_shelf *model,
                            occonfig_error **error);

/* The first finds a hidden shelf too. */
occ_shelf *occ_store_find_kind(const occ_store *store, const char *api_version, const char *kind);
occ_shelf *occ_store_find(const occ_store *store, const char *api_version, const char *resource);

void occ_shelf_forget_kind(occ_shelf *shelf);

/* NULL stands for the object itself. */
static inline bool occ_shelf_has_subresource(const occ_shelf *shelf, const char *subresource)
{
    return !subresource || (shelf->has_status && occ_streq(subresource, "status"));
}

/* shelf.c. Entries are in the order of their keys, and each call takes logarithmic time. */

size_t occ_shelf_len(const occ_shelf *shelf);
const occ_entry *occ_shelf_at(const occ_shelf *shelf, size_t index);

/* The index of the first entry from that key on. */
size_t occ_shelf_seek(const occ_shelf *shelf, const char *namespace_, const char *name);

/* An object that has a name, with the key that the shelf files it under. */
occ_entry occ_entry_of(const occ_shelf *shelf, const occonfig_object *object);
int occ_entry_compare(const occ_entry *a, const occ_entry *b);

/* Borrowed, or NULL. */
const occonfig_object *occ_shelf_get(const occ_shelf *shelf, const char *namespace_,
                                     const char *name);

/* Takes a reference to the object, in place of any with its key. */
occonfig_code occ_shelf_put(occ_shelf *shelf, const occonfig_object *object,
                            occonfig_error **error);
void occ_shelf_remove(occ_shelf *shelf, const occonfig_object *object);
void occ_shelf_clear(occ_shelf *shelf);

/* resources.c */

/* Whether `api_version` belongs to `group`. */
bool occ_in_group(const char *api_version, const char *group);

/* Adds shelves for the kinds that are built in, and for those that every cluster has. */
occonfig_code occ_store_add_known(occ_store *store, occonfig_error **error);

/* Adds shelves, which stay empty, for the reviews. */
occonfig_code occ_store_add_reviews(occ_store *store, occonfig_error **error);

/* Adds or updates the shelves of a CustomResourceDefinition. A malformed one has none. */
occonfig_code occ_store_add_crd(occ_store *store, const occonfig_value *crd,
                                occonfig_error **error);

/* The shelf for an object with an apiVersion and a kind; if need be a new one, by guesswork.
 * OCCONFIG_EKIND if that would take the resource of another kind. */
occonfig_code occ_store_shelf_for(occ_shelf **shelf, occ_store *store,
                                  const occonfig_object *object, occonfig_error **error);

/* serve.c */

/* The shelf that a request addresses; NULL if a server would not know its URL. */
occ_shelf *occ_store_route(const occ_store *store, const occ_request *request);

/* Answers a get, of an object or of discovery, or a list. `version` may be NULL. */
occonfig_code occ_store_serve(occ_reply *reply, const occ_store *store, const occ_request *request,
                              const char *version, occonfig_error **error);

/* Answers with the object that a draft holds. */
occonfig_code occ_reply_draft(occ_reply *reply, occ_draft *draft, occonfig_error **error);

#endif
