/* Which code answers a request for a resource, by its verb and its subresource. */
#include <inttypes.h>
#include <stdio.h>

#include "fake/write.h"

bool occ_may_create(const occ_shelf *shelf, const occ_request *request)
{
    if (request->subresource)
        return false;
    if (request->verb == OCC_UPDATE)
        return shelf->native && shelf->native->traits & OCC_KIND_PUT_CREATES;
    return request->verb == OCC_CREATE || request->verb == OCC_APPLY;
}

/* An apply or an update that makes a new object needs the right to create it too. */
static occonfig_code authorize_creation(occ_reply *reply, const occ_exchange *exchange,
                                        occonfig_error **error)
{
    occ_request creation = *exchange->request;
    const occ_exchange implied = {exchange->fake, exchange->user, &creation};
    size_t call;

    creation.verb = OCC_CREATE;
    OCC_TRY(occ_fake_log(&call, &implied, error));
    occonfig_code code = occ_fake_authorize(reply, &implied, error);
    bool denied = occ_is_answered(reply);
    occ_fake_log_outcome(exchange->fake, call, denied ? OCCONFIG_EFORBIDDEN : code, !denied);
    return code;
}

static occonfig_code refuse_verb(occ_write *write)
{
    return occ_write_refuse(write, 405, "MethodNotAllowed",
                            "the server does not allow this method on the requested resource");
}

static occonfig_code answer_subresource(occ_write *write)
{
    const char *name = write->request->subresource;
    const occ_native_kind *native = write->shelf->native;
    occ_native_type type = occ_type_of(write->shelf);
    occ_verb verb = write->request->verb;
    bool reads_or_changes = verb != OCC_CREATE && verb != OCC_DELETE;

    if (occ_shelf_has_subresource(write->shelf, name))
        return reads_or_changes ? occ_write_object(write) : refuse_verb(write);
    if (occ_streq(name, "scale") && native && native->traits & OCC_KIND_SCALE)
        return reads_or_changes ? occ_write_scale(write) : refuse_verb(write);
    if (occ_streq(name, "eviction") && type == OCC_TYPE_core_v1_Pod)
        return verb == OCC_CREATE ? occ_write_eviction(write) : refuse_verb(write);
    if (occ_streq(name, "token") && type == OCC_TYPE_core_v1_ServiceAccount)
        return verb == OCC_CREATE ? occ_write_token(write) : refuse_verb(write);
    if (!native)
        return occ_reply_not_found(write->reply, write->request, write->error);
    return occ_reply_refuse(write->reply, 404, "NotFound", write->error,
                            "the fake does not model %s/%s", write->shelf->resource, name);
}

static bool is_virtual(const occ_shelf *shelf)
{
    return shelf->native && shelf->native->traits & OCC_KIND_VIRTUAL;
}

static occonfig_code answer(occ_write *write, const occ_exchange *exchange)
{
    const occ_request *request = write->request;

    if (request->subresource)
        return answer_subresource(write);
    if (is_virtual(write->shelf))
        return request->verb == OCC_CREATE ? occ_write_review(write, exchange->user)
                                           : refuse_verb(write);
    if (request->verb == OCC_DELETE)
        return occ_write_delete(write);
    if (!request->name != (request->verb == OCC_CREATE))
        return refuse_verb(write);
    if (request->verb != OCC_CREATE && !write->old && occ_may_create(write->shelf, request))
        OCC_TRY(authorize_creation(write->reply, exchange, write->error));
    return occ_is_answered(write->reply) ? OCCONFIG_OK : occ_write_object(write);
}

occonfig_code occ_fake_answer(occ_reply *reply, const occ_exchange *exchange, occ_shelf *shelf,
                              occonfig_error **error)
{
    const occ_request *request = exchange->request;
    occ_write write = {exchange->fake, shelf, request, NULL, reply, error};
    char version[24];

    if (request->verb <= OCC_WATCH && !is_virtual(shelf) &&
        (request->verb != OCC_GET || occ_shelf_has_subresource(shelf, request->subresource))) {
        /* A later page comes from the list that the wire has kept. */
        if (request->verb == OCC_WATCH || request->continue_token)
            return occ_reply_object(reply, NULL);
        snprintf(version, sizeof version, "%" PRIu64, exchange->fake->version);
        return occ_store_serve(reply, &exchange->fake->store, request, version, error);
    }

    occonfig_code code = occ_write_begin(&write);
    return occ_write_end(&write, code == OCCONFIG_OK ? answer(&write, exchange) : code);
}
