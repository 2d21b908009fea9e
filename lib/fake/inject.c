/* Faults on request. Those that a server answers with are refusals, and so take the same way
 * through the reader as real ones. */
#include "fake/fake.h"

typedef struct fault {
    occonfig_code code;
    occonfig_inject_options when; /* `skip` and `times` count down */
} fault;

static occonfig_code add_fault(occonfig_fake *fake, fault *made, occonfig_error **error)
{
    occonfig_inject_options *when = &made->when;
    const char **texts[] = {&when->verb,       &when->resource, &when->subresource,
                            &when->name,       &when->message,  &when->user,
                            &when->user_group, &when->group,    &when->namespace_};

    for (size_t i = 0; i < OCC_COUNT(texts); i++)
        if (!occ_fake_keep(texts[i], fake, *texts[i]))
            return occ_fail_nomem(error);
    return occ_append(&fake->faults, made, sizeof *made, error);
}

occonfig_code occonfig_fake_inject(occonfig_fake *fake, occonfig_code code,
                                   const occonfig_inject_options *options, occonfig_error **error)
{
    fault made = {code};

    OCC_REQUIRE(fake, error);
    OCC_TRY(occ_options_read(&made.when, sizeof made.when, options, error));
    if (code == OCCONFIG_OK)
        return occ_fail(error, OCCONFIG_EARGUMENT, "OCCONFIG_OK is no fault");
    made.when.times = made.when.times ? made.when.times : 1;
    made.when.message = made.when.message ? made.when.message : "injected fault";

    pthread_mutex_lock(&fake->lock);
    code = add_fault(fake, &made, error);
    pthread_mutex_unlock(&fake->lock);
    return code;
}

static bool fits(const char *wanted, const char *actual)
{
    return !wanted || occ_streq(wanted, actual ? actual : "");
}

static bool matches(const occonfig_inject_options *when, const occ_exchange *exchange)
{
    const occ_request *request = exchange->request;
    const char *name =
        request->name ? request->name : occ_string_at(request->body, "/metadata/name");

    return when->times && fits(when->verb, occ_fake_verb(request)) &&
           fits(when->resource, request->resource) &&
           fits(when->subresource, request->subresource) && fits(when->name, name) &&
           fits(when->user, exchange->user->name) && fits(when->group, request->group) &&
           (!when->user_group || occ_user_is_in(exchange->user, when->user_group)) &&
           fits(when->namespace_, request->namespace_);
}

static occonfig_code raise_fault(occ_reply *reply, const fault *due, const occ_exchange *exchange,
                                 occonfig_error **error)
{
    const occ_request *request = exchange->request;
    const char *message = due->when.message;

    switch (due->code) {
    case OCCONFIG_EFORBIDDEN:
        return occ_reply_forbidden(reply, request, exchange->user->name, error);
    case OCCONFIG_ENOTFOUND:
        return occ_reply_not_found(reply, request, error);
    case OCCONFIG_ENOTSERVED:
        return occ_reply_not_served(reply, error);
    case OCCONFIG_EUNAUTHORIZED:
        return occ_reply_refuse(reply, 401, "Unauthorized", error, "%s", message);
    case OCCONFIG_EEXISTS:
        return occ_reply_refuse(reply, 409, "AlreadyExists", error, "%s", message);
    case OCCONFIG_ECONFLICT:
        return occ_reply_refuse(reply, 409, "Conflict", error, "%s", message);
    case OCCONFIG_EINVALID:
        return occ_reply_refuse(reply, 422, "Invalid", error, "%s", message);
    case OCCONFIG_ESERVER:
        return occ_reply_refuse(reply, 500, "InternalError", error, "%s", message);
    default:
        return occ_fail(error, due->code, "cannot %s %s: %s", occ_verb_name(request->verb),
                        request->resource, message);
    }
}

occonfig_code occ_fake_strike(occ_reply *reply, const occ_exchange *exchange,
                              occonfig_error **error)
{
    const occ_buffer *faults = &exchange->fake->faults;

    for (size_t i = 0; i < faults->len / sizeof(fault); i++) {
        fault *candidate = (fault *)(void *)faults->data + i;

        if (!matches(&candidate->when, exchange))
            continue;
        if (candidate->when.skip) {
            candidate->when.skip--;
            continue;
        }
        candidate->when.times--;
        return raise_fault(reply, candidate, exchange, error);
    }
    return OCCONFIG_OK;
}
