#include "contract.h"

#define OPERATOR(name) "{" H ", kind: ClusterOperator, metadata: {name: " name "}, spec: {}}"

static const occonfig_object *result;

/* A server takes a moment to act on a new binding. */
static occonfig_reader *connect_with(const char *user, const occonfig_need *needs, size_t count)
{
    occonfig_role_options options = {.size = sizeof options, .user = user};
    occonfig_reader *admin = connect_as(NULL), *reader = connect_as(user);
    const occonfig_object *roles;

    ASSERT_OK(occonfig_rbac_roles(&roles, needs, count, &options, &test_error));
    test_keep(roles);
    for (size_t i = 0; i < occonfig_object_item_count(roles); i++)
        ASSERT_OK(
            occonfig_reader_create(NULL, admin, occonfig_object_item(roles, i), NULL, &test_error));
    while (occonfig_rbac_preflight(reader, needs, count, NULL) == OCCONFIG_EFORBIDDEN)
        ASSERT_OK(occonfig_reader_sleep(reader, 10, &test_error));
    return reader;
}

TEST(a_denial_names_the_user_and_gives_the_rule)
{
    ASSERT_FAILS(occonfig_reader_get(&result, connect_as("nobody"), V1, "builds", "cluster", NULL,
                                     &test_error),
                 OCCONFIG_EFORBIDDEN,
                 "builds.config.openshift.io \"cluster\" is forbidden: User \"nobody\" cannot get "
                 "resource \"builds\" in API group \"config.openshift.io\" at the cluster scope\n"
                 "This rule");
}

TEST(a_preflight_lists_every_missing_right)
{
    const occonfig_need needs[] = {
        {"get", "proxies", "cluster"},
        {"get", "/partial"},
        {"watch,get", "proxies", "cluster"},
        {"update", "clusteroperators", "dns", "status"},
        {"list", "configmaps", .group = "", .namespace_ = "web"},
    };

    ASSERT_FAILS(occonfig_rbac_preflight(connect_with("partial", needs, 2), needs, COUNT(needs),
                                         &test_error),
                 OCCONFIG_EFORBIDDEN,
                 "User \"partial\" lacks 3 rights:\n"
                 "  update clusteroperators.config.openshift.io/status \"dns\"\n"
                 "  watch proxies.config.openshift.io \"cluster\"\n"
                 "  list configmaps in namespace \"web\"\n"
                 "Add to a ClusterRole bound to the user:\n"
                 "- apiGroups: [\"config.openshift.io\"]\n"
                 "  resources: [\"clusteroperators/status\"]\n");
}

TEST(a_right_to_one_name_allows_a_watch_of_that_name_alone)
{
    const occonfig_need need = {"get,watch", "clusteroperators", "followed"};
    occonfig_reader *reader = connect_with("follower", &need, 1);
    occonfig_watch *followed =
        watch(reader, "clusteroperators", "followed", (occonfig_watch_options){0});

    create(connect_as(NULL), OPERATOR("followed"));
    ck_assert_str_eq(next_change(followed, "/metadata/name"), "->followed");
    ck_assert(!occonfig_watch_is_polling(followed));
    ASSERT_FAILS(occonfig_reader_list(&result, reader, V1, "clusteroperators", NULL, &test_error),
                 OCCONFIG_EFORBIDDEN, "cannot list");
    ASSERT_FAILS(occonfig_reader_get(&result, reader, V1, "clusteroperators", "followed",
                                     OPTIONS(.subresource = "status"), &test_error),
                 OCCONFIG_EFORBIDDEN, "clusteroperators/status");
}

TEST(with_only_get_a_watch_polls)
{
    const occonfig_need need = {"get", "clusteroperators", "polled"};
    occonfig_watch *polled = watch(connect_with("poller", &need, 1), "clusteroperators", "polled",
                                   (occonfig_watch_options){.poll_interval_ms = 20});

    create(connect_as(NULL), OPERATOR("polled"));
    ck_assert_str_eq(next_change(polled, "/metadata/name"), "->polled");
    ck_assert(occonfig_watch_is_polling(polled));
}

TEST(a_create_cannot_be_granted_by_name)
{
    const occonfig_need any = {"*", "clusteroperators", "named"};
    const occonfig_need creating = {"create", "clusteroperators", "named"};
    occonfig_reader *by_name = connect_with("by-name", &any, 1);

    ASSERT_FAILS(occonfig_rbac_preflight(by_name, &creating, 1, &test_error), OCCONFIG_EFORBIDDEN,
                 "  resources: [\"clusteroperators\"]\n  verbs: [\"create\"]");
    ASSERT_FAILS(
        occonfig_reader_create(NULL, by_name, test_parse(OPERATOR("named")), NULL, &test_error),
        OCCONFIG_EFORBIDDEN, "cannot create");
    create(connect_with("creator", &creating, 1), OPERATOR("named"));
}

TEST(an_apply_of_a_new_object_needs_create)
{
    const occonfig_need need = {"patch", "clusteroperators"};

    ASSERT_FAILS(occonfig_reader_apply(NULL, connect_with("patcher", &need, 1),
                                       test_parse(OPERATOR("unborn")), NULL, &test_error),
                 OCCONFIG_EFORBIDDEN, "verbs: [\"create\"]");
}

TEST(a_role_holds_in_its_namespace_alone)
{
    const occonfig_need need = {"list", "imagepolicies", .namespace_ = "default"};
    occonfig_reader *reader = connect_with("tenant", &need, 1);

    ck_assert_str_eq(names(reader, "imagepolicies", OPTIONS(.namespace_ = "default")), "");
    ASSERT_FAILS(occonfig_reader_list(&result, reader, V1, "imagepolicies", NULL, &test_error),
                 OCCONFIG_EFORBIDDEN, "at the cluster scope");
}
