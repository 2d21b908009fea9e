#include <occonfig/archive.h>
#include <occonfig/rbac.h>

#include "reading.h"

#define OURS "apiGroups: [config.openshift.io]"

static const occonfig_object *roles(const occonfig_need *needs, size_t count, const char *account)
{
    occonfig_role_options options = {.size = sizeof options, .service_account = account};
    const occonfig_object *list;

    ASSERT_OK(occonfig_rbac_roles(&list, needs, count, &options, &test_error));
    return test_keep(list);
}

static void free_policy(void *policy)
{
    occonfig_policy_free(policy);
}

static const occonfig_policy *policy_of(const occonfig_objects *objects)
{
    const occonfig_policy *policy;

    ASSERT_OK(occonfig_policy_new(&policy, objects, &test_error));
    return test_defer(free_policy, (void *)policy);
}

static bool allows(const occonfig_policy *policy, const char *user, occonfig_need need)
{
    const occonfig_strings groups = {1, (const char *[]){"staff"}};
    const occonfig_access *access;

    ASSERT_OK(occonfig_policy_review(&access, policy, user, &groups, &need, 1, &test_error));
    bool allowed = access->allowed;
    occonfig_access_free(access);
    return allowed;
}

TEST(rules_are_merged_only_where_that_grants_no_more)
{
    const occonfig_need needs[] = {
        {"watch, get", "proxies"},
        {"get,watch", "dnses"},
        {"get", "proxies", "cluster"},
        {"get,create", "clusteroperators", "a"},
        {"get", "clusteroperators", "b"},
        {"get", "networks", "cluster"},
        {"update", "clusteroperators", "a", "status"},
        {"get", "/metrics"},
    };

    ASSERT_VALUE(
        value_at(roles(needs, COUNT(needs), NULL), "/items/0/rules"),
        "- {" OURS ", resources: [dnses, proxies], verbs: [get, watch]}\n"
        "- {" OURS ", resources: [clusteroperators], verbs: [create]}\n"
        "- {" OURS ", resources: [clusteroperators], resourceNames: [a, b], verbs: [get]}\n"
        "- {" OURS ", resources: [clusteroperators/status], resourceNames: [a], verbs: [update]}\n"
        "- {" OURS ", resources: [networks], resourceNames: [cluster], verbs: [get]}\n"
        "- {nonResourceURLs: [/metrics], verbs: [get]}");
}

TEST(a_namespace_gets_a_role_of_its_own)
{
    const occonfig_need need = {"get", "configmaps", .group = "", .namespace_ = "web"};

    ASSERT_VALUE(
        value_at(roles(&need, 1, "infra/ports"), "/items"),
        "- {" RBAC ", kind: Role, metadata: {name: infra-ports, namespace: web},\n"
        "   rules: [{apiGroups: [''], resources: [configmaps], verbs: [get]}]}\n"
        "- {" RBAC ", kind: RoleBinding, metadata: {name: infra-ports, namespace: web},\n"
        "   roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: infra-ports},\n"
        "   subjects: [{kind: ServiceAccount, name: ports, namespace: infra}]}");
}

static occonfig_need random_need(void)
{
    static const char *const verbs[] = {"get", "list", "create", "update", "*"};
    static const char *const resources[] = {"proxies", "dnses", "imagepolicies", "*"};
    static const char *const texts[] = {NULL, "a", "b"};

    return (occonfig_need){
        .verbs = verbs[test_random(COUNT(verbs))],
        .resource = resources[test_random(COUNT(resources))],
        .name = texts[test_random(3)],
        .subresource = test_random(3) ? NULL : "status",
        .namespace_ = texts[test_random(3)],
    };
}

static const occonfig_policy *granting(const occonfig_need *needs, size_t count)
{
    const occonfig_object *list = roles(needs, count, "a/b");
    return policy_of(&(occonfig_objects){1, &list});
}

TEST(roles_grant_what_the_needs_grant_one_by_one_and_no_more)
{
    static const char user[] = "system:serviceaccount:a:b";

    for (int round = 0; round < 20; round++) {
        occonfig_need needs[8];
        const occonfig_policy *single[COUNT(needs)];

        for (size_t i = 0; i < COUNT(needs); i++) {
            needs[i] = random_need();
            single[i] = granting(&needs[i], 1);
        }
        const occonfig_policy *all = granting(needs, COUNT(needs));
        for (size_t probe = 0; probe < 40; probe++) {
            occonfig_need asked = probe < COUNT(needs) ? needs[probe] : random_need();
            bool expected = probe < COUNT(needs);
            for (size_t i = 0; i < COUNT(needs); i++)
                expected = expected || allows(single[i], user, asked);
            ck_assert_int_eq(allows(all, user, asked), expected);
        }
    }
}

static const struct {
    occonfig_need need;
    const char *account, *says;
} malformed[] = {
    {{NULL, "proxies"}, NULL, "no verbs"},
    {{"get,,list", "proxies"}, NULL, "no list of verbs"},
    {{"get list", "proxies"}, NULL, "no list of verbs"},
    {{"get", "Proxy"}, NULL, "did you mean \"proxies\"?"},
    {{"get", "configmaps"}, NULL, "must name a group"},
    {{"get", "proxies/status"}, NULL, "given apart"},
    {{"get", "/metrics", "name"}, NULL, "takes no name"},
    {{"get", "proxies", "\xff"}, NULL, "UTF-8"},
    {{"get", "proxies"}, "ports", "NAMESPACE/NAME"},
    {{"get", "proxies"}, "a/b/c", "NAMESPACE/NAME"},
    {{"get", "proxies"}, "ns/a..b", "NAMESPACE/NAME"},
    {{"get", "proxies"}, "ns/a.-b", "NAMESPACE/NAME"},
};

TEST_EACH(malformed_needs_are_refused, malformed)
{
    occonfig_role_options options = {sizeof options, malformed[_i].account};
    const occonfig_object *list;

    ASSERT_FAILS(occonfig_rbac_roles(&list, &malformed[_i].need, 1, &options, &test_error),
                 OCCONFIG_EARGUMENT, malformed[_i].says);
}

#define ROLE(name, labels, body)                                                            \
    "{" RBAC ", kind: ClusterRole, metadata: {name: " name ", labels: {" labels "}}, " body \
    "}\n---\n"
#define READS(resource) "rules: [{" OURS ", resources: [" resource "], verbs: [get]}]"
#define SELECTS(selector) "aggregationRule: {clusterRoleSelectors: [" selector "]}"
#define BINDING(role, subject)                                          \
    "{" RBAC ", kind: ClusterRoleBinding, metadata: {name: " role "}, " \
    "roleRef: {kind: ClusterRole, name: " role "}, subjects: [" subject "]}\n---\n"

TEST(aggregation_is_transitive_and_replaces_a_roles_own_rules)
{
    /* clang-format off */
    const occonfig_policy *policy = policy_of(parse_all(
        ROLE("top", "level: top", SELECTS("{matchLabels: {level: middle}}") ", " READS("images"))
        ROLE("middle", "level: middle", SELECTS(
            "{matchExpressions: [{key: level, operator: In, values: [top, low]},"
            "                    {key: retired, operator: DoesNotExist}]},"
            "{matchExpressions: [{key: extra, operator: Exists},"
            "                    {key: extra, operator: NotIn, values: [never]}]}"))
        ROLE("low", "level: low", READS("proxies"))
        ROLE("retired", "level: low, retired: x", READS("dnses"))
        ROLE("extra", "extra: x", READS("oauths"))
        ROLE("never", "extra: never", READS("builds"))
        BINDING("top", "{kind: Group, name: staff}")));
    /* clang-format on */

    ck_assert(allows(policy, "tester", (occonfig_need){"get", "proxies"}));
    ck_assert(allows(policy, "tester", (occonfig_need){"get", "oauths"}));
    ck_assert(!allows(policy, "tester", (occonfig_need){"get", "dnses"}));
    ck_assert(!allows(policy, "tester", (occonfig_need){"get", "builds"}));
    ck_assert(!allows(policy, "tester", (occonfig_need){"get", "images"}));
}

TEST(a_service_account_is_in_the_groups_of_its_namespace)
{
    const occonfig_policy *policy = policy_of(parse_all(ROLE("a", "", READS("proxies")) BINDING(
        "a", "{kind: Group, name: 'system:serviceaccounts:web'}")));
    const occonfig_need need = {"get", "proxies"};

    ck_assert(allows(policy, "system:serviceaccount:web:any", need));
    ck_assert(!allows(policy, "system:serviceaccount:website:any", need));
    ck_assert(!allows(policy, "web:any", need));
}

TEST(a_wrong_type_never_widens_a_rule)
{
    const occonfig_policy *policy;

    ASSERT_FAILS(
        occonfig_policy_new(&policy, parse_all(ROLE("a", "", "rules: [{resourceNames: cluster}]")),
                            &test_error),
        OCCONFIG_ETYPE, "resourceNames: the ClusterRole has a string where a list belongs");
}

TEST(an_archive_allows_reads_alone)
{
    const occonfig_need needs[] = {{"get,watch,update", "proxies", "cluster"}};
    occonfig_reader *reader;
    const occonfig_access *access;

    ASSERT_OK(occonfig_archive_open(&reader, test_dir(), NULL, &test_error));
    ASSERT_OK(occonfig_rbac_review(&access, keep_reader(reader), needs, 1, &test_error));
    ASSERT_VALUE(occonfig_value_get(access->raw, "missing"),
                 "[{verb: update, group: config.openshift.io, resource: proxies, name: cluster}]");
    occonfig_access_free(access);
}
