/* The reviews: questions about a user, which are answered in their status and never stored. */
#include "fake/write.h"

static const occonfig_value *user_info(occ_graft *graft, const occ_user *user)
{
    static const char account[] = "system:serviceaccount:";
    const char *last = occ_streq(user->name, "system:anonymous") ? "system:unauthenticated"
                                                                 : "system:authenticated";
    const char *home = occ_starts_with(user->name, account) ? user->name + strlen(account) : "";
    const char *implied[] = {
        "system:serviceaccounts",
        occ_graft_format(graft, "system:serviceaccounts:%.*s", (int)strcspn(home, ":"), home),
        last};
    size_t mark = occ_graft_mark(graft), given = user->groups ? user->groups->len : 0;

    for (size_t i = 0; i < given; i++)
        occ_push_item(graft, occ_graft_string(graft, user->groups->items[i]));
    for (size_t i = *home ? 0 : 2; i < OCC_COUNT(implied); i++) {
        bool is_given = false;

        for (size_t k = 0; k < given; k++)
            is_given |= occ_streq(user->groups->items[k], implied[i]);
        occ_push_item(graft, is_given ? NULL : occ_graft_string(graft, implied[i]));
    }
    const occonfig_value *groups = occ_pop_list(graft, mark, NULL);
    return occ_graft_set(
        graft, occ_graft_set(graft, NULL, "username", occ_graft_string(graft, user->name)),
        "groups", groups);
}

static occonfig_code review_access(const occonfig_value **status, occ_write *write,
                                   const occonfig_value *spec, const occ_user *user)
{
    const occonfig_value *path = occonfig_value_get(spec, "nonResourceAttributes");
    const occonfig_value *object = occonfig_value_get(spec, "resourceAttributes");
    const occonfig_value *asked = path ? path : object;
    const char *resource = occ_string_at(asked, path ? "/path" : "/resource");
    const char *group = occ_string_at(asked, "/group");
    const occ_right right = {
        .verbs = occ_string_at(asked, "/verb"),
        .resource = resource ? resource : "",
        .name = occ_string_at(asked, "/name"),
        .subresource = occ_string_at(asked, "/subresource"),
        .group = group ? group : "",
        .namespace_ = occ_string_at(asked, "/namespace"),
    };
    bool allowed;

    if (!path == !object)
        occ_add_cause(write, "FieldValueInvalid", "spec.resourceAttributes",
                      "exactly one of it and nonResourceAttributes must be set");
    if (write->request->namespace_ && !occ_streq(write->request->namespace_, right.namespace_))
        occ_add_cause(write, "FieldValueInvalid", "spec.resourceAttributes.namespace",
                      "must be the review's own namespace");
    OCC_TRY(occ_write_check_causes(write));
    OCC_TRY(occ_fake_allows(&allowed, &(occ_exchange){write->fake, user}, &right, write->error));
    *status = occ_graft_set(&write->graft, NULL, "allowed", occ_graft_bool(&write->graft, allowed));
    return OCCONFIG_OK;
}

static occonfig_code review_subject(const occonfig_value **status, occ_write *write,
                                    const occonfig_value *spec)
{
    const occonfig_value *listed = occonfig_value_get(spec, "groups");
    const char *name = occ_string_at(spec, "/user");
    const char **groups =
        occ_graft_alloc(&write->graft, occonfig_value_len(listed) + 1, sizeof *groups);

    if (!groups)
        return occ_fail_nomem(write->error);
    OCC_EACH_ITEM (group, listed)
        groups[group - listed->items] = group->string;
    if (!name && !listed)
        occ_add_cause(write, "FieldValueInvalid", "spec.user",
                      "at least one of user and groups must be set");
    return review_access(status, write, spec,
                         &(occ_user){name ? name : "",
                                     &(occonfig_strings){occonfig_value_len(listed), groups},
                                     true});
}

static const occonfig_value *rules_with(occ_graft *graft, const occ_buffer *rules, const char *key,
                                        bool is_master)
{
    static const char *const wildcards[][3] = {{"verbs", "apiGroups", "resources"},
                                               {"verbs", "nonResourceURLs"}};
    const char *const *keys = wildcards[*key == 'n'];
    size_t mark = occ_graft_mark(graft);

    occ_push_item(graft, occ_graft_string(graft, "*"));
    const occonfig_value *all = occ_pop_list(graft, mark, NULL), *everything = NULL;
    for (size_t i = 0; is_master && i < OCC_COUNT(wildcards[0]) && keys[i]; i++)
        everything = occ_graft_set(graft, everything, keys[i], all);
    occ_push_item(graft, everything);
    for (size_t i = 0; i < rules->len / sizeof(occonfig_value); i++) {
        const occonfig_value *rule = (const occonfig_value *)(const void *)rules->data + i;
        occ_push_item(graft, occonfig_value_len(occonfig_value_get(rule, key)) ? rule : NULL);
    }
    return occ_pop_list(graft, mark, NULL);
}

static occonfig_code review_rules(const occonfig_value **status, occ_write *write,
                                  const occonfig_value *spec, const occ_user *user)
{
    const char *namespace_ = occ_string_at(spec, "/namespace");
    bool is_master = occ_user_is_in(user, "system:masters");
    occ_graft *graft = &write->graft;
    const occonfig_policy *policy;
    occ_buffer rules = {0};

    if (!namespace_)
        return occ_write_refuse(write, 400, "BadRequest", "no namespace on request");
    OCC_TRY(occ_fake_policy(&policy, write->fake, write->error));

    occonfig_code code = occ_policy_rules(&rules, policy, user, namespace_, write->error);
    *status = occ_graft_set(graft, NULL, "resourceRules",
                            rules_with(graft, &rules, "resources", is_master));
    *status = occ_graft_set(graft, *status, "nonResourceRules",
                            rules_with(graft, &rules, "nonResourceURLs", is_master));
    *status = occ_graft_set(graft, *status, "incomplete", occ_graft_bool(graft, false));
    occ_buffer_free(&rules);
    return code;
}

static occonfig_code review_token(const occonfig_value **status, occ_write *write,
                                  const occonfig_value *spec)
{
    const char *token = occ_string_at(spec, "/token");
    const char *name = occ_fake_token_user(write->fake, token);
    occ_graft *graft = &write->graft;

    if (!token)
        return occ_write_refuse(write, 400, "BadRequest", "a TokenReview needs a token");
    *status = occ_graft_set(graft, NULL, "user",
                            name ? user_info(graft, &(occ_user){name}) : &occ_empty_map);
    *status = name ? occ_graft_set(graft, *status, "authenticated", occ_graft_bool(graft, true))
                   : occ_graft_set(graft, *status, "error",
                                   occ_graft_string(graft, "invalid bearer token"));
    return OCCONFIG_OK;
}

static occonfig_code review(const occonfig_value **status, occ_write *write,
                            const occonfig_value *spec, const occ_user *user)
{
    switch (occ_type_of(write->shelf)) {
    case OCC_TYPE_authentication_v1_SelfSubjectReview:
        *status = occ_graft_set(&write->graft, NULL, "userInfo", user_info(&write->graft, user));
        return OCCONFIG_OK;
    case OCC_TYPE_authentication_v1_TokenReview:
        return review_token(status, write, spec);
    case OCC_TYPE_authorization_v1_SelfSubjectAccessReview:
        return review_access(status, write, spec, user);
    case OCC_TYPE_authorization_v1_SelfSubjectRulesReview:
        return review_rules(status, write, spec, user);
    default:
        return review_subject(status, write, spec);
    }
}

occonfig_code occ_write_review(occ_write *write, const occ_user *user)
{
    const occonfig_value *root = write->request->body, *status = NULL;

    OCC_TRY(occ_decode_body(&root, write, write->shelf->native));
    OCC_TRY(review(&status, write, occonfig_value_get(root, "spec"), user));
    return occ_write_answer(write, 201, occ_graft_set(&write->graft, root, "status", status));
}
