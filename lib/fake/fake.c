/* A fake's lifetime, and the way of a request through it: log, RBAC, injected faults, answer. */
#include "fake/fake.h"

#include <stdio.h>
#include <stdlib.h>

#include "reader/store/selector.h"

/* A reader's own state, in an occ_shared block. */
typedef struct session {
    occonfig_fake *fake;
    occ_user user;
    occonfig_strings groups;
} session;

/* Another version of a custom resource that holds its objects, which a server would convert. */
static const occ_shelf *holder_beside(const occ_shelf *shelf, const occ_exchange *exchange)
{
    if (shelf->native || occ_shelf_len(shelf) || !exchange->fake->is_served)
        return NULL;
    for (const occ_shelf *other = exchange->fake->store.shelves; other; other = other->next) {
        if (occ_shelf_len(other) && occ_streq(other->resource, shelf->resource) &&
            occ_in_group(other->api_version, exchange->request->group))
            return other;
    }
    return NULL;
}

/* Leaves `*shelf` NULL if the request is answered. */
static occonfig_code route(occ_shelf **shelf, occ_reply *reply, const occ_exchange *exchange,
                           occonfig_error **error)
{
    occ_shelf *found = occ_store_route(&exchange->fake->store, exchange->request);
    bool served = false;

    if (found)
        OCC_TRY(occ_fake_serves(&served, exchange->fake, found, error));
    if (!served)
        return occ_reply_not_served(reply, error);
    const occ_shelf *holder = holder_beside(found, exchange);
    if (holder)
        return occ_reply_refuse(reply, 400, "BadRequest", error,
                                "conversion between versions is not modelled, and the %s are in %s",
                                holder->resource, holder->api_version);
    OCC_TRY(occ_selectors_check(reply, found, exchange->request, error));
    *shelf = occ_is_answered(reply) ? NULL : found;
    return OCCONFIG_OK;
}

static occonfig_code answer(occ_reply *reply, occ_shelf **shelf, const occ_exchange *exchange,
                            occonfig_error **error)
{
    OCC_TRY(occ_fake_strike(reply, exchange, error));
    if (occ_is_answered(reply))
        return OCCONFIG_OK;
    OCC_TRY(route(shelf, reply, exchange, error));
    return *shelf ? occ_fake_answer(reply, exchange, *shelf, error) : OCCONFIG_OK;
}

static occonfig_code outcome_of(const occ_reply *reply, const occ_request *request)
{
    return reply->status == 200 ? OCCONFIG_OK : occ_reply_check(reply, request, NULL);
}

static occonfig_code handle(occ_reply *reply, occ_shelf **shelf, const occ_exchange *exchange,
                            occonfig_error **error)
{
    const occ_request *request = exchange->request;
    size_t call;

    if (request->path)
        return occ_store_serve(reply, &exchange->fake->store, request, NULL, error);
    OCC_TRY(occ_fake_log(&call, exchange, error));

    occonfig_code code = occ_fake_authorize(reply, exchange, error);
    bool allowed = code == OCCONFIG_OK && !occ_is_answered(reply);
    if (allowed)
        code = answer(reply, shelf, exchange, error);
    occ_fake_log_outcome(exchange->fake, call,
                         code == OCCONFIG_OK ? outcome_of(reply, request) : code,
                         allowed && !occ_is_review(request));
    return code;
}

occonfig_code occ_fake_perform(occ_reply *reply, const occ_exchange *exchange,
                               occonfig_error **error)
{
    occ_shelf *shelf = NULL;

    pthread_mutex_lock(&exchange->fake->lock);
    occonfig_code code = handle(reply, &shelf, exchange, error);
    pthread_mutex_unlock(&exchange->fake->lock);
    return code;
}

occonfig_code occ_fake_watch(occ_stream **stream, const occ_exchange *exchange,
                             occonfig_error **error)
{
    occ_shelf *shelf = NULL;
    occ_reply reply = {0};

    pthread_mutex_lock(&exchange->fake->lock);
    occonfig_code code = handle(&reply, &shelf, exchange, error);
    if (code == OCCONFIG_OK)
        code = occ_fake_stream(stream, exchange, shelf, &reply, error);
    pthread_mutex_unlock(&exchange->fake->lock);
    occonfig_object_unref(reply.object);
    return code;
}

static occonfig_code perform(occ_reply *reply, void *data, const occ_request *request,
                             occonfig_error **error)
{
    const session *self = data;
    return occ_fake_perform(reply, &(occ_exchange){self->fake, &self->user, request}, error);
}

static occonfig_code open_watch(occ_stream **stream, void *data, const occ_request *request,
                                occonfig_error **error)
{
    const session *self = data;
    return occ_fake_watch(stream, &(occ_exchange){self->fake, &self->user, request}, error);
}

static void close_session(void *data)
{
    session *self = data;

    occonfig_fake_free(self->fake);
    occ_shared_unref(self);
}

static const occ_backend fake_backend = {
    .perform = perform, .open = open_watch, .close = close_session};

/* False if out of memory. */
static bool set_user(session *self, const char *name, const occonfig_strings *groups)
{
    occ_arena *arena = occ_shared_arena(self);
    size_t count = groups ? groups->len : 0;
    const char **items = occ_calloc(arena, count + 1, sizeof *items);

    for (size_t i = 0; items && i < count; i++)
        if (groups->items[i] && !(items[i] = occ_strdup(arena, groups->items[i])))
            return false;
    if (items && !name)
        items[count++] = "system:masters";
    self->groups = (occonfig_strings){count, items};
    self->user = (occ_user){occ_strdup(arena, name ? name : OCC_ADMINISTRATOR), &self->groups};
    return items && self->user.name;
}

occonfig_code occonfig_fake_open(occonfig_reader **reader, occonfig_fake *fake, const char *user,
                                 const occonfig_fake_open_options *given, occonfig_error **error)
{
    static const char account[] = "system:serviceaccount:";
    occonfig_fake_open_options options;
    char home[64] = "";

    OCC_RESULT(reader, error);
    OCC_REQUIRE(fake, error);
    OCC_TRY(occ_options_read(&options, sizeof options, given, error));
    if (occ_starts_with(user, account)) {
        const char *rest = user + strlen(account);
        snprintf(home, sizeof home, "%.*s", (int)strcspn(rest, ":"), rest);
    }

    session *self = occ_shared_new(sizeof *self);
    if (!self || !set_user(self, user, options.groups)) {
        occ_shared_unref(self);
        return occ_fail_nomem(error);
    }
    atomic_fetch_add(&fake->references, 1);
    self->fake = fake;
    return occ_reader_new(reader, &fake_backend, self,
                          options.namespace_ ? options.namespace_ : home, error);
}

/* A schema that was made from CRDs may have kinds of any group. */
static occonfig_code adopt_schema(occonfig_fake *fake, occonfig_error **error)
{
    const occonfig_object *crds;

    if (!fake->options.schema)
        return occonfig_schema_builtin(&fake->options.schema, NULL, error);
    occonfig_code code = occonfig_schema_crds(&crds, fake->options.schema, error);
    for (size_t i = 0; code == OCCONFIG_OK && i < crds->item_count; i++)
        code = occ_store_add_crd(&fake->store, crds->items[i].root, error);
    occonfig_object_unref(crds);
    return code;
}

occonfig_code occonfig_fake_new(occonfig_fake **fake, const occonfig_fake_options *given,
                                occonfig_error **error)
{
    occonfig_fake_options options;

    OCC_RESULT(fake, error);
    OCC_TRY(occ_options_read(&options, sizeof options, given, error));

    occonfig_fake *made = calloc(1, sizeof *made);
    if (!made)
        return occ_fail_nomem(error);
    atomic_init(&made->references, 1);
    pthread_mutex_init(&made->lock, NULL);
    made->options = options;
    made->version = made->forgotten = 1; /* to a server, "0" means any version */
    occonfig_schema_ref(options.schema);

    occonfig_code code = occ_store_add_known(&made->store, error);
    if (code == OCCONFIG_OK)
        code = occ_store_add_reviews(&made->store, error);
    if (code == OCCONFIG_OK)
        code = adopt_schema(made, error);
    if (code == OCCONFIG_OK)
        *fake = made;
    else
        occonfig_fake_free(made);
    return code;
}

void occonfig_fake_free(occonfig_fake *fake)
{
    if (!fake || atomic_fetch_sub(&fake->references, 1) > 1)
        return;
    occonfig_fake_reset(fake);
    occ_fake_forget(fake);
    for (size_t i = 0; i < OCC_PAGED_LISTS; i++)
        occonfig_object_unref(fake->pages[i].list);
    occ_store_free(&fake->store);
    occ_shelf_clear(&fake->tokens);
    occonfig_schema_unref(fake->bare_schema);
    occonfig_policy_free(fake->policy);
    occonfig_schema_unref(fake->options.schema);
    pthread_mutex_destroy(&fake->lock);
    free(fake);
}
