/* Whether a policy allows a request, by the rules of Kubernetes' RBAC authorizer. */
#include <stdlib.h>

#include "reader/rbac/policy.h"

bool occ_list_has(const occonfig_value *list, const char *text)
{
    OCC_EACH_ITEM (item, list) {
        if (occ_streq(occonfig_value_string(item), text))
            return true;
    }
    return false;
}

/* What follows `prefix`, or NULL if `text` does not start with it. */
static const char *after(const char *text, const char *prefix)
{
    return prefix && occ_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

/* Rules */

static bool has_or_is_open(const occonfig_value *rule, const char *key, const char *text)
{
    const occonfig_value *list = occonfig_value_get(rule, key);
    return occ_list_has(list, text) || occ_list_has(list, "*");
}

static bool covers_resource(const char *pattern, const occ_right *right)
{
    if (occ_streq(pattern, "*"))
        return true;
    if (!right->subresource)
        return occ_streq(pattern, right->resource);
    return occ_streq(after(pattern, "*/"), right->subresource) ||
           occ_streq(after(after(pattern, right->resource), "/"), right->subresource);
}

static bool covers_path(const char *pattern, const char *path)
{
    if (!occ_ends_with(pattern, "*"))
        return occ_streq(pattern, path);

    size_t len = strlen(pattern);
    while (len && pattern[len - 1] == '*')
        len--;
    return strncmp(pattern, path, len) == 0;
}

static bool rule_allows(const occonfig_value *rule, const occ_right *right)
{
    bool is_path = occ_right_is_path(right);
    const occonfig_value *patterns =
        occonfig_value_get(rule, is_path ? "nonResourceURLs" : "resources");
    const occonfig_value *names = occonfig_value_get(rule, "resourceNames");

    if (!has_or_is_open(rule, "verbs", right->verbs))
        return false;
    if (!is_path && !has_or_is_open(rule, "apiGroups", right->group))
        return false;
    if (!is_path && occonfig_value_len(names) &&
        !occ_list_has(names, right->name ? right->name : ""))
        return false;

    OCC_EACH_ITEM (item, patterns) {
        const char *pattern = occonfig_value_string(item);
        if (is_path ? covers_path(pattern, right->resource) : covers_resource(pattern, right))
            return true;
    }
    return false;
}

/* A cluster overwrites the rules of an aggregated role, so they count only if they came from one.
 */
static const occonfig_value *rules_of(const occ_policy_item *role)
{
    if (!occ_is_nothing(occonfig_value_get(role->root, "aggregationRule")) &&
        !occ_string_at(role->root, "/metadata/resourceVersion"))
        return NULL;
    return occonfig_value_get(role->root, "rules");
}

static bool role_allows(const occ_policy_item *role, const occ_right *right)
{
    const occonfig_value *rules = rules_of(role);

    OCC_EACH_ITEM (rule, rules) {
        if (rule_allows(rule, right))
            return true;
    }
    return false;
}

/* Subjects */

bool occ_user_is_in(const occ_user *user, const char *group)
{
    const char *account = after(user->name, "system:serviceaccount:");
    bool anonymous = occ_streq(user->name, "system:anonymous");

    for (size_t i = 0; user->groups && i < user->groups->len; i++)
        if (occ_streq(user->groups->items[i], group))
            return true;
    if (user->has_no_other_groups)
        return false;
    if (account && strchr(account, ':') &&
        (occ_streq(group, "system:serviceaccounts") ||
         after(after(account, after(group, "system:serviceaccounts:")), ":")))
        return true;
    return occ_streq(group, anonymous ? "system:unauthenticated" : "system:authenticated");
}

static bool is_subject(const occ_user *user, const occonfig_value *subject,
                       const char *binding_namespace)
{
    const char *kind = occ_string_at(subject, "/kind"), *name = occ_string_at(subject, "/name");
    const char *namespace_ = occ_string_at(subject, "/namespace");

    if (occ_streq(kind, "User"))
        return occ_streq(name, user->name);
    if (occ_streq(kind, "Group"))
        return occ_user_is_in(user, name);

    const char *account = after(user->name, "system:serviceaccount:");
    account = after(account, occ_is_empty(namespace_) ? binding_namespace : namespace_);
    return occ_streq(kind, "ServiceAccount") && occ_streq(after(account, ":"), name);
}

static bool binds(const occ_policy_item *binding, const occ_user *user, const char *namespace_)
{
    const occonfig_value *subjects = occonfig_value_get(binding->root, "subjects");

    if (binding->namespace_ && !occ_streq(binding->namespace_, namespace_))
        return false;
    OCC_EACH_ITEM (subject, subjects) {
        if (is_subject(user, subject, binding->namespace_))
            return true;
    }
    return false;
}

/* The search. Aggregation may be deep and may form cycles, so each role is queued once. */

typedef struct search {
    struct {
        size_t role; /* at this place in the queue */
        bool queued; /* of the role with this index */
    } * slots;
    size_t len;
} search;

static void enqueue_roles(search *queue, const occ_policy_item *item)
{
    for (size_t i = 0; i < item->role_count; i++) {
        if (!queue->slots[item->roles[i]].queued) {
            queue->slots[item->roles[i]].queued = true;
            queue->slots[queue->len++].role = item->roles[i];
        }
    }
}

/* Queues every role that the user has in a namespace. The caller frees the slots. */
static occonfig_code find_roles(search *queue, const occonfig_policy *policy, const occ_user *user,
                                const char *namespace_, occonfig_error **error)
{
    *queue = (search){calloc(policy->roles.len + 1, sizeof *queue->slots), 0};
    if (!queue->slots)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < policy->bindings.len; i++)
        if (binds(&policy->bindings.items[i], user, namespace_))
            enqueue_roles(queue, &policy->bindings.items[i]);
    for (size_t i = 0; i < queue->len; i++)
        enqueue_roles(queue, &policy->roles.items[queue->slots[i].role]);
    return OCCONFIG_OK;
}

occonfig_code occ_policy_allows(bool *allowed, const occonfig_policy *policy, const occ_user *user,
                                const occ_right *right, occonfig_error **error)
{
    search queue;

    *allowed = occ_user_is_in(user, "system:masters");
    OCC_TRY(find_roles(&queue, policy, user, right->namespace_, error));
    for (size_t i = 0; i < queue.len && !*allowed; i++)
        *allowed = role_allows(&policy->roles.items[queue.slots[i].role], right);
    free(queue.slots);
    return OCCONFIG_OK;
}

occonfig_code occ_policy_rules(occ_buffer *rules, const occonfig_policy *policy,
                               const occ_user *user, const char *namespace_, occonfig_error **error)
{
    search queue;

    OCC_TRY(find_roles(&queue, policy, user, namespace_, error));
    for (size_t i = 0; i < queue.len; i++) {
        const occonfig_value *own = rules_of(&policy->roles.items[queue.slots[i].role]);

        OCC_EACH_ITEM (rule, own)
            occ_buffer_add(rules, rule, sizeof *rule);
    }
    free(queue.slots);
    return rules->failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

typedef struct inquiry {
    const occonfig_policy *policy;
    occ_user user;
} inquiry;

static occonfig_code allows(bool *allowed, const occ_right *right, void *data,
                            occonfig_error **error)
{
    const inquiry *asked = data;
    return occ_policy_allows(allowed, asked->policy, &asked->user, right, error);
}

static occonfig_code identify(occ_buffer *user, void *data, occonfig_error **error)
{
    const inquiry *asked = data;

    occ_buffer_puts(user, asked->user.name);
    return user->failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

static bool binds_any(const occ_policy_item *binding, const occ_user *user,
                      const occ_rights *rights)
{
    for (size_t i = 0; i < rights->len; i++)
        if (binds(binding, user, rights->items[i].namespace_))
            return true;
    return false;
}

/* A role that the user is bound to and that the policy lacks could change the answer. */
static void put_missing_roles(occ_builder *raw, const occ_rights *rights, void *data)
{
    const inquiry *asked = data;
    const occ_policy_items *bindings = &asked->policy->bindings;

    occ_open_list(raw, "missingRoles");
    for (size_t i = 0; i < bindings->len && !occ_user_is_in(&asked->user, "system:masters"); i++) {
        const occ_policy_item *binding = &bindings->items[i];
        if (binding->role_count || !binds_any(binding, &asked->user, rights))
            continue;
        occ_open_map(raw, NULL);
        occ_put_string(raw, "kind", occ_string_at(binding->root, "/roleRef/kind"));
        occ_put_string(raw, "name", occ_string_at(binding->root, "/roleRef/name"));
        occ_put_string(raw, "bindingKind",
                       binding->namespace_ ? "RoleBinding" : "ClusterRoleBinding");
        occ_put_string(raw, "bindingName", binding->name);
        occ_close(raw);
    }
    occ_close(raw);
}

occonfig_code occonfig_policy_review(const occonfig_access **access, const occonfig_policy *policy,
                                     const char *user, const occonfig_strings *groups,
                                     const occonfig_need *needs, size_t count,
                                     occonfig_error **error)
{
    OCC_RESULT(access, error);
    OCC_REQUIRE(policy, error);
    OCC_REQUIRE(user, error);

    inquiry asked = {policy, {user, groups}};
    return occ_ask_authority(access, &(occ_authority){allows, identify, &asked, put_missing_roles},
                             needs, count, error);
}
