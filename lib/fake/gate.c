/* RBAC, by the roles and bindings that the fake holds. */
#include "fake/fake.h"

static occonfig_code refresh_policy(occonfig_fake *fake, occonfig_error **error)
{
    occ_buffer all = {0};

    for (const occ_shelf *shelf = fake->store.shelves; shelf; shelf = shelf->next)
        if (occ_in_group(shelf->api_version, OCC_RBAC_GROUP))
            for (size_t i = 0; i < occ_shelf_len(shelf); i++)
                occ_buffer_add(&all, &occ_shelf_at(shelf, i)->object, sizeof(occonfig_object *));

    occonfig_objects objects = {all.len / sizeof(occonfig_object *), (void *)all.data};
    occonfig_code code =
        all.failed ? occ_fail_nomem(error) : occonfig_policy_new(&fake->policy, &objects, error);
    occ_buffer_free(&all);
    return code;
}

occonfig_code occ_fake_policy(const occonfig_policy **policy, occonfig_fake *fake,
                              occonfig_error **error)
{
    if (!fake->policy)
        OCC_TRY(refresh_policy(fake, error));
    *policy = fake->policy;
    return OCCONFIG_OK;
}

occonfig_code occ_fake_allows(bool *allowed, const occ_exchange *exchange, const occ_right *right,
                              occonfig_error **error)
{
    const occonfig_policy *policy;

    /* So that an administrator who makes many roles does not wait for a policy after each. */
    if ((*allowed = occ_user_is_in(exchange->user, "system:masters")))
        return OCCONFIG_OK;
    OCC_TRY(occ_fake_policy(&policy, exchange->fake, error));
    return occ_policy_allows(allowed, policy, exchange->user, right, error);
}

const char *occ_fake_verb(const occ_request *request)
{
    return request->verb == OCC_DELETE && !request->name ? "deletecollection"
                                                         : occ_verb_name(request->verb);
}

occonfig_code occ_fake_authorize(occ_reply *reply, const occ_exchange *exchange,
                                 occonfig_error **error)
{
    const occ_request *request = exchange->request;
    const occ_right right = {
        .verbs = occ_fake_verb(request),
        .resource = request->resource,
        .name = request->name,
        .subresource = request->subresource,
        .group = request->group,
        .namespace_ = request->namespace_,
    };
    bool allowed = occ_is_review(request);

    if (!allowed)
        OCC_TRY(occ_fake_allows(&allowed, exchange, &right, error));
    return allowed ? OCCONFIG_OK : occ_reply_forbidden(reply, request, exchange->user->name, error);
}

bool occ_is_review(const occ_request *request)
{
    if (request->verb != OCC_CREATE)
        return false;
    if (occ_streq(request->group, "authentication.k8s.io"))
        return occ_streq(request->resource, "selfsubjectreviews");
    return occ_streq(request->group, "authorization.k8s.io") &&
           (occ_streq(request->resource, "selfsubjectaccessreviews") ||
            occ_streq(request->resource, "selfsubjectrulesreviews"));
}
