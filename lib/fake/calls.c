/* The log of requests, and the rights that they used. */
#include <stdlib.h>

#include "base/text.h"
#include "fake/fake.h"

typedef struct logged_call {
    occonfig_call call;
    bool used_right;
} logged_call;

static size_t call_count(const occonfig_fake *fake)
{
    return fake->calls.len / sizeof(logged_call);
}

static logged_call *call_at(const occonfig_fake *fake, size_t index)
{
    return (logged_call *)(void *)fake->calls.data + index;
}

bool occ_fake_keep(const char **copy, occonfig_fake *fake, const char *text)
{
    if (text && !occ_utf8_valid(text, strlen(text)))
        text = "?";
    *copy = text ? occ_strdup(&fake->log_text, text) : NULL;
    return *copy || !text;
}

occonfig_code occ_fake_log(size_t *index, const occ_exchange *exchange, occonfig_error **error)
{
    const occ_request *request = exchange->request;
    occonfig_fake *fake = exchange->fake;
    logged_call made = {.call.verb = occ_fake_verb(request)};

    if (!occ_fake_keep(&made.call.user, fake, exchange->user->name) ||
        !occ_fake_keep(&made.call.group, fake, request->group) ||
        !occ_fake_keep(&made.call.resource, fake, request->resource) ||
        !occ_fake_keep(&made.call.subresource, fake, request->subresource) ||
        !occ_fake_keep(&made.call.name, fake, request->name) ||
        !occ_fake_keep(&made.call.namespace_, fake, request->namespace_))
        return occ_fail_nomem(error);
    *index = call_count(fake);
    return occ_append(&fake->calls, &made, sizeof made, error);
}

void occ_fake_log_outcome(occonfig_fake *fake, size_t index, occonfig_code code, bool used_right)
{
    call_at(fake, index)->call.code = code;
    call_at(fake, index)->used_right = used_right;
}

void occonfig_fake_reset(occonfig_fake *fake)
{
    if (!fake)
        return;
    pthread_mutex_lock(&fake->lock);
    occ_buffer_free(&fake->calls);
    occ_buffer_free(&fake->faults);
    occ_arena_free(&fake->log_text);
    pthread_mutex_unlock(&fake->lock);
}

static void put_call(occ_builder *builder, const occonfig_call *call)
{
    occ_open_map(builder, NULL);
    occ_put_string(builder, "user", call->user);
    occ_put_string(builder, "verb", call->verb);
    occ_put_string(builder, "group", call->group);
    occ_put_string(builder, "resource", call->resource);
    occ_put_string(builder, "subresource", call->subresource);
    occ_put_string(builder, "name", call->name);
    occ_put_string(builder, "namespace", call->namespace_);
    occ_put_string(builder, "code", occonfig_code_name(call->code));
    occ_close(builder);
}

static occonfig_call view_call(const occonfig_value *raw, occonfig_code code)
{
    return (occonfig_call){
        .user = occ_string_at(raw, "/user"),
        .verb = occ_string_at(raw, "/verb"),
        .group = occ_string_at(raw, "/group"),
        .resource = occ_string_at(raw, "/resource"),
        .subresource = occ_string_at(raw, "/subresource"),
        .name = occ_string_at(raw, "/name"),
        .namespace_ = occ_string_at(raw, "/namespace"),
        .code = code,
    };
}

static occonfig_code copy_calls(occonfig_calls *calls, const occonfig_fake *fake,
                                occonfig_error **error)
{
    occ_builder builder = {.arena = occ_shared_arena(calls)};
    size_t count = call_count(fake);

    occ_open_list(&builder, NULL);
    for (size_t i = 0; i < count; i++)
        put_call(&builder, &call_at(fake, i)->call);
    occ_close(&builder);
    OCC_TRY(occ_builder_finish(&calls->raw, &builder, error));

    occonfig_call *views = occ_calloc(occ_shared_arena(calls), count, sizeof *views);
    const occonfig_call **items =
        occ_calloc(occ_shared_arena(calls), count, sizeof(occonfig_call *));
    if (!views || !items)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < count; i++) {
        views[i] = view_call(&calls->raw->items[i], call_at(fake, i)->call.code);
        items[i] = &views[i];
    }
    calls->len = count;
    calls->items = items;
    return OCCONFIG_OK;
}

occonfig_code occonfig_fake_calls(const occonfig_calls **calls, occonfig_fake *fake,
                                  occonfig_error **error)
{
    OCC_RESULT(calls, error);
    OCC_REQUIRE(fake, error);

    occonfig_calls *made = occ_shared_new(sizeof *made);
    if (!made)
        return occ_fail_nomem(error);
    pthread_mutex_lock(&fake->lock);
    occonfig_code code = copy_calls(made, fake, error);
    pthread_mutex_unlock(&fake->lock);

    if (code == OCCONFIG_OK)
        *calls = made;
    else
        occ_shared_unref(made);
    return code;
}

void occonfig_calls_free(const occonfig_calls *calls)
{
    occ_shared_unref(calls);
}

static occonfig_code used_roles(const occonfig_object **list, const occonfig_fake *fake,
                                const char *user, const occonfig_role_options *options,
                                occonfig_error **error)
{
    occonfig_need *needs = calloc(call_count(fake) + 1, sizeof *needs);
    size_t count = 0;

    if (!needs)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < call_count(fake); i++) {
        const occonfig_call *call = &call_at(fake, i)->call;

        if (call_at(fake, i)->used_right && occ_streq(call->user, user))
            needs[count++] = (occonfig_need){call->verb,        call->resource, call->name,
                                             call->subresource, call->group,    call->namespace_};
    }
    occonfig_code code = occonfig_rbac_roles(list, needs, count, options, error);
    free(needs);
    return code;
}

occonfig_code occonfig_fake_used_roles(const occonfig_object **list, occonfig_fake *fake,
                                       const char *user, const occonfig_role_options *options,
                                       occonfig_error **error)
{
    OCC_RESULT(list, error);
    OCC_REQUIRE(fake, error);

    pthread_mutex_lock(&fake->lock);
    occonfig_code code = used_roles(list, fake, user ? user : OCC_ADMINISTRATOR, options, error);
    pthread_mutex_unlock(&fake->lock);
    return code;
}
