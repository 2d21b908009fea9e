/* The typed calls that read: of a singleton, a kind with names, and one with namespaces. */
#include <occonfig/occonfig.h>

#include "reading.h"

static occonfig_reader *open_cluster(void)
{
    const char *path = test_write(
        "all.yaml",
        "{" H ", kind: Proxy, metadata: {name: cluster}, spec: {noProxy: .svc}}\n---\n"
        "{" H ", kind: ClusterVersion, metadata: {name: version}, spec: {channel: fast}}\n---\n"
        "{" H ", kind: ClusterOperator, metadata: {name: etcd, labels: {core: 'yes'}}}\n---\n"
        "{" H ", kind: ClusterOperator, metadata: {name: dns}}\n---\n"
        "{" H ", kind: ImagePolicy, metadata: {name: signed, namespace: web}}");
    occonfig_reader *reader;

    ASSERT_OK(occonfig_archive_open(&reader, path, NULL, &test_error));
    return keep_reader(reader);
}

TEST(a_singleton_is_read_by_its_own_name)
{
    occonfig_reader *reader = open_cluster();
    const occonfig_v1_proxy *proxy;
    const occonfig_v1_cluster_version *version;

    ASSERT_OK(occonfig_get_v1_proxy(&proxy, reader, &test_error));
    ASSERT_OK(occonfig_get_v1_cluster_version(&version, reader, &test_error));
    ck_assert_str_eq(OCCONFIG_GET(proxy, spec, no_proxy), ".svc");
    ck_assert_str_eq(OCCONFIG_GET(version, spec, channel), "fast");
    occonfig_unref_v1_proxy(proxy);
    occonfig_unref_v1_cluster_version(version);
}

TEST(other_kinds_are_read_by_name_and_namespace)
{
    occonfig_reader *reader = open_cluster();
    const occonfig_v1_cluster_operator *dns;
    const occonfig_v1_image_policy *policy;

    ASSERT_OK(occonfig_get_v1_cluster_operator(&dns, reader, "dns", &test_error));
    ASSERT_OK(occonfig_get_v1_image_policy(&policy, reader, "web", "signed", &test_error));
    ck_assert_str_eq(OCCONFIG_GET(dns, metadata, name), "dns");
    ck_assert_str_eq(OCCONFIG_GET(policy, metadata, namespace_), "web");
    occonfig_unref_v1_cluster_operator(dns);
    occonfig_unref_v1_image_policy(policy);

    ASSERT_FAILS(occonfig_get_v1_image_policy(&policy, reader, "shop", "signed", &test_error),
                 OCCONFIG_ENOTFOUND, "not found");
    ck_assert_ptr_null(policy);
}

TEST(a_list_has_typed_items_and_takes_selectors)
{
    occonfig_reader *reader = open_cluster();
    const occonfig_v1_cluster_operator_list *all, *core;
    const occonfig_v1_dns_list *none;

    ASSERT_OK(occonfig_list_v1_cluster_operator(&all, reader, NULL, &test_error));
    ASSERT_OK(occonfig_list_v1_cluster_operator(&core, reader, OPTIONS(.label_selector = "core"),
                                                &test_error));
    ASSERT_OK(occonfig_list_v1_dns(&none, reader, NULL, &test_error));
    ck_assert_uint_eq(OCCONFIG_LEN(all), 2);
    ck_assert_str_eq(OCCONFIG_GET(all->items[0], metadata, name), "dns");
    ck_assert_uint_eq(OCCONFIG_LEN(core), 1);
    ck_assert_str_eq(OCCONFIG_GET(core->items[0], metadata, name), "etcd");
    ck_assert_uint_eq(OCCONFIG_LEN(none), 0);
    occonfig_unref_v1_cluster_operator_list(all);
    occonfig_unref_v1_cluster_operator_list(core);
    occonfig_unref_v1_dns_list(none);

    ASSERT_FAILS(occonfig_list_v1_dns(&none, NULL, NULL, &test_error), OCCONFIG_EARGUMENT,
                 "reader");
    ck_assert_ptr_null(none);
}
