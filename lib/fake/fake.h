/* The inside of a fake. Unless it says otherwise, a function here is called with the lock held,
 * and one that is given a reply leaves it pending to let the request go on. */
#ifndef OCC_FAKE_FAKE_H
#define OCC_FAKE_FAKE_H

#include <pthread.h>

#include <occonfig/fake.h>

#include "reader/rbac/policy.h"
#include "reader/store/store.h"

#define OCC_ADMINISTRATOR "system:admin"

enum {
    OCC_HISTORY = 4096, /* changes that a watch may lag behind */
    OCC_PAGED_LISTS = 16,
};

typedef struct occ_change {
    const occ_shelf *shelf;
    const occonfig_object *before, *after; /* after a deletion, the object's last state */
    bool deleted;
} occ_change;

/* A list that is being read in pages over HTTP, as it was at the first. */
typedef struct occ_paged_list {
    uint64_t query; /* a hash of what was asked for */
    const occonfig_object *list;
} occ_paged_list;

struct occonfig_fake {
    atomic_size_t references;
    pthread_mutex_t lock; /* guards all that changes below */
    occonfig_fake_options options;

    occ_store store;
    const occonfig_policy *policy; /* of the stored roles; NULL once they have changed */

    const occonfig_schema *bare_schema; /* for judging metadata; NULL until that is needed */
    occ_shelf tokens;
    unsigned addresses; /* that Services have been given */
    bool is_served;     /* over HTTP, to clients that expect namespaces and grace periods */

    uint64_t version;   /* of the last change */
    uint64_t forgotten; /* the last version that is not in the history */
    uint64_t restarts;
    occ_change history[OCC_HISTORY]; /* by version, wrapping around */
    struct occ_fake_stream *streams;
    occ_paged_list pages[OCC_PAGED_LISTS]; /* the latest first */

    occ_arena log_text; /* of calls and faults */
    occ_buffer calls, faults;
};

/* One request, and who makes it. */
typedef struct occ_exchange {
    occonfig_fake *fake;
    const occ_user *user;
    const occ_request *request;
} occ_exchange;

/* Takes another reference, for occonfig_fake_free(). Needs no lock. */
static inline occonfig_fake *occ_fake_ref(occonfig_fake *fake)
{
    atomic_fetch_add(&fake->references, 1);
    return fake;
}

static inline bool occ_is_answered(const occ_reply *reply)
{
    return reply->type != OCC_REPLY_PENDING;
}

/* fake.c. A back end's `perform` and `open`, for any user. These take the lock. */

occonfig_code occ_fake_perform(occ_reply *reply, const occ_exchange *exchange,
                               occonfig_error **error);
occonfig_code occ_fake_watch(occ_stream **stream, const occ_exchange *exchange,
                             occonfig_error **error);

/* gate.c */

occonfig_code occ_fake_allows(bool *allowed, const occ_exchange *exchange, const occ_right *right,
                              occonfig_error **error);

/* Refuses what RBAC does not allow. */
occonfig_code occ_fake_authorize(occ_reply *reply, const occ_exchange *exchange,
                                 occonfig_error **error);

/* The policy of the stored roles and bindings, until one of them changes. */
occonfig_code occ_fake_policy(const occonfig_policy **policy, occonfig_fake *fake,
                              occonfig_error **error);

/* The request's verb as RBAC spells it. */
const char *occ_fake_verb(const occ_request *request);

/* Whether the request asks about its own user, which needs no right. */
bool occ_is_review(const occ_request *request);

/* inject.c */

occonfig_code occ_fake_strike(occ_reply *reply, const occ_exchange *exchange,
                              occonfig_error **error);

/* calls.c */

/* A copy of text in the log's arena, or of NULL. False if out of memory. */
bool occ_fake_keep(const char **copy, occonfig_fake *fake, const char *text);

/* Adds a call that has no outcome yet, so that logging cannot fail after a write. */
occonfig_code occ_fake_log(size_t *index, const occ_exchange *exchange, occonfig_error **error);
void occ_fake_log_outcome(occonfig_fake *fake, size_t index, occonfig_code code, bool used_right);

/* kinds.c */

/* The stored CRD that defines a shelf, or NULL. */
const occonfig_object *occ_fake_crd_of(const occonfig_fake *fake, const occ_shelf *shelf);

/* Whether the cluster has the shelf's kind; the schema decides for config.openshift.io. */
occonfig_code occ_fake_serves(bool *served, occonfig_fake *fake, const occ_shelf *shelf,
                              occonfig_error **error);

/* route.c */

/* Answers a request that is allowed, for a shelf that is served. */
occonfig_code occ_fake_answer(occ_reply *reply, const occ_exchange *exchange, occ_shelf *shelf,
                              occonfig_error **error);

/* Whether the request makes its object if there is none. */
bool occ_may_create(const occ_shelf *shelf, const occ_request *request);

/* delete.c */

occonfig_code occ_fake_delete(occonfig_fake *fake, occ_shelf *shelf, const occonfig_object *object,
                              occonfig_error **error);

/* seed.c */

/* Does nothing if the Namespace exists, or cannot. */
occonfig_code occ_fake_add_namespace(occonfig_fake *fake, const char *name, occonfig_error **error);

/* tokens.c */

/* The user that a TokenRequest made the token for; NULL if it is not valid, or no longer. */
const char *occ_fake_token_user(const occonfig_fake *fake, const char *token);

/* events.c */

/* Makes a change whose `after` has the next version, and tells the watches. */
occonfig_code occ_fake_commit(occonfig_fake *fake, occ_shelf *shelf, occ_change change,
                              occonfig_error **error);
void occ_fake_forget(occonfig_fake *fake);

/* The version up to which a stream has given every change, or 0 while it is still giving what
 * existed at its start. Takes the lock. */
uint64_t occ_fake_stream_version(const occ_stream *base);

/* A stream that gives `answer` first, and takes it over. `shelf` is NULL after a refusal. */
occonfig_code occ_fake_stream(occ_stream **stream, const occ_exchange *exchange,
                              const occ_shelf *shelf, occ_reply *answer, occonfig_error **error);

#endif
