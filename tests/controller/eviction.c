#include "harness.h"

#define POD "{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: default, "
#define DAEMON "ownerReferences: [{kind: DaemonSet, controller: true}]}"

static const struct {
    const char *pod;
    bool stays;
} pods[] = {
    {POD "}}", false},
    {POD "annotations: {kubernetes.io/config.mirror: x}}}", true},
    {POD DAEMON "}", true},
    {POD DAEMON ", status: {phase: Failed}}", false},
    {POD "ownerReferences: [{kind: DaemonSet}, {kind: Job, controller: true}]}}", false},
};

TEST_EACH(some_pods_belong_to_their_node, pods)
{
    ck_assert_int_eq(occonfig_pod_belongs_to_node(test_parse(pods[_i].pod)), pods[_i].stays);
}

TEST(an_eviction_spares_a_later_pod_of_the_name)
{
    static const occonfig_need needs[] = {OCCONFIG_NEEDS_EVICTION("default")};
    OCCONFIG_AUTO(reader) reader = NULL;

    start();
    put(POD "}, spec: {containers: [{name: a, image: a}]}}");
    ASSERT_OK(occonfig_fake_grant(fake, USER, needs, 1, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, USER, NULL, &test_error));
    ASSERT_FAILS(occonfig_pod_evict(reader, test_parse(POD "uid: earlier}}"), &test_error),
                 OCCONFIG_ECONFLICT, "");

    const occonfig_object *pod = stored("v1", "pods", "a");
    ASSERT_OK(occonfig_pod_evict(reader, pod, &test_error));
    ck_assert_uint_eq(occonfig_object_item_count(stored("v1", "pods", NULL)), 0);
    ASSERT_OK(occonfig_pod_evict(reader, pod, &test_error));
    ASSERT_FAILS(occonfig_pod_evict(reader, config_object("Proxy", ""), &test_error),
                 OCCONFIG_EKIND, "");
}
