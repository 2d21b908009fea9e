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

occonfig_code occ_fake_allows(bool *allowed, const occ_exchange *exchange, const occ_right *right,
                              occonfig_error **error)
{
    if (!exchange->fake->policy)
        OCC_TRY(refresh_policy(exchange->fake, error));
    return occ_policy_allows(allowed, exchange->fake->policy, exchange->user, right, error);
}

occonfig_code occ_fake_authorize(occ_reply *reply, const occ_exchange *exchange,
                                 occonfig_error **error)
{
    const occ_request *request = exchange->request;
    const occ_right right = {
        .verbs = occ_verb_name(request->verb),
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

static bool is_access_review(const occ_request *request)
{
    return occ_streq(request->group, "authorization.k8s.io") &&
           occ_streq(request->resource, "selfsubjectaccessreviews");
}

bool occ_is_review(const occ_request *request)
{
    return request->verb == OCC_CREATE &&
           (is_access_review(request) || (occ_streq(request->group, "authentication.k8s.io") &&
                                          occ_streq(request->resource, "selfsubjectreviews")));
}

static occ_right right_under_review(const occonfig_value *body)
{
    const occonfig_value *path = occonfig_value_find(body, "/spec/nonResourceAttributes");
    const occonfig_value *asked =
        path ? path : occonfig_value_find(body, "/spec/resourceAttributes");
    const char *resource = occ_string_at(asked, path ? "/path" : "/resource");

    return (occ_right){
        .verbs = occ_string_at(asked, "/verb"),
        .resource = resource ? resource : "",
        .name = occ_string_at(asked, "/name"),
        .subresource = occ_string_at(asked, "/subresource"),
        .group = occ_string_at(asked, "/group"),
        .namespace_ = occ_string_at(asked, "/namespace"),
    };
}

occonfig_code occ_fake_review(occ_reply *reply, const occ_exchange *exchange,
                              occonfig_error **error)
{
    const occ_request *request = exchange->request;
    const occ_right right = right_under_review(request->body);
    bool allowed = false;
    occ_draft draft;

    if (is_access_review(request))
        OCC_TRY(occ_fake_allows(&allowed, exchange, &right, error));

    occ_builder *builder = occ_draft_begin(&draft);
    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", request->api_version);
    occ_put_value(builder, "kind", occonfig_value_get(request->body, "kind"));
    occ_open_map(builder, "status");
    if (is_access_review(request)) {
        occ_put_bool(builder, "allowed", allowed);
    } else {
        occ_open_map(builder, "userInfo");
        occ_put_string(builder, "username", exchange->user->name);
        occ_close(builder);
    }
    occ_close(builder);
    occ_close(builder);
    return occ_reply_draft(reply, &draft, error);
}
